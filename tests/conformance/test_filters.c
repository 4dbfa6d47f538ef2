// Usage: test_filters K.cl K.clb
// Runs each kernel that takes only images, a width, a height and floats, on random images, built both ways.
#include "both_ways.h"
#include "bundle/stored.h"

enum { SIDE = 32, VALUES = SIDE * SIDE * 4, MOST_ARGS = 32 };

static clbake_program *programs[2];
static const size_t sides[3] = {SIDE, SIDE};

static bool is_filter(const clb_signature *kernel)
{
    unsigned writes = 0, sizes = 0;
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        const clb_argument *arg = &kernel->arguments[i];
        const char *type = arg->type.name;
        bool is_value = arg->kind == CLB_VALUE,
             is_size = is_value && same(type, "int") && (same(arg->name, "width") || same(arg->name, "height"));
        writes += arg->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
        sizes += is_size;
        if (!same(type, "image2d_t") && !is_size && !(is_value && after(type, "float")))
            return false;
    }
    return writes == 1 && sizes == 2 && kernel->argument_count <= MOST_ARGS;
}

static void run_filter(clbake_program *program, const clb_signature *kernel, float *result)
{
    static const cl_int side = SIDE;
    clbake_arg args[MOST_ARGS] = {0};
    cl_mem images[MOST_ARGS] = {0}, output = NULL;
    const float *before = result;
    unsigned count = 0;
    uint64_t seed = 9;
    while (count < kernel->argument_count) {
        const clb_argument *arg = &kernel->arguments[count];
        float *values = allocate(VALUES * sizeof *values);
        for (size_t i = 0; i < VALUES; i++)
            values[i] = 0.1f + 0.8f * random_unit(&seed);
        bool written = arg->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
        if (arg->kind == CLB_IMAGE) {
            images[count] = make_image(CL_MEM_OBJECT_IMAGE2D, (cl_image_format){CL_RGBA, CL_FLOAT}, sides,
                                       CL_MEM_READ_WRITE, values);
            output = written ? images[count] : output;
            before = written ? values : before;
            args[count] = (clbake_arg)IMAGE_ARG(images[count]);
        } else {
            args[count] = (clbake_arg){CLBAKE_ARG_VALUE, same(arg->type.name, "int") ? (const void *)&side : values,
                                       (size_t)arg->type.size};
        }
        count++;
    }
    clbake_grid grid = {.dimensions = 2, .global = {SIDE, SIDE}, .local = {8, 8}};
    clbake_launch(program, kernel->name, &grid, args, count, &err);
    assert_ok(err);
    read_image(output, sides, result);
    assert_memory_not_equal(result, before, VALUES * sizeof *result);
    while (count--)
        if (images[count])
            clReleaseMemObject(images[count]);
}

static void filter_agrees(void **state)
{
    static float results[2][VALUES];
    err = (clbake_error){0};
    for (int way = 0; way < 2; way++)
        run_filter(programs[way], *state, results[way]);
    // Rounding may tip a few pixels over a threshold.
    clbake_comparison found;
    clbake_compare(results[OFFLINE], results[ONLINE], VALUES, &(clbake_tolerance){.absolute = 1e-4, .relative = 1e-3},
                   &found, &err);
    if (found.mismatches > VALUES / 500)
        fail_msg("%s", err.message);
}

int main(int argc, char **argv)
{
    json_start();
    if (argc != 3 || open_device(NULL))
        return 1;
    ARRAY(struct CMUnitTest) tests = {0};
    const clb_variant *variant = bundle_read(argv[2]).signatures.variants;
    for (clb_signature *kernel = variant->kernels; kernel < variant->kernels + variant->kernel_count; kernel++)
        if (is_filter(kernel))
            PUSH(&tests,
                 (struct CMUnitTest){.name = kernel->name, .test_func = filter_agrees, .initial_state = kernel});
    if (!tests.count)
        fatal("%s has no such kernel", argv[1]);
    build_both_ways(programs, argv[1], argv[2]);
    return _cmocka_run_group_tests("filters", tests.items, tests.count, NULL, close_device);
}
