// Build time: against the tools run by hand, against release 0.1.0 where BASELINE names a built copy, after an edit,
// and as the source grows. The stage cache is off unless a figure is about it.
#include "measure.h"

#include "base/error.h"
#include "pipeline/toolchain.h"
#include "support/files.h"

#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct cost {
    double seconds, megabytes; // of the largest process
    bool ok;
} cost;

// Not the tool's own runner, for which a crash is fatal: by hand, the translator crashes on some files.
static cost cost_of(const char *const *argv)
{
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    int status = 0;
    struct rusage usage;
    double start = clbake_seconds();
    if (posix_spawn(&child, argv[0], &quiet, NULL, (char *const *)argv, environ) != 0 ||
        wait4(child, &status, 0, &usage) != child)
        fatal("cannot run %s", argv[0]);
    posix_spawn_file_actions_destroy(&quiet);
    if (status != 0 && same(base_name(argv[0]), "clbake"))
        fatal("clbake %s %s failed", argv[1], argv[2]);
    return (cost){clbake_seconds() - start, (double)usage.ru_maxrss / 1024, status == 0};
}
#define COST(...) cost_of((const char *[]){__VA_ARGS__, NULL})
#define SECONDS(...) COST(__VA_ARGS__).seconds

static void measure_check(void)
{
    const char *source = in_root("kernels/vadd.cl");
    samples ours = {0}, clang = {0};
    for (int round = 0; round < 21; round++) {
        PUSH(&ours, 1e3 * SECONDS(in_build("clbake"), "check", source));
        PUSH(&clang, 1e3 * SECONDS(tool_path(&clang_tool), "-target", "spir64", "-fsyntax-only", source));
    }
    double theirs = report("build", "check vadd", "clang -fsyntax-only", "ms", clang);
    report_ratio("build", "check vadd", "clbake against clang",
                 theirs / report("build", "check vadd", "clbake check", "ms", ours), 1.0 / 5);
}

static void measure_darktable(void)
{
    glob_t files;
    if (glob(in_darktable("*.cl"), 0, NULL, &files) != 0)
        fatal("darktable's kernels are missing: run `make setup bench`");
    const char *module = scratch_path("module.bc"), *spirv = scratch_path("module.spv");
    samples ours = {0}, by_hand = {0};
    for (int round = 0; round < 3; round++) {
        double sums[2] = {0};
        for (char **file = files.gl_pathv; *file; file++) {
            sums[0] += SECONDS(in_build("clbake"), "compile", *file, "-o", spirv);
            sums[1] +=
                SECONDS(tool_path(&clang_tool), "-target", "spir64", "-O2", "-c", "-emit-llvm", *file, "-o", module);
            cost translation = COST(tool_path(&translator_tool), module, "-o", spirv);
            sums[1] += translation.seconds + (translation.ok ? SECONDS(tool_path(&validator_tool), spirv) : 0);
        }
        PUSH(&ours, sums[0]);
        PUSH(&by_hand, sums[1]);
    }
    double theirs = report("build", "darktable", "clang -O2, llvm-spirv, spirv-val", "s", by_hand);
    report_ratio("build", "darktable", "clbake against by hand",
                 theirs / report("build", "darktable", "clbake compile", "s", ours), 1);
    globfree(&files);
}

// A source of different kernels, each with a helper, a loop, images and math.
static const char *generated_source(size_t bytes)
{
    buffer text = {0};
    buffer_print(&text, "#include \"colorspace.h\"\n");
    for (int k = 0; text.size < bytes; k++)
        buffer_print(
            &text,
            "float4 shade%d(float4 p, float gain) { return p.x > %d.5f ? Lab_2_LCH(p) * gain : pow(p, gain) + %d; }\n"
            "kernel void filter%d(read_only image2d_t in, write_only image2d_t out, int width, int radius, float "
            "gain)\n{\n"
            "    const int x = get_global_id(0), y = get_global_id(1);\n    if (x >= width) return;\n    float4 sum = "
            "0;\n"
            "    for (int i = -radius; i <= radius; i++)\n"
            "        sum += shade%d(read_imagef(in, sampleri, (int2)(x + i, y)), gain) / (%d + i * i);\n"
            "    write_imagef(out, (int2)(x, y), sum);\n}\n",
            k, k, k % 7, k, k, k + 1);
    const char *path = scratch_path("generated.cl");
    write_file(path, text.data, text.size);
    return path;
}

static cost median_cost(const char *problem, const char *subject, int rounds, const char *const *argv)
{
    samples times = {0}, memory = {0};
    for (int round = 0; round < rounds; round++) {
        cost spent = cost_of(argv);
        PUSH(&times, spent.seconds);
        PUSH(&memory, spent.megabytes);
    }
    return (cost){report("build", problem, subject, "s", times), median(memory), true};
}
#define MEDIAN_COST(problem, subject, rounds, ...)                                                                     \
    median_cost(problem, subject, rounds, (const char *[]){__VA_ARGS__, NULL})
#define AMONG_DARKTABLE "-w", "-I", in_darktable("")

static void report_growth(const char *verb, cost small, cost large)
{
    const char *problem = format("%s, growth", verb);
    report("build", problem, "largest process, at 10 x basic.cl", "MB", (samples){&large.megabytes, 1});
    report_ratio("build", problem, "linear against measured time", 10 * small.seconds / large.seconds, 0.9);
    report_ratio("build", problem, "linear against measured memory", 10 * small.megabytes / large.megabytes, 0.9);
}

// Changes the first kernel's guard, and moves every line below it.
static void edit_one_kernel(const char *path, int round)
{
    const char *text = read_file(path, SIZE_MAX).data, *guard = strstr(strstr(text, "kernel void"), "x >= width");
    const char *edited = format("%.*sx == %d ||\n%s", (int)(guard - text), text, 100000 + round, guard);
    write_file(path, edited, strlen(edited));
}

// Returns the cost of a cold build, which includes filling the cache.
static cost measure_rebuild(const char *problem, const char *original, int rounds, double target)
{
    const char *source = scratch_file("edited.cl", read_file(original, SIZE_MAX)), *baseline = clb_setting("BASELINE");
    const char *cold_output = scratch_path("cold.clb"), *warm_output = scratch_path("warm.clb");
    samples cold = {0}, warm = {0}, released = {0};
    cost spent = {0};
    // Each round edits the source, and builds it with the last round's cache and with an empty one.
    for (int round = 0; round <= rounds; round++) {
        if (round) {
            edit_one_kernel(source, round);
            PUSH(&warm, SECONDS(in_build("clbake"), "build", source, AMONG_DARKTABLE, "-o", warm_output));
        }
        setenv("CLBAKE_CACHE", scratch_path("cache"), 1);
        spent = COST(in_build("clbake"), "build", source, AMONG_DARKTABLE, "-o", cold_output);
        PUSH(&cold, spent.seconds);
        if (!round)
            continue;
        buffer a = read_file(cold_output, SIZE_MAX), b = read_file(warm_output, SIZE_MAX);
        if (a.size != b.size || memcmp(a.data, b.data, a.size) != 0)
            fatal("%s: after an edit, the bundle differs from a cold build's", problem);
        if (baseline)
            PUSH(&released,
                 SECONDS(format("%s/build/clbake", baseline), "build", source, AMONG_DARKTABLE, "-o", cold_output));
    }
    setenv("CLBAKE_CACHE", "off", 1);
    spent.seconds = report("build", problem, "cold", "s", cold);
    report_ratio("build", problem, "after an edit against cold",
                 spent.seconds / report("build", problem, "after an edit", "s", warm), target);
    if (baseline)
        report_ratio("build", problem, "cold against 0.1.0",
                     report("build", problem, "0.1.0", "s", released) / spent.seconds, 1);
    return spent;
}

static void measure_sizes(void)
{
    size_t size = read_file(in_darktable("basic.cl"), SIZE_MAX).size;
    const char *small = generated_source(size), *large = generated_source(10 * size), *output = scratch_path("output");
    measure_rebuild("basic.cl", in_darktable("basic.cl"), 5, 3);
    if (clb_setting("BENCH_QUICK"))
        return;
    cost of_small = measure_rebuild("generated, 1 x basic.cl", small, 1, 0);
    report_growth("build", of_small, measure_rebuild("generated, 10 x basic.cl", large, 1, 10));
    of_small = MEDIAN_COST("generated, 1 x basic.cl", "compile", 3, in_build("clbake"), "compile", small,
                           AMONG_DARKTABLE, "-o", output);
    report_growth("compile", of_small,
                  MEDIAN_COST("generated, 10 x basic.cl", "compile", 3, in_build("clbake"), "compile", large,
                              AMONG_DARKTABLE, "-o", output));
}

static void measure_pragmas(const char *path)
{
    static const char *const extensions[] = {"cl_khr_fp16", "cl_khr_fp64", "cl_khr_int64_base_atomics"};
    buffer text = {0};
    for (size_t i = 0; i < COUNT(extensions); i++)
        buffer_print(&text, "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n", extensions[i], extensions[i]);
    buffer_print(&text, "%s", read_file(path, SIZE_MAX).data);
    const char *guarded = scratch_file("pragmas.cl", text), *problem = format("check %s", base_name(path));
    samples without = {0}, with = {0};
    for (int round = 0; round < 5; round++) {
        PUSH(&without, SECONDS(in_build("clbake"), "check", path, AMONG_DARKTABLE));
        PUSH(&with, SECONDS(in_build("clbake"), "check", guarded, AMONG_DARKTABLE));
    }
    double plain = report("build", problem, "as it is", "s", without);
    report_ratio("build", problem, "with unused pragmas against without",
                 plain / report("build", problem, "with three unused pragmas", "s", with), 1 / 1.3);
}

// BENCH_QUICK leaves out the parts that take minutes.
void bench_build(void)
{
    setenv("CLBAKE_CACHE", "off", 1);
    measure_check();
    measure_pragmas(in_root("kernels/vadd.cl"));
    measure_pragmas(in_darktable("basic.cl"));
    measure_sizes();
    if (!clb_setting("BENCH_QUICK"))
        measure_darktable();
}
