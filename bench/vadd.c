// The four rows of N x LOOPS, each run a process of its own.
#include "measure.h"

#include "base/error.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RUNS = 3, VADD = 0, BASELINE = 1 };

typedef struct subject {
    const char *name;
    strings before, after; // the words around N and LOOPS
    int runs;
    samples seconds;
} subject;

typedef ARRAY(subject) subjects;

static void add_subject(subjects *all, const char *name, int runs, const char *program, const char *first,
                        const char *last)
{
    subject added = {.name = name, .runs = runs, .after = split(last, " ")};
    ADD(&added.before, program, first);
    PUSH(all, added);
}

// Those that need no driver run once only, with the first.
static subjects list_subjects(const clbake_device_info *info)
{
    subjects all = {0};
    const char *peers = in_build("bench/vadd-peers");
    add_subject(&all, "vadd", RUNS, in_build("vadd"), NULL, "--json");
    add_subject(&all, "baseline", RUNS, peers, "baseline", "");
    if (clb_setting("BENCH_FIRST")) {
        add_subject(&all, "serial", 1, in_build("vadd"), NULL, "-1 0 --json");
        add_subject(&all, "OpenMP", 1, peers, "openmp", "");
    }
    if (clb_setting_on("BENCH_PEERS")) {
        add_subject(&all, "CLBlast axpy", 1, peers, "clblast", "");
        if (clb_setting("BENCH_PYTHON"))
            add_subject(&all, "PyOpenCL", 1, clb_setting("BENCH_PYTHON"), in_root("bench/vadd_pyopencl.py"), "");
        if (strstr(info->platform_name, "NVIDIA") && access(in_build("bench/vadd-cuda"), X_OK) == 0)
            add_subject(&all, "CUDA", RUNS, in_build("bench/vadd-cuda"), NULL, "");
    }
    return all;
}

static double run_subject(const subject *who, size_t n, size_t loops)
{
    command child = {0};
    strings_extend(&child.argv, who->before);
    ADD(&child.argv, format("%zu", n), format("%zu", loops));
    strings_extend(&child.argv, who->after);
    return cJSON_GetNumberValue(json_get(cJSON_Parse(run_or_die(child).output.data), "seconds"));
}

void bench_vadd(void)
{
    clbake_device *device = open_device();
    report_device(device);
    for (size_t n = 10000000, loops = 1000; n >= 10000; n /= 10, loops *= 10) {
        subjects all = list_subjects(clbake_info(device));
        FOR_EACH (who, all)
            run_subject(who, n, 1); // fills the drivers' caches
        for (int round = 0; round < RUNS; round++)
            FOR_EACH (who, all)
                if (round < who->runs)
                    PUSH(&who->seconds, run_subject(who, n, loops));
        const char *row = format("%zu x %zu", n, loops);
        FOR_EACH (who, all)
            report("vadd", row, who->name, "s", who->seconds);
        bool headline = loops == 1000 && strstr(clbake_info(device)->name, "H200");
        report_ratio("vadd", row, "vadd against baseline",
                     median(all.items[BASELINE].seconds) / median(all.items[VADD].seconds), headline ? 1.5 : 1 / 1.05);
    }
    clbake_close(device);
}
