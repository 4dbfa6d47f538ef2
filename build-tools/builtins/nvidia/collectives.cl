// Work-group collectives: a scan within each warp by shuffles, then across warps through local memory.
#include "warp.clh"

// `scan` gives (exclusive, inclusive, total). Its first barrier keeps it off words that the last call still reads.
#define COLLECTIVE(T, operation, identity)                                                                             \
    HELPER T##3 scan_##operation(T x)                                                                                  \
    {                                                                                                                  \
        x = warp_scan_##operation(x);                                                                                  \
        T previous = from_lower_lane(members(), x, 1);                                                                 \
        local T *totals = (local T *)__clbake_scratch();                                                               \
        __syncthreads();                                                                                               \
        if (lane() == lanes() - 1)                                                                                     \
            totals[warp()] = x;                                                                                        \
        __syncthreads();                                                                                               \
        T before = identity, total = identity;                                                                         \
        for (uint other = 0; other * WARP < group_size(); other++) {                                                   \
            before = other == warp() ? total : before;                                                                 \
            total = operation##_of(total, totals[other]);                                                              \
        }                                                                                                              \
        return (T##3)(lane() ? operation##_of(before, previous) : before, operation##_of(before, x), total);           \
    }                                                                                                                  \
    BUILTIN T work_group_scan_exclusive_##operation(T x) { return scan_##operation(x).s0; }                            \
    BUILTIN T work_group_scan_inclusive_##operation(T x) { return scan_##operation(x).s1; }                            \
    BUILTIN T work_group_reduce_##operation(T x) { return scan_##operation(x).s2; }

#define COLLECTIVES(T, lowest, highest, unused)                                                                        \
    COLLECTIVE(T, add, 0) COLLECTIVE(T, min, highest) COLLECTIVE(T, max, lowest)                                       \
    BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z)                                              \
    {                                                                                                                  \
        local T *slot = (local T *)__clbake_scratch();                                                                 \
        __syncthreads();                                                                                               \
        if (get_local_linear_id() == (z * get_local_size(1) + y) * get_local_size(0) + x)                              \
            *slot = value;                                                                                             \
        __syncthreads();                                                                                               \
        return *slot;                                                                                                  \
    }                                                                                                                  \
    BUILTIN T work_group_broadcast(T value, size_t x, size_t y) { return work_group_broadcast(value, x, y, 0); }       \
    BUILTIN T work_group_broadcast(T value, size_t x) { return work_group_broadcast(value, x, 0, 0); }
EACH_WIDE_INTEGER(COLLECTIVES, ) EACH_REAL(COLLECTIVES, )

BUILTIN int work_group_all(int predicate) { return __nvvm_bar0_and(predicate); }
BUILTIN int work_group_any(int predicate) { return __nvvm_bar0_or(predicate); }
