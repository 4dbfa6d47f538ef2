// c = a + b, one element for each work-item.
kernel void vadd(global const float *a, global const float *b, global float *c, int n)
{
    size_t i = get_global_id(0);
    if ((uint)i < (uint)n) // 32-bit comparisons vectorise best
        c[i] = a[i] + b[i];
}

// The same, for more elements than an int counts.
kernel void vadd_long(global const float *a, global const float *b, global float *c, ulong n)
{
    size_t i = get_global_id(0);
    if (i < n)
        c[i] = a[i] + b[i];
}
