// On NVIDIA: what clbake's sub-groups and atomics on floats gain over the driver's fallbacks, and how near CUDA they
// are.
#include "extensions.h"
#include "measure.h"

#include "support/files.h"
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LAUNCHES = 10, SAMPLES = 7 };

typedef struct problem {
    const char *kernel;
    size_t items;
} problem;

static size_t results_of(problem what)
{
    return same(what.kernel, "histogram") ? BINS : what.items / ROW;
}

static samples time_kernel(clbake_device *device, clbake_program *program, problem what)
{
    size_t size = results_of(what) * sizeof(float);
    float *in = allocate(what.items * sizeof *in), *expected = allocate(size);
    for (size_t i = 0; i < what.items; i++)
        expected[same(what.kernel, "histogram") ? BIN_OF(i) : i / ROW] += in[i] = VALUE_AT(i);
    clbake_error err = {0};
    clbake_buffer d_in = clbake_upload(device, in, what.items * sizeof *in, &err);
    clbake_buffer d_out = clbake_upload(device, allocate(size), size, &err);
    clbake_arg args[] = {{CLBAKE_ARG_CONST_BUFFER, &d_in, 0}, {CLBAKE_ARG_BUFFER, &d_out, 0}};
    clbake_grid grid = {.dimensions = 1, .global = {what.items}, .local = {GROUP}};
    clbake_launch(program, what.kernel, &grid, args, COUNT(args), &err);
    clbake_verify(d_out, expected, NULL, NULL, &err);
    samples times = {0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        double start = clbake_seconds();
        for (int launch = 0; launch < LAUNCHES; launch++)
            clbake_launch(program, what.kernel, &grid, args, COUNT(args), &err);
        clbake_finish(device, &err);
        PUSH(&times, (clbake_seconds() - start) / LAUNCHES * 1e6);
    }
    must(&err);
    clbake_free(d_in);
    clbake_free(d_out);
    return times;
}

static samples time_cuda(problem what)
{
    command peer = {0};
    ADD(&peer.argv, in_build("bench/extensions-cuda"), what.kernel, format("%zu", what.items), format("%d", LAUNCHES),
        format("%d", SAMPLES));
    strings lines = split(run_or_die(peer).output.data, "\n");
    samples times = {0};
    FOR_EACH (line, lines)
        PUSH(&times, strtod(*line, NULL) * 1e6);
    return times;
}

void bench_extensions(void)
{
    static const problem problems[] = {{"row_sums", 1 << 26}, {"repeated_row_sums", 1 << 22}, {"histogram", 1 << 22}};
    clbake_device *device = open_device();
    if (!strstr(clbake_info(device)->platform_name, "NVIDIA")) {
        clbake_close(device);
        return;
    }
    report_device(device);
    clbake_error err = {0};
    clbake_program *baked = clbake_load(device, &(clbake_bundle){.path = in_build("bench/extensions.clb")}, NULL, &err);
    clbake_program *online = clbake_load_source(device, read_file(in_root("bench/extensions.cl"), SIZE_MAX).data,
                                                format("-I %s", in_root("bench")), &err);
    must(&err);
    for (const problem *what = problems; what < problems + COUNT(problems); what++) {
        double ours = report("extensions", what->kernel, "clbake's PTX", "us", time_kernel(device, baked, *what));
        double theirs =
            report("extensions", what->kernel, "the driver's fallback", "us", time_kernel(device, online, *what));
        report_ratio("extensions", what->kernel, "speed against the fallback", theirs / ours, 0);
        if (access(in_build("bench/extensions-cuda"), X_OK) == 0)
            report_ratio("extensions", what->kernel, "speed against CUDA",
                         report("extensions", what->kernel, "CUDA", "us", time_cuda(*what)) / ours, 0.95);
    }
    clbake_close(device);
}
