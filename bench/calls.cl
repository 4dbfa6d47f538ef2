// Kernels for buffers.c.
kernel void scale(global float *x, float factor) { x[get_global_id(0)] *= factor; }

// Arithmetic, for as long as the caller likes.
kernel void churn(global float *x, int rounds)
{
    float value = x[get_global_id(0)];
    for (int i = 0; i < rounds; i++)
        value = value * 0.5f + 1;
    x[get_global_id(0)] = value;
}
