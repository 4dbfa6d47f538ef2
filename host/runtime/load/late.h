// What a caller may still decide at load: the values of constants, and options for the driver.
#ifndef CLB_LATE_H
#define CLB_LATE_H

#include "driver/kinds.h"

typedef struct clb_late_values {
    uint64_t *bits;      // for each of the bundle's constants; NULL if all have their defaults
    uint64_t hash;       // of those
    bool defines_macros; // so that only a source image will do, and nothing is known of its kernels
} clb_late_values;

// Checks the options against the bundle, in whose arena the result lasts.
bool clb_late_read(clb_late_values *late, clb_bundle *bundle, const clbake_load_options *options, clbake_error *err);

// NULL, or why the image cannot take them.
const char *clb_late_refusal(const clb_late_values *late, const clb_image *image);
// Writes the values into a copy of the whole program or of one module.
bool clb_late_apply(const clb_late_values *late, const clb_bundle *bundle, const clb_image *image, uint32_t module,
                    unsigned char *code, size_t size, clbake_error *err);

// Compiled code needs -cl-std only to be allowed uneven work-groups, and a driver refuses a version that it lacks.
// So this rewrites it to the device's own.
void clb_fit_standard(char *options, const clb_profile *profile);

#endif
