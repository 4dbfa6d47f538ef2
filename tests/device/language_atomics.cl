// Atomics on reals, in global and local memory. Otherwise as language_values.cl.
#define UPDATES(T, S, at)                                                                                              \
    {                                                                                                                  \
        volatile S atomic_##T *p = (volatile S atomic_##T *)(at);                                                      \
        if (i == 0)                                                                                                    \
            for (int k = 0; k < 3; k++)                                                                                \
                ((S T *)(at))[k] = 1;                                                                                  \
        barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);                                                           \
        atomic_fetch_add_explicit(p, (T)1.5f, memory_order_relaxed, memory_scope_work_group);                          \
        atomic_fetch_sub(p, (T)0.25f);                                                                                 \
        atomic_fetch_min_explicit(p + 1, (T)(20 - i), memory_order_relaxed);                                           \
        atomic_fetch_max((S atomic_##T *)p + 2, (T)(i - 20));                                                          \
        barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);                                                           \
        if (i == 0)                                                                                                    \
            *result++ = 10000 * (int)((S T *)(at))[0] - 100 * (int)((S T *)(at))[1] + (int)((S T *)(at))[2];          \
    }
#define ALL_UPDATES(T)                                                                                                 \
    local T shared[3];                                                                                                 \
    global int *result = o;                                                                                            \
    int i = get_local_id(0);                                                                                           \
    UPDATES(T, global, o + 8) UPDATES(T, local, shared)

kernel void float_atomics(global int *o) { ALL_UPDATES(float) }
kernel void double_atomics(global int *o) { ALL_UPDATES(double) }

#ifdef __NVPTX__ // no CPU driver has these
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void half_atomics(global int *o)
{
    ALL_UPDATES(half)
    if (i == 0) {
        volatile global atomic_half *p = (volatile global atomic_half *)(o + 8);
        atomic_store(p + 1, 7.0h);
        o[2] = atomic_exchange(p + 1, 9.0h);
        o[3] = atomic_load(p + 1) + atomic_load(p);
    }
}
#endif
