// Usage: test_builtins builtins.cl builtins.clb
#include "both_ways.h"
#include "math_functions.h"

#include <float.h>
#include <math.h>
#include <unistd.h>

#define PI 3.141592653589793238462643383279502884L
enum { ITEMS = 6144, EDGES = 44, WORDS = 256, MAD_SAT = 10, MOST_SHOWN = 4 };

static clbake_program *programs[2];

static long double sin_pi(long double x)
{
    long double turn = remainderl(x, 2);
    return sinl(PI * (fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn));
}

static long double cos_pi(long double x)
{
    return sin_pi(0.5L - fabsl(remainderl(x, 2)));
}

static long double pow_r(long double x, long double y)
{
    return x < 0 || isnan(y * logl(x)) ? NAN : powl(fabsl(x), y);
}

static long double root_n(long double x, int n)
{
    return !n || (x < 0 && n % 2 == 0) ? NAN : copysignl(powl(fabsl(x), 1.0L / n), n % 2 ? x : 1);
}

#define ROW(name, call, reference, single, twice) {#name, {single, twice}},
static const struct {
    const char *name;
    double ulps[2];
} functions[] = {MATH_FUNCTIONS(ROW)};

#define REFERENCE(name, call, reference, ...)                                                                          \
    static long double reference_##name(long double x, long double y, int n)                                           \
    {                                                                                                                  \
        (void)y, (void)n;                                                                                              \
        return reference;                                                                                              \
    }
MATH_FUNCTIONS(REFERENCE)
#define POINTER(name, ...) reference_##name,
static long double (*const references[])(long double, long double, int) = {MATH_FUNCTIONS(POINTER)};

// Special values, small and moderate ones, and any exponent at all.
static double random_real(uint64_t *seed, bool wide)
{
    static const double special[] = {0, -0.0, 1, -1, 2, 0.5, -3, INFINITY, -INFINITY, NAN};
    double unit = (double)(next_random(seed) >> 11) * 0x1p-52 - 1;
    int reach = wide ? 1070 : 148;
    switch (next_random(seed) % 8) {
    case 0: return special[next_random(seed) % LENGTH(special)];
    case 1:
    case 2: return unit;
    case 3:
    case 4: return 10 * unit;
    case 5: return 150 * unit;
    default: return ldexp(unit, (int)(next_random(seed) % (2 * (uint64_t)reach)) - reach);
    }
}

static long double element(const void *array, size_t i, bool wide)
{
    return wide ? ((const double *)array)[i] : ((const float *)array)[i];
}

static long double ulps_off(long double got, long double exact, bool wide)
{
    long double rounded = wide ? (double)exact : (float)exact;
    if (got == rounded || (isnan(got) && isnan(exact)))
        return 0;
    if (isnan(got) || !isfinite(exact))
        return INFINITY;
    int lowest = (wide ? DBL_MIN_EXP : FLT_MIN_EXP) - 1,
        exponent = exact == 0 || ilogbl(exact) < lowest ? lowest : ilogbl(exact);
    got = isinf(got) ? copysignl(ldexpl(1, wide ? DBL_MAX_EXP : FLT_MAX_EXP), got) : got;
    return fabsl(got - exact) / ldexpl(1, exponent - (wide ? DBL_MANT_DIG : FLT_MANT_DIG) + 1);
}

// The edges of a type: as bits, since a signalling NaN would not survive a conversion.
static uint64_t edge_bits(size_t index, bool wide)
{
    int fraction = wide ? DBL_MANT_DIG - 1 : FLT_MANT_DIG - 1;
    uint64_t unit = 1ull << fraction, one = (wide ? 1023 : 127) * unit, infinity = 2 * one + unit;
    const uint64_t magnitudes[EDGES / 2] = {
        0,
        1,
        unit - 1,
        unit, // zero, denormals, the least normal
        one - unit,
        one - 1,
        one,
        one + 1,
        one + unit / 2,
        one + unit, // 0.5, around 1, 1.5, 2
        one + unit + unit / 2,
        one + 7 * unit, // 3, 128
        one + fraction * unit - 1,
        one + fraction * unit + 1, // the last half, and an odd integer past it
        one + 31 * unit,
        one + 64 * unit, // past int, past long
        infinity - unit - 1,
        infinity - 1,
        infinity, // half of the largest, the largest
        infinity + 1,
        infinity + (unit >> 6),
        infinity + unit / 2, // signalling NaNs, and a quiet one
    };
    return magnitudes[index / 2] | (uint64_t)(index % 2) << (wide ? 63 : 31);
}

// Pairs of operands: every two edges, and then random ones.
static void *math_inputs(bool wide)
{
    void *in = allocate((wide ? sizeof(double) : sizeof(float)) * 2 * ITEMS);
    uint64_t seed = 7;
    for (size_t i = 0; i < 2 * (size_t)ITEMS; i++) {
        size_t pair = i / 2;
        uint64_t bits = edge_bits((i % 2 ? pair / EDGES : pair) % EDGES, wide);
        if (pair < (size_t)EDGES * EDGES && wide)
            ((uint64_t *)in)[i] = bits;
        else if (pair < (size_t)EDGES * EDGES)
            ((uint32_t *)in)[i] = (uint32_t)bits;
        else if (wide)
            ((double *)in)[i] = random_real(&seed, wide);
        else
            ((float *)in)[i] = (float)random_real(&seed, wide);
    }
    return in;
}

static bool is_signalling(const void *array, size_t i, bool wide)
{
    return isnan(element(array, i, wide)) &&
           !(wide ? ((const uint64_t *)array)[i] >> 51 & 1 : ((const uint32_t *)array)[i] >> 22 & 1);
}

// Each run starts from a value that no function gives here.
static void *math_results(clbake_program *program, const char *kernel, clbake_buffer d_in, cl_int which, bool wide)
{
    size_t size = (wide ? sizeof(double) : sizeof(float)) * ITEMS;
    void *out = memset(allocate(size), 0xA5, size);
    clbake_buffer d_out = clbake_upload(device, out, size, &err);
    clbake_grid grid = clbake_range(ITEMS);
    clbake_launch(program, kernel, &grid, (clbake_arg[]){BUFFER_ARG(d_in), BUFFER_ARG(d_out), VALUE_ARG(which)}, 3,
                  &err);
    clbake_download(d_out, out, &err);
    clbake_free(d_out);
    assert_ok(err);
    return out;
}

static void check_math(bool wide)
{
    const char *kernel = wide ? "math_double" : "math_float";
    const void *in = math_inputs(wide);
    clbake_buffer d_in = clbake_upload(device, in, (wide ? sizeof(double) : sizeof(float)) * 2 * ITEMS, &err);
    unsigned faulty = 0;
    for (cl_int which = 0; which < (cl_int)LENGTH(functions); which++) {
        const void *online = math_results(programs[ONLINE], kernel, d_in, which, wide),
                   *offline = math_results(programs[OFFLINE], kernel, d_in, which, wide);
        unsigned wrong = 0, excused = 0;
        for (size_t i = 0; i < ITEMS; i++) {
            long double x = element(in, 2 * i, wide), y = element(in, 2 * i + 1, wide), got = element(offline, i, wide);
            long double exact = references[which](x, y, (int)(i % 41) - 20), error = ulps_off(got, exact, wide);
            // Where a quiet NaN is ignored, as by fmax, a signalling one need not be.
            if (error <= functions[which].ulps[wide] ||
                (isnan(got) && (is_signalling(in, 2 * i, wide) || is_signalling(in, 2 * i + 1, wide))))
                continue;
            // On NVIDIA the math is clbake's. Elsewhere it is the driver's, which may be no better from source.
            if (!driver_is("NVIDIA") && error <= ulps_off(element(online, i, wide), exact, wide))
                excused++;
            else if (wrong++ < MOST_SHOWN)
                print_error("%s of %a, %a, %d is %a and not %a: %.3Lg ULPs\n", functions[which].name, (double)x,
                            (double)y, (int)(i % 41) - 20, (double)got, (double)exact, error);
        }
        faulty += wrong > 0 || excused > ITEMS / 4;
        if (excused)
            print_message("the driver's own %s is past its bound %u times\n", functions[which].name, excused);
    }
    assert_int_equal(faulty, 0);
}

TEST(float_math_is_within_its_bounds)
{
    check_math(false);
}

TEST(double_math_is_within_its_bounds)
{
    check_math(true);
}

// The distance between halves at this magnitude.
static long double half_ulp(long double x)
{
    return ldexpl(1, (fabsl(x) < 0x1p-14L || !isfinite(x) ? -14 : ilogbl(x)) - 10);
}

static long double nearest_half(long double x)
{
    long double rounded = rintl(x / half_ulp(x)) * half_ulp(x);
    return fabsl(rounded) >= 65536 ? copysignl(INFINITY, x) : rounded;
}

// Only on NVIDIA are these clbake's. There, each is the float's result rounded once.
TEST(half_math_is_within_a_unit)
{
    if (!driver_is("NVIDIA"))
        skip();
    float *in = math_inputs(false);
    for (size_t i = 0; i < 2 * (size_t)ITEMS; i++)
        in[i] = (float)nearest_half(in[i]);
    clbake_buffer d_in = clbake_upload(device, in, sizeof *in * 2 * ITEMS, &err);
    unsigned faulty = 0;
    for (cl_int which = 0; which < (cl_int)LENGTH(functions); which++) {
        const float *out = math_results(programs[OFFLINE], "math_half", d_in, which, false);
        for (size_t i = 0, wrong = 0; i < ITEMS && wrong < MOST_SHOWN; i++) {
            long double exact = references[which](in[2 * i], in[2 * i + 1], (int)(i % 41) - 20);
            if (out[i] == nearest_half(exact) || (isnan(out[i]) && isnan(exact)) ||
                fabsl(out[i] - exact) < half_ulp(exact) * fmin(1, functions[which].ulps[0]))
                continue;
            print_error("%s of %a, %a, %d is %a and not %a\n", functions[which].name, in[2 * i], in[2 * i + 1],
                        (int)(i % 41) - 20, out[i], (double)exact);
            faulty += !wrong++;
        }
    }
    assert_int_equal(faulty, 0);
}

static cl_ulong mad_sat_of(const cl_ulong *in)
{
    __int128 exact = (__int128)(cl_long)in[0] * (cl_long)in[1] + (cl_long)in[2];
    return (cl_ulong)(exact > INT64_MAX ? INT64_MAX : exact < INT64_MIN ? INT64_MIN : exact);
}

static unsigned differing_results(const char *kernel, const cl_ulong *in, clbake_buffer d_in)
{
    size_t size = sizeof(cl_ulong) * ITEMS * WORDS;
    cl_ulong *out[2];
    clbake_grid grid = clbake_range(ITEMS);
    for (int way = 0; way < 2; way++) {
        clbake_buffer d_out = clbake_upload(device, out[way] = allocate(size), size, &err);
        clbake_launch(programs[way], kernel, &grid, (clbake_arg[]){BUFFER_ARG(d_in), BUFFER_ARG(d_out)}, 2, &err);
        clbake_download(d_out, out[way], &err);
        clbake_free(d_out);
    }
    assert_ok(err);
    unsigned differing = 0, written = 0;
    for (size_t word = 0; word < WORDS; word++)
        for (size_t at = word; at < (size_t)ITEMS * WORDS; at += WORDS) {
            written += out[ONLINE][at] != 0;
            // NVIDIA's own mad_sat overflows for long, so the right answer passes too.
            bool right =
                same(kernel, "integers_long") && word == MAD_SAT && out[OFFLINE][at] == mad_sat_of(in + at / WORDS * 4);
            if (out[ONLINE][at] != out[OFFLINE][at] && !right) {
                print_error("%s, result %zu of item %zu: %llx online, %llx offline\n", kernel, word, at / WORDS,
                            (unsigned long long)out[ONLINE][at], (unsigned long long)out[OFFLINE][at]);
                differing++;
                break;
            }
        }
    assert_true(written > ITEMS);
    return differing;
}

TEST(exact_builtins_agree)
{
    static const cl_ulong edges[] = {0,      1,          ~0ull,      0x7F,       0x80,      0x7FFF,
                                     0x8000, 0x7FFFFFFF, 0x80000000, ~0ull >> 1, 1ull << 63};
    static cl_ulong in[4 * ITEMS];
    uint64_t seed = 11;
    for (size_t i = 0; i < LENGTH(in); i++)
        in[i] = next_random(&seed) % 8 ? next_random(&seed) >> (i % 3 ? 0 : i % 61)
                                       : edges[next_random(&seed) % LENGTH(edges)];
    clbake_buffer d_in = clbake_upload(device, in, sizeof in, &err);
    strings kernels = split("integers_char integers_uchar integers_short integers_ushort integers_int integers_uint "
                            "integers_long integers_ulong reals_float reals_double",
                            " ");
    unsigned differing = 0;
    FOR_EACH (kernel, kernels)
        differing += differing_results(*kernel, in, d_in);
    assert_int_equal(differing, 0);
}

static const char *printed_by(clbake_program *program)
{
    clbake_buffer d_in = clbake_upload(device, (cl_int[]){12, 34, 255, -6}, 4 * sizeof(cl_int), &err);
    clbake_grid grid = clbake_range(1);
    FILE *capture = tmpfile();
    fflush(stdout);
    int saved = dup(STDOUT_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    clbake_launch(program, "printing", &grid, (clbake_arg[]){BUFFER_ARG(d_in)}, 1, &err);
    clbake_finish(device, &err);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    const char *text = read_file(format("/proc/self/fd/%d", fileno(capture)), SIZE_MAX).data;
    fclose(capture);
    assert_ok(err);
    return text;
}

TEST(printf_agrees)
{
    const char *offline = printed_by(programs[OFFLINE]);
    assert_string_equal(offline, printed_by(programs[ONLINE]));
    // NVIDIA's driver drops the text between two vectors.
    const char *vectors =
        strstr(clbake_info(device)->platform_name, "NVIDIA") ? "12,34,255,-612.0,0.5" : "12,34,255,-6|12.0,0.5|";
    if (!strstr(offline, "-12 34 ff q text  1.50 ") || !strstr(offline, vectors))
        fail_msg("both ways printed: %s", offline);
}

int main(int argc, char **argv)
{
    if (argc != 3 || open_device(NULL))
        return 1;
    build_both_ways(programs, argv[1], argv[2]);
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(float_math_is_within_its_bounds), DEVICE_TEST(double_math_is_within_its_bounds),
        DEVICE_TEST(half_math_is_within_a_unit), DEVICE_TEST(exact_builtins_agree), DEVICE_TEST(printf_agrees)};
    return cmocka_run_group_tests(tests, NULL, close_device);
}
