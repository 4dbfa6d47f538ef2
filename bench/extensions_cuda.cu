// Usage: extensions-cuda KERNEL ITEMS LAUNCHES SAMPLES. A kernel of extensions.cl in CUDA; prints the seconds that one
// launch takes, for each sample.
#include "extensions.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

__device__ float row_sum(float x)
{
    for (unsigned distance = ROW / 2; distance; distance /= 2)
        x += __shfl_xor_sync(~0u, x, distance);
    return x;
}

__global__ void row_sums(const float *in, float *out)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = row_sum(in[i]);
    if (i % ROW == 0)
        out[i / ROW] = sum;
}

__global__ void repeated_row_sums(const float *in, float *out)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i], sum = x;
    for (int round = 0; round < ROUNDS; round++)
        sum = row_sum(fminf(x, sum));
    if (i % ROW == 0)
        out[i / ROW] = sum;
}

__global__ void histogram(const float *in, float *out)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&out[BIN_OF(i)], in[i]);
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    auto kernel = !strcmp(argv[1], "histogram")  ? histogram
                  : !strcmp(argv[1], "row_sums") ? row_sums
                                                 : repeated_row_sums;
    int items = atoi(argv[2]), launches = atoi(argv[3]), samples = atoi(argv[4]);
    std::vector<float> in(items);
    for (int i = 0; i < items; i++)
        in[i] = VALUE_AT(i);
    float *d_in, *d_out;
    size_t size = items * sizeof(float);
    if (cudaMalloc(&d_in, size) || cudaMalloc(&d_out, size) || cudaMemset(d_out, 0, size) ||
        cudaMemcpy(d_in, in.data(), size, cudaMemcpyHostToDevice))
        return 1;
    for (int sample = -1; sample < samples; sample++) {
        auto start = std::chrono::steady_clock::now();
        for (int launch = 0; launch < launches; launch++)
            kernel<<<items / GROUP, GROUP>>>(d_in, d_out);
        if (cudaGetLastError() || cudaDeviceSynchronize())
            return 1;
        std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        if (sample >= 0)
            printf("%g\n", seconds.count() / launches);
    }
}
