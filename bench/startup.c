// Start-up: each run is a new process. A cold one gets empty folders for clbake's, PoCL's and NVIDIA's caches.
#include "measure.h"

#include "launch/device.h"
#include "support/files.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { RUNS = 5 };
enum { ONLINE_COLD, ONLINE_WARM, PORTABLE_UNCACHED, PORTABLE_COLD, PORTABLE_WARM, NATIVE_COLD, WAYS };
static const char *const way_names[WAYS] = {"online, cold",   "online, warm",   "portable, cache off",
                                            "portable, cold", "portable, warm", "native, cold"};

typedef struct timings {
    samples first_launch, process;
} timings;

static void start_once(timings *into, const char *kernel, const char *file, const char *caches, bool use_cache,
                       bool native)
{
    command child = {0};
    ADD(&child.argv, in_build("bench/first-launch"), kernel, file);
    ADD(&child.environment, format("CLBAKE_CACHE=%s", use_cache ? format("%s/clbake", caches) : "off"),
        format("POCL_CACHE_DIR=%s/pocl", caches), format("CUDA_CACHE_PATH=%s/cuda", caches));
    double start = clbake_seconds();
    outcome result = run_or_die(child);
    PUSH(&into->process, 1e3 * (clbake_seconds() - start));
    PUSH(&into->first_launch, strtod(result.output.data, NULL));
    if (native != (strstr(result.output.data, "native") || strstr(result.output.data, "cubin")))
        fatal("%s loaded the wrong image: %s", file, result.output.data);
}

static const char *empty_folder(void)
{
    const char *path = scratch_path("caches");
    mkdir(path, 0700);
    return path;
}

// A GPU host may have no clang, so its cubins were made beforehand.
static const char *native_bundle(const clbake_device *device, const char *source, const char *name)
{
    if (device->profile.compute_capability)
        return in_build(format("bench/%s-cubins.clb", name));
    command build = {0};
    const char *bundle = scratch_path("native.clb");
    ADD(&build.argv, in_build("clbake"), "build", "-w", source, "--target", "native", "-o", bundle);
    double start = clbake_seconds();
    run_or_die(build);
    samples seconds = {0};
    PUSH(&seconds, clbake_seconds() - start);
    report("startup", name, "building the native image", "s", seconds);
    return bundle;
}

static void measure(const clbake_device *device, const char *name, const char *kernel, const char *source)
{
    const char *portable = in_build(format("bench/%s.clb", name)), *native = native_bundle(device, source, name);
    timings ways[WAYS] = {0};
    for (int round = 0; round < RUNS; round++) {
        const char *online_caches = empty_folder(), *portable_caches = empty_folder();
        start_once(&ways[ONLINE_COLD], kernel, source, online_caches, true, false);
        start_once(&ways[ONLINE_WARM], kernel, source, online_caches, true, false);
        start_once(&ways[PORTABLE_UNCACHED], kernel, portable, empty_folder(), false, false);
        start_once(&ways[PORTABLE_COLD], kernel, portable, portable_caches, true, false);
        start_once(&ways[PORTABLE_WARM], kernel, portable, portable_caches, true, false);
        start_once(&ways[NATIVE_COLD], kernel, native, empty_folder(), true, true);
    }
    double launch[WAYS], process[WAYS];
    for (int way = 0; way < WAYS; way++)
        launch[way] = report("startup", name, way_names[way], "ms", ways[way].first_launch);
    for (int way = 0; way < WAYS; way++)
        process[way] = report("startup", name, format("process: %s", way_names[way]), "ms", ways[way].process);
    bool large_cubin = device->profile.compute_capability && same(name, "basic");
    report_ratio("startup", name, "native against online, cold", launch[ONLINE_COLD] / launch[NATIVE_COLD],
                 large_cubin ? 100 : 20);
    report_ratio("startup", name, "second start against first", launch[PORTABLE_COLD] / launch[PORTABLE_WARM],
                 device->profile.quirks.worth_caching ? 20 : 0);
    report_ratio("startup", name, "first process, cache on against off",
                 process[PORTABLE_UNCACHED] / process[PORTABLE_COLD], 1 / 1.1);
}

void bench_startup(void)
{
    clbake_device *device = open_device();
    report_device(device);
    measure(device, "vadd", "vadd", in_root("kernels/vadd.cl"));
    measure(device, "basic", "exposure", in_darktable("basic.cl"));
    clbake_close(device);
}
