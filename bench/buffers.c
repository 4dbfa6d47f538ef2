// Each call on buffers and images against the OpenCL calls that it stands for; transfers that overlap launches;
// and Python's launch against PyOpenCL's.
#include "measure.h"

#include "base/words.h"
#include "calls_cl.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNED = 4096 }; // an offset that any sub-buffer can have

typedef struct subjects {
    clbake_device *device;
    calls_cl *kernels;
    cl_kernel bare;
    cl_command_queue queue, side, timed;
    size_t bytes, region[3];
    clbake_buffer d_x, d_y, d_part, d_odd_part, d_borrowed, d_shared; // the last is used on two queues
    cl_mem sub_buffer;
    clbake_image image;
    float *host;
    clbake_error err;
} subjects;

static const size_t origin[3];
static const float one = 1;

static void bare_launch(subjects *with, cl_command_queue queue, cl_mem mem, cl_event *wait, cl_event *done)
{
    size_t items = with->bytes / sizeof(float);
    clSetKernelArg(with->bare, 0, sizeof(cl_mem), &mem);
    clSetKernelArg(with->bare, 1, sizeof one, &one);
    must_cl(clEnqueueNDRangeKernel(queue, with->bare, 1, NULL, &items, &(size_t){256}, wait != NULL, wait, done),
            "clEnqueueNDRangeKernel");
}

static void launch(subjects *with, clbake_buffer buffer, cl_command_queue queue, double *seconds)
{
    clbake_grid grid = clbake_in_groups(clbake_range(with->bytes / sizeof(float)), 256, 1, 1);
    grid.queue = queue;
    grid.seconds = seconds;
    calls_cl_scale(with->kernels, grid, buffer, 1, &with->err);
}

static void fill(subjects *with, bool raw)
{
    if (raw)
        clEnqueueFillBuffer(with->queue, with->d_x.mem, &one, sizeof one, 0, with->bytes, 0, NULL, NULL);
    else
        clbake_fill(with->d_x, &one, sizeof one, &with->err);
}

static void copy(subjects *with, bool raw)
{
    if (raw)
        clEnqueueCopyBuffer(with->queue, with->d_y.mem, with->d_x.mem, 0, 0, with->bytes, 0, NULL, NULL);
    else
        clbake_copy(with->d_x, with->d_y, &with->err);
}

static void write_part(subjects *with, bool raw)
{
    const clbake_buffer *part = &with->d_odd_part;
    if (raw)
        clEnqueueWriteBuffer(with->queue, part->mem, CL_TRUE, part->offset, part->size, with->host, 0, NULL, NULL);
    else
        clbake_write(*part, with->host, &with->err);
}

static void download_borrowed(subjects *with, bool raw)
{
    if (raw)
        clEnqueueReadBuffer(with->queue, with->d_borrowed.mem, CL_TRUE, 0, with->bytes, with->host, 0, NULL, NULL);
    else
        clbake_download(with->d_borrowed, with->host, &with->err);
}

static void map_part(subjects *with, bool raw)
{
    const clbake_buffer *part = &with->d_odd_part;
    if (raw) {
        void *bytes = clEnqueueMapBuffer(with->queue, part->mem, CL_TRUE, CL_MAP_READ, part->offset, part->size, 0,
                                         NULL, NULL, NULL);
        clEnqueueUnmapMemObject(with->queue, part->mem, bytes, 0, NULL, NULL);
        clFinish(with->queue);
    } else {
        clbake_map(*part, CLBAKE_READ, &with->err);
        clbake_unmap(*part, &with->err);
    }
}

static void start_both_ways(subjects *with, bool raw)
{
    if (raw) {
        clEnqueueWriteBuffer(with->queue, with->d_x.mem, CL_FALSE, 0, with->bytes, with->host, 0, NULL, NULL);
        clFlush(with->queue);
        clEnqueueReadBuffer(with->queue, with->d_x.mem, CL_FALSE, 0, with->bytes, with->host, 0, NULL, NULL);
        clFinish(with->queue);
    } else {
        clbake_start_write(with->d_x, with->host, NULL, &with->err);
        clbake_start_download(with->d_x, with->host, NULL, &with->err);
        clbake_wait(with->d_x, &with->err);
    }
}

static void launch_on_part(subjects *with, bool raw)
{
    if (raw)
        bare_launch(with, with->queue, with->sub_buffer, NULL, NULL);
    else
        launch(with, with->d_part, NULL, NULL);
}

// OpenCL has no sub-buffer at this offset, so the raw side is the aligned one.
static void launch_on_odd_part(subjects *with, bool raw)
{
    if (raw)
        bare_launch(with, with->queue, with->sub_buffer, NULL, NULL);
    else
        launch(with, with->d_odd_part, NULL, NULL);
}

static void hand_over(subjects *with, bool raw)
{
    if (!raw) {
        clbake_start_write(with->d_shared, with->host, with->side, &with->err);
        launch(with, with->d_shared, NULL, NULL);
        clbake_wait(with->d_shared, &with->err);
        return;
    }
    cl_event written = NULL;
    clEnqueueWriteBuffer(with->side, with->d_shared.mem, CL_FALSE, 0, with->bytes, with->host, 0, NULL, &written);
    clFlush(with->side);
    bare_launch(with, with->queue, with->d_shared.mem, &written, NULL);
    clFinish(with->queue);
    clReleaseEvent(written);
}

static void time_launch(subjects *with, bool raw)
{
    if (!raw) {
        launch(with, with->d_x, NULL, &(double){0});
        return;
    }
    cl_event done = NULL;
    bare_launch(with, with->timed, with->d_x.mem, NULL, &done);
    clWaitForEvents(1, &done);
    for (cl_uint query = CL_PROFILING_COMMAND_START; query <= CL_PROFILING_COMMAND_END; query++)
        clGetEventProfilingInfo(done, query, sizeof(cl_ulong), &(cl_ulong){0}, NULL);
    clReleaseEvent(done);
}

static void image_both_ways(subjects *with, bool raw)
{
    if (raw) {
        clEnqueueWriteImage(with->queue, with->image.mem, CL_TRUE, origin, with->region, 0, 0, with->host, 0, NULL,
                            NULL);
        clEnqueueReadImage(with->queue, with->image.mem, CL_TRUE, origin, with->region, 0, 0, with->host, 0, NULL,
                           NULL);
    } else {
        clbake_write_image(with->device, with->image, with->host, with->bytes, &with->err);
        clbake_download_image(with->device, with->image, with->host, with->bytes, &with->err);
    }
}

typedef void call(subjects *with, bool raw);

static double time_calls(subjects *with, call *once, bool raw, int repeats)
{
    double start = clbake_seconds();
    for (int i = 0; i < repeats; i++)
        once(with, raw);
    must_cl(clFinish(with->queue), "clFinish");
    must(&with->err);
    return 1e6 * (clbake_seconds() - start) / repeats;
}

static void compare_calls(subjects *with, const char *size, int repeats, int rounds)
{
    static const struct {
        const char *name;
        call *once;
    } calls[] = {{"fill", fill},
                 {"copy", copy},
                 {"write a part", write_part},
                 {"read a raw handle", download_borrowed},
                 {"map a part", map_part},
                 {"start, start, wait", start_both_ways},
                 {"launch on a part", launch_on_part},
                 {"launch, odd offset", launch_on_odd_part},
                 {"across two queues", hand_over},
                 {"timed launch", time_launch},
                 {"image both ways", image_both_ways}};
    for (size_t c = 0; c < COUNT(calls); c++) {
        samples times[2] = {0}, ratios = {0};
        for (int raw = 0; raw < 2; raw++)
            time_calls(with, calls[c].once, raw, 1);
        for (int round = 0; round < rounds; round++) {
            for (int turn = 0; turn < 2; turn++)
                PUSH(&times[(round + turn) % 2], time_calls(with, calls[c].once, (round + turn) % 2, repeats));
            PUSH(&ratios, times[1].items[round] / times[0].items[round]);
        }
        report("buffers", calls[c].name, format("%s, raw", size), "us", times[1]);
        report_ratio("buffers", calls[c].name, format("%s, against raw", size), median(ratios), 1 / 1.05);
    }
}

static void measure_calls(subjects with, size_t side, const char *size, int repeats, int rounds)
{
    clbake_error *err = &with.err;
    size_t bytes = with.bytes = side * side * sizeof(cl_float4);
    memcpy(with.region, (size_t[]){side, side, 1}, sizeof with.region);
    clbake_buffer d_all[4];
    for (size_t i = 0; i < COUNT(d_all); i++)
        clbake_fill(d_all[i] = clbake_alloc(with.device, bytes + (i == 3 ? ALIGNED : 0), err), &one, sizeof one, err);
    with.d_x = d_all[0];
    with.d_y = d_all[1];
    with.d_shared = d_all[2];
    with.d_part = clbake_part(d_all[3], ALIGNED, bytes, err);
    with.d_odd_part = clbake_part(d_all[3], sizeof(float), bytes, err);
    with.d_borrowed = clbake_borrow(with.device, with.d_y.mem, err);
    with.sub_buffer =
        clCreateSubBuffer(d_all[3].mem, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){ALIGNED, bytes}, NULL);
    with.image = clbake_alloc_image(with.device, &(clbake_image_shape){.width = side, .height = side}, err);
    clbake_download(with.d_x, with.host = clbake_alloc_host(with.device, bytes, err), err);
    must(err);
    compare_calls(&with, size, repeats, rounds);
    clbake_free_host(with.device, with.host, err);
    clbake_free_image(with.device, with.image, err);
    clReleaseMemObject(with.sub_buffer);
    clbake_free(with.d_borrowed);
    for (size_t i = 0; i < COUNT(d_all); i++)
        clbake_free(d_all[i]);
}

enum { CHUNKS = 32, CHUNK_ITEMS = 1 << 22, CHUNK_BYTES = CHUNK_ITEMS * sizeof(float) };

// Sends each chunk of one buffer on a second queue, and works on it as soon as it is there.
static double time_pipeline(subjects *with, bool transfers, int rounds)
{
    double start = clbake_seconds();
    for (size_t c = 0; c < CHUNKS; c++) {
        clbake_buffer d_chunk = clbake_part(with->d_x, c * CHUNK_BYTES, CHUNK_BYTES, &with->err);
        if (transfers)
            clbake_start_write(d_chunk, with->host + c * CHUNK_ITEMS, with->side, &with->err);
        if (rounds)
            calls_cl_churn(with->kernels, clbake_range(CHUNK_ITEMS), d_chunk, rounds, &with->err);
    }
    clbake_finish(with->device, &with->err);
    must(&with->err);
    return 1e3 * (clbake_seconds() - start);
}

static void measure_overlap(subjects with)
{
    with.d_x = clbake_alloc(with.device, (size_t)CHUNKS * CHUNK_BYTES, &with.err);
    with.host = clbake_alloc_host(with.device, with.d_x.size, &with.err);
    must(&with.err);
    memset(with.host, 0, with.d_x.size);
    // The hardest case is work that takes as long as its transfer.
    int rounds = 1000;
    time_pipeline(&with, true, rounds);
    for (int i = 0; i < 3; i++)
        rounds = 1 + (int)(rounds * time_pipeline(&with, true, 0) / time_pipeline(&with, false, rounds));
    samples transfer = {0}, compute = {0}, both = {0};
    for (int round = 0; round < 9; round++) {
        PUSH(&transfer, time_pipeline(&with, true, 0));
        PUSH(&compute, time_pipeline(&with, false, rounds));
        PUSH(&both, time_pipeline(&with, true, rounds));
    }
    double sending = report("buffers", "overlap", "transfers alone", "ms", transfer);
    double working = report("buffers", "overlap", "launches alone", "ms", compute);
    report_ratio("buffers", "overlap", "the longer against both at once",
                 (sending > working ? sending : working) / report("buffers", "overlap", "both", "ms", both), 1 / 1.15);
}

static void measure_python(const char *python)
{
    command child = {0};
    ADD(&child.argv, python, "-B", in_root("bench/python_launch.py"), in_build("bench/calls.clb"));
    ADD(&child.environment, format("PYTHONPATH=%s", in_root("host/python")),
        format("CLBAKE_LIBRARY=%s", in_build("libclbake.so.1")));
    strings numbers = split(run_or_die(child).output.data, " \n");
    for (size_t way = 0; way < 2; way++) {
        samples ours = {0}, theirs = {0}, ratios = {0};
        for (size_t at = 2 * way; at + 1 < numbers.count; at += 4) {
            double own = strtod(numbers.items[at], NULL), other = strtod(numbers.items[at + 1], NULL);
            PUSH(&ours, own);
            PUSH(&theirs, other);
            PUSH(&ratios, other / own);
        }
        const char *problem = way ? "Python, a Buffer" : "Python, an Array";
        report("buffers", problem, "PyOpenCL's launch", "us", theirs);
        report("buffers", problem, "clbake's launch", "us", ours);
        report_ratio("buffers", problem, "against PyOpenCL's", median(ratios), 1);
    }
}

void bench_buffers(void)
{
    subjects with = {.device = open_device()};
    report_device(with.device);
    const clbake_device_info *info = clbake_info(with.device);
    with.kernels = calls_cl_load(with.device, &with.err);
    with.bare = clbake_create_kernel(calls_cl_handle(with.kernels), &calls_cl_bundle, "scale", &with.err);
    with.queue = info->queue;
    with.side = clbake_add_queue(with.device, &with.err);
    with.timed = clCreateCommandQueueWithProperties(
        info->context, info->device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}, NULL);
    must(&with.err);
    measure_calls(with, 16, "4 KiB", 50, 101);
    measure_calls(with, 1024, "16 MiB", 2, 31);
    if (!info->shares_memory) // else both are the processor's own work
        measure_overlap(with);
    if (clb_setting("BENCH_PYTHON"))
        measure_python(clb_setting("BENCH_PYTHON"));
    clReleaseCommandQueue(with.timed);
    clReleaseKernel(with.bare);
    clbake_close(with.device);
}
