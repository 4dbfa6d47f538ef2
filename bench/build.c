// Build time: check and compile against the tools run by hand, and growth with the size of the source.
#include "measure.h"

#include "pipeline/toolchain.h"
#include "support/files.h"

#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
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

static void measure_growth(const char *verb)
{
    size_t size = read_file(in_darktable("basic.cl"), SIZE_MAX).size;
    double seconds[2], megabytes[2];
    for (int large = 0; large < 2; large++) {
        const char *source = generated_source(large ? 10 * size : size),
                   *problem = format("%s, %s x basic.cl", verb, large ? "10" : "1");
        samples times = {0}, memory = {0};
        for (int round = 0; round < 3; round++) {
            cost spent = COST(in_build("clbake"), verb, source, "-I", in_darktable(""), "-o", scratch_path("output"));
            PUSH(&times, spent.seconds);
            PUSH(&memory, spent.megabytes);
        }
        seconds[large] = report("build", problem, "time", "s", times);
        megabytes[large] = report("build", problem, "largest process", "MB", memory);
    }
    report_ratio("build", format("%s, growth", verb), "linear against measured time", 10 * seconds[0] / seconds[1],
                 0.9);
    report_ratio("build", format("%s, growth", verb), "linear against measured memory",
                 10 * megabytes[0] / megabytes[1], 0.9);
}

void bench_build(void)
{
    measure_check();
    measure_darktable();
    measure_growth("compile");
    measure_growth("build");
}
