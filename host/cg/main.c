// A conjugate-gradient solver with no OpenCL call: a struct from a shared header, a part of a buffer, and two queues.
#include "../../kernels/cg.h"
#include "../example.h"
#include "cg_cl.h"

#include <math.h>

static float add_up(const float sums[CG_SUMS])
{
    double total = 0;
    for (size_t i = 0; i < CG_SUMS; i++)
        total += sums[i];
    return (float)total;
}

// The method ends when the residual has fallen as far as floats can show.
static bool has_converged(const float *squares, size_t step)
{
    return squares[step] <= 1e-12f * squares[0];
}

// ---- In serial C

static float dot_serially(const float *x, const float *y, size_t n)
{
    float sums[CG_SUMS] = {0};
    for (size_t i = 0; i < n; i++) {
        float product = x[i] * y[i];
        sums[i % CG_SUMS] += product;
    }
    return add_up(sums);
}

static void combine_serially(float a, const float *x, float b, float *y, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        float ax = a * x[i], by = b * y[i];
        y[i] = ax + by;
    }
}

// Solves a x = b from x = 0. Gives the residual's square before each step and after the last, and returns the steps.
static size_t solve_serially(cg_matrix a, const float *b, float *x, float *squares, size_t most_steps)
{
    size_t side = a.side, n = side * side, step = 0;
    float *padded = example_array(3 * n + 2 * side, sizeof *padded), *p = padded + side, *r = p + n + side, *ap = r + n;
    memcpy(p, memcpy(r, b, n * sizeof *b), n * sizeof *b);
    for (squares[0] = dot_serially(r, r, n); step < most_steps && !has_converged(squares, step); step++) {
        for (size_t i = 0, at = side; i < n; i++, at++)
            ap[i] = cg_row(a, padded[at], i % side ? padded[at - 1] : 0, (i + 1) % side ? padded[at + 1] : 0,
                           padded[at - side], padded[at + side]);
        float alpha = squares[step] / dot_serially(p, ap, n);
        combine_serially(alpha, p, 1, x, n);
        combine_serially(-alpha, ap, 1, r, n);
        squares[step + 1] = dot_serially(r, r, n);
        combine_serially(1, r, squares[step + 1] / squares[step], p, n);
    }
    free(padded);
    return step;
}

// ---- On the device

static float dot_on(cg_cl *kernels, clbake_buffer d_x, clbake_buffer d_y, clbake_buffer d_sums, clbake_error *err)
{
    float sums[CG_SUMS] = {0};
    cg_cl_dot_sums(kernels, clbake_range(CG_SUMS), d_x, d_y, (cl_uint)(d_x.size / sizeof(float)), d_sums, err);
    clbake_download(d_sums, sums, err);
    return add_up(sums);
}

static clbake_buffer zeros_on(clbake_device *device, size_t count, clbake_error *err)
{
    clbake_buffer d_zeros = clbake_alloc(device, count * sizeof(float), err);
    clbake_fill(d_zeros, &(float){0}, sizeof(float), err);
    return d_zeros;
}

static clbake_buffer solve_on(clbake_device *device, cg_cl *kernels, cg_matrix a, const float *b, float *squares,
                              size_t most_steps, clbake_error *err)
{
    size_t side = a.side, n = side * side;
    clbake_buffer d_x = zeros_on(device, n, err), d_ap = zeros_on(device, n, err);
    clbake_buffer d_r = clbake_upload(device, b, n * sizeof *b, err), d_sums = zeros_on(device, CG_SUMS, err);
    clbake_buffer d_padded = zeros_on(device, n + 2 * side, err);
    clbake_buffer d_p = clbake_part(d_padded, side * sizeof(float), n * sizeof(float), err);
    clbake_copy(d_p, d_r, err);

    // Nothing in a step needs the new x, so it is made on a second queue. clbake has p's next change wait for it.
    clbake_grid all = clbake_range(n), aside = all;
    aside.queue = clbake_add_queue(device, err);
    squares[0] = dot_on(kernels, d_r, d_r, d_sums, err);
    for (size_t step = 0; step < most_steps && !has_converged(squares, step) && !err->status; step++) {
        cg_cl_multiply(kernels, clbake_range2(side, side), a, d_padded, d_ap, err);
        float alpha = squares[step] / dot_on(kernels, d_p, d_ap, d_sums, err);
        cg_cl_combine(kernels, aside, alpha, d_p, 1, d_x, err);
        cg_cl_combine(kernels, all, -alpha, d_ap, 1, d_r, err);
        squares[step + 1] = dot_on(kernels, d_r, d_r, d_sums, err);
        cg_cl_combine(kernels, all, 1, d_r, squares[step + 1] / squares[step], d_p, err);
    }
    return d_x;
}

int main(int argc, char **argv)
{
    (void)argc;
    const char *usage = "cg [SIDE [STEPS]]";
    size_t side = example_size(argv, 1, 301, 1, 16384, usage), steps = example_size(argv, 2, 200, 1, 100000, usage);
    cg_matrix a = {.side = (unsigned)side, .centre = 4.1f, .neighbour = -1};
    size_t n = side * side;
    float *b = example_array(2 * n, sizeof *b), *x = b + n;
    float *expected = example_array(2 * (steps + 1), sizeof *expected), *squares = expected + steps + 1;
    for (size_t i = 0; i < n; i++)
        b[i] = (float)(i * i % 101) / 50 - 1;
    size_t taken = solve_serially(a, b, x, expected, steps);

    clbake_error err = {0};
    clbake_load_info loaded = {0};
    clbake_device *device = NULL;
    if (!example_is_serial()) {
        device = clbake_open(NULL, &err);
        cg_cl *kernels = cg_cl_load(device, &err);
        clbake_verify(solve_on(device, kernels, a, b, squares, steps, &err), x, NULL, NULL, &err);
        clbake_compare(squares, expected, steps + 1, NULL, NULL, &err);
        loaded = cg_cl_info(kernels);
    }
    for (size_t step = 0; !err.status && step <= taken; step++)
        if (step % 10 == 0 || step == taken)
            printf("step %3zu: residual %.3e\n", step, sqrtf((device ? squares : expected)[step]));
    free(expected);
    free(b);
    return example_finish(device, &loaded, &err);
}
