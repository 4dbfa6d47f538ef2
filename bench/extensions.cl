// Sub-groups and atomics on floats, each with the fallback that NVIDIA's own compiler has to take.
#include "extensions.h"

static float row_sum(float x, local float *shared)
{
#ifdef cl_khr_subgroups
    return sub_group_reduce_add(x);
#else
    size_t i = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[i] = x;
    for (uint distance = ROW / 2; distance; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i % ROW < distance)
            shared[i] += shared[i + distance];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared[i - i % ROW];
#endif
}

kernel void row_sums(global const float *in, global float *out)
{
    local float shared[GROUP];
    uint i = get_global_id(0);
    float sum = row_sum(in[i], shared);
    if (i % ROW == 0)
        out[i / ROW] = sum;
}

// Each round gives the same sum, which no compiler can know.
kernel void repeated_row_sums(global const float *in, global float *out)
{
    local float shared[GROUP];
    uint i = get_global_id(0);
    float x = in[i], sum = x;
    for (int round = 0; round < ROUNDS; round++)
        sum = row_sum(fmin(x, sum), shared);
    if (i % ROW == 0)
        out[i / ROW] = sum;
}

kernel void histogram(global const float *in, global float *out)
{
    uint i = get_global_id(0);
#ifdef __opencl_c_ext_fp32_global_atomic_add
    atomic_fetch_add_explicit((volatile global atomic_float *)&out[BIN_OF(i)], in[i], memory_order_relaxed);
#else
    volatile global int *bin = (volatile global int *)&out[BIN_OF(i)];
    float weight = in[i];
    for (int seen = *bin, found; (found = atomic_cmpxchg(bin, seen, as_int(as_float(seen) + weight))) != seen;)
        seen = found;
#endif
}
