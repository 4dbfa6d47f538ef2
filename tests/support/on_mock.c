#include "on_mock.h"

#include "driver/opencl.h"

#include <dlfcn.h>

mock_state *driver;
cl_context context;
cl_device_id mock_devices[2];
clbake_error err;

int reset_mock(void **state)
{
    (void)state;
    const char *path = getenv("OCL_ICD_VENDORS");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    if (!library || !(driver = dlsym(library, "mock")))
        return 1;
    *driver = (mock_state){"Portable Computing Language", "OpenCL 3.0",      "1", {"SPIR-V_1.2", ""},
                           "cl_khr_spir cl_khr_fp64",     .address_bits = 64};
    cl_platform_id platform = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, mock_devices, NULL);
    driver->il_versions[1] = NULL;
    context = clCreateContext(NULL, 1, mock_devices, NULL, NULL, NULL);
    err = (clbake_error){0};
    unsetenv("CLBAKE_IMAGE");
    return setenv("CLBAKE_CACHE", "off", 1) || !context;
}

clb_image image_of(const char *kind, unsigned format_version, const char *text)
{
    static clb_kernel_entry kernels[] = {{.name = "first"}, {.name = "second"}};
    bool nvidia = same(kind, "ptx") || same(kind, "cubin");
    return (clb_image){.kind = kind,
                       .architecture = nvidia ? format("sm_%u", format_version) : "",
                       .address_bits = 64,
                       .little_endian = 1,
                       .format_version = format_version,
                       .part = {.size = strlen(text), .data = text},
                       .kernel_count = LENGTH(kernels),
                       .kernels = kernels};
}

clbake_bundle bundle_of(clb_image *images, size_t count)
{
    buffer bytes = bundle_bytes(&(clb_bundle){.name = "sample", .image_count = (uint32_t)count, .images = images});
    return (clbake_bundle){.data = bytes.data, .size = bytes.size};
}

const char *loaded_from(clbake_bundle bundle, const clbake_load_options *options)
{
    cl_program program = clbake_build(context, &bundle, options, &err);
    if (!program)
        return "";
    char *image = allocate(MOCK_IMAGE_SIZE);
    clGetProgramBuildInfo(program, mock_devices[0], CL_PROGRAM_BUILD_LOG, MOCK_IMAGE_SIZE, image, NULL);
    clReleaseProgram(program);
    return image;
}
