// An ordinary OpenCL program under `clbake run`: what it gains on the plain kernels, and what the layer adds to a
// launch. With an argument, it only builds its programs, so that they can be recorded.
#include "measure.h"
#include "plain.h"
#include "support/files.h"

#include <CL/cl_icd.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum way { DRIVER, LAYER, LAUNCHER, WAYS };
enum { ROUNDS = 7, SHORT_ITEMS = 64, SHORT_TRIPS = 8, SHORT_LAUNCHES = 500, SHORT_ROUNDS = 201 };
static const double ROUND_SECONDS = 0.004;

// The second sees its group, and so has no fast form.
static const char short_kernels[] =
    "kernel void with_forms(global const int *a, global const int *b, global int *c, int n)\n"
    "{ int i = get_global_id(0); if (i < n) for (int k = 0; k < n; k++) c[i] += a[i + k] * b[k]; }\n"
    "kernel void without_forms(global const int *a, global const int *b, global int *c, int n)\n"
    "{ int i = get_global_id(0); if (i < n) c[i] = a[i] + b[get_local_id(0)]; }\n";

typedef struct trial {
    clbake_device *device;
    cl_command_queue queue;
    cl_program programs[LAUNCHER];
    clbake_program *loaded;
    const plain_problem *task;
    cl_int n;
    clbake_buffer d[3];
    cl_kernel kernels[LAUNCHER];
} trial;

static cl_program build(const clbake_device *device, const char *source, const char *options)
{
    cl_program program = clCreateProgramWithSource(clbake_info(device)->context, 1, &source, NULL, NULL);
    must_cl(clBuildProgram(program, 0, NULL, options, NULL, NULL), "clBuildProgram");
    return program;
}

static const char *plain_source(void)
{
    return read_file(in_root("bench/plain.cl"), SIZE_MAX).data;
}

static void only_build(void)
{
    clbake_device *device = open_device();
    clReleaseProgram(build(device, plain_source(), ""));
    clReleaseProgram(build(device, short_kernels, ""));
    clbake_close(device);
}

// `cl` is the loader's entry points, and so the layer's, or the driver's own.
static void enqueue(const cl_icd_dispatch *cl, const trial *run, cl_kernel kernel, const clbake_grid *grid)
{
    for (cl_uint k = 0; k < 3; k++)
        cl->clSetKernelArg(kernel, k, sizeof(cl_mem), &run->d[k].mem);
    cl->clSetKernelArg(kernel, 3, sizeof run->n, &run->n);
    must_cl(cl->clEnqueueNDRangeKernel(run->queue, kernel, grid->dimensions, NULL, grid->global, grid->local, 0, NULL,
                                       NULL),
            "clEnqueueNDRangeKernel");
}

static const cl_icd_dispatch loader = {.clSetKernelArg = clSetKernelArg,
                                       .clEnqueueNDRangeKernel = clEnqueueNDRangeKernel};

static double time_launches(const trial *run, enum way way, unsigned launches)
{
    clbake_error err = {0};
    clbake_grid grid = way == LAUNCHER ? plain_range(run->task, run->n) : plain_grid(run->task, run->n);
    double start = clbake_seconds();
    for (unsigned i = 0; i < launches; i++)
        if (way == LAUNCHER)
            plain_launch(run->loaded, run->task, &grid, run->d, run->n, &err);
        else
            enqueue(&loader, run, run->kernels[way], &grid);
    clbake_finish(run->device, &err);
    must(&err);
    return (clbake_seconds() - start) / launches;
}

static void check_same_bits(const trial *run, const void *start)
{
    clbake_error err = {0};
    size_t size = run->d[2].size;
    void *results[WAYS] = {NULL};
    for (enum way way = LAYER; way <= LAUNCHER; way++) {
        clbake_write(run->d[2], start, &err);
        time_launches(run, way, 1);
        clbake_download(run->d[2], results[way] = allocate(size), &err);
    }
    must(&err);
    if (memcmp(results[LAYER], results[LAUNCHER], size) != 0 || memcmp(results[LAYER], start, size) == 0)
        fatal("%s: under the layer it wrote nothing, or other bits than its launcher", run->task->kernel);
}

// Adds the logarithm of each way's speed-up.
// As an ordinary program makes it. clbake's own lie in shared virtual memory on CPUs, whose extent a driver may not
// tell.
static clbake_buffer ordinary_buffer(clbake_device *device, void *data, size_t size, clbake_error *err)
{
    cl_mem mem = clCreateBuffer(clbake_info(device)->context, CL_MEM_COPY_HOST_PTR, size, data, NULL);
    clbake_buffer buffer = clbake_borrow(device, mem, err);
    clReleaseMemObject(mem);
    return buffer;
}

static void measure(trial *run, double logarithms[WAYS])
{
    clbake_error err = {0};
    arena memory = {0}, *before = arena_switch(&memory);
    void *input = NULL;
    for (unsigned i = 0; i < 3; i++) {
        free(input);
        input = plain_input(run->task, run->n, i + 1);
        run->d[i] = ordinary_buffer(run->device, input, plain_bytes(run->task, run->n), &err);
    }
    must(&err);
    unsigned launches[WAYS];
    for (enum way way = DRIVER; way < WAYS; way++) {
        if (way != LAUNCHER)
            run->kernels[way] = clCreateKernel(run->programs[way], run->task->kernel, NULL);
        time_launches(run, way, 1);
        launches[way] = 1 + (unsigned)(ROUND_SECONDS / time_launches(run, way, 2));
    }
    samples times[WAYS] = {0};
    for (int round = 0; round < ROUNDS; round++)
        for (enum way way = DRIVER; way < WAYS; way++)
            PUSH(&times[way], 1e6 * time_launches(run, way, launches[way]));
    check_same_bits(run, input);
    const char *problem = format("%s, n = %d", run->task->kernel, run->n);
    for (enum way way = LAYER; way <= LAUNCHER; way++) {
        double ratio = median(times[DRIVER]) / median(times[way]);
        report_ratio("layer", problem, way == LAYER ? "speed-up under the layer" : "speed-up of the launcher", ratio,
                     0);
        logarithms[way] += log(ratio);
    }
    for (unsigned i = 0; i < 3; i++)
        clbake_free(run->d[i]);
    clReleaseKernel(run->kernels[DRIVER]);
    clReleaseKernel(run->kernels[LAYER]);
    free(input);
    arena_switch(before);
    arena_free(&memory);
}

static void measure_plain_kernels(trial *run)
{
    clbake_error err = {0};
    run->programs[DRIVER] = build(run->device, plain_source(), "-DNOT_IN_THE_PACK");
    run->programs[LAYER] = build(run->device, plain_source(), "");
    run->loaded = clbake_load(run->device, &(clbake_bundle){.path = in_build("bench/plain.clb")}, NULL, &err);
    must(&err);
    bool gpu = !(clbake_info(run->device)->type & CL_DEVICE_TYPE_CPU);
    double logarithms[WAYS] = {0}, means[WAYS];
    for (size_t i = 0; i < PLAIN_PROBLEMS; i++)
        for (int large = 0; large < 2; large++) {
            run->task = &plain_problems[i];
            run->n = (gpu ? run->task->sizes->gpu : run->task->sizes->cpu)[large];
            measure(run, logarithms);
        }
    for (enum way way = LAYER; way <= LAUNCHER; way++)
        report_ratio("layer", "geometric mean", way == LAYER ? "speed-up under the layer" : "speed-up of the launchers",
                     means[way] = exp(logarithms[way] / (2 * PLAIN_PROBLEMS)), 0);
    report_ratio("layer", "geometric mean", "share of the launchers' gain", (means[LAYER] - 1) / (means[LAUNCHER] - 1),
                 0.9);
}

// The bare calls go to the driver's own table, so the loader's cost counts against the layer.
static void measure_overhead(trial *run, cl_program program, const char *name)
{
    const cl_icd_dispatch *const ways[] = {*(const cl_icd_dispatch **)run->queue, &loader};
    const clbake_grid grid = {.dimensions = 1, .global = {SHORT_ITEMS}, .local = {SHORT_ITEMS}};
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    samples times[2] = {0}, ratios = {0};
    for (int round = 0; round < SHORT_ROUNDS; round++) {
        for (int turn = round % 2; turn < round % 2 + 2; turn++) {
            double start = clbake_seconds();
            for (int i = 0; i < SHORT_LAUNCHES; i++)
                enqueue(ways[turn % 2], run, kernel, &grid);
            clFinish(run->queue);
            PUSH(&times[turn % 2], 1e6 * (clbake_seconds() - start) / SHORT_LAUNCHES);
        }
        PUSH(&ratios, times[0].items[round] / times[1].items[round]);
    }
    const char *problem = format("a short launch, %s", name);
    report("layer", problem, "the driver alone", "us", times[0]);
    report("layer", problem, "through the layer", "us", times[1]);
    report_ratio("layer", problem, "the layer against the driver alone", median(ratios), 1 / 1.05);
    clReleaseKernel(kernel);
}

static void measure_all(void)
{
    if (!getenv("CLBAKE_PACK"))
        fatal("this benchmark runs under `clbake run`, as in bench/run.sh");
    clbake_error err = {0};
    trial run = {.device = open_device(), .n = SHORT_TRIPS};
    run.queue = clbake_info(run.device)->queue;
    report_device(run.device);
    for (unsigned i = 0; i < 3; i++)
        run.d[i] = clbake_upload(run.device, (cl_int[SHORT_ITEMS]){0}, SHORT_ITEMS * sizeof(cl_int), &err);
    must(&err);
    cl_program program = build(run.device, short_kernels, "");
    // While any kernel has forms, the layer must look up every kernel.
    cl_kernel bystander = clCreateKernel(program, "with_forms", NULL);
    measure_overhead(&run, program, "without_forms");
    measure_overhead(&run, program, "with_forms");
    clReleaseKernel(bystander);
    clReleaseProgram(program);
    measure_plain_kernels(&run);
    clReleaseProgram(run.programs[DRIVER]);
    clReleaseProgram(run.programs[LAYER]);
    clbake_close(run.device);
}

int main(int argc, char **argv)
{
    (void)argv;
    json_start();
    (argc > 1 ? only_build : measure_all)();
    return 0;
}
