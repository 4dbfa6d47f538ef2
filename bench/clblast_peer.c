// Usage: clblast-peer sgemm|sdot N. Prints {"seconds": ...} for one call of CLBlast, the best of 7, if it is right.
#include "measure.h"

#include <clblast_c.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 7 };

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_USAGE;
    bool is_product = same(argv[1], "sgemm");
    size_t n = strtoull(argv[2], NULL, 10), count = is_product ? n * n : n, calls = is_product ? 2 : 20;
    clbake_error err = {0};
    clbake_device *device = open_device();
    cl_command_queue queue = clbake_info(device)->queue;
    float *values = allocate(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i * 2654435761u % 1009) / 1009;
    double expected = 0, best = INFINITY;
    for (size_t k = 0; k < n; k++)
        expected += (double)values[k] * values[is_product ? k * n : k];
    cl_mem d[3];
    for (int i = 0; i < 3; i++)
        d[i] = clCreateBuffer(clbake_info(device)->context, CL_MEM_COPY_HOST_PTR, count * sizeof *values, values, NULL);
    for (int round = 0; round <= ROUNDS; round++) {
        double start = clbake_seconds();
        for (size_t i = 0; i < calls; i++)
            must_cl(is_product ? CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n, 1,
                                              d[0], 0, n, d[1], 0, n, 0, d[2], 0, n, &queue, NULL)
                               : CLBlastSdot(n, d[2], 0, d[0], 0, 1, d[1], 0, 1, &queue, NULL),
                    argv[1]);
        clbake_finish(device, &err);
        best = fmin(best, (clbake_seconds() - start) / (double)calls);
    }
    float first = 0;
    must_cl(clEnqueueReadBuffer(queue, d[2], CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL), "clEnqueueReadBuffer");
    must(&err);
    if (!(fabs(first - expected) <= 1e-3 * expected))
        fatal("%s gave %g, not %g", argv[1], first, expected);
    printf("{\"seconds\": %g}\n", best);
    return 0;
}
