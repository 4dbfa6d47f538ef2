// The OpenCL calls that the layer takes, as CALL(result, name, parameters, arguments).
#ifndef LAYER_CALLS_H
#define LAYER_CALLS_H

#include "driver/opencl.h"

typedef void(CL_CALLBACK *build_callback)(cl_program, void *);

// clang-format off
#define LAYER_CALLS(CALL) \
    CALL(cl_int, clGetContextInfo, \
         (cl_context context, cl_context_info query, size_t capacity, void *value, size_t *size), \
         (context, query, capacity, value, size)) \
    CALL(cl_program, clCreateProgramWithSource, \
         (cl_context context, cl_uint count, const char **texts, const size_t *lengths, cl_int *status), \
         (context, count, texts, lengths, status)) \
    CALL(cl_int, clRetainProgram, (cl_program handle), (handle)) \
    CALL(cl_int, clReleaseProgram, (cl_program handle), (handle)) \
    CALL(cl_int, clBuildProgram, \
         (cl_program handle, cl_uint count, const cl_device_id *devices, const char *options, \
          build_callback callback, void *user), \
         (handle, count, devices, options, callback, user)) \
    CALL(cl_int, clCompileProgram, \
         (cl_program handle, cl_uint count, const cl_device_id *devices, const char *options, cl_uint header_count, \
          const cl_program *headers, const char **names, build_callback callback, void *user), \
         (handle, count, devices, options, header_count, headers, names, callback, user)) \
    CALL(cl_program, clLinkProgram, \
         (cl_context context, cl_uint count, const cl_device_id *devices, const char *options, cl_uint input_count, \
          const cl_program *inputs, build_callback callback, void *user, cl_int *status), \
         (context, count, devices, options, input_count, inputs, callback, user, status)) \
    CALL(cl_int, clGetProgramInfo, \
         (cl_program handle, cl_program_info query, size_t capacity, void *value, size_t *size), \
         (handle, query, capacity, value, size)) \
    CALL(cl_int, clGetProgramBuildInfo, \
         (cl_program handle, cl_device_id device, cl_program_build_info query, size_t capacity, void *value, \
          size_t *size), \
         (handle, device, query, capacity, value, size)) \
    CALL(cl_kernel, clCreateKernel, (cl_program handle, const char *name, cl_int *status), (handle, name, status)) \
    CALL(cl_int, clCreateKernelsInProgram, \
         (cl_program handle, cl_uint capacity, cl_kernel *kernels, cl_uint *count), \
         (handle, capacity, kernels, count)) \
    CALL(cl_kernel, clCloneKernel, (cl_kernel handle, cl_int *status), (handle, status)) \
    CALL(cl_int, clRetainKernel, (cl_kernel handle), (handle)) \
    CALL(cl_int, clReleaseKernel, (cl_kernel handle), (handle)) \
    CALL(cl_int, clGetKernelInfo, \
         (cl_kernel handle, cl_kernel_info query, size_t capacity, void *value, size_t *size), \
         (handle, query, capacity, value, size)) \
    CALL(cl_int, clGetKernelArgInfo, \
         (cl_kernel handle, cl_uint index, cl_kernel_arg_info query, size_t capacity, void *value, size_t *size), \
         (handle, index, query, capacity, value, size)) \
    CALL(cl_int, clSetKernelArg, \
         (cl_kernel handle, cl_uint index, size_t size, const void *value), (handle, index, size, value)) \
    CALL(cl_int, clSetKernelArgSVMPointer, \
         (cl_kernel handle, cl_uint index, const void *address), (handle, index, address)) \
    CALL(cl_int, clSetKernelExecInfo, \
         (cl_kernel handle, cl_kernel_exec_info setting, size_t size, const void *value), \
         (handle, setting, size, value)) \
    CALL(void *, clGetExtensionFunctionAddress, (const char *name), (name)) \
    CALL(void *, clGetExtensionFunctionAddressForPlatform, \
         (cl_platform_id platform, const char *name), (platform, name)) \
    CALL(cl_int, clEnqueueNDRangeKernel, \
         (cl_command_queue queue, cl_kernel handle, cl_uint dimensions, const size_t *offset, const size_t *global, \
          const size_t *local, cl_uint wait_count, const cl_event *wait, cl_event *event), \
         (queue, handle, dimensions, offset, global, local, wait_count, wait, event))
// clang-format on

#endif
