// Usage: test_language_sub_groups BUNDLE
// clbake's sub-group builtins for NVIDIA equal serial C: in full and partial sub-groups, with all items active or some.
#include "../support/on_device.h"
#include "language_sub_groups.h"

enum { MOST_ITEMS = 96, MOST_SHOWN = 6, POISON = 0x5A };

typedef struct number_type {
    const char *kernel;
    unsigned bits; // of a real: as many as keep its sums exact
    enum { SIGNED, UNSIGNED, REAL } kind;
} number_type;
static number_type types[] = {
    {"of_char", 8, SIGNED}, {"of_uchar", 8, UNSIGNED}, {"of_short", 16, SIGNED}, {"of_ushort", 16, UNSIGNED},
    {"of_int", 32, SIGNED}, {"of_uint", 32, UNSIGNED}, {"of_long", 64, SIGNED},  {"of_ulong", 64, UNSIGNED},
    {"of_half", 6, REAL},   {"of_float", 19, REAL},    {"of_double", 48, REAL},  {"votes", 32, SIGNED},
};

// The sub-group whose results are being worked out.
static const number_type *type;
static int64_t xs[MOST_ITEMS], ys[MOST_ITEMS], ps[MOST_ITEMS];
static uint64_t active, ballot;
static unsigned widest, size, number, count;
static bool undefined;

#define ALL (~0ull)
#define BELOW(lane) ((1ull << (lane)) - 1)
#define UP_TO(lane) BELOW((lane) + 1)
#define PATTERN ((uint64_t)PATTERN_BITS)

static int64_t cut_to(unsigned bits, bool is_signed, uint64_t value)
{
    value <<= 64 - bits;
    return is_signed ? (int64_t)value >> (64 - bits) : (int64_t)(value >> (64 - bits));
}

static int64_t wrapped(uint64_t value)
{
    return type->kind == REAL ? (int64_t)value : cut_to(type->bits, type->kind == SIGNED, value);
}

static bool is_less(int64_t a, int64_t b)
{
    return type->kind == UNSIGNED ? (uint64_t)a < (uint64_t)b : a < b;
}

static int64_t largest(void)
{
    return type->kind == REAL ? INT64_MAX : wrapped(ALL >> (64 - type->bits + (type->kind == SIGNED)));
}

// Without `a`, an operation gives its identity.
#define OPERATION(name, identity, value)                                                                               \
    static int64_t name##_of(const int64_t *a, int64_t b)                                                              \
    {                                                                                                                  \
        return wrapped(a ? (uint64_t)(value) : (uint64_t)(identity));                                                  \
    }
OPERATION(add, 0, (uint64_t)*a + (uint64_t)b)
OPERATION(mul, 1, (uint64_t)b *(uint64_t)*a)
OPERATION(min, largest(), is_less(b, *a) ? b : *a)
OPERATION(max, ~largest(), is_less(*a, b) ? b : *a)
OPERATION(and, ALL, b &*a)
OPERATION(or, 0, b | *a)
OPERATION(xor, 0, b ^ *a)
OPERATION(logical_and, 1, b &&*a)
OPERATION(logical_or, 0, b || *a)
OPERATION(logical_xor, 0, !b != !*a)

static int64_t fold(int64_t (*operation)(const int64_t *, int64_t), const int64_t *values, uint64_t lanes)
{
    int64_t total = operation(NULL, 0);
    for (unsigned lane = 0; lane < size; lane++)
        if ((lanes & active) >> lane & 1)
            total = operation(&total, values[lane]);
    return total;
}

static int64_t from(unsigned lane)
{
    undefined |= lane >= size || !(active >> lane & 1);
    return undefined ? 0 : xs[lane];
}

static unsigned ones(uint64_t bits)
{
    return (unsigned)__builtin_popcountll(bits);
}

static unsigned lowest(uint64_t bits)
{
    undefined |= !bits;
    return bits ? (unsigned)__builtin_ctzll(bits) : 0;
}

static unsigned highest(uint64_t bits)
{
    undefined |= !bits;
    return bits ? 63 - (unsigned)__builtin_clzll(bits) : 0;
}

static unsigned compared, wrong;

static void compare(const char *call, unsigned lane, int64_t got, int64_t meant)
{
    compared += !undefined;
    if (!undefined && got != meant && wrong++ < MOST_SHOWN)
        print_error("%s in lane %u of %u, active %llx: %llx, not %llx\n", call, lane, size, (unsigned long long)active,
                    (unsigned long long)got, (unsigned long long)meant);
    undefined = false;
}

static void set_active(const cl_long4 *in, bool all)
{
    active = ballot = 0;
    for (unsigned lane = 0; lane < size; lane++) {
        active |= (uint64_t)(all || in[lane].w) << lane;
        ballot |= active & (uint64_t)(in[lane].z != 0) << lane;
        xs[lane] = in[lane].x, ys[lane] = in[lane].y, ps[lane] = in[lane].z;
    }
}

#define CHECK(call, meaning) compare(#call, lane, *got++, (int64_t)(meaning));
static void check_item(const cl_long4 *in, unsigned lane, const cl_long *got)
{
    bool votes = strcmp(type->kernel, "votes") == 0;
    set_active(in, true);
    if (votes) {
        UNIFORM_VOTES(CHECK)
    } else {
        UNIFORM_CALLS(CHECK)
    }
    set_active(in, false);
    if (in[lane].w && votes) {
        ACTIVE_VOTES(CHECK)
    } else if (in[lane].w) {
        ACTIVE_CALLS(CHECK)
    }
    if (in[lane].w && !votes && type->kind != REAL) {
        INTEGER_CALLS(CHECK)
    }
}

static const char *bundle;

static void check_group(clbake_program *program, const size_t sides[3], unsigned active_in_four)
{
    static uint64_t seed = 1;
    static cl_long out[MOST_ITEMS][RESULTS_OF_ITEM];
    cl_long4 in[MOST_ITEMS];
    unsigned items = (unsigned)(sides[0] * sides[1] * sides[2]);
    for (unsigned i = 0; i < items; i++) {
        uint64_t bits = next_random(&seed);
        in[i].x = cut_to(type->bits, type->kind != UNSIGNED, next_random(&seed));
        in[i].y = type->kind != REAL ? wrapped(bits | 1) : (i % 8 ? 1L : 2L) * (bits & 1 ? -1 : 1);
        in[i].z = bits >> 8 & 3 ? 1 : 0;
        in[i].w = (bits >> 16 & 3) < active_in_four;
    }
    clbake_grid grid = {
        .dimensions = 3, .global = {sides[0], sides[1], sides[2]}, .local = {sides[0], sides[1], sides[2]}};
    clbake_buffer d_in = clbake_upload(device, in, items * sizeof *in, &err);
    clbake_buffer d_out = clbake_upload(device, memset(out, POISON, sizeof out), sizeof out, &err);
    clbake_arg args[] = {{CLBAKE_ARG_BUFFER, &d_in, 0}, {CLBAKE_ARG_BUFFER, &d_out, 0}};
    clbake_launch(program, "widest", &grid, &args[1], 1, &err);
    clbake_download(d_out, out, &err);
    widest = (unsigned)out[0][0];
    clbake_launch(program, type->kernel, &grid, args, 2, &err);
    clbake_download(d_out, out, &err);
    assert_ok(err);
    assert_in_range(widest, 4, 32);
    count = (items + widest - 1) / widest;
    for (unsigned i = 0; i < items; i++) {
        number = i / widest;
        size = number + 1 < count ? widest : items - number * widest;
        check_item(&in[i - i % widest], i % widest, out[i]);
    }
}

static void equals_serial_c(void **state)
{
    static const size_t groups[][3] = {{96, 1, 1}, {75, 1, 1}, {7, 1, 1}, {33, 1, 1}, {5, 3, 3}};
    static clbake_program *program;
    // ANY_DRIVER tries this test on a driver's own sub-groups.
    if (!driver_is("NVIDIA") && !getenv("ANY_DRIVER"))
        skip();
    program = program ? program : clbake_load(device, &(clbake_bundle){.path = bundle}, NULL, &err);
    type = *state;
    compared = wrong = 0;
    for (size_t g = 0; g < LENGTH(groups) - !driver_is("NVIDIA"); g++) // others cut a group of several rows their way
        for (unsigned active_in_four = 4; active_in_four; active_in_four--)
            check_group(program, groups[g], active_in_four);
    assert_true(compared > 10000);
    assert_int_equal(wrong, 0);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    bundle = argv[1];
    struct CMUnitTest tests[LENGTH(types)];
    for (size_t i = 0; i < LENGTH(types); i++)
        tests[i] = (struct CMUnitTest){types[i].kernel, equals_serial_c, fresh_error, NULL, &types[i]};
    return cmocka_run_group_tests(tests, open_device, close_device);
}
