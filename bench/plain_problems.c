#include "plain.h"

#include <stdlib.h>

static const plain_sizes PRODUCT = {{128, 500}, {512, 2048}}, VECTOR = {{512, 3000}, {2048, 8000}},
                         PAIRS = {{256, 1000}, {1024, 4000}}, GRID = {{512, 2000}, {1024, 8000}};

const plain_problem plain_problems[PLAIN_PROBLEMS] = {
    {"gemm", CLBAKE_FLOAT, SQUARE_OF_ITEMS, &PRODUCT},
    {"syrk", CLBAKE_DOUBLE, SQUARE_OF_ITEMS, &PRODUCT},
    {"by_rows", CLBAKE_FLOAT, ITEM_FOR_EACH_ROW, &VECTOR},
    {"by_columns", CLBAKE_DOUBLE, ITEM_FOR_EACH_ROW, &VECTOR},
    {"variance", CLBAKE_FLOAT, ITEM_FOR_EACH_ROW, &VECTOR},
    {"largest", CLBAKE_INT32, ITEM_FOR_EACH_ROW, &VECTOR},
    {"distances", CLBAKE_FLOAT, SQUARE_OF_ITEMS, &PAIRS},
    {"convolve", CLBAKE_FLOAT, SQUARE_OF_ITEMS, &PAIRS},
    {"jacobi", CLBAKE_FLOAT, SQUARE_OF_ITEMS, &GRID},
    {"life", CLBAKE_INT32, SQUARE_OF_ITEMS, &GRID},
    {"axpy", CLBAKE_FLOAT, ITEM_FOR_EACH_ELEMENT, &GRID},
    {"rank_one", CLBAKE_DOUBLE, SQUARE_OF_ITEMS, &GRID},

    {"syr2k", CLBAKE_FLOAT, SQUARE_OF_ITEMS, &PRODUCT},
    {"paths", CLBAKE_INT32, SQUARE_OF_ITEMS, &PRODUCT},
    {"residual", CLBAKE_DOUBLE, ITEM_FOR_EACH_ROW, &VECTOR},
    {"transposed", CLBAKE_FLOAT, ITEM_FOR_EACH_ROW, &VECTOR},
    {"weighted_mean", CLBAKE_DOUBLE, ITEM_FOR_EACH_ROW, &VECTOR},
    {"spread", CLBAKE_FLOAT, ITEM_FOR_EACH_ROW, &VECTOR},
    {"manhattan", CLBAKE_INT32, SQUARE_OF_ITEMS, &PAIRS},
    {"fir", CLBAKE_FLOAT, ITEM_FOR_EACH_ELEMENT, &PAIRS},
    {"heat", CLBAKE_DOUBLE, SQUARE_OF_ITEMS, &GRID},
    {"sobel", CLBAKE_FLOAT, SQUARE_OF_ITEMS, &GRID},
    {"bias_relu", CLBAKE_FLOAT, SQUARE_OF_ITEMS, &GRID},
    {"blend", CLBAKE_INT32, ITEM_FOR_EACH_ELEMENT, &GRID},
};

clbake_grid plain_range(const plain_problem *task, cl_int n)
{
    size_t side = (size_t)n;
    if (task->range == SQUARE_OF_ITEMS)
        return clbake_range2(side, side);
    return clbake_range(task->range == ITEM_FOR_EACH_ROW ? side : side * side);
}

clbake_grid plain_grid(const plain_problem *task, cl_int n)
{
    bool square = task->range == SQUARE_OF_ITEMS;
    clbake_grid grid = plain_range(task, n);
    grid.local[0] = square ? 32 : 256;
    grid.local[1] = square ? 8 : 0;
    for (unsigned d = 0; grid.local[d]; d++)
        grid.global[d] = (grid.global[d] + grid.local[d] - 1) / grid.local[d] * grid.local[d];
    return grid;
}

void plain_launch(clbake_program *program, const plain_problem *task, const clbake_grid *grid, const clbake_buffer d[3],
                  cl_int n, clbake_error *err)
{
    const clbake_arg args[] = {{CLBAKE_ARG_CONST_BUFFER, &d[0], 0},
                               {CLBAKE_ARG_CONST_BUFFER, &d[1], 0},
                               {CLBAKE_ARG_BUFFER, &d[2], 0},
                               {CLBAKE_ARG_VALUE, &n, sizeof n}};
    clbake_launch(program, task->kernel, grid, args, sizeof args / sizeof *args, err);
}

size_t plain_bytes(const plain_problem *task, cl_int n)
{
    return (size_t)n * (size_t)n * (task->type == CLBAKE_DOUBLE ? sizeof(cl_double) : sizeof(cl_float));
}

void *plain_input(const plain_problem *task, cl_int n, unsigned seed)
{
    void *values = malloc(plain_bytes(task, n));
    uint64_t state = seed;
    for (size_t i = 0; values && i < (size_t)n * (size_t)n; i++) {
        uint32_t bits = (uint32_t)((state = state * 6364136223846793005u + 1442695040888963407u) >> 40);
        if (task->type == CLBAKE_DOUBLE)
            ((cl_double *)values)[i] = bits / 1e7;
        else if (task->type == CLBAKE_FLOAT)
            ((cl_float *)values)[i] = (float)bits * 0x1p-24f;
        else
            ((cl_int *)values)[i] = (cl_int)(bits >> 14);
    }
    return values;
}
