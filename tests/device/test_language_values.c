// Usage: test_language_values language_values.clb language_atomics.clb
// The kernels of language_values.cl leave the right values, on whichever driver and from whichever image this runs.
#include "../support/on_device.h"

enum { INTS = 64, MOST_RESULTS = 9 };

typedef struct example {
    const char *kernel;
    size_t items;
    size_t count;
    cl_int expected[MOST_RESULTS];
    enum { PLAIN, MODERN, ATOMICS } from; // the last two are OpenCL C 3.0
    const char *feature;
    bool only_nvidia; // the CPU drivers lack it, or cannot tell their memories apart
} example;

#define LEAVES(...) .count = LENGTH(((cl_int[]){__VA_ARGS__})), .expected = {__VA_ARGS__}
static example examples[] = {
    {"three_vectors", 1, LEAVES(4, 11, 8, 29, 27)},
    {"pointer_tables", 1, LEAVES('o', 't', 12, 6 + 'c'), .from = MODERN},
    {"rings", 1, LEAVES(20, 2), .from = MODERN},
    {"partly_constant", 1, LEAVES(2, 35)},
    {"recast_literals", 1, LEAVES(6, 0x40, 0x4002, 3, 4, 5, 6, 3)},
    {"conversions_in_loops", 1, LEAVES(32767, 28 + 255, 2)},
    {"hinted_loops", 1, LEAVES(7, 129, 30, 12)},
    {"flags", 1, LEAVES(5)},
    {"builtin_like_names", 1, LEAVES(127, 20, 48)},
    {"past_the_dimensions", 1, LEAVES(111, 0, 3)},
    {"written_arguments", 8, LEAVES(100, 102, 104, 106, 108, 110, 112, 114)},
    {"late_load", 1, LEAVES(5000)},
    {"exchange_at_barriers", 4, LEAVES(314, 1216, 2118, 3020)},
    {"arrays_in_helpers", 4, LEAVES(103, 1104, 2105, 3106)},
    {"short_extremes", 1, LEAVES(0x40400000, 9)},
    {"classic_atomics", 3, LEAVES(-3, -2, -1, 0, 44, 0, INT32_MIN + 6, 4)},
    {"double_edges", 1, LEAVES(1, 1)},
    {"prints", 1, LEAVES(5)},
    {"half_conversions", 1, LEAVES(0x6800, 0x6801, 0x6802, 0xE801, 0x7BFF, 0x7C00, 127, -2, 1638),
     .feature = "cl_khr_fp16"},
    {"half_arithmetic", 1, LEAVES(0, 0x8010, 0x3555, 0x3C01 + 0x8001, 0x3BFF - 1, 582, 16, 155, 101),
     .feature = "cl_khr_fp16"},
    {"half_relations", 1, LEAVES(10, 0x01000001, 0x00FEFFFC, 52, -14), .feature = "cl_khr_fp16"},
    {"address_spaces", 1, LEAVES(700, 50, 60, 3, 1), .from = MODERN, .only_nvidia = true},
    {"float_atomics", 64, LEAVES(814343, 814343), .from = ATOMICS, .feature = "cl_ext_float_atomics"},
    {"double_atomics", 64, LEAVES(814343, 814343), .from = ATOMICS, .feature = "cl_ext_float_atomics"},
    {"half_atomics", 64, LEAVES(814343, 814343, 7, 90), .from = ATOMICS, .only_nvidia = true},
    {"fast_branches", 1, LEAVES(15), .from = MODERN, .feature = "cl_khr_subgroup_rotate"},
    {"real_exchanges", 4, LEAVES(0x40C00000, 1, 0, 0x40180000), .from = MODERN},
    {"rotated", 16, LEAVES(1, 2, 3), .from = MODERN, .feature = "cl_khr_subgroup_rotate"},
};

static char **bundles;

static clbake_program *program_for(const example *wanted)
{
    static clbake_program *programs[ATOMICS + 1];
    static const char *const variants[ATOMICS + 1] = {"plain", "modern"};
    clbake_program **program = &programs[wanted->from];
    if ((wanted->from != PLAIN && driver_is("OpenCL 1.")) || (wanted->feature && !program_may_use(wanted->feature)) ||
        (wanted->only_nvidia && !driver_is("NVIDIA")))
        skip();
    if (driver_is("Oclgrind") && strcmp(wanted->kernel, "prints") == 0) // its printf returns whatever memory held
        skip();
    if (!*program)
        *program = clbake_load(device, &(clbake_bundle){.path = bundles[wanted->from == ATOMICS]},
                               &(clbake_load_options){.variant = variants[wanted->from]}, &err);
    return *program;
}

static void leaves_its_values(void **state)
{
    const example *wanted = *state;
    cl_int o[INTS], parameters[9] = {100};
    for (int i = 0; i < INTS; i++)
        o[i] = i;
    clbake_buffer d_o = clbake_upload(device, o, sizeof o, &err);
    clbake_arg by_value = {CLBAKE_ARG_VALUE, parameters, sizeof parameters};
    clbake_launch(program_for(wanted), wanted->kernel,
                  &(clbake_grid){.dimensions = 1, .global = {wanted->items}, .local = {wanted->items}},
                  (clbake_arg[]){{CLBAKE_ARG_BUFFER, &d_o, 0}, by_value, by_value},
                  strcmp(wanted->kernel, "written_arguments") == 0 ? 3 : 1, &err);
    clbake_download(d_o, o, &err);
    clbake_compare(o, wanted->expected, wanted->count, &(clbake_tolerance){.type = CLBAKE_INT32}, NULL, &err);
    assert_ok(err);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    bundles = argv + 1;
    struct CMUnitTest tests[LENGTH(examples)];
    for (size_t i = 0; i < LENGTH(examples); i++)
        tests[i] = (struct CMUnitTest){examples[i].kernel, leaves_its_values, fresh_error, NULL, &examples[i]};
    return cmocka_run_group_tests(tests, open_device, close_device);
}
