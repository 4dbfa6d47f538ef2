// The OpenCL entry points, found at run time so that programs start without a driver.
#ifndef CLB_OPENCL_H
#define CLB_OPENCL_H

#include "base/error.h"

#include <CL/cl_icd.h>

// Filled in once by clb_opencl_start, and constant from then on.
extern cl_icd_dispatch clb_cl;

bool clb_opencl_start(clbake_error *err);

// Each returns a string for the caller to free, empty where the driver does not know the query; NULL without memory.
char *clb_platform_text(cl_platform_id platform, cl_platform_info query);
char *clb_device_text(cl_device_id device, cl_device_info query);
char *clb_kernel_names(cl_program program);
char *clb_build_log(cl_program program, cl_device_id device);

// The devices of a program, for the caller to free.
cl_device_id *clb_program_devices(cl_program program, size_t *count, clbake_error *err);
// The driver's binary of a built program, for the caller to free.
unsigned char *clb_program_binary(cl_program program, cl_device_id device, size_t *size, clbake_error *err);

#endif
