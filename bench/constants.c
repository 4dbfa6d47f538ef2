// A stencil whose grid size is a constant given at load, against the same built with -D.
#include "measure.h"

enum { OPEN, FIXED, WAYS, ROUNDS = 31 };

static void measure_grid(clbake_device *device, cl_int width, cl_int height)
{
    clbake_error err = {0};
    const char *problem = format("%dx%d", width, height);
    const clbake_constant sizes[] = {{"WIDTH", "int", &width}, {"HEIGHT", "int", &height}};
    clbake_program *programs[WAYS] = {
        clbake_load(device, &(clbake_bundle){.path = in_build("bench/stencil-open.clb")},
                    &(clbake_load_options){.constants = sizes, .constant_count = COUNT(sizes)}, &err),
        clbake_load(device, &(clbake_bundle){.path = in_build("bench/stencil-fixed.clb")},
                    &(clbake_load_options){.variant = problem}, &err)};
    size_t count = (size_t)width * (size_t)height, size = count * sizeof(float);
    float *results[WAYS] = {allocate(size), allocate(size)};
    for (size_t i = 0; i < count; i++)
        results[OPEN][i] = (float)(i * 2654435761U % 1000) / 1000;
    clbake_buffer d_now = clbake_upload(device, results[OPEN], size, &err), d_next = clbake_alloc(device, size, &err);
    clbake_buffer d_before = clbake_upload(device, results[FIXED], size, &err);
    const clbake_arg args[] = {
        {CLBAKE_ARG_CONST_BUFFER, &d_now, 0}, {CLBAKE_ARG_CONST_BUFFER, &d_before, 0}, {CLBAKE_ARG_BUFFER, &d_next, 0}};
    clbake_grid grid = clbake_range(count);
    int launches = clbake_info(device)->type & CL_DEVICE_TYPE_GPU ? 50 : count < 1 << 20 ? 8 : 1;
    samples times[WAYS] = {0};
    // The first round compiles, and gives the results. Each way starts from an output that the other cannot have left.
    for (int round = 0; round <= ROUNDS; round++)
        for (int way = 0; way < WAYS; way++) {
            if (!round)
                clbake_fill(d_next, &(float){-100.0F - (float)way}, sizeof(float), &err);
            double start = clbake_seconds();
            for (int i = 0; i < launches; i++)
                clbake_launch(programs[way], "step_wave", &grid, args, COUNT(args), &err);
            clbake_finish(device, &err);
            if (round)
                PUSH(&times[way], 1e3 * (clbake_seconds() - start) / launches);
            else
                clbake_download(d_next, results[way], &err);
            must(&err);
        }
    for (size_t i = 0; i < count; i++)
        if (!(results[OPEN][i] - results[FIXED][i] < 1e-5F && results[FIXED][i] - results[OPEN][i] < 1e-5F))
            fatal("%s: the two builds differ at element %zu", problem, i);
    double fixed = report("constants", problem, "-D", "ms", times[FIXED]);
    report_ratio("constants", problem, "--constant against -D",
                 fixed / report("constants", problem, "--constant", "ms", times[OPEN]), 0.95);
}

void bench_constants(void)
{
    clbake_device *device = open_device();
    // As in bench.mk.
    measure_grid(device, 512, 512);
    measure_grid(device, 2000, 1500);
    clbake_close(device);
}
