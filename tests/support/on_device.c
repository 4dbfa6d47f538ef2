#include "on_device.h"

#include "launch/device.h"

clbake_device *device;
clbake_error err;

int open_device(void **state)
{
    (void)state;
    device = clbake_open(NULL, &err);
    print_message("%s\n", device ? clbake_info(device)->name : err.message);
    return device == NULL;
}

int close_device(void **state)
{
    (void)state;
    clbake_close(device);
    return 0;
}

int fresh_error(void **state)
{
    (void)state;
    err = (clbake_error){0};
    return 0;
}

bool device_has(const char *feature)
{
    return clb_profile_has(&device->profile, feature);
}

bool program_may_use(const char *feature)
{
    return device_has(feature) || driver_is("NVIDIA");
}

bool driver_is(const char *platform)
{
    return strstr(device->profile.platform_version, platform) || strstr(device->profile.platform_name, platform);
}

clbake_buffer zeroed(size_t count)
{
    clbake_buffer buffer = clbake_alloc(device, count * sizeof(cl_uint), &err);
    void *bytes = clbake_map(buffer, CLBAKE_WRITE, &err);
    if (bytes)
        memset(bytes, 0, buffer.size);
    clbake_unmap(buffer, &err);
    assert_ok(err);
    return buffer;
}

void expect_run(clbake_buffer buffer, size_t first, size_t end, cl_uint value)
{
    const cl_uint *got = clbake_map(buffer, CLBAKE_READ, &err);
    assert_ok(err);
    for (size_t i = 0; got && i < buffer.size / sizeof *got; i++)
        if (got[i] != (i >= first && i < end ? value : 0))
            fail_msg("element %zu is %u", i, got[i]);
    clbake_unmap(buffer, &err);
}

cl_mem make_image(cl_mem_object_type type, cl_image_format format, const size_t sides[3], cl_mem_flags access,
                  const void *pixels)
{
    cl_context context = clbake_info(device)->context;
    cl_image_desc shape = {.image_type = type, .image_width = sides[0]};
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        shape.image_array_size = sides[1];
    else
        shape.image_height = sides[1];
    *(type == CL_MEM_OBJECT_IMAGE3D ? &shape.image_depth : &shape.image_array_size) += sides[2];
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        shape.buffer = clbake_alloc(device, sides[0] * sizeof(cl_float4), &err).mem;
    cl_mem image = clCreateImage(context, access, &format, &shape, NULL, NULL);
    size_t region[3] = {sides[0], sides[1] ? sides[1] : 1, sides[2] ? sides[2] : 1};
    if (image && pixels)
        assert_int_equal(clEnqueueWriteImage(clbake_info(device)->queue, image, CL_TRUE, (size_t[3]){0}, region, 0, 0,
                                             pixels, 0, NULL, NULL),
                         CL_SUCCESS);
    return image;
}

void read_image(cl_mem image, const size_t sides[3], void *pixels)
{
    size_t region[3] = {sides[0], sides[1] ? sides[1] : 1, sides[2] ? sides[2] : 1};
    assert_int_equal(clEnqueueReadImage(clbake_info(device)->queue, image, CL_TRUE, (size_t[3]){0}, region, 0, 0,
                                        pixels, 0, NULL, NULL),
                     CL_SUCCESS);
}
