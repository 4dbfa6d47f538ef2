// Conversions that saturate or round in a given direction, which the hardware does in one instruction.
#include "conversions.clh"

HELPER int within(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

#define SATURATING(suffix, mode, From, ptx, in)                                                                        \
    CONVERSION(int, suffix, From, x != x ? 0 : INSTRUCTION(int, "cvt." mode ".s32." ptx, "=r", in))                    \
    CONVERSION(uint, suffix, From, x != x ? 0 : INSTRUCTION(uint, "cvt." mode ".u32." ptx, "=r", in))                  \
    CONVERSION(long, suffix, From, x != x ? 0 : INSTRUCTION(long, "cvt." mode ".s64." ptx, "=l", in))                  \
    CONVERSION(ulong, suffix, From, x != x ? 0 : INSTRUCTION(ulong, "cvt." mode ".u64." ptx, "=l", in))                \
    CONVERSION(char, suffix, From, within(convert_int##suffix(x), CHAR_MIN, CHAR_MAX))                                 \
    CONVERSION(uchar, suffix, From, within(convert_int##suffix(x), 0, UCHAR_MAX))                                      \
    CONVERSION(short, suffix, From, within(convert_int##suffix(x), SHRT_MIN, SHRT_MAX))                                \
    CONVERSION(ushort, suffix, From, within(convert_int##suffix(x), 0, USHRT_MAX))
#define FROM_BOTH_REALS(suffix, mode) SATURATING(suffix, mode, float, "f32", "f") SATURATING(suffix, mode, double, "f64", "d")
FROM_BOTH_REALS(_sat, "rzi") FROM_BOTH_REALS(_sat_rtz, "rzi") FROM_BOTH_REALS(_sat_rte, "rni")
FROM_BOTH_REALS(_sat_rtn, "rmi") FROM_BOTH_REALS(_sat_rtp, "rpi")

#define DIRECTED(suffix, mode)                                                                                         \
    CONVERSION(float, suffix, int, INSTRUCTION(float, "cvt." mode ".f32.s32", "=f", "r"))                              \
    CONVERSION(float, suffix, uint, INSTRUCTION(float, "cvt." mode ".f32.u32", "=f", "r"))                             \
    CONVERSION(float, suffix, long, INSTRUCTION(float, "cvt." mode ".f32.s64", "=f", "l"))                             \
    CONVERSION(float, suffix, ulong, INSTRUCTION(float, "cvt." mode ".f32.u64", "=f", "l"))                            \
    CONVERSION(float, suffix, double, INSTRUCTION(float, "cvt." mode ".f32.f64", "=f", "d"))                           \
    CONVERSION(double, suffix, long, INSTRUCTION(double, "cvt." mode ".f64.s64", "=d", "l"))                           \
    CONVERSION(double, suffix, ulong, INSTRUCTION(double, "cvt." mode ".f64.u64", "=d", "l"))
DIRECTED(_rtz, "rz") DIRECTED(_rtn, "rm") DIRECTED(_rtp, "rp")

// libclc rounds the smallest values to zero, whatever the direction.
#define STORE_WIDTH(n, l, h, S, T, suffix)                                                                             \
    BUILTIN void vstore_half##n##suffix(T##n x, size_t offset, S half *p)                                              \
    {                                                                                                                  \
        _Pragma("unroll") for (int i = 0; i < n; i++) vstore_half##suffix(x[i], offset * n + i, p);                    \
    }                                                                                                                  \
    BUILTIN void vstorea_half##n##suffix(T##n x, size_t offset, S half *p) { vstore_half##n##suffix(x, 0, p + offset * (n + (n == 3))); }
#define STORE(S, T, ptx, in, suffix, mode)                                                                             \
    BUILTIN void vstore_half##suffix(T x, size_t offset, S half *p)                                                    \
    {                                                                                                                  \
        typedef ushort __attribute__((may_alias)) bits;                                                                \
        ((S bits *)p)[offset] = INSTRUCTION(ushort, "cvt." mode ".f16." ptx, "=h", in);                                \
    }                                                                                                                  \
    BUILTIN void vstorea_half##suffix(T x, size_t offset, S half *p) { vstore_half##suffix(x, offset, p); }            \
    EACH_WIDTH(STORE_WIDTH, S, T, suffix)
#define STORES(suffix, mode) EACH_SPACE(STORE, float, "f32", "f", suffix, mode) EACH_SPACE(STORE, double, "f64", "d", suffix, mode)
STORES(, "rn") STORES(_rte, "rn") STORES(_rtz, "rz") STORES(_rtn, "rm") STORES(_rtp, "rp")
