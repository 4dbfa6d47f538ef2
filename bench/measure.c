#include "measure.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *device_name = "this machine";

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(samples values)
{
    if (!values.count)
        fatal("a benchmark took no samples");
    qsort(values.items, values.count, sizeof *values.items, ascending);
    return (values.items[(values.count - 1) / 2] + values.items[values.count / 2]) / 2;
}

void report_device(const clbake_device *device)
{
    device_name = format("%s", clbake_info(device)->name);
    printf("%s (%s)\n", device_name, clbake_info(device)->platform_name);
}

static cJSON *new_record(const char *benchmark, const char *problem)
{
    cJSON *record = cJSON_CreateObject();
    json_set_text(record, "benchmark", benchmark);
    json_set_text(record, "driver", clb_setting("BENCH_DRIVER") ? clb_setting("BENCH_DRIVER") : "");
    json_set_text(record, "device", device_name);
    json_set_text(record, "problem", problem);
    return record;
}

static void save(const cJSON *record)
{
    fflush(stdout);
    const char *path = clb_setting("BENCH_JSON");
    FILE *file = path ? fopen(path, "ae") : NULL;
    if (path && (!file || fprintf(file, "%s\n", cJSON_PrintUnformatted(record)) < 0 || fclose(file) != 0))
        fatal("cannot write %s", path);
}

double report(const char *benchmark, const char *problem, const char *subject, const char *unit, samples values)
{
    double middle = median(values), low = values.items[0], high = values.items[values.count - 1];
    printf("  %-22s %-34s %10.4g %-5s (%.4g to %.4g, %zu runs)\n", problem, subject, middle, unit, low, high,
           values.count);
    cJSON *record = new_record(benchmark, problem);
    json_set_text(record, "subject", subject);
    json_set_text(record, "unit", unit);
    json_set_number(record, "median", middle);
    json_set_number(record, "min", low);
    json_set_number(record, "max", high);
    json_set_number(record, "runs", (double)values.count);
    save(record);
    return middle;
}

void report_ratio(const char *benchmark, const char *problem, const char *meaning, double ratio, double target)
{
    printf("  %-22s %-34s %10.3f x%s\n", problem, meaning, ratio,
           !target ? "" : format("     (target %.3g%s)", target, ratio < target ? ": MISSED" : ""));
    cJSON *record = new_record(benchmark, problem);
    json_set_text(record, "subject", meaning);
    json_set_number(record, "ratio", ratio);
    json_set_number(record, "target", target);
    save(record);
}

void must(const clbake_error *err)
{
    if (err->status)
        fatal("%s", err->message);
}

void must_cl(cl_int code, const char *call)
{
    if (code != CL_SUCCESS)
        fatal("%s failed: %s", call, clbake_opencl_error_name(code));
}

clbake_device *open_device(void)
{
    clbake_error err = {0};
    clbake_device *device = clbake_open(NULL, &err);
    must(&err);
    return device;
}

static const char *under(const char *variable, const char *path)
{
    if (!clb_setting(variable))
        fatal("%s is not set: run the benchmarks with `make bench`", variable);
    return format("%s/%s", clb_setting(variable), path);
}

const char *in_root(const char *path)
{
    return under("ROOT", path);
}

const char *in_build(const char *path)
{
    return under("BUILD", path);
}

const char *in_darktable(const char *path)
{
    return under("DEPS", format("darktable/usr/share/darktable/kernels/%s", path));
}
