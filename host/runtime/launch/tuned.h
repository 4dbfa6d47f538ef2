// Remembering tuned forms and local sizes, by kernel and size class. The kernel is locked.
#ifndef CLB_TUNED_H
#define CLB_TUNED_H

#include "launch/program.h"

// The tuned choice for this range, from memory or the cache; zero if there is none.
clb_preference clb_tuned_get(const clbake_device *device, clb_kernel *kernel, const clbake_grid *grid);
void clb_tuned_put(const clbake_device *device, clb_kernel *kernel, const clbake_grid *grid, clb_preference best);

#endif
