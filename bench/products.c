// The limit for a plain matrix product: the same product by libraries that were tuned by hand.
#include "plain.h"

#include "measure.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 7 };

static void report_peer(const char *problem, const char *name, const char *program, cl_int n, double operations)
{
    command peer = {0};
    ADD(&peer.argv, in_build(program), "sgemm", format("%d", n));
    samples rates = {0};
    PUSH(&rates, operations / cJSON_GetNumberValue(json_get(cJSON_Parse(run_or_die(peer).output.data), "seconds")));
    report("products", problem, name, "GFLOP/s", rates);
}

void bench_products(void)
{
    clbake_error err = {0};
    clbake_device *device = open_device();
    report_device(device);
    const clbake_device_info *info = clbake_info(device);
    const plain_problem *task = &plain_problems[0];
    cl_int n = (info->type & CL_DEVICE_TYPE_CPU ? task->sizes->cpu : task->sizes->gpu)[1];
    clbake_program *program = clbake_load(device, &(clbake_bundle){.path = in_build("bench/plain.clb")}, NULL, &err);
    clbake_buffer d[3];
    clbake_arg args[] = {[3] = {CLBAKE_ARG_VALUE, &n, sizeof n}};
    for (unsigned i = 0; i < 3; i++) {
        void *values = plain_input(task, n, i);
        d[i] = clbake_upload(device, values, plain_bytes(task, n), &err);
        args[i] = (clbake_arg){CLBAKE_ARG_BUFFER, &d[i], 0};
        free(values);
    }
    double operations = 2e-9 * n * n * n;
    clbake_grid grid = plain_range(task, n);
    samples rates = {0};
    for (int round = 0; round <= ROUNDS; round++) {
        double start = clbake_seconds();
        clbake_launch(program, task->kernel, &grid, args, COUNT(args), &err);
        clbake_finish(device, &err);
        if (round)
            PUSH(&rates, operations / (clbake_seconds() - start));
    }
    must(&err);
    const char *problem = format("floats, n = %d", n);
    report("products", problem, "the plain kernel, by clbake", "GFLOP/s", rates);
    report_peer(problem, "CLBlast", "bench/clblast-peer", n, operations);
    if (strstr(info->platform_name, "NVIDIA") && access(in_build("bench/cublas-peer"), X_OK) == 0)
        report_peer(problem, "cuBLAS", "bench/cublas-peer", n, operations);
    clbake_close(device);
}
