// Every sub-group builtin, for every type. test_language_sub_groups.c computes the same serially.
#include "language_sub_groups.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define PATTERN (uint4)(PATTERN_BITS, 0, 0, 0)

// Reals are whole or infinite here.
#define AS_LONG(T, value) static __attribute__((overloadable)) long as_result(T x) { return value; }
AS_LONG(char, x) AS_LONG(uchar, x) AS_LONG(short, x) AS_LONG(ushort, x) AS_LONG(int, x) AS_LONG(uint, x) AS_LONG(long, x)
AS_LONG(ulong, x) AS_LONG(double, isinf(x) ? (x > 0 ? LONG_MAX : LONG_MIN) : (long)x)
AS_LONG(float, as_result((double)x)) AS_LONG(half, as_result((double)x))

static int through_local_memory(int x, local int *shared)
{
    shared += get_sub_group_id() * get_max_sub_group_size();
    shared[get_sub_group_local_id()] = x;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    return shared[(get_sub_group_local_id() + 1) % get_sub_group_size()];
}

// Each item has x, y, p and whether it is active.
#define PUT(call, meaning) *out++ = as_result(call);
#define KERNEL(name, Type, uniform, when_active)                                                                       \
    kernel void name(global const long4 *in, global long *out)                                                         \
    {                                                                                                                  \
        typedef Type T;                                                                                                \
        typedef Type##3 T3;                                                                                            \
        local int shared[128];                                                                                         \
        long4 given = in[get_local_linear_id()];                                                                       \
        T x = given.x, y = given.y;                                                                                    \
        int p = given.z;                                                                                               \
        uint lane = get_sub_group_local_id();                                                                          \
        out += RESULTS_OF_ITEM * get_local_linear_id();                                                                \
        uniform if (given.w) { when_active }                                                                           \
    }
#define REAL(T) KERNEL(of_##T, T, UNIFORM_CALLS(PUT), ACTIVE_CALLS(PUT))
#define INTEGER(T) KERNEL(of_##T, T, UNIFORM_CALLS(PUT), ACTIVE_CALLS(PUT) INTEGER_CALLS(PUT))
INTEGER(char) INTEGER(uchar) INTEGER(short) INTEGER(ushort) INTEGER(int) INTEGER(uint) INTEGER(long) INTEGER(ulong)
REAL(half) REAL(float) REAL(double)
KERNEL(votes, int, UNIFORM_VOTES(PUT), ACTIVE_VOTES(PUT))

kernel void widest(global long *out) { *out = get_max_sub_group_size(); }
