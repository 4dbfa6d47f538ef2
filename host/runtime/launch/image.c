// Images and samplers that the device owns.
#include "launch/image.h"

#include "launch/order.h"

#include <stdlib.h>

cl_int clb_image_shape_of(clb_image_shape *shape, const cl_icd_dispatch *cl, cl_mem image)
{
    *shape = (clb_image_shape){.region = {1, 1, 1}};
    cl_image_desc *sizes = &shape->description;
    size_t pixel = 0;
    const struct {
        cl_image_info query;
        size_t size;
        void *value;
    } queries[] = {
        {CL_IMAGE_FORMAT, sizeof shape->format, &shape->format},
        {CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel},
        {CL_IMAGE_WIDTH, sizeof(size_t), &sizes->image_width},
        {CL_IMAGE_HEIGHT, sizeof(size_t), &sizes->image_height},
        {CL_IMAGE_DEPTH, sizeof(size_t), &sizes->image_depth},
        {CL_IMAGE_ARRAY_SIZE, sizeof(size_t), &sizes->image_array_size},
    };
    cl_int code = cl->clGetMemObjectInfo(image, CL_MEM_TYPE, sizeof sizes->image_type, &sizes->image_type, NULL);
    for (size_t i = 0; code == CL_SUCCESS && i < CLB_COUNT(queries); i++)
        code = cl->clGetImageInfo(image, queries[i].query, queries[i].size, queries[i].value, NULL);

    // Sides that the image lacks are 0; a region lists those that it has, then ones.
    const size_t sides[] = {sizes->image_width, sizes->image_height, sizes->image_depth, sizes->image_array_size};
    for (size_t i = 0, used = 0; i < CLB_COUNT(sides) && used < 3; i++)
        if (sides[i] > 1 || i == 0 || (i == 1 && sizes->image_type != CL_MEM_OBJECT_IMAGE1D_ARRAY))
            shape->region[used++] = sides[i] ? sides[i] : 1;
    shape->bytes = pixel * shape->region[0] * shape->region[1] * shape->region[2];
    return code;
}

typedef struct owned_handle {
    clb_owned owned;
    const cl_icd_dispatch *cl;
    cl_mem image; // or else
    cl_sampler sampler;
    clb_image_shape shape; // the image's
} owned_handle;

static void release_handle(clb_owned *owned)
{
    owned_handle *handle = (owned_handle *)owned;
    if (handle->image)
        handle->cl->clReleaseMemObject(handle->image);
    else
        handle->cl->clReleaseSampler(handle->sampler);
    free(handle);
}

static bool is_handle(const clb_owned *owned, const void *key)
{
    const owned_handle *handle = (const owned_handle *)owned;
    return key && (handle->image == key || handle->sampler == key);
}

static owned_handle *new_handle(clbake_device *device, clbake_error *err)
{
    if (clb_failed(err) || !device || !device->profile.images) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS,
                      "images and samplers need a device that supports them, not %s",
                      device ? device->info.name : "none");
        return NULL;
    }
    owned_handle *handle = clb_allocate(1, sizeof *handle, err);
    if (handle)
        handle->cl = device->driver.cl;
    return handle;
}

static cl_mem_object_type type_of(const clbake_image_shape *shape)
{
    if (shape->layers)
        return shape->height ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE1D_ARRAY;
    return shape->depth ? CL_MEM_OBJECT_IMAGE3D : shape->height ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE1D;
}

clbake_image clbake_alloc_image(clbake_device *device, const clbake_image_shape *shape, clbake_error *err)
{
    if (!shape || !shape->width || (shape->depth && (!shape->height || shape->layers))) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS,
                      "an image needs a width; one with a depth also needs a height, and has no layers");
        return (clbake_image){0};
    }
    owned_handle *handle = new_handle(device, err);
    if (!handle)
        return (clbake_image){0};
    cl_image_format format = {shape->order ? shape->order : CL_RGBA, shape->type ? shape->type : CL_FLOAT};
    cl_image_desc description = {.image_type = type_of(shape),
                                 .image_width = shape->width,
                                 .image_height = shape->height,
                                 .image_depth = shape->depth,
                                 .image_array_size = shape->layers};
    cl_int code = CL_INVALID_OPERATION;
    if (handle->cl->clCreateImage)
        handle->image =
            handle->cl->clCreateImage(device->info.context, CL_MEM_READ_WRITE, &format, &description, NULL, &code);
    if (!handle->image) {
        clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "creating an image %zu wide on %s", shape->width,
                      device->info.name);
        free(handle);
        return (clbake_image){0};
    }
    if (clb_image_shape_of(&handle->shape, handle->cl, handle->image) != CL_SUCCESS)
        handle->shape.bytes = 0; // so that it is asked again
    clb_device_adopt(device, &handle->owned, release_handle);
    return (clbake_image){handle->image};
}

clbake_sampler clbake_create_sampler(clbake_device *device, bool normalized, cl_addressing_mode addressing,
                                     cl_filter_mode filter, clbake_error *err)
{
    owned_handle *handle = new_handle(device, err);
    if (!handle)
        return (clbake_sampler){0};
    cl_int code = CL_SUCCESS;
    if (!(handle->sampler = handle->cl->clCreateSampler(device->info.context, normalized, addressing, filter, &code))) {
        clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "creating a sampler on %s", device->info.name);
        free(handle);
        return (clbake_sampler){0};
    }
    clb_device_adopt(device, &handle->owned, release_handle);
    return (clbake_sampler){handle->sampler};
}

bool clbake_free_image(clbake_device *device, clbake_image image, clbake_error *err)
{
    return (!clb_failed(err) && device && clb_device_release_match(device, release_handle, is_handle, image.mem)) ||
           clb_fail(err, CLBAKE_BAD_ARGUMENT,
                    "clbake_free_image needs an image from clbake_alloc_image that is not yet freed");
}

// Asking takes seven calls, which a small image's transfer would notice. So would a long search.
static cl_int find_shape(clb_image_shape *shape, clbake_device *device, cl_mem image)
{
    enum { SEARCHED = 64 };
    shape->bytes = 0;
    clb_lock(device->mutex);
    const clb_owned *each = device->owned;
    for (int i = 0; each && !shape->bytes && i < SEARCHED; i++, each = each->next)
        if (each->release == release_handle && is_handle(each, image))
            *shape = ((const owned_handle *)each)->shape;
    clb_unlock(device->mutex);
    return shape->bytes ? CL_SUCCESS : clb_image_shape_of(shape, device->driver.cl, image);
}

// Exactly one of `from` and `into` is the host's side.
static bool transfer(clbake_device *device, cl_mem image, const void *from, void *into, size_t size, clbake_error *err)
{
    if (clb_failed(err) || !device || !image || (!from && !into))
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "an image's transfer needs a device, an image and pixels");
    const cl_icd_dispatch *cl = device->driver.cl;
    clb_image_shape shape;
    cl_int code = find_shape(&shape, device, image);
    if (code == CL_SUCCESS && size != shape.bytes)
        return clb_fail(err, CLBAKE_BAD_RANGE, "an image of %zu bytes was given %zu bytes of pixels", shape.bytes,
                        size);
    if (!clb_finish_raw_work(device, err))
        return false;
    const size_t origin[3] = {0};
    cl_command_queue queue = device->info.queue;
    if (code == CL_SUCCESS)
        code = from ? cl->clEnqueueWriteImage(queue, image, CL_TRUE, origin, shape.region, 0, 0, from, 0, NULL, NULL)
                    : cl->clEnqueueReadImage(queue, image, CL_TRUE, origin, shape.region, 0, 0, into, 0, NULL, NULL);
    return code == CL_SUCCESS ||
           clb_fail_driver(err, code, "copying an image %s %s", from ? "to" : "from", device->info.name);
}

bool clbake_write_image(clbake_device *device, clbake_image image, const void *pixels, size_t size, clbake_error *err)
{
    return transfer(device, image.mem, pixels, NULL, size, err);
}

bool clbake_download_image(clbake_device *device, clbake_image image, void *pixels, size_t size, clbake_error *err)
{
    return transfer(device, image.mem, NULL, pixels, size, err);
}
