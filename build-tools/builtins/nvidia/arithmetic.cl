// Math that needs no libdevice.
#include "library.clh"

#define MINIMUM_AND_MAXIMUM(T, lesser, greater, fused)                                                                 \
    BINARY(T, min, T, lesser(x, y)) BINARY(T, max, T, greater(x, y)) TERNARY(T, clamp, lesser(greater(x, y), z))       \
    EACH_WIDTH(SPLAT_2, T, min, T) EACH_WIDTH(SPLAT_2, T, max, T) EACH_WIDTH(SPLAT_3, T, clamp)                        \
    TERNARY(T, mad, fused(x, y, z))
MINIMUM_AND_MAXIMUM(float, __builtin_fminf, __builtin_fmaxf, __builtin_fmaf)
MINIMUM_AND_MAXIMUM(double, __builtin_fmin, __builtin_fmax, __builtin_fma)

UNARY(float, sqrt, float, __clbake_exact_division() ? __nvvm_sqrt_rn_f(x) : __nvvm_sqrt_approx_f(x))
UNARY(float, rsqrt, float, __nvvm_rsqrt_approx_f(x))

BINARY(float, native_divide, float, __nvvm_div_approx_f(x, y))
UNARY(float, native_recip, float, native_divide(1.0f, x))
UNARY(float, native_sqrt, float, __nvvm_sqrt_approx_f(x))
UNARY(float, native_rsqrt, float, __nvvm_rsqrt_approx_f(x))
UNARY(float, native_sin, float, __nvvm_sin_approx_f(x))
UNARY(float, native_cos, float, __nvvm_cos_approx_f(x))
UNARY(float, native_tan, float, native_divide(native_sin(x), native_cos(x)))
UNARY(float, native_exp2, float, __nvvm_ex2_approx_f(x))
UNARY(float, native_exp, float, native_exp2(x * M_LOG2E_F))
UNARY(float, native_exp10, float, native_exp2(x * (M_LN10_F * M_LOG2E_F)))
UNARY(float, native_log2, float, __nvvm_lg2_approx_f(x))
UNARY(float, native_log, float, native_log2(x) * M_LN2_F)
UNARY(float, native_log10, float, native_log2(x) * (M_LN2_F * M_LOG10E_F))
BINARY(float, native_powr, float, native_exp2(y * native_log2(x)))

// half_ functions have error bounds over their whole range, which the approximations above do not keep.
#define AS_FULL(name) BUILTIN float name(float x); UNARY(float, half_##name, float, name(x))
AS_FULL(sin) AS_FULL(cos) AS_FULL(tan) AS_FULL(exp) AS_FULL(exp2) AS_FULL(exp10) AS_FULL(log) AS_FULL(log2) AS_FULL(log10)
BUILTIN float powr(float x, float y);
BINARY(float, half_powr, float, powr(x, y))
BINARY(float, half_divide, float, x / y)
UNARY(float, half_recip, float, 1.0f / x)
UNARY(float, half_sqrt, float, native_sqrt(x))
UNARY(float, half_rsqrt, float, native_rsqrt(x))

#define FAST_GEOMETRY(T)                                                                                               \
    BUILTIN float dot(T x, T y);                                                                                       \
    BUILTIN float fast_length(T x) { return native_sqrt(dot(x, x)); }                                                  \
    BUILTIN float fast_distance(T x, T y) { return fast_length(x - y); }                                               \
    BUILTIN T fast_normalize(T x) { return dot(x, x) == 0 ? x : x * native_rsqrt(dot(x, x)); }
FAST_GEOMETRY(float) FAST_GEOMETRY(float2) FAST_GEOMETRY(float3) FAST_GEOMETRY(float4)

// libclc's own versions of these miss signalling NaNs.
BUILTIN double acos(double x), asin(double x), atan(double x), atan2(double x, double y);
UNARY(double, acospi, double, x != x ? x : acos(x) / M_PI)
UNARY(double, asinpi, double, x != x ? x : asin(x) / M_PI)
UNARY(double, atanpi, double, x != x ? x : atan(x) / M_PI)
BINARY(double, atan2pi, double, x != x || y != y ? x + y : atan2(x, y) / M_PI)

// libclc's float versions of these take denormals for zero. Its double ones give the same answers for all else.
BUILTIN double rootn(double x, int n);
BINARY(float, rootn, int, rootn((double)x, y))

#define REMQUO(n, l, h, S)                                                                                             \
    BUILTIN double##n remquo(double##n x, double##n y, S int##n *quotient);                                            \
    BUILTIN double##n convert_double##n(float##n x);                                                                   \
    BUILTIN float##n convert_float##n(double##n x);                                                                    \
    BUILTIN float##n remquo(float##n x, float##n y, S int##n *quotient)                                                \
    {                                                                                                                  \
        return convert_float##n(remquo(convert_double##n(x), convert_double##n(y), quotient));                         \
    }
#define ALL_REMQUOS(S, unused) REMQUO(, , , S) EACH_WIDTH(REMQUO, S)
EACH_SPACE(ALL_REMQUOS, )

#define SMOOTHSTEP(n, l, h, T)                                                                                         \
    BUILTIN T##n smoothstep(T##n from, T##n to, T##n x);                                                               \
    BUILTIN T##n smoothstep(T from, T to, T##n x) { return smoothstep((T##n)from, (T##n)to, x); }
EACH_WIDTH(SMOOTHSTEP, double)
