// Random kernels of the kind that gets fast forms: loops over buffers, behind guards, with no races.
#ifndef FORMS_LOOPS_H
#define FORMS_LOOPS_H

#include "../random/language.h"

// Kernel `kN` takes (a, b, own_in, out, int n, int m, float s). Its functions follow one another.
//   a, b    are read anywhere within INPUT_ELEMENTS.
//   out     has CELLS_OF_FUNCTION cells for each function and item, which no other item touches.
//   own_in  is read at the item's cells alone, so it may be `out` itself.
// Every id must be under its limit, the first also under n, and n and m at most LONGEST_ROW and MOST_TRIPS.
enum {
    FUNCTIONS_IN_KERNEL = 5,
    CELLS_OF_FUNCTION = 2,
    LONGEST_ROW = 320,
    MOST_ROWS = 16,
    MOST_PLANES = 2,
    MOST_TRIPS = 80,
    MOST_ITEMS = LONGEST_ROW * MOST_ROWS * MOST_PLANES,
    INPUT_ELEMENTS = 2 * LONGEST_ROW * LONGEST_ROW,
    OUTPUT_ELEMENTS = MOST_ITEMS * FUNCTIONS_IN_KERNEL * CELLS_OF_FUNCTION,
};

typedef struct loop_kernel {
    const char *source;
    const type *a, *b, *out;
    unsigned dimensions;
    bool transposed; // its rows are the range's dimension 1
} loop_kernel;

loop_kernel random_loop_kernel(uint64_t seed);

#endif
