// Math on NVIDIA's libdevice, linked only where that is found. Left to libclc are the functions that libdevice lacks,
// and those whose CUDA meaning is looser than OpenCL's: pown, and remquo's quotient.
#include "library.clh"

#define OF_ONE(name, single)                                                                                           \
    float __nv_##name##f(float);                                                                                       \
    double __nv_##name(double);                                                                                        \
    UNARY(float, name, float, single) UNARY(double, name, double, __nv_##name(x))
#define PRECISE(name) OF_ONE(name, __nv_##name##f(x))
#define RELAXABLE(name) OF_ONE(name, __clbake_fast_math() ? __nv_fast_##name##f(x) : __nv_##name##f(x))
#define OF_TWO(name, Single, Double)                                                                                   \
    float __nv_##name##f(float, Single);                                                                               \
    double __nv_##name(double, Double);                                                                                \
    BINARY(float, name, Single, __nv_##name##f(x, y)) BINARY(double, name, Double, __nv_##name(x, y))

float __nv_fast_sinf(float), __nv_fast_cosf(float), __nv_fast_tanf(float), __nv_fast_expf(float);
float __nv_fast_exp10f(float), __nv_fast_logf(float), __nv_fast_log2f(float), __nv_fast_log10f(float);
RELAXABLE(sin) RELAXABLE(cos) RELAXABLE(tan) RELAXABLE(exp) RELAXABLE(exp10) RELAXABLE(log) RELAXABLE(log2) RELAXABLE(log10)
PRECISE(acos) PRECISE(acosh) PRECISE(asin) PRECISE(asinh) PRECISE(atan) PRECISE(atanh) PRECISE(cbrt) PRECISE(cosh)
PRECISE(cospi) PRECISE(erf) PRECISE(erfc) PRECISE(exp2) PRECISE(expm1) PRECISE(lgamma) PRECISE(log1p) PRECISE(logb)
PRECISE(sinh) PRECISE(sinpi) PRECISE(tanh) PRECISE(tgamma)
OF_TWO(atan2, float, double) OF_TWO(fmod, float, double) OF_TWO(pow, float, double)
OF_TWO(remainder, float, double) OF_TWO(ldexp, int, int)
EACH_WIDTH(SPLAT_2, float, ldexp, int) EACH_WIDTH(SPLAT_2, double, ldexp, int)

// A side that is too short to count is left out, since libdevice would round the largest number up to infinity.
#define HYPOT(T, suffix, negligible)                                                                                   \
    T __nv_hypot##suffix(T, T);                                                                                        \
    HELPER T hypotenuse(T x, T y)                                                                                      \
    {                                                                                                                  \
        T a = __builtin_fabs##suffix(x), b = __builtin_fabs##suffix(y);                                                \
        return b < a * negligible ? a : a < b * negligible ? b : __nv_hypot##suffix(x, y);                             \
    }                                                                                                                  \
    BINARY(T, hypot, T, hypotenuse(x, y))
HYPOT(float, f, 0x1p-12f) HYPOT(double, , 0x1p-26)

double __nv_rsqrt(double);
UNARY(double, rsqrt, double, __nv_rsqrt(x))

// powr is pow with no special treatment of integer exponents, or of the forms that have no limit.
#define POWR(T)                                                                                                        \
    BINARY(T, powr, T, !(x >= 0) || y != y || (y == 0 && (x == 0 || x == INFINITY)) || (x == 1 && __builtin_isinf(y))  \
                           ? (T)NAN : pow(x == 0 ? 0 : x, y))
POWR(float) POWR(double)

void __nv_sincosf(float, float *, float *), __nv_fast_sincosf(float, float *, float *), __nv_sincos(double, double *, double *);
HELPER void both(double x, double *sine, double *cosine) { __nv_sincos(x, sine, cosine); }
HELPER void both(float x, float *sine, float *cosine)
{
    if (__clbake_fast_math())
        __nv_fast_sincosf(x, sine, cosine);
    else
        __nv_sincosf(x, sine, cosine);
}
#define SINCOS_WIDTH(n, l, h, S, T)                                                                                    \
    BUILTIN T##n sincos(T##n x, S T##n *cosine)                                                                        \
    {                                                                                                                  \
        T##n sines, cosines;                                                                                           \
        _Pragma("unroll") for (int i = 0; i < n; i++) {                                                                \
            T s, c;                                                                                                    \
            both(x[i], &s, &c);                                                                                        \
            sines[i] = s;                                                                                              \
            cosines[i] = c;                                                                                            \
        }                                                                                                              \
        *cosine = cosines;                                                                                             \
        return sines;                                                                                                  \
    }
#define SINCOS(S, T)                                                                                                   \
    BUILTIN T sincos(T x, S T *cosine)                                                                                 \
    {                                                                                                                  \
        T s, c;                                                                                                        \
        both(x, &s, &c);                                                                                               \
        *cosine = c;                                                                                                   \
        return s;                                                                                                      \
    }                                                                                                                  \
    EACH_WIDTH(SINCOS_WIDTH, S, T)
EACH_SPACE(SINCOS, float) EACH_SPACE(SINCOS, double)
