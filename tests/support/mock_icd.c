#include "mock_icd.h"

#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

mock_state mock;

static const cl_icd_dispatch dispatch;

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};
struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
};
struct _cl_context {
    const cl_icd_dispatch *dispatch;
};
struct _cl_program {
    const cl_icd_dispatch *dispatch;
    cl_uint count, references;
    cl_device_id devices[2];
    char images[2][MOCK_IMAGE_SIZE];
};
struct _cl_kernel {
    const cl_icd_dispatch *dispatch;
    char image[MOCK_IMAGE_SIZE];
};
struct _cl_command_queue {
    const cl_icd_dispatch *dispatch;
};
struct _cl_event {
    const cl_icd_dispatch *dispatch;
};

static struct _cl_platform_id platform = {&dispatch};
static struct _cl_device_id devices[2] = {{&dispatch}, {&dispatch}};
static const cl_device_id device_ids[2] = {&devices[0], &devices[1]};
static struct _cl_context context = {&dispatch};
static struct _cl_command_queue queue = {&dispatch};
static struct _cl_event event = {&dispatch};

static cl_uint device_count(void)
{
    return mock.il_versions[1] ? 2 : 1;
}

static cl_int answer(const void *data, size_t data_size, size_t size, void *value, size_t *needed)
{
    if (needed)
        *needed = data_size;
    if (value && size < data_size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, data_size);
    return CL_SUCCESS;
}
#define TEXT(text) answer((text) ? (text) : "", strlen((text) ? (text) : "") + 1, size, value, needed)
#define NUMBER(type, number) answer(&(type){number}, sizeof(type), size, value, needed)

static cl_int get_platform_info(cl_platform_id self, cl_platform_info query, size_t size, void *value, size_t *needed)
{
    (void)self;
    const char *text = query == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : query == CL_PLATFORM_NAME     ? mock.platform
                                                       : "OpenCL 3.0 LLVM 15";
    return TEXT(text);
}

static cl_int get_device_ids(cl_platform_id self, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *count)
{
    (void)self, (void)type;
    for (cl_uint i = 0; ids && i < room && i < device_count(); i++)
        ids[i] = device_ids[i];
    if (count)
        *count = device_count();
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id self, cl_device_info query, size_t size, void *value, size_t *needed)
{
    const char *name = mock.gpu ? mock.gpu : self == devices ? "first mock" : "second mock";
    switch (query) {
    case CL_DEVICE_NAME: return TEXT(name);
    case CL_DEVICE_VERSION: return TEXT(mock.version);
    case CL_DRIVER_VERSION: return TEXT(mock.driver_version);
    case CL_DEVICE_IL_VERSION: return TEXT(mock.il_versions[self - devices]);
    case CL_DEVICE_EXTENSIONS: return TEXT(mock.extensions);
    case CL_DEVICE_PLATFORM: return NUMBER(cl_platform_id, &platform);
    case CL_DEVICE_TYPE: return NUMBER(cl_device_type, mock.gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
    case CL_DEVICE_LOCAL_MEM_SIZE: return NUMBER(cl_ulong, 32768);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer((size_t[]){256, 256, 256}, sizeof(size_t[3]), size, value, needed);
    case CL_DEVICE_ADDRESS_BITS: return NUMBER(cl_uint, mock.address_bits);
    case CL_DEVICE_ENDIAN_LITTLE: return NUMBER(cl_bool, !mock.big_endian);
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: return NUMBER(cl_uint, mock.compute_capability / 10);
    case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV: return NUMBER(cl_uint, mock.compute_capability % 10);
    case CL_DEVICE_OPENCL_C_FEATURES: return CL_INVALID_VALUE;
    default: return NUMBER(cl_uint, 0);
    }
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
                                 void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *user,
                                 cl_int *code)
{
    (void)properties, (void)count, (void)ids, (void)notify, (void)user;
    if (code)
        *code = CL_SUCCESS;
    return &context;
}

static cl_int get_context_info(cl_context self, cl_context_info query, size_t size, void *value, size_t *needed)
{
    (void)self, (void)query;
    return answer(device_ids, device_count() * sizeof(cl_device_id), size, value, needed);
}

static cl_program with_binary(cl_context self, cl_uint count, const cl_device_id *ids, const size_t *sizes,
                              const unsigned char **images, cl_int *statuses, cl_int *code)
{
    (void)self, (void)statuses;
    cl_program program = calloc(1, sizeof *program);
    *code = program ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    if (program)
        *program = (struct _cl_program){.dispatch = &dispatch, .count = count, .references = 1};
    for (cl_uint i = 0; program && i < count; i++) {
        program->devices[i] = ids[i];
        snprintf(program->images[i], MOCK_IMAGE_SIZE, "%.*s", (int)sizes[i], (const char *)images[i]);
        if (strspn(program->images[i], "abcdefghijklmnopqrstuvwxyz ") != sizes[i])
            mock.saw_damage = true;
    }
    mock.loads++;
    return program;
}

static cl_program with_il(cl_context self, const void *il, size_t size, cl_int *code)
{
    *code = CL_INVALID_VALUE;
    return mock.refuses_il ? NULL
                           : with_binary(self, device_count(), device_ids, (size_t[]){size, size},
                                         (const unsigned char *[]){il, il}, NULL, code);
}

static cl_program with_il_khr(cl_context self, const void *il, size_t size, cl_int *code)
{
    mock.khr_loads++;
    return with_il(self, il, size, code);
}

static cl_program with_source(cl_context self, cl_uint count, const char **texts, const size_t *sizes, cl_int *code)
{
    (void)count, (void)sizes;
    return with_binary(self, 1, device_ids, (size_t[]){strlen(*texts)}, (const unsigned char **)texts, NULL, code);
}

static cl_int build_program(cl_program self, cl_uint count, const cl_device_id *ids, const char *options,
                            void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    (void)count, (void)ids, (void)notify, (void)user;
    if (options && *options)
        snprintf(mock.options, sizeof mock.options, "%s", options);
    bool refused =
        strstr(self->images[0], "broken") || (mock.refuses_own_binaries && strstr(self->images[0], "binary of"));
    return refused ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

static const char *kernel_names(void)
{
    return mock.kernels ? mock.kernels : "first;second";
}

static cl_int get_program_info(cl_program self, cl_program_info query, size_t size, void *value, size_t *needed)
{
    static const char prefix[] = "binary of ";
    const char *names = mock.builds_no_kernels && strstr(self->images[0], "spirv") ? "" : kernel_names();
    switch (query) {
    case CL_PROGRAM_KERNEL_NAMES: return TEXT(names);
    case CL_PROGRAM_NUM_DEVICES: return NUMBER(cl_uint, self->count);
    case CL_PROGRAM_DEVICES: return answer(self->devices, self->count * sizeof(cl_device_id), size, value, needed);
    default:
        for (cl_uint i = 0; i < self->count; i++)
            if (query == CL_PROGRAM_BINARY_SIZES) {
                ((size_t *)value)[i] = strlen(prefix) + strlen(self->images[i]);
            } else {
                char *binary = ((char **)value)[i];
                memcpy(binary, prefix, sizeof prefix - 1);
                memcpy(binary + sizeof prefix - 1, self->images[i], strnlen(self->images[i], MOCK_IMAGE_SIZE));
            }
        return CL_SUCCESS;
    }
}

static cl_int get_build_info(cl_program self, cl_device_id device, cl_program_build_info query, size_t size,
                             void *value, size_t *needed)
{
    (void)query;
    const char *image = self->images[self->count > 1 && device == self->devices[1]];
    return TEXT(image);
}

static cl_int retain_program(cl_program self)
{
    self->references++;
    return CL_SUCCESS;
}

static cl_int release_program(cl_program self)
{
    if (!--self->references)
        free(self);
    return CL_SUCCESS;
}

static cl_kernel create_kernel(cl_program self, const char *name, cl_int *code)
{
    *code = strstr(self->images[0], "barren") ? CL_OUT_OF_RESOURCES
            : strstr(kernel_names(), name)    ? CL_SUCCESS
                                              : CL_INVALID_KERNEL_NAME;
    cl_kernel kernel = *code == CL_SUCCESS ? malloc(sizeof *kernel) : NULL;
    if (kernel) {
        kernel->dispatch = &dispatch;
        memcpy(kernel->image, self->images[0], MOCK_IMAGE_SIZE);
    }
    return kernel;
}

static cl_int release_kernel(cl_kernel self)
{
    free(self);
    return CL_SUCCESS;
}

static cl_int get_kernel_info(cl_kernel self, cl_kernel_info query, size_t size, void *value, size_t *needed)
{
    (void)self, (void)query;
    return NUMBER(cl_uint, 0);
}

static cl_int get_group_info(cl_kernel self, cl_device_id device, cl_kernel_work_group_info query, size_t size,
                             void *value, size_t *needed)
{
    (void)self, (void)device;
    switch (query) {
    case CL_KERNEL_WORK_GROUP_SIZE: return NUMBER(size_t, 256);
    case CL_KERNEL_LOCAL_MEM_SIZE: return NUMBER(cl_ulong, mock.local_bytes);
    default: return answer((size_t[3]){0}, sizeof(size_t[3]), size, value, needed);
    }
}

static cl_command_queue create_queue(cl_context self, cl_device_id device, cl_command_queue_properties properties,
                                     cl_int *code)
{
    (void)self, (void)device, (void)properties;
    *code = CL_SUCCESS;
    return &queue;
}

static cl_int enqueue_kernel(cl_command_queue self, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                             const size_t *global, const size_t *local, cl_uint count, const cl_event *wait,
                             cl_event *done)
{
    (void)self, (void)dimensions, (void)offset, (void)count, (void)wait;
    memcpy(mock.launched, kernel->image, MOCK_IMAGE_SIZE);
    mock.global = *global;
    mock.local = local ? *local : 0;
    if (done)
        *done = &event;
    return CL_SUCCESS;
}

static cl_int flush(cl_command_queue self)
{
    (void)self;
    mock.flushes++;
    return CL_SUCCESS;
}

// The one context, queue and event last for ever.
#define DOES_NOTHING(name, type)                                                                                       \
    static cl_int name(type self)                                                                                      \
    {                                                                                                                  \
        (void)self;                                                                                                    \
        return CL_SUCCESS;                                                                                             \
    }
DOES_NOTHING(leave_context, cl_context)
DOES_NOTHING(leave_queue, cl_command_queue)
DOES_NOTHING(leave_event, cl_event)

static cl_int list_platforms(cl_uint room, cl_platform_id *ids, cl_uint *count)
{
    if (ids && room)
        *ids = &platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static void *find_extension(cl_platform_id self, const char *name)
{
    (void)self;
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0     ? (void *)list_platforms
           : strcmp(name, "clGetPlatformInfo") == 0        ? (void *)get_platform_info
           : strcmp(name, "clCreateProgramWithILKHR") == 0 ? (void *)with_il_khr
                                                           : NULL;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return find_extension(NULL, name);
}

static const cl_icd_dispatch dispatch = {
    .clGetPlatformInfo = get_platform_info,
    .clGetDeviceIDs = get_device_ids,
    .clGetDeviceInfo = get_device_info,
    .clCreateContext = create_context,
    .clGetContextInfo = get_context_info,
    .clCreateProgramWithSource = with_source,
    .clCreateProgramWithBinary = with_binary,
    .clCreateProgramWithIL = with_il,
    .clBuildProgram = build_program,
    .clGetProgramInfo = get_program_info,
    .clGetProgramBuildInfo = get_build_info,
    .clReleaseProgram = release_program,
    .clCreateKernel = create_kernel,
    .clRetainProgram = retain_program,
    .clReleaseKernel = release_kernel,
    .clGetKernelInfo = get_kernel_info,
    .clGetKernelWorkGroupInfo = get_group_info,
    .clCreateCommandQueue = create_queue,
    .clEnqueueNDRangeKernel = enqueue_kernel,
    .clFlush = flush,
    .clFinish = leave_queue,
    .clReleaseCommandQueue = leave_queue,
    .clReleaseContext = leave_context,
    .clRetainEvent = leave_event,
    .clReleaseEvent = leave_event,
    .clGetExtensionFunctionAddressForPlatform = find_extension,
};
