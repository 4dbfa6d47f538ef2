// A random program of many small functions, each of which gives a hash for each work-item.
#ifndef RANDOM_FUNCTIONS_H
#define RANDOM_FUNCTIONS_H

#include "language.h"

// Kernel `kN` takes (global const uint *in, global uint *memory, global ulong *out, STRUCT argument), and runs as one
// work-group. For each function and item, `memory` has OWN_WORDS words to work in, and `out` gets the hash.
enum { ITEMS = 4, INPUT_WORDS = 4, OWN_WORDS = 8, FUNCTIONS_IN_KERNEL = 10 };

typedef struct program {
    const char *source, *options;
    strings kernels;
    size_t argument_size;
} program;

// With `only` from 0, all other functions are left out; that one stays as it was.
program random_program(uint64_t seed, unsigned functions, int only);

#endif
