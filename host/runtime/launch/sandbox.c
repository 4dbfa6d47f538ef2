#include "launch/sandbox.h"

#include "base/hash.h"
#include "driver/opencl.h"

#include <stdlib.h>

typedef struct clb_copy {
    cl_mem original; // NULL where the argument is no memory, or repeats an earlier one
    clbake_buffer buffer;
    clbake_image image;
    size_t bytes, region[3];
    bool written;
} clb_copy;

static const size_t origin[3];

static cl_int create_image(clb_copy *copy, cl_context context)
{
    cl_image_format format;
    cl_image_desc shape = {0};
    size_t pixel = 0;
    const struct {
        cl_image_info query;
        size_t size;
        void *value;
    } queries[] = {
        {CL_IMAGE_FORMAT, sizeof format, &format},
        {CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel},
        {CL_IMAGE_WIDTH, sizeof(size_t), &shape.image_width},
        {CL_IMAGE_HEIGHT, sizeof(size_t), &shape.image_height},
        {CL_IMAGE_DEPTH, sizeof(size_t), &shape.image_depth},
        {CL_IMAGE_ARRAY_SIZE, sizeof(size_t), &shape.image_array_size},
    };
    cl_int code =
        clb_cl.clGetMemObjectInfo(copy->original, CL_MEM_TYPE, sizeof shape.image_type, &shape.image_type, NULL);
    for (size_t i = 0; code == CL_SUCCESS && i < CLB_COUNT(queries); i++)
        code = clb_cl.clGetImageInfo(copy->original, queries[i].query, queries[i].size, queries[i].value, NULL);
    if (code != CL_SUCCESS || !clb_cl.clCreateImage)
        return code != CL_SUCCESS ? code : CL_INVALID_OPERATION;

    // Sides that the image lacks are 0; a region lists those that it has, then ones.
    const size_t sides[] = {shape.image_width, shape.image_height, shape.image_depth, shape.image_array_size};
    copy->region[0] = copy->region[1] = copy->region[2] = 1;
    for (size_t i = 0, used = 0; i < CLB_COUNT(sides) && used < 3; i++)
        if (sides[i] > 1 || i == 0 || (i == 1 && shape.image_type != CL_MEM_OBJECT_IMAGE1D_ARRAY))
            copy->region[used++] = sides[i] ? sides[i] : 1;
    copy->bytes = pixel * copy->region[0] * copy->region[1] * copy->region[2];
    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        shape.buffer = copy->buffer.mem = clb_cl.clCreateBuffer(context, CL_MEM_READ_WRITE, copy->bytes, NULL, &code);
    if (code == CL_SUCCESS)
        copy->image.mem = clb_cl.clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &code);
    return code;
}

static cl_int create_buffer(clb_copy *copy, cl_context context)
{
    cl_int code = clb_cl.clGetMemObjectInfo(copy->original, CL_MEM_SIZE, sizeof copy->bytes, &copy->bytes, NULL);
    if (code == CL_SUCCESS)
        copy->buffer.mem = clb_cl.clCreateBuffer(context, CL_MEM_READ_WRITE, copy->bytes, NULL, &code);
    return code;
}

static cl_int fill(cl_command_queue queue, const clb_copy *copy)
{
    if (copy->image.mem)
        return clb_cl.clEnqueueCopyImage(queue, copy->original, copy->image.mem, origin, origin, copy->region, 0, NULL,
                                         NULL);
    return clb_cl.clEnqueueCopyBuffer(queue, copy->original, copy->buffer.mem, 0, 0, copy->bytes, 0, NULL, NULL);
}

static cl_int copy_argument(clb_sandbox *sandbox, cl_context context, unsigned index)
{
    clbake_arg *arg = &sandbox->args[index];
    bool is_image = arg->kind == CLBAKE_ARG_IMAGE || arg->kind == CLBAKE_ARG_CONST_IMAGE;
    bool is_buffer = arg->kind == CLBAKE_ARG_BUFFER || arg->kind == CLBAKE_ARG_CONST_BUFFER;
    cl_mem original = is_image    ? ((const clbake_image *)arg->value)->mem
                      : is_buffer ? ((const clbake_buffer *)arg->value)->mem
                                  : NULL;
    if (!original)
        return CL_SUCCESS;
    // Arguments that are one buffer stay one buffer.
    clb_copy *copy = sandbox->copies;
    while (copy < &sandbox->copies[index] && copy->original != original)
        copy++;
    copy->written |= arg->kind == CLBAKE_ARG_IMAGE || arg->kind == CLBAKE_ARG_BUFFER;
    arg->value = is_image ? (const void *)&copy->image : &copy->buffer;
    if (copy->original)
        return CL_SUCCESS;
    copy->original = original;
    cl_int code = is_image ? create_image(copy, context) : create_buffer(copy, context);
    return code == CL_SUCCESS ? fill(sandbox->queue, copy) : code;
}

bool clb_sandbox_open(clb_sandbox *sandbox, const clbake_device *device, const clbake_arg *args, unsigned count,
                      clbake_error *err)
{
    *sandbox = (clb_sandbox){0};
    if (!(sandbox->args = clb_allocate(count, sizeof *args, err)) ||
        !(sandbox->copies = clb_allocate(count, sizeof *sandbox->copies, err)))
        return false;
    sandbox->count = count;
    cl_int code = CL_SUCCESS;
    sandbox->queue =
        clb_cl.clCreateCommandQueue(device->info.context, device->info.device, CL_QUEUE_PROFILING_ENABLE, &code);
    for (unsigned i = 0; code == CL_SUCCESS && i < count; i++) {
        sandbox->args[i] = args[i];
        code = copy_argument(sandbox, device->info.context, i);
    }
    return code == CL_SUCCESS ||
           clb_fail_driver(err, code, "copying the arguments for tuning on %s", device->info.name);
}

void clb_sandbox_close(clb_sandbox *sandbox)
{
    if (sandbox->queue) {
        clb_cl.clFinish(sandbox->queue);
        clb_cl.clReleaseCommandQueue(sandbox->queue);
    }
    for (unsigned i = 0; i < sandbox->count; i++) {
        if (sandbox->copies[i].image.mem)
            clb_cl.clReleaseMemObject(sandbox->copies[i].image.mem);
        if (sandbox->copies[i].buffer.mem)
            clb_cl.clReleaseMemObject(sandbox->copies[i].buffer.mem);
    }
    free(sandbox->copies);
    free(sandbox->args);
}

bool clb_sandbox_reset(const clb_sandbox *sandbox, clbake_error *err)
{
    cl_int code = CL_SUCCESS;
    for (unsigned i = 0; code == CL_SUCCESS && i < sandbox->count; i++)
        if (sandbox->copies[i].written)
            code = fill(sandbox->queue, &sandbox->copies[i]);
    return code == CL_SUCCESS || clb_fail_driver(err, code, "restoring the copies for tuning");
}

bool clb_sandbox_result(const clb_sandbox *sandbox, uint64_t *hash, clbake_error *err)
{
    *hash = 0;
    for (unsigned i = 0; i < sandbox->count; i++) {
        const clb_copy *copy = &sandbox->copies[i];
        if (!copy->written)
            continue;
        void *bytes = clb_allocate(copy->bytes, 1, err);
        if (!bytes)
            return false;
        cl_int code = copy->image.mem ? clb_cl.clEnqueueReadImage(sandbox->queue, copy->image.mem, CL_TRUE, origin,
                                                                  copy->region, 0, 0, bytes, 0, NULL, NULL)
                                      : clb_cl.clEnqueueReadBuffer(sandbox->queue, copy->buffer.mem, CL_TRUE, 0,
                                                                   copy->bytes, bytes, 0, NULL, NULL);
        *hash = clb_hash(bytes, copy->bytes, *hash);
        free(bytes);
        if (code != CL_SUCCESS)
            return clb_fail_driver(err, code, "reading a result while tuning");
    }
    return true;
}
