// Usage: test_language_values BUNDLE
// The kernels of language_values.cl leave the right values, on whichever driver and from whichever image this runs.
#include "../support/on_device.h"

enum { INTS = 64, MOST_RESULTS = 8 };

typedef struct example {
    const char *kernel;
    size_t items;
    size_t count;
    cl_int expected[MOST_RESULTS];
    bool needs_opencl_3;
    const char *feature;
} example;

#define LEAVES(...) .count = LENGTH(((cl_int[]){__VA_ARGS__})), .expected = {__VA_ARGS__}
static example examples[] = {
    {"three_vectors", 1, LEAVES(4, 11, 8, 29, 27)},
    {"pointer_tables", 1, LEAVES('o', 't', 12, 6 + 'c'), .needs_opencl_3 = true},
    {"rings", 1, LEAVES(20, 2), .needs_opencl_3 = true},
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
    {"classic_atomics", 3, LEAVES(-3, -2, -1, 0, 44, 0, INT32_MIN + 6, 4)},
    {"double_edges", 1, LEAVES(1, 1)},
    {"prints", 1, LEAVES(5)},
    {"real_exchanges", 4, LEAVES(0x40C00000, 1, 0, 0x40180000), .needs_opencl_3 = true},
    {"rotated", 16, LEAVES(1, 2, 3), .needs_opencl_3 = true, .feature = "cl_khr_subgroup_rotate"},
};

static const char *bundle;

static clbake_program *program_for(const example *wanted)
{
    static clbake_program *programs[2];
    clbake_program **program = &programs[wanted->needs_opencl_3];
    if ((wanted->needs_opencl_3 && driver_is("OpenCL 1.")) || (wanted->feature && !device_has(wanted->feature)))
        skip();
    if (!*program)
        *program = clbake_load(device, &(clbake_bundle){.path = bundle},
                               &(clbake_load_options){.variant = wanted->needs_opencl_3 ? "modern" : "plain"}, &err);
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
    if (argc != 2)
        return 2;
    bundle = argv[1];
    struct CMUnitTest tests[LENGTH(examples)];
    for (size_t i = 0; i < LENGTH(examples); i++)
        tests[i] = (struct CMUnitTest){examples[i].kernel, leaves_its_values, fresh_error, NULL, &examples[i]};
    return cmocka_run_group_tests(tests, open_device, close_device);
}
