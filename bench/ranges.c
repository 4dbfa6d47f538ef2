// Ranges: a prime count against a round one, and the default and tuned local sizes against the best of all.
#include "measure.h"

#include "reduce_cl.h"
#include "unguarded_cl.h"
#include "vadd_cl.h"
#include "wave_cl.h"

#include <stdlib.h>
#include <string.h>

enum { ROUND_N = 10000000, PRIME_N = 10000019, ROUNDS = 31, FINALISTS = 3 };
static const double ROUND_SECONDS = 0.01;

static clbake_device *device;
static clbake_buffer d_x, d_y, d_z, d_total;
static struct {
    unguarded_cl *unguarded;
    vadd_cl *vadd;
    reduce_cl *reduce;
    wave_cl *wave;
} loaded;

// Launches, or with `tuning` tunes.
typedef bool example(clbake_grid grid, clbake_tuning *tuning, clbake_error *err);

static bool scale(clbake_grid grid, clbake_tuning *tuning, clbake_error *err)
{
    (void)tuning;
    return unguarded_cl_scale(loaded.unguarded, grid, d_x, d_z, err);
}

static bool vadd(clbake_grid grid, clbake_tuning *tuning, clbake_error *err)
{
    return tuning ? vadd_cl_tune_vadd(loaded.vadd, grid, d_x, d_y, d_z, ROUND_N, tuning, err)
                  : vadd_cl_vadd(loaded.vadd, grid, d_x, d_y, d_z, ROUND_N, err);
}

static bool reduce(clbake_grid grid, clbake_tuning *tuning, clbake_error *err)
{
    clbake_local partial = clbake_local_per_item(sizeof(cl_uint));
    return tuning ? reduce_cl_tune_reduce(loaded.reduce, grid, d_x, ROUND_N, partial, d_total, tuning, err)
                  : reduce_cl_reduce(loaded.reduce, grid, d_x, ROUND_N, partial, d_total, err);
}

static bool wave(clbake_grid grid, clbake_tuning *tuning, clbake_error *err)
{
    wave_cl_medium medium = {.width = (cl_uint)grid.global[0] + 2, .courant_squared = 0.25f, .damping = 0.5f};
    return tuning ? wave_cl_tune_step_wave(loaded.wave, grid, medium, 0, d_x, d_z, tuning, err)
                  : wave_cl_step_wave(loaded.wave, grid, medium, 0, d_x, d_z, err);
}

typedef struct entry {
    clbake_grid grid;
    unsigned launches;
    samples times;
} entry;

// False if the device refuses the grid.
static bool take_sample(example *launch, entry *timed)
{
    clbake_error err = {0};
    bool first = !timed->launches;
    timed->launches += first;
    double start = clbake_seconds();
    for (unsigned i = 0; i < timed->launches; i++)
        launch(timed->grid, NULL, &err);
    if (!clbake_finish(device, &err))
        return false;
    double seconds = (clbake_seconds() - start) / timed->launches;
    timed->launches = 1 + (unsigned)(ROUND_SECONDS / seconds);
    if (!first)
        PUSH(&timed->times, 1e6 * seconds);
    return true;
}

static void race(example *launch, entry *entries, size_t count, int rounds)
{
    for (size_t i = 0; i < count; i++)
        entries[i].times = (samples){0};
    for (int round = 0; round <= rounds; round++)
        for (size_t i = 0; i < count; i++)
            if (!take_sample(launch, &entries[i]))
                fatal("a launch failed");
}

static int fastest_first(const void *left, const void *right)
{
    double a = median(((const entry *)left)->times), b = median(((const entry *)right)->times);
    return (a > b) - (a < b);
}

static entry with_local(clbake_grid grid, const size_t local[3])
{
    memcpy(grid.local, local, sizeof grid.local);
    return (entry){.grid = grid};
}

// Every power-of-two shape that the device takes. The best few then meet the default and the tuned size afresh, so
// that a lucky sample cannot win.
static void compare_local_sizes(const char *name, example *launch, clbake_grid grid)
{
    ARRAY(entry) all = {0};
    for (size_t y = 1; y <= (grid.dimensions > 1 ? 64 : 1); y *= 2)
        for (size_t x = y < 8 ? 8 / y : 1; x * y <= 8192; x *= 2) {
            entry candidate = with_local(grid, (size_t[3]){x, y, 1});
            if (take_sample(launch, &candidate))
                PUSH(&all, candidate);
        }
    if (all.count < FINALISTS)
        fatal("%s runs with too few local sizes", name);
    race(launch, all.items, all.count, 5);
    qsort(all.items, all.count, sizeof *all.items, fastest_first);

    clbake_error err = {0};
    clbake_tuning tuning = {0};
    launch(grid, &tuning, &err);
    must(&err);
    entry final[2 + FINALISTS] = {with_local(grid, tuning.default_local), {.grid = grid}};
    memcpy(final + 2, all.items, FINALISTS * sizeof *final);
    race(launch, final, COUNT(final), ROUNDS);
    qsort(final + 2, FINALISTS, sizeof *final, fastest_first);
    const size_t *shapes[] = {tuning.default_local, tuning.local, final[2].grid.local};
    static const char *const labels[] = {"default", "tuned", "best"};
    double times[3];
    for (int i = 0; i < 3; i++)
        times[i] = report("ranges", name, format("%s, %zu x %zu", labels[i], shapes[i][0], shapes[i][1]), "us",
                          final[i].times);
    report_ratio("ranges", name, "default against best", times[2] / times[0], 1 / 1.15);
    report_ratio("ranges", name, "tuned against best", times[2] / times[1], 1 / 1.03);
}

void bench_ranges(void)
{
    clbake_error err = {0};
    device = open_device();
    report_device(device);
    loaded.unguarded = unguarded_cl_load(device, &err);
    loaded.vadd = vadd_cl_load(device, &err);
    loaded.reduce = reduce_cl_load(device, &err);
    loaded.wave = wave_cl_load(device, &err);
    float *values = allocate(PRIME_N * sizeof *values);
    for (size_t i = 0; i < PRIME_N; i++)
        values[i] = (float)(1 + i * i % 1009);
    d_x = clbake_upload(device, values, PRIME_N * sizeof *values, &err);
    d_y = clbake_upload(device, values, PRIME_N * sizeof *values, &err);
    d_z = clbake_upload(device, values, PRIME_N * sizeof *values, &err);
    d_total = clbake_upload(device, values, sizeof(cl_uint), &err);
    must(&err);

    entry counts[] = {{.grid = clbake_range(ROUND_N)}, {.grid = clbake_range(PRIME_N)}};
    race(scale, counts, COUNT(counts), 3 * ROUNDS);
    double round = report("ranges", "no range guard", "N = 10000000", "us", counts[0].times);
    report_ratio("ranges", "no range guard", "prime against round",
                 round / report("ranges", "no range guard", "N = 10000019", "us", counts[1].times), 1 / 1.1);

    compare_local_sizes("vadd", vadd, clbake_guarded(clbake_range(ROUND_N)));
    compare_local_sizes("reduce", reduce, clbake_guarded(clbake_range(ROUND_N / 32)));
    size_t side = clbake_info(device)->type & CL_DEVICE_TYPE_CPU ? 2048 : 3072;
    compare_local_sizes("wave", wave, (clbake_grid){.dimensions = 2, .global = {side, side}, .offset = {1, 1}});
    clbake_close(device);
}
