// One large launch of vadd, against a copy and against the kernel as it would be tuned by hand.
#include "measure.h"

#include "vadd4_cl.h"
#include "vadd_cl.h"

#include <math.h>

enum way { COPY, PLAIN, BY_HAND, WAYS };
enum { ROUNDS = 9 };

typedef struct streams {
    clbake_device *device;
    vadd_cl *plain;
    vadd4_cl *by_hand;
    clbake_buffer d[3];
    size_t n;
} streams;

// Returns GB/s.
static double stream(const streams *with, enum way way, size_t repeats)
{
    clbake_error err = {0};
    const clbake_buffer *d = with->d;
    double start = clbake_seconds();
    for (size_t i = 0; i < repeats; i++)
        if (way == COPY)
            clbake_copy(d[2], d[0], &err);
        else if (way == PLAIN)
            vadd_cl_vadd(with->plain, clbake_guarded(clbake_range(with->n)), d[0], d[1], d[2], (cl_int)with->n, &err);
        else
            vadd4_cl_vadd4(with->by_hand, clbake_guarded(clbake_range(with->n / 4)), d[0], d[1], d[2], with->n, &err);
    clbake_finish(with->device, &err);
    must(&err);
    return (way == COPY ? 2e-9 : 3e-9) * (double)(d[2].size * repeats) / (clbake_seconds() - start);
}

static void check(const streams *with, enum way way, const float *expected)
{
    clbake_error err = {0};
    clbake_fill(with->d[2], &(float){NAN}, sizeof(float), &err);
    stream(with, way, 1);
    clbake_verify(with->d[2], expected, NULL, NULL, &err);
    must(&err);
}

void bench_bandwidth(void)
{
    clbake_error err = {0};
    streams with = {.device = open_device()};
    report_device(with.device);
    bool cpu = clbake_info(with.device)->type & CL_DEVICE_TYPE_CPU;
    with.n = (size_t)1 << (cpu ? 26 : 28);
    with.plain = vadd_cl_load(with.device, &err);
    // Its own forms would make it something else than what was written.
    with.by_hand = vadd4_cl_load_with(with.device, &(clbake_load_options){.forms = "off"}, &err);
    float *values = allocate(with.n * sizeof(float));
    for (size_t i = 0; i < with.n; i++)
        values[i] = (float)(i * 2654435761u % 1000003);
    for (int i = 0; i < 3; i++)
        with.d[i] = clbake_upload(with.device, values, with.n * sizeof(float), &err);
    must(&err);
    check(&with, COPY, values);
    for (size_t i = 0; i < with.n; i++)
        values[i] *= 2;
    check(&with, PLAIN, values);
    check(&with, BY_HAND, values);

    samples rates[WAYS] = {0};
    for (int round = 0; round < ROUNDS; round++)
        for (enum way way = COPY; way < WAYS; way++)
            PUSH(&rates[way], stream(&with, way, cpu ? 2 : 20));
    const char *problem = cpu ? "N = 2^26" : "N = 2^28";
    report("bandwidth", problem, "device-to-device copy", "GB/s", rates[COPY]);
    double plain = report("bandwidth", problem, "vadd", "GB/s", rates[PLAIN]);
    report_ratio("bandwidth", problem, "vadd against vadd4",
                 plain / report("bandwidth", problem, "vadd4", "GB/s", rates[BY_HAND]), cpu ? 0 : 0.98);
    clbake_close(with.device);
}
