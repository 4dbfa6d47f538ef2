#include "driver/opencl.h"

#include "base/platform.h"

#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch system_table;
static const char *missing_function;

static void find_functions(void)
{
#define NEEDED(name)                                                                                                   \
    {                                                                                                                  \
#name, offsetof(cl_icd_dispatch, name), true                                                                   \
    }
#define OPTIONAL_ENTRY(name)                                                                                           \
    {                                                                                                                  \
#name, offsetof(cl_icd_dispatch, name), false                                                                  \
    }
    static const struct {
        const char *name;
        size_t offset;
        bool needed;
    } functions[] = {
        NEEDED(clGetPlatformIDs),
        NEEDED(clGetPlatformInfo),
        NEEDED(clGetDeviceIDs),
        NEEDED(clGetDeviceInfo),
        NEEDED(clCreateContext),
        NEEDED(clRetainContext),
        NEEDED(clReleaseContext),
        NEEDED(clGetContextInfo),
        NEEDED(clCreateCommandQueue),
        NEEDED(clRetainCommandQueue),
        NEEDED(clReleaseCommandQueue),
        NEEDED(clGetCommandQueueInfo),
        NEEDED(clCreateBuffer),
        NEEDED(clReleaseMemObject),
        NEEDED(clGetMemObjectInfo),
        NEEDED(clGetImageInfo),
        NEEDED(clCreateProgramWithSource),
        NEEDED(clCreateProgramWithBinary),
        NEEDED(clReleaseProgram),
        NEEDED(clBuildProgram),
        NEEDED(clGetProgramInfo),
        NEEDED(clGetProgramBuildInfo),
        NEEDED(clCreateKernel),
        NEEDED(clReleaseKernel),
        NEEDED(clSetKernelArg),
        NEEDED(clGetKernelInfo),
        NEEDED(clGetKernelWorkGroupInfo),
        NEEDED(clWaitForEvents),
        NEEDED(clRetainEvent),
        NEEDED(clReleaseEvent),
        NEEDED(clGetEventProfilingInfo),
        NEEDED(clFinish),
        NEEDED(clEnqueueReadBuffer),
        NEEDED(clEnqueueWriteBuffer),
        NEEDED(clEnqueueCopyBuffer),
        NEEDED(clEnqueueReadImage),
        NEEDED(clEnqueueCopyImage),
        NEEDED(clEnqueueMapBuffer),
        NEEDED(clEnqueueUnmapMemObject),
        NEEDED(clEnqueueNDRangeKernel),
        NEEDED(clFlush),
        NEEDED(clRetainProgram),
        NEEDED(clRetainMemObject),
        NEEDED(clGetEventInfo),
        NEEDED(clEnqueueWriteImage),
        NEEDED(clCreateSampler),
        NEEDED(clReleaseSampler),
        NEEDED(clCreateSubBuffer),
        NEEDED(clSetMemObjectDestructorCallback),
        OPTIONAL_ENTRY(clCreateImage),
        OPTIONAL_ENTRY(clEnqueueFillBuffer),
        OPTIONAL_ENTRY(clSVMAlloc),
        OPTIONAL_ENTRY(clSVMFree),
        OPTIONAL_ENTRY(clSetKernelArgSVMPointer),
        OPTIONAL_ENTRY(clCompileProgram),
        OPTIONAL_ENTRY(clLinkProgram),
        OPTIONAL_ENTRY(clEnqueueMarkerWithWaitList),
        OPTIONAL_ENTRY(clCreateProgramWithIL),
        OPTIONAL_ENTRY(clGetExtensionFunctionAddressForPlatform),
    };
    for (size_t i = 0; i < CLB_COUNT(functions) && !missing_function; i++) {
        clb_function function = clb_find_opencl(functions[i].name);
        memcpy((char *)&system_table + functions[i].offset, &function, sizeof function);
        if (!function && functions[i].needed)
            missing_function = functions[i].name;
    }
}

const cl_icd_dispatch *clb_system_opencl(clbake_error *err)
{
    clb_start_once(find_functions);
    if (!system_table.clGetPlatformIDs)
        clb_set_error(err, CLBAKE_NO_DRIVER, CL_SUCCESS,
                      "no OpenCL on this machine: install a driver and its loader (Debian: pocl-opencl-icd)");
    else if (missing_function)
        clb_set_error(err, CLBAKE_NO_DRIVER, CL_SUCCESS, "the OpenCL loader lacks %s", missing_function);
    return missing_function ? NULL : &system_table;
}

typedef struct text_query {
    cl_platform_id platform;
    cl_device_id device;
    cl_program program;
    cl_uint name;
} text_query;

static cl_int ask(const cl_icd_dispatch *cl, text_query query, size_t size, char *text, size_t *needed)
{
    if (query.program && query.device)
        return cl->clGetProgramBuildInfo(query.program, query.device, query.name, size, text, needed);
    if (query.program)
        return cl->clGetProgramInfo(query.program, query.name, size, text, needed);
    if (query.device)
        return cl->clGetDeviceInfo(query.device, query.name, size, text, needed);
    return cl->clGetPlatformInfo(query.platform, query.name, size, text, needed);
}

static char *ask_text(const cl_icd_dispatch *cl, text_query query)
{
    size_t size = 0;
    if (ask(cl, query, 0, NULL, &size) != CL_SUCCESS)
        size = 0;
    char *text = calloc(size + 1, 1);
    if (text && size && ask(cl, query, size, text, NULL) != CL_SUCCESS)
        text[0] = 0;
    return text;
}

char *clb_platform_text(const cl_icd_dispatch *cl, cl_platform_id platform, cl_platform_info query)
{
    return ask_text(cl, (text_query){.platform = platform, .name = query});
}

char *clb_device_text(const cl_icd_dispatch *cl, cl_device_id device, cl_device_info query)
{
    return ask_text(cl, (text_query){.device = device, .name = query});
}

char *clb_kernel_names(const cl_icd_dispatch *cl, cl_program program)
{
    return ask_text(cl, (text_query){.program = program, .name = CL_PROGRAM_KERNEL_NAMES});
}

char *clb_build_log(const cl_icd_dispatch *cl, cl_program program, cl_device_id device)
{
    return ask_text(cl, (text_query){.program = program, .device = device, .name = CL_PROGRAM_BUILD_LOG});
}

cl_device_id *clb_program_devices(const cl_icd_dispatch *cl, cl_program program, size_t *count, clbake_error *err)
{
    cl_uint number = 0;
    cl_int code = cl->clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof number, &number, NULL);
    cl_device_id *devices = clb_allocate(number, sizeof(cl_device_id), err);
    if (devices && code == CL_SUCCESS)
        code = cl->clGetProgramInfo(program, CL_PROGRAM_DEVICES, number * sizeof(cl_device_id), devices, NULL);
    *count = number;
    if (code == CL_SUCCESS)
        return devices;
    clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "asking for a program's devices");
    free(devices);
    return NULL;
}

unsigned char *clb_program_binary(const cl_icd_dispatch *cl, cl_program program, cl_device_id device, size_t *size,
                                  clbake_error *err)
{
    size_t count = 0;
    cl_device_id *devices = clb_program_devices(cl, program, &count, err);
    size_t *sizes = clb_allocate(count, sizeof *sizes, err);
    unsigned char **binaries = clb_allocate(count, sizeof *binaries, err), *binary = NULL;
    if (!devices || !sizes || !binaries)
        goto done;
    cl_int code = cl->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL);
    // The specification lets unwanted entries be NULL, but drivers write through them all the same.
    for (size_t i = 0; i < count && code == CL_SUCCESS; i++)
        if (!(binaries[i] = malloc(sizes[i] + 1)))
            code = CL_OUT_OF_HOST_MEMORY;
    if (code == CL_SUCCESS)
        code = cl->clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL);
    for (size_t i = 0; i < count; i++) {
        if (code == CL_SUCCESS && !binary && devices[i] == device && sizes[i]) {
            binary = binaries[i];
            *size = sizes[i];
        } else {
            free(binaries[i]);
        }
    }
    if (!binary)
        clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "the driver gave no binary for the program");
done:
    free(binaries);
    free(sizes);
    free(devices);
    return binary;
}
