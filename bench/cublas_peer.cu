// Usage: cublas-peer sgemm N. Prints {"seconds": ...} for one product in full precision, the best of 7, if it is right.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>
#include <vector>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    int n = atoi(argv[2]), calls = 5;
    std::vector<float> values(size_t(n) * n);
    for (size_t i = 0; i < values.size(); i++)
        values[i] = float(i * 2654435761u % 1009) / 1009;
    float *d[3], one = 1, zero = 0, first = 0;
    for (float *&buffer : d) {
        cudaMalloc(&buffer, values.size() * sizeof(float));
        cudaMemcpy(buffer, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
    }
    cublasHandle_t library;
    if (cublasCreate(&library))
        return 1;
    double best = INFINITY, expected = 0;
    for (int round = 0; round <= 7; round++) {
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < calls; i++)
            cublasSgemm(library, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, d[0], n, d[1], n, &zero, d[2], n);
        cudaDeviceSynchronize();
        best = fmin(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls);
    }
    for (int k = 0; k < n; k++)
        expected += double(values[k]) * values[size_t(k) * n];
    if (cudaMemcpy(&first, d[2], sizeof first, cudaMemcpyDeviceToHost) || !(fabs(first - expected) <= 1e-3 * expected))
        return 1;
    printf("{\"seconds\": %g}\n", best);
}
