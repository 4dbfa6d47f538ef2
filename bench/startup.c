// Start-up: each run is a new process. A cold one gets empty folders for clbake's, PoCL's and NVIDIA's caches.
// BASELINE names a built copy of release 0.1.0 to compare with, and BENCH_RUNS the runs of each way.
#include "measure.h"

#include "bundle/stored.h"
#include "launch/device.h"
#include "support/files.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// What is started, and the times that it took.
typedef struct way {
    const char *name, *program, *call, *file;
    strings kernels;
    bool native, cache_off;
    bool warm; // it has the caches that the way before it left
    samples first_launch, process;
} way;

static void start_once(way *started, const char *caches)
{
    command child = {0};
    ADD(&child.argv, in_build(format("bench/%s", started->program)), started->call, started->file);
    strings_extend(&child.argv, started->kernels);
    ADD(&child.environment, format("CLBAKE_CACHE=%s", started->cache_off ? "off" : format("%s/clbake", caches)),
        format("POCL_CACHE_DIR=%s/pocl", caches), format("CUDA_CACHE_PATH=%s/cuda", caches));
    double start = clbake_seconds();
    outcome result = run_or_die(child);
    PUSH(&started->process, 1e3 * (clbake_seconds() - start));
    PUSH(&started->first_launch, strtod(result.output.data, NULL));
    if (started->native != (strstr(result.output.data, "native") || strstr(result.output.data, "cubin")))
        fatal("%s loaded the wrong image: %s", started->file, result.output.data);
}

// The ways take turns, so that drift in the machine's speed falls on all alike.
static void start_all(const char *problem, way *ways, size_t count, long usual_runs)
{
    long runs = clb_setting("BENCH_RUNS") ? strtol(clb_setting("BENCH_RUNS"), NULL, 10) : usual_runs;
    const char *caches = NULL;
    for (long round = 0; round < runs; round++)
        for (way *each = ways; each < ways + count; each++) {
            if (!each->warm)
                mkdir(caches = scratch_path("caches"), 0700);
            start_once(each, caches);
        }
    for (way *each = ways; each < ways + count; each++)
        report("startup", problem, each->name, "ms", each->first_launch);
    for (way *each = ways; each < ways + count; each++)
        report("startup", problem, format("process: %s", each->name), "ms", each->process);
}

static void report_gain(const char *problem, const char *meaning, const way *slow, const way *fast, double target)
{
    report_ratio("startup", problem, meaning, median(slow->first_launch) / median(fast->first_launch), target);
    report_ratio("startup", problem, format("process: %s", meaning), median(slow->process) / median(fast->process), 0);
}

// A GPU host may have no clang, so its cubins were made beforehand.
static const char *native_bundle(const clbake_device *device, const char *source, const char *name, bool baseline)
{
    if (device->profile.compute_capability)
        return in_build(format("bench/%s-cubins%s.clb", name, baseline ? "-baseline" : ""));
    command build = {0};
    const char *bundle = scratch_path("native.clb");
    ADD(&build.argv, baseline ? format("%s/build/clbake", clb_setting("BASELINE")) : in_build("clbake"), "build", "-w",
        source, "--target", "native", "-o", bundle);
    double start = clbake_seconds();
    run_or_die(build);
    samples seconds = {0};
    PUSH(&seconds, clbake_seconds() - start);
    report("startup", name, baseline ? "0.1.0: building the native image" : "building the native image", "s", seconds);
    return bundle;
}

static way launching(const char *name, const char *file, strings kernels)
{
    return (way){name,
                 "first-launch",
                 "launcher",
                 file,
                 kernels,
                 .native = strstr(name, "native"),
                 .cache_off = strstr(name, "cache off"),
                 .warm = strstr(name, "warm")};
}

static void against_online(const clbake_device *device, const char *name, strings kernel, const char *source,
                           const char *native)
{
    enum { ONLINE_COLD, ONLINE_WARM, PORTABLE_UNCACHED, PORTABLE_COLD, PORTABLE_WARM, NATIVE_COLD };
    const char *portable = in_build(format("bench/%s.clb", name));
    way ways[] = {launching("online, cold", source, kernel),          launching("online, warm", source, kernel),
                  launching("portable, cache off", portable, kernel), launching("portable, cold", portable, kernel),
                  launching("portable, warm", portable, kernel),      launching("native, cold", native, kernel)};
    start_all(name, ways, COUNT(ways), 5);
    const clb_profile *profile = &device->profile;
    bool large = same(name, "basic"), nvidia = profile->compute_capability;
    report_gain(name, "native against online, cold", &ways[ONLINE_COLD], &ways[NATIVE_COLD],
                large && nvidia ? 100 : 20);
    report_gain(name, "native against online, warm", &ways[ONLINE_WARM], &ways[NATIVE_COLD], 0);
    report_gain(name, "portable against online, cold", &ways[ONLINE_COLD], &ways[PORTABLE_COLD],
                large && (nvidia || profile->quirks.worth_caching) ? 5 : 0);
    report_gain(name, "second start against first", &ways[PORTABLE_COLD], &ways[PORTABLE_WARM], 0);
    report_ratio("startup", name, "first process, cache on against off",
                 median(ways[PORTABLE_UNCACHED].process) / median(ways[PORTABLE_COLD].process), 1 / 1.1);
}

// With cold caches. `baseline` is 0.1.0's bundle of the same source, or NULL.
static void against_baseline(const char *problem, way ours, const char *baseline, double target, long runs)
{
    way ways[] = {ours, ours};
    ways[1].name = format("0.1.0: %s", ours.name);
    ways[1].program = "first-launch-baseline";
    ways[1].file = baseline;
    start_all(problem, ways, baseline ? 2 : 1, runs);
    if (baseline)
        report_gain(problem, format("%s against 0.1.0", ours.name), &ways[1], &ways[0], target);
}

// As first_launch.c wants them, after the one that it checks.
static strings all_kernels(const char *bundle, strings first)
{
    strings described = {0};
    strings_extend(&described, first);
    const clb_variant *variant = bundle_read(bundle).signatures.variants;
    for (const clb_signature *kernel = variant->kernels; kernel < variant->kernels + variant->kernel_count; kernel++) {
        strings words = {0};
        for (const clb_argument *each = kernel->arguments; each < kernel->arguments + kernel->argument_count; each++)
            PUSH(&words, each->kind == CLB_IMAGE   ? (clb_argument_is_read_only(each) ? "r" : "w")
                         : each->kind == CLB_VALUE ? format("%zu", (size_t)each->type.size)
                         : each->kind == CLB_LOCAL ? "l"
                                                   : "b");
        if (!strings_have(first, kernel->name))
            PUSH(&described, format("%s=%s", kernel->name, strings_join(words, ",")));
    }
    return described;
}

static void measure_large(const clbake_device *device)
{
    const char *source = in_darktable("basic.cl"), *portable = in_build("bench/basic.clb");
    const char *native = native_bundle(device, source, "basic", false);
    strings one = split("exposure", " "), all = all_kernels(portable, one);
    against_online(device, "basic", one, source, native);

    bool compares = clb_setting("BASELINE");
    const char *old_portable = compares ? in_build("bench/basic-baseline.clb") : NULL;
    const char *old_native = compares ? native_bundle(device, source, "basic", true) : NULL;
    const char *every = format("basic, all %zu", all.count);
    against_baseline("basic, one", launching("portable", portable, one), old_portable, 1, 3);
    against_baseline("basic, one", launching("native", native, one), old_native, 1, 9);
    against_baseline(every, launching("portable", portable, all), old_portable, 1 / 1.25, 3);
    against_baseline(every, launching("native", native, all), old_native, 1 / 1.25, 3);
    way built = launching("portable", portable, one), built_native = launching("native", native, one);
    built.call = built_native.call = "clbake_build";
    against_baseline("basic, clbake_build", built, old_portable, 1 / 1.25, 3);
    against_baseline("basic, clbake_build", built_native, old_native, 1 / 1.25, 3);
}

void bench_startup(void)
{
    clbake_device *device = open_device();
    report_device(device);
    const char *vadd = in_root("kernels/vadd.cl");
    against_online(device, "vadd", split("vadd", " "), vadd, native_bundle(device, vadd, "vadd", false));
    measure_large(device);
    clbake_close(device);
}
