// What fast forms cost where they are of no use, against CLBAKE_FORMS=off: a first short launch, and a cold build.
#include "measure.h"

#include "support/files.h"
#include "support/process.h"

#include <stdlib.h>
#include <unistd.h>

static const char *const settings[] = {"CLBAKE_FORMS=on", "CLBAKE_FORMS=off"};

// `measure` runs the command once, and returns its milliseconds.
static void compare(const char *problem, strings argv, double (*measure)(command), int rounds, double most)
{
    samples times[2] = {0};
    for (int round = 0; round < rounds; round++)
        for (int turn = 0; turn < 2; turn++) {
            command child = {.argv = argv};
            int way = (round + turn) % 2;
            ADD(&child.environment, settings[way], "CLBAKE_CACHE=off", "CUDA_CACHE_DISABLE=1",
                format("POCL_CACHE_DIR=%s", scratch_path("pocl")));
            PUSH(&times[way], measure(child));
        }
    double with = report("form-costs", problem, "with forms", "ms", times[0]);
    report_ratio("form-costs", problem, "with forms against without",
                 report("form-costs", problem, "without", "ms", times[1]) / with, 1 / most);
}

static double time_it_prints(command child)
{
    return strtod(run_or_die(child).output.data, NULL);
}

static double time_it_takes(command child)
{
    double start = clbake_seconds();
    run_or_die(child);
    return 1e3 * (clbake_seconds() - start);
}

static void compare_builds(const char *source)
{
    strings argv = {0};
    ADD(&argv, in_build("clbake"), "build", "-w", source, "-o", scratch_path("k.clb"));
    compare(format("build %s", base_name(source)), argv, time_it_takes, 3, 2);
}

void bench_form_costs(void)
{
    if (getenv("BENCH_FIRST") && access(in_build("helpers/clbake-lower"), F_OK) == 0) {
        compare_builds(in_root("kernels/vadd.cl"));
        compare_builds(in_root("bench/kernels.cl"));
        compare_builds(in_darktable("basic.cl"));
        compare_builds(in_root("bench/plain.cl"));
    }
    clbake_device *device = open_device();
    report_device(device);
    clbake_close(device);
    strings argv = {0};
    ADD(&argv, in_build("bench/first-launch"), "launcher", in_build("bench/vadd.clb"), "vadd");
    compare("first short launch", argv, time_it_prints, 5, 1.1);
}
