// The OpenCL entry points, found at run time so that programs start without a driver.
#ifndef CLB_OPENCL_H
#define CLB_OPENCL_H

#include "base/error.h"

#include <CL/cl_icd.h>

// The process's own OpenCL, or else the ICD loader's. The table is filled in once; NULL if there is none.
const cl_icd_dispatch *clb_system_opencl(clbake_error *err);

// Each returns a string for the caller to free, empty where the driver does not know the query; NULL without memory.
char *clb_platform_text(const cl_icd_dispatch *cl, cl_platform_id platform, cl_platform_info query);
char *clb_device_text(const cl_icd_dispatch *cl, cl_device_id device, cl_device_info query);
char *clb_kernel_names(const cl_icd_dispatch *cl, cl_program program);
char *clb_build_log(const cl_icd_dispatch *cl, cl_program program, cl_device_id device);

// The devices of a program, for the caller to free.
cl_device_id *clb_program_devices(const cl_icd_dispatch *cl, cl_program program, size_t *count, clbake_error *err);
// The driver's binary of a built program, for the caller to free.
unsigned char *clb_program_binary(const cl_icd_dispatch *cl, cl_program program, cl_device_id device, size_t *size,
                                  clbake_error *err);

#endif
