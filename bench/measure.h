// Samples, and reporting them: a line on the screen, and a JSON line in the file that BENCH_JSON names.
#ifndef MEASURE_H
#define MEASURE_H

#include "support/json.h"

#include <clbake.h>

typedef ARRAY(double) samples;

double median(samples values);
// The name of the device that later figures are measured on.
void report_device(const clbake_device *device);
// Returns the median.
double report(const char *benchmark, const char *problem, const char *subject, const char *unit, samples values);
// `target` is the least that the ratio should be; 0 if there is none.
void report_ratio(const char *benchmark, const char *problem, const char *meaning, double ratio, double target);

// Opens the device that the environment picks. A failure is fatal, as in `must`.
clbake_device *open_device(void);
void must(const clbake_error *err);
void must_cl(cl_int code, const char *call);

// Paths under the checkout, the build folder, and darktable's kernels.
const char *in_root(const char *path);
const char *in_build(const char *path);
const char *in_darktable(const char *path);

void bench_startup(void), bench_kernels(void), bench_vadd(void), bench_bandwidth(void), bench_launch(void),
    bench_ranges(void), bench_buffers(void), bench_build(void), bench_plain(void), bench_products(void),
    bench_form_costs(void), bench_extensions(void), bench_constants(void);

#endif
