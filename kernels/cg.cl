// The steps of the conjugate-gradient method. They round exactly as serial C does.
#pragma OPENCL FP_CONTRACT OFF
#include "cg.h"

// product = a p, where `padded` is p with a row of zeros before and after.
kernel void multiply(cg_matrix a, global const float *padded, global float *product)
{
    size_t x = get_global_id(0), i = get_global_id(1) * a.side + x, at = i + a.side;
    float left = x > 0 ? padded[at - 1] : 0, right = x + 1 < a.side ? padded[at + 1] : 0;
    product[i] = cg_row(a, padded[at], left, right, padded[at - a.side], padded[at + a.side]);
}

kernel void dot_sums(global const float *x, global const float *y, uint n, global float *sums)
{
    float sum = 0;
    for (uint i = get_global_id(0); i < n; i += CG_SUMS)
        sum += x[i] * y[i];
    sums[get_global_id(0)] = sum;
}

// y = a x + b y
kernel void combine(float a, global const float *x, float b, global float *y)
{
    size_t i = get_global_id(0);
    y[i] = a * x[i] + b * y[i];
}
