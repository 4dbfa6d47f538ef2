// Plainly written kernels: launchers with their defaults against the driver's own build.
#include "plain.h"

#include "measure.h"
#include "support/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum way { DRIVER, CLBAKE, WITHOUT_FORMS, WAYS };
enum { ROUNDS = 5 };
static const double ROUND_SECONDS = 0.004;

typedef struct trial {
    clbake_device *device;
    clbake_program *programs[WAYS];
    const plain_problem *task;
    cl_int n;
    clbake_buffer d[3];
    void *start; // of the output
} trial;

static double time_launches(const trial *run, enum way way, unsigned launches)
{
    clbake_error err = {0};
    clbake_grid grid = (way == DRIVER ? plain_grid : plain_range)(run->task, run->n);
    double start = clbake_seconds();
    for (unsigned i = 0; i < launches; i++)
        plain_launch(run->programs[way], run->task, &grid, run->d, run->n, &err);
    clbake_finish(run->device, &err);
    must(&err);
    return (clbake_seconds() - start) / launches;
}

static void *result_of(const trial *run, enum way way)
{
    clbake_error err = {0};
    void *result = malloc(run->d[2].size);
    clbake_write(run->d[2], run->start, &err);
    time_launches(run, way, 1);
    clbake_download(run->d[2], result, &err);
    must(&err);
    return result;
}

// The launcher must give the plain form's bits. Returns whether it also gives the driver's, which it must be near.
static bool check_results(const trial *run)
{
    void *results[WAYS];
    for (enum way way = DRIVER; way < WAYS; way++)
        results[way] = result_of(run, way);
    size_t size = run->d[2].size;
    clbake_error err = {0};
    if (memcmp(results[CLBAKE], results[WITHOUT_FORMS], size) != 0 || memcmp(results[CLBAKE], run->start, size) == 0)
        fatal("%s: it wrote nothing, or other bits than its plain form", run->task->kernel);
    clbake_compare(results[CLBAKE], results[DRIVER], (size_t)run->n * (size_t)run->n,
                   &(clbake_tolerance){run->task->type, .relative = 1e-4, .absolute = 1e-4}, NULL, &err);
    must(&err);
    bool same_bits = memcmp(results[CLBAKE], results[DRIVER], size) == 0;
    for (enum way way = DRIVER; way < WAYS; way++)
        free(results[way]);
    return same_bits;
}

static double measure(trial *run)
{
    clbake_error err = {0};
    for (unsigned i = 0; i < 3; i++) {
        free(run->start);
        run->start = plain_input(run->task, run->n, i + 1);
        run->d[i] = clbake_upload(run->device, run->start, plain_bytes(run->task, run->n), &err);
    }
    must(&err);
    unsigned launches[2];
    for (enum way way = DRIVER; way <= CLBAKE; way++) {
        time_launches(run, way, 1);
        launches[way] = 1 + (unsigned)(ROUND_SECONDS / time_launches(run, way, 2));
    }
    samples times[2] = {0};
    for (int round = 0; round < ROUNDS; round++)
        for (enum way way = DRIVER; way <= CLBAKE; way++)
            PUSH(&times[way], 1e6 * time_launches(run, way, launches[way]));
    const char *problem = format("%s, n = %d", run->task->kernel, run->n);
    double ratio = report("plain", problem, "the driver's build", "us", times[DRIVER]);
    ratio /= report("plain", problem, "clbake", "us", times[CLBAKE]);
    report_ratio("plain", problem, check_results(run) ? "speed-up, with the driver's bits" : "speed-up, other bits",
                 ratio, 0.95);
    for (unsigned i = 0; i < 3; i++)
        clbake_free(run->d[i]);
    return ratio;
}

static double target_for(const clbake_device_info *info)
{
    const char *driver = getenv("BENCH_DRIVER");
    return !(info->type & CL_DEVICE_TYPE_CPU) || (driver && same(driver, "pocl7")) ? 3 : 2;
}

void bench_plain(void)
{
    clbake_error err = {0};
    trial run = {.device = open_device()};
    report_device(run.device);
    const clbake_device_info *info = clbake_info(run.device);
    const clbake_bundle bundle = {.path = in_build("bench/plain.clb")};
    run.programs[DRIVER] =
        clbake_load_source(run.device, read_file(in_root("bench/plain.cl"), SIZE_MAX).data, "", &err);
    run.programs[CLBAKE] = clbake_load(run.device, &bundle, NULL, &err);
    run.programs[WITHOUT_FORMS] = clbake_load(run.device, &bundle, &(clbake_load_options){.forms = "off"}, &err);
    must(&err);
    double logarithms[2] = {0, 0};
    for (size_t i = 0; i < PLAIN_PROBLEMS; i++)
        for (int large = 0; large < 2; large++) {
            run.task = &plain_problems[i];
            run.n = (info->type & CL_DEVICE_TYPE_CPU ? run.task->sizes->cpu : run.task->sizes->gpu)[large];
            logarithms[i >= PLAIN_TUNED_ON] += log(measure(&run));
        }
    report_ratio("plain", "geometric mean", "of the half tuned on", exp(logarithms[0] / (2 * PLAIN_TUNED_ON)), 0);
    report_ratio("plain", "geometric mean", "of the half written afterwards",
                 exp(logarithms[1] / (2 * (PLAIN_PROBLEMS - PLAIN_TUNED_ON))), 0);
    report_ratio("plain", "geometric mean", "of all", exp((logarithms[0] + logarithms[1]) / (2 * PLAIN_PROBLEMS)),
                 target_for(info));
    free(run.start);
    clbake_close(run.device);
}
