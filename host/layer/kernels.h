// What the layer knows of each kernel of a program that it serves.
#ifndef LAYER_KERNELS_H
#define LAYER_KERNELS_H

#include "layer/fast.h"
#include "layer/programs.h"

typedef struct tracked_kernel {
    handle_entry entry;
    tracked_program *program;       // it holds a reference
    const clb_signature *signature; // NULL where the driver built the kernel, and so knows it
    const kernel_answers *recorded; // NULL on a device that was not recorded
    bool needs_even_groups;         // by its language, which a driver cannot tell from every kind of image
    fast_kernel *fast;              // NULL unless it has fast forms
} tracked_kernel;

extern handle_table kernels;

#endif
