// Remembering tuned local sizes, by kernel and size class. The kernel is locked.
#ifndef CLB_TUNED_H
#define CLB_TUNED_H

#include "launch/program.h"

// The tuned local size for this range, from memory or the cache; NULL if there is none.
const size_t *clb_tuned_get(const clbake_device *device, clb_kernel *kernel, const clbake_grid *grid);
void clb_tuned_put(const clbake_device *device, clb_kernel *kernel, const clbake_grid *grid, const size_t local[3]);

#endif
