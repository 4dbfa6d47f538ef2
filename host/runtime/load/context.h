// Level 1: programs and kernels for a context that the caller made.
#ifndef CLB_CONTEXT_H
#define CLB_CONTEXT_H

#include "driver/driver.h"

// clbake_build, through this driver, for these devices or, with a count of 0, for all the context's.
cl_program clb_build(const clb_driver *driver, cl_context context, const cl_device_id *devices, cl_uint count,
                     const clbake_bundle *where, const clbake_load_options *options, clbake_error *err);

#endif
