// cl_khr_fp16. Operators are the hardware's. Most functions go through float, which is exact enough for all of them.
#include <opencl-c.h>

#include "conversions.clh"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define ALL_WIDTHS(DO, ...) DO(, __VA_ARGS__) DO(2, __VA_ARGS__) DO(3, __VA_ARGS__) DO(4, __VA_ARGS__) DO(8, __VA_ARGS__) DO(16, __VA_ARGS__)
#define WIDE(n, x) convert_float##n(x)

// ---- Conversions

#define TO_HALF(suffix, mode, From, As, ptx, in)                                                                       \
    HELPER half half_of##suffix(From from)                                                                             \
    {                                                                                                                  \
        As x = from;                                                                                                   \
        return as_half(INSTRUCTION(ushort, "cvt." mode ".f16." ptx, "=h", in));                                        \
    }                                                                                                                  \
    CONVERSION(half, suffix, From, half_of##suffix(x))
#define FROM_HALF(n, To, suffix) BUILTIN To##n convert_##To##n##suffix(half##n x) { return convert_##To##n##suffix(WIDE(n, x)); }
#define TO_INTEGERS(suffix)                                                                                            \
    ALL_WIDTHS(FROM_HALF, char, suffix) ALL_WIDTHS(FROM_HALF, uchar, suffix) ALL_WIDTHS(FROM_HALF, short, suffix)      \
    ALL_WIDTHS(FROM_HALF, ushort, suffix) ALL_WIDTHS(FROM_HALF, int, suffix) ALL_WIDTHS(FROM_HALF, uint, suffix)       \
    ALL_WIDTHS(FROM_HALF, long, suffix) ALL_WIDTHS(FROM_HALF, ulong, suffix)
#define CONVERSIONS(suffix, mode)                                                                                      \
    TO_HALF(suffix, mode, char, int, "s32", "r") TO_HALF(suffix, mode, uchar, int, "s32", "r")                         \
    TO_HALF(suffix, mode, short, int, "s32", "r") TO_HALF(suffix, mode, ushort, int, "s32", "r")                       \
    TO_HALF(suffix, mode, int, int, "s32", "r") TO_HALF(suffix, mode, uint, uint, "u32", "r")                          \
    TO_HALF(suffix, mode, long, long, "s64", "l") TO_HALF(suffix, mode, ulong, ulong, "u64", "l")                      \
    TO_HALF(suffix, mode, float, float, "f32", "f") TO_HALF(suffix, mode, double, double, "f64", "d")                  \
    CONVERSION(half, suffix, half, x) CONVERSION(float, suffix, half, x) CONVERSION(double, suffix, half, x)           \
    TO_INTEGERS(suffix) TO_INTEGERS(_sat##suffix)
CONVERSIONS(, "rn") CONVERSIONS(_rte, "rn") CONVERSIONS(_rtz, "rz") CONVERSIONS(_rtn, "rm") CONVERSIONS(_rtp, "rp")

// ---- Math

#define ONE(name) UNARY(half, name, half, name((float)x))
#define TWO(name) BINARY(half, name, half, name((float)x, (float)y))
#define OF_COUNT(name) BINARY(half, name, int, name((float)x, y))
ONE(acos) ONE(acosh) ONE(acospi) ONE(asin) ONE(asinh) ONE(asinpi) ONE(atan) ONE(atanh) ONE(atanpi) ONE(cbrt) ONE(ceil)
ONE(cos) ONE(cosh) ONE(cospi) ONE(erf) ONE(erfc) ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(floor) ONE(lgamma) ONE(log)
ONE(log2) ONE(log10) ONE(log1p) ONE(logb) ONE(rint) ONE(round) ONE(rsqrt) ONE(sin) ONE(sinh) ONE(sinpi) ONE(tan)
ONE(tanh) ONE(tanpi) ONE(tgamma) ONE(trunc) ONE(degrees) ONE(radians) ONE(sign)
TWO(atan2) TWO(atan2pi) TWO(fdim) TWO(fmax) TWO(fmin) TWO(fmod) TWO(hypot) TWO(maxmag) TWO(minmag) TWO(pow) TWO(powr)
TWO(remainder) TWO(max) TWO(min) TWO(step) OF_COUNT(ldexp) OF_COUNT(pown) OF_COUNT(rootn)
UNARY(half, sqrt, half, __nvvm_sqrt_rn_f(x))
UNARY(int, ilogb, half, ilogb((float)x))
UNARY(half, fabs, half, as_half((ushort)(as_ushort(x) & 0x7FFF)))
UNARY(half, nan, ushort, as_half((ushort)(x | 0x7E00)))
BINARY(half, copysign, half, as_half((ushort)((as_ushort(x) & 0x7FFF) | (as_ushort(y) & 0x8000))))
TERNARY(half, fma, __builtin_fmaf16(x, y, z))
TERNARY(half, mad, __builtin_fmaf16(x, y, z))
TERNARY(half, clamp, clamp((float)x, (float)y, (float)z))
TERNARY(half, mix, mix((float)x, (float)y, (float)z))
TERNARY(half, smoothstep, smoothstep((float)x, (float)y, (float)z))
TERNARY(half, bitselect, as_half(bitselect(as_ushort(x), as_ushort(y), as_ushort(z))))
BINARY(half, nextafter, half,
       x != x || y != y ? x + y
       : x == y         ? y
       : x == 0         ? copysign(as_half((ushort)1), y)
                        : as_half((ushort)(as_ushort(x) + ((x < y) == (x > 0) ? 1 : -1))))

#define WITH_SCALARS(n, l, h, unused)                                                                                  \
    SPLAT_2(n, l, h, half, fmax, half) SPLAT_2(n, l, h, half, fmin, half) SPLAT_2(n, l, h, half, max, half)            \
    SPLAT_2(n, l, h, half, min, half) SPLAT_2(n, l, h, half, ldexp, int) SPLAT_3(n, l, h, half, clamp)                 \
    BUILTIN half##n mix(half##n x, half##n y, half part) { return mix(x, y, (half##n)part); }                          \
    BUILTIN half##n step(half edge, half##n x) { return step((half##n)edge, x); }                                      \
    BUILTIN half##n smoothstep(half from, half to, half##n x) { return smoothstep((half##n)from, (half##n)to, x); }
EACH_WIDTH(WITH_SCALARS, )

#define WITH_REAL_OUTPUT(n, S, name, limited)                                                                          \
    BUILTIN half##n name(half##n x, S half##n *out)                                                                    \
    {                                                                                                                  \
        float##n other, result = name(WIDE(n, x), &other);                                                             \
        *out = convert_half##n(other);                                                                                 \
        return convert_half##n(limited);                                                                               \
    }
#define WITH_OUTPUTS(n, S)                                                                                             \
    WITH_REAL_OUTPUT(n, S, sincos, result) WITH_REAL_OUTPUT(n, S, modf, result)                                        \
    WITH_REAL_OUTPUT(n, S, fract, result > 0x1.ffcp-1f ? 0x1.ffcp-1f : result)                                         \
    BUILTIN half##n frexp(half##n x, S int##n *out) { return convert_half##n(frexp(WIDE(n, x), out)); }                \
    BUILTIN half##n lgamma_r(half##n x, S int##n *out) { return convert_half##n(lgamma_r(WIDE(n, x), out)); }          \
    BUILTIN half##n remquo(half##n x, half##n y, S int##n *out) { return convert_half##n(remquo(WIDE(n, x), WIDE(n, y), out)); }
ALL_WIDTHS(WITH_OUTPUTS, global) ALL_WIDTHS(WITH_OUTPUTS, local) ALL_WIDTHS(WITH_OUTPUTS, private)

#define GEOMETRY(n)                                                                                                    \
    BUILTIN half dot(half##n x, half##n y) { return dot(WIDE(n, x), WIDE(n, y)); }                                     \
    BUILTIN half length(half##n x) { return length(WIDE(n, x)); }                                                      \
    BUILTIN half distance(half##n x, half##n y) { return distance(WIDE(n, x), WIDE(n, y)); }                           \
    BUILTIN half##n normalize(half##n x) { return convert_half##n(normalize(WIDE(n, x))); }
GEOMETRY() GEOMETRY(2) GEOMETRY(3) GEOMETRY(4)
BUILTIN half3 cross(half3 x, half3 y) { return convert_half3(cross(WIDE(3, x), WIDE(3, y))); }
BUILTIN half4 cross(half4 x, half4 y) { return convert_half4(cross(WIDE(4, x), WIDE(4, y))); }

// ---- Relations. The same text gives 1 for a scalar and -1 in a vector.

#define RELATIONS(n, R)                                                                                                \
    BUILTIN R isequal(half##n x, half##n y) { return x == y; }                                                         \
    BUILTIN R isnotequal(half##n x, half##n y) { return x != y; }                                                      \
    BUILTIN R isgreater(half##n x, half##n y) { return x > y; }                                                        \
    BUILTIN R isgreaterequal(half##n x, half##n y) { return x >= y; }                                                  \
    BUILTIN R isless(half##n x, half##n y) { return x < y; }                                                           \
    BUILTIN R islessequal(half##n x, half##n y) { return x <= y; }                                                     \
    BUILTIN R islessgreater(half##n x, half##n y) { return x < y || x > y; }                                           \
    BUILTIN R isordered(half##n x, half##n y) { return x == x && y == y; }                                             \
    BUILTIN R isunordered(half##n x, half##n y) { return x != x || y != y; }                                           \
    BUILTIN R isnan(half##n x) { return x != x; }                                                                      \
    BUILTIN R isinf(half##n x) { return fabs(x) == (half)INFINITY; }                                                   \
    BUILTIN R isfinite(half##n x) { return fabs(x) < (half)INFINITY; }                                                 \
    BUILTIN R isnormal(half##n x) { return isfinite(x) && fabs(x) >= (half)0x1p-14f; }                                 \
    BUILTIN R signbit(half##n x) { return as_short##n(x) < (short)0; }                                                 \
    BUILTIN half##n select(half##n x, half##n y, short##n c) { return c ? y : x; }                                     \
    BUILTIN half##n select(half##n x, half##n y, ushort##n c) { return select(x, y, as_short##n(c)); }
#define VECTOR_RELATIONS(n, l, h, unused) RELATIONS(n, short##n)
RELATIONS(, int) EACH_WIDTH(VECTOR_RELATIONS, )

// ---- Moving halves is moving their bits

#define LOAD(S, n)                                                                                                     \
    BUILTIN half##n vload##n(size_t offset, const S half *p)                                                           \
    {                                                                                                                  \
        half##n x;                                                                                                     \
        _Pragma("unroll") for (int i = 0; i < n; i++) x[i] = p[offset * n + i];                                        \
        return x;                                                                                                      \
    }
#define STORE(S, n)                                                                                                    \
    BUILTIN void vstore##n(half##n x, size_t offset, S half *p) { _Pragma("unroll") for (int i = 0; i < n; i++) p[offset * n + i] = x[i]; }
#define LOADS_AND_STORES(n, ...) EACH_SPACE(LOAD, n) LOAD(constant, n) EACH_SPACE(STORE, n)
EACH_WIDTH(LOADS_AND_STORES, )

#define SHUFFLE(m, n)                                                                                                  \
    BUILTIN half##n shuffle(half##m x, ushort##n mask) { return as_half##n(shuffle(as_ushort##m(x), mask)); }          \
    BUILTIN half##n shuffle2(half##m x, half##m y, ushort##n mask) { return as_half##n(shuffle2(as_ushort##m(x), as_ushort##m(y), mask)); }
#define SHUFFLES_TO(n) SHUFFLE(2, n) SHUFFLE(4, n) SHUFFLE(8, n) SHUFFLE(16, n)
SHUFFLES_TO(2) SHUFFLES_TO(4) SHUFFLES_TO(8) SHUFFLES_TO(16)

#define IMAGE(Image, n)                                                                                                \
    BUILTIN half4 read_imageh(read_only Image image, int##n at) { return convert_half4(read_imagef(image, at)); }      \
    BUILTIN void write_imageh(write_only Image image, int##n at, half4 pixel) { write_imagef(image, at, WIDE(4, pixel)); }
#define SAMPLED(Image, At)                                                                                             \
    BUILTIN half4 read_imageh(read_only Image image, sampler_t sampler, At at) { return convert_half4(read_imagef(image, sampler, at)); }
#define SAMPLED_IMAGE(Image, n) IMAGE(Image, n) SAMPLED(Image, int##n) SAMPLED(Image, float##n)
IMAGE(image1d_buffer_t, ) SAMPLED_IMAGE(image1d_t, ) SAMPLED_IMAGE(image1d_array_t, 2) SAMPLED_IMAGE(image2d_t, 2)
SAMPLED_IMAGE(image2d_array_t, 4) SAMPLED_IMAGE(image3d_t, 4)
