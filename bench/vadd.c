// The four rows of N x LOOPS, each run a process of its own; and the bandwidth of one large launch.
#include "measure.h"

#include "../host/vadd/width.h"
#include "base/error.h"
#include "support/process.h"
#include "vadd_cl.h"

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

void bench_bandwidth(void)
{
    enum { ROUNDS = 9 };
    clbake_error err = {0};
    clbake_device *device = open_device();
    report_device(device);
    const clbake_device_info *info = clbake_info(device);
    bool cpu = info->type & CL_DEVICE_TYPE_CPU;
    size_t n = (size_t)1 << (cpu ? 26 : 28), size = n * sizeof(float), repeats = cpu ? 2 : 20;
    vadd_cl *kernels = vadd_cl_load(device, &err);
    float *values = allocate(size);
    for (size_t i = 0; i < n; i++)
        values[i] = (float)(i * 2654435761u % 1000003);
    clbake_buffer d[3];
    for (int i = 0; i < 3; i++)
        d[i] = clbake_upload(device, values, size, &err);
    samples rates[3] = {0};
    for (int round = 0; round < ROUNDS; round++)
        for (int way = 0; way < 3; way++) {
            double start = clbake_seconds();
            for (size_t i = 0; i < repeats; i++)
                if (way == 0)
                    must_cl(clEnqueueCopyBuffer(info->queue, d[0].mem, d[2].mem, 0, 0, size, 0, NULL, NULL),
                            "clEnqueueCopyBuffer");
                else if (way == 1)
                    vadd_cl_vadd(kernels, clbake_guarded(clbake_range(n)), d[0], d[1], d[2], (cl_int)n, &err);
                else
                    vadd_cl_vadd4(kernels, clbake_guarded(clbake_range(n / 4)), d[0], d[1], d[2], n, &err);
            clbake_finish(device, &err);
            PUSH(&rates[way], (way ? 3e-9 : 2e-9) * (double)(size * repeats) / (clbake_seconds() - start));
        }
    for (size_t i = 0; i < n; i++)
        values[i] *= 2;
    clbake_verify(d[2], values, NULL, NULL, &err);
    must(&err);
    const char *problem = cpu ? "N = 2^26" : "N = 2^28";
    double copy = report("bandwidth", problem, "device-to-device copy", "GB/s", rates[0]);
    double plain = report("bandwidth", problem, "vadd", "GB/s", rates[1]),
           wide = report("bandwidth", problem, "vadd4", "GB/s", rates[2]);
    report_ratio("bandwidth", problem, "vadd's choice against copy", (prefers_vadd4(info, n) ? wide : plain) / copy,
                 0.98);
    clbake_close(device);
}
