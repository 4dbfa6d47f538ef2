// vadd as it would be tuned by hand, with four elements for each work-item: a GPU needs 16-byte accesses to reach
// its memory's limit. The item after the last whole four takes what is left.
kernel void vadd4(global const float *a, global const float *b, global float *c, ulong n)
{
    size_t i = get_global_id(0);
    if (i < n / 4)
        ((global float4 *)c)[i] = ((global const float4 *)a)[i] + ((global const float4 *)b)[i];
    else if (i == n / 4)
        for (size_t k = 4 * i; k < n; k++)
            c[k] = a[k] + b[k];
}
