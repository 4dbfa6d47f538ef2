// Builtins on random inputs, for test_builtins.c to compare with the driver's own build of this file.
#include "math_functions.h"

#define MATH_CASE(name, call, ...) if (which-- == 0) out[i] = call;
#define MATH_KERNEL(T)                                                                                                 \
    kernel void math_##T(global const T *in, global T *out, int which)                                                 \
    {                                                                                                                  \
        size_t i = get_global_id(0);                                                                                   \
        T x = in[2 * i], y = in[2 * i + 1], part;                                                                      \
        int n = (int)(i % 41) - 20, whole;                                                                             \
        MATH_FUNCTIONS(MATH_CASE)                                                                                      \
    }
MATH_KERNEL(float)
MATH_KERNEL(double)

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
// Halves travel as floats.
kernel void math_half(global const float *in, global float *out, int which)
{
    size_t i = get_global_id(0);
    half x = in[2 * i], y = in[2 * i + 1], part;
    int n = (int)(i % 41) - 20, whole;
    MATH_FUNCTIONS(MATH_CASE)
}
#endif

// Each of these kernels puts its results one after another, 256 words for each item.
#define RESULTS(name) kernel void name(global const ulong *all, global ulong *results)
#define BEGIN global const ulong *in = all + 4 * get_global_id(0); global ulong *out = results + 256 * get_global_id(0);
#define PUT(value) *out++ = (ulong)(value);

#define TO_INTEGERS(x, suffix)                                                                                         \
    PUT(convert_char##suffix(x)) PUT(convert_uchar##suffix(x)) PUT(convert_short##suffix(x))                           \
    PUT(convert_ushort##suffix(x)) PUT(convert_int##suffix(x)) PUT(convert_uint##suffix(x))                            \
    PUT(convert_long##suffix(x)) PUT(convert_ulong##suffix(x))
#define TO_REALS(x, suffix) PUT(as_uint(convert_float##suffix(x))) PUT(as_ulong(convert_double##suffix(x)))

#define INTEGER_KERNEL(T)                                                                                              \
    RESULTS(integers_##T)                                                                                              \
    {                                                                                                                  \
        BEGIN T x = in[0], y = in[1], z = in[2];                                                                       \
        T##3 u = (T##3)(y, z, x), v = (T##3)(z, x, y);                                                                 \
        PUT(abs(x)) PUT(abs_diff(x, y)) PUT(add_sat(x, y)) PUT(sub_sat(x, y)) PUT(hadd(x, y)) PUT(rhadd(x, y))         \
        PUT(clz(x)) PUT(popcount(x)) PUT(mul_hi(x, y)) PUT(mad_hi(x, y, z)) PUT(mad_sat(x, y, z)) PUT(rotate(x, y))    \
        PUT(rotate(x, (T)5)) PUT(rotate(x, (T)45)) PUT(min(x, y)) PUT(clamp(x, min(y, z), max(y, z)))                  \
        PUT(bitselect(x, y, z)) PUT(mul_hi(u, v).z) PUT(rotate(u, v).y) PUT(mad_hi(u, v, u).x) PUT(select(u, v, u).z)  \
        PUT((T)(x << (y & 7) | x >> (8 * sizeof x - 1 - (y & 7)) >> 1)) PUT(x / ((y & ~4) | 2) % ((z & ~4) | 2))                     \
        TO_INTEGERS(x, _sat) TO_REALS(x, _rte) TO_REALS(x, _rtz) TO_REALS(x, _rtn) TO_REALS(x, _rtp)                   \
        PUT(as_uint(convert_float3_rtp(u).z)) PUT(convert_uchar3_sat(u).y)                                             \
    }
INTEGER_KERNEL(char) INTEGER_KERNEL(uchar) INTEGER_KERNEL(short) INTEGER_KERNEL(ushort)
INTEGER_KERNEL(int) INTEGER_KERNEL(uint) INTEGER_KERNEL(long) INTEGER_KERNEL(ulong)

#define HALF(mode) vstore_half##mode(x, 0, (half *)&stored); PUT(stored)
#define REAL_KERNEL(T, Bits)                                                                                           \
    RESULTS(reals_##T)                                                                                                 \
    {                                                                                                                  \
        BEGIN T x = ldexp((T)(long)in[0], (int)(in[1] % 96) - 90), y = (T)(int)in[2] / 4, small = (T)(short)in[3] / 4; \
        T odd = in[3] % 4 == 0 ? NAN : in[3] % 4 == 1 ? INFINITY : -y;                                                 \
        ushort stored;                                                                                                 \
        int quotient;                                                                                                  \
        TO_INTEGERS(x, _sat) TO_INTEGERS(x, _sat_rte) TO_INTEGERS(x, _sat_rtn) TO_INTEGERS(x, _sat_rtp)                \
        TO_INTEGERS(small, _sat_rte) PUT(convert_int_sat((float)odd)) PUT(convert_int_rte(small)) PUT(convert_int_rtn(small)) \
        PUT(convert_long_rtp(y)) TO_REALS(x, _rtz) TO_REALS(x, _rtn) TO_REALS(x, _rtp)                                 \
        PUT(convert_short3_sat_rte((T##3)(y, x, small)).z) HALF() HALF(_rtz) HALF(_rtn) HALF(_rtp)                     \
        PUT(as_uint(vload_half(0, (half *)&stored))) PUT(as_##Bits(nextafter(x, y))) PUT(as_##Bits(maxmag(x, y)))      \
        PUT(as_##Bits(copysign(x, y))) PUT(as_##Bits(sign(x))) PUT(as_##Bits(step(x, y))) PUT(as_##Bits(trunc(x)))     \
        PUT(as_##Bits(clamp(x, (T)-1, (T)1))) PUT(isless(x, odd)) PUT(isnormal(odd)) PUT(isunordered(x, odd))          \
        PUT(isinf((T##2)(x, odd)).y) PUT(signbit((T##2)(odd, x)).y) PUT((remquo(y, small + (T)0.125f, &quotient), quotient % 8)) \
    }
REAL_KERNEL(float, uint)
REAL_KERNEL(double, ulong)

kernel void printing(global const int *in)
{
    printf("plain\n");
    printf("%d %u %x %c %s %5.2f %e %ld|%-6s|\n", -in[0], in[1], in[2], 'q', "text", in[0] / 8.0f, 1e10f, (long)in[0] << 33, "ab");
    printf("%v4hld|%.1v2hlf|%v3hhx|%v2ld|%v8hd\n", vload4(0, in), (float2)(in[0], 0.5f), (uchar3)(1, 171, in[1]), (long2)(in[2], -1), (short8)in[3]);
    printf("%5.1v8hlf%%\n", (float8)(in[0], 1, 2, 3, 4, 5, 6, 7));
    printf("%v2hhd\n", (char2)(in[3], 7));
    if (in[0] > 0)
        printf("%s\n", "yes");
}
