// Choosing an image for a device and loading it.
#ifndef CLB_CHOICE_H
#define CLB_CHOICE_H

#include "load/kinds.h"

// A binary that is given to the driver one kernel at a time. Its owner frees `binary` and `options`.
typedef struct clb_deferred {
    unsigned char *binary; // NULL where the whole program is loaded
    char *options;
    size_t size, kernels_at;
} clb_deferred;

// A program of that kernel alone; of them all if `kernel` is NULL.
cl_program clb_load_deferred(const clb_deferred *deferred, const clb_destination *to, const char *kernel,
                             clbake_error *err);

typedef struct clb_loaded {
    cl_program program;
    const clb_image *image; // points into the bundle
    clbake_load_info info;
} clb_loaded;

// Tries the bundle's images in the order of clb_kinds. The error lists each one with its reason.
// Where `deferred` is given and gets filled in, the program has only shown that the driver takes the image.
bool clb_load_best(clb_loaded *loaded, clb_deferred *deferred, const clb_destination *to, const clb_bundle *bundle,
                   const clbake_load_options *options, clbake_error *err);

// Fails with the reason that the image chosen for this device has no such kernel.
void clb_explain_missing_kernel(const clb_bundle *bundle, const clb_profile *profile, const char *name,
                                clbake_error *err);

#endif
