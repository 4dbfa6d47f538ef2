// The plainly written kernels of plain.cl, with their sizes.
#ifndef BENCH_PLAIN_H
#define BENCH_PLAIN_H

#include <clbake.h>

// Values of n: a small one and a large one.
typedef struct plain_sizes {
    cl_int cpu[2], gpu[2];
} plain_sizes;

// Each kernel takes three buffers of n x n elements, and n.
typedef struct plain_problem {
    const char *kernel;
    clbake_type type;
    enum { ITEM_FOR_EACH_ROW, SQUARE_OF_ITEMS, ITEM_FOR_EACH_ELEMENT } range;
    const plain_sizes *sizes;
} plain_problem;

// Those from PLAIN_TUNED_ON on were written after the forms' settings were fixed.
enum { PLAIN_PROBLEMS = 24, PLAIN_TUNED_ON = 12 };
extern const plain_problem plain_problems[PLAIN_PROBLEMS];

// The exact range, with no group size.
clbake_grid plain_range(const plain_problem *task, cl_int n);
// In groups of 256 or 32 x 8, rounded up, as a program without clbake launches it.
clbake_grid plain_grid(const plain_problem *task, cl_int n);
void plain_launch(clbake_program *program, const plain_problem *task, const clbake_grid *grid, const clbake_buffer d[3],
                  cl_int n, clbake_error *err);
size_t plain_bytes(const plain_problem *task, cl_int n);
// Random elements, which the caller frees.
void *plain_input(const plain_problem *task, cl_int n, unsigned seed);

#endif
