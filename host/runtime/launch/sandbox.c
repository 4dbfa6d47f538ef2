#include "launch/sandbox.h"

#include "base/hash.h"
#include "launch/image.h"
#include "launch/order.h"

#include <stdlib.h>

typedef struct clb_copy {
    cl_mem original; // NULL where the argument is no memory, or repeats an earlier one
    clbake_buffer buffer;
    clbake_image image;
    size_t bytes, region[3];
    bool written;
} clb_copy;

static const size_t origin[3];

static bool create_copy(clbake_device *device, clb_copy *copy, bool is_image, clbake_error *err)
{
    const cl_icd_dispatch *cl = device->driver.cl;
    clb_image_shape shape = {0};
    cl_int code = is_image
                      ? clb_image_shape_of(&shape, cl, copy->original)
                      : cl->clGetMemObjectInfo(copy->original, CL_MEM_SIZE, sizeof shape.bytes, &shape.bytes, NULL);
    copy->bytes = shape.bytes;
    memcpy(copy->region, shape.region, sizeof copy->region);
    if (code == CL_SUCCESS && (!is_image || shape.description.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)) {
        copy->buffer = clbake_alloc(device, copy->bytes, err);
        if (!(shape.description.buffer = copy->buffer.mem))
            return false;
    }
    if (code == CL_SUCCESS && is_image && !cl->clCreateImage)
        code = CL_INVALID_OPERATION;
    if (code == CL_SUCCESS && is_image)
        copy->image.mem =
            cl->clCreateImage(device->info.context, CL_MEM_READ_WRITE, &shape.format, &shape.description, NULL, &code);
    return code == CL_SUCCESS ||
           clb_fail_driver(err, code, "copying the arguments for tuning on %s", device->info.name);
}

static cl_int fill(const clb_sandbox *sandbox, const clb_copy *copy)
{
    const cl_icd_dispatch *cl = sandbox->device->driver.cl;
    cl_command_queue queue = sandbox->queue;
    if (copy->image.mem)
        return cl->clEnqueueCopyImage(queue, copy->original, copy->image.mem, origin, origin, copy->region, 0, NULL,
                                      NULL);
    return cl->clEnqueueCopyBuffer(queue, copy->original, copy->buffer.mem, 0, 0, copy->bytes, 0, NULL, NULL);
}

static bool copy_argument(clb_sandbox *sandbox, unsigned index, clbake_error *err)
{
    clbake_arg *arg = &sandbox->args[index];
    bool is_image = arg->kind == CLBAKE_ARG_IMAGE || arg->kind == CLBAKE_ARG_CONST_IMAGE;
    bool is_buffer = arg->kind == CLBAKE_ARG_BUFFER || arg->kind == CLBAKE_ARG_CONST_BUFFER;
    cl_mem original = is_image    ? ((const clbake_image *)arg->value)->mem
                      : is_buffer ? ((const clbake_buffer *)arg->value)->mem
                                  : NULL;
    if (!original)
        return true;
    // Arguments that are one buffer stay one buffer.
    clb_copy *copy = sandbox->copies;
    while (copy < &sandbox->copies[index] && copy->original != original)
        copy++;
    copy->written |= arg->kind == CLBAKE_ARG_IMAGE || arg->kind == CLBAKE_ARG_BUFFER;
    if (!copy->original) {
        copy->original = original;
        if (!create_copy(sandbox->device, copy, is_image, err))
            return false;
        cl_int code = fill(sandbox, copy);
        if (code != CL_SUCCESS)
            return clb_fail_driver(err, code, "copying the arguments for tuning");
    }
    const clbake_buffer *given = is_buffer ? arg->value : NULL;
    sandbox->parts[index] =
        given && given->allocation ? clbake_part(copy->buffer, given->offset, given->size, err) : copy->buffer;
    arg->value = is_image ? (const void *)&copy->image : &sandbox->parts[index];
    return true;
}

bool clb_sandbox_open(clb_sandbox *sandbox, clbake_device *device, const clbake_arg *args, unsigned count,
                      clbake_error *err)
{
    *sandbox = (clb_sandbox){.device = device};
    if (!(sandbox->args = clb_allocate(count, sizeof *args, err)) ||
        !(sandbox->parts = clb_allocate(count, sizeof *sandbox->parts, err)) ||
        !(sandbox->copies = clb_allocate(count, sizeof *sandbox->copies, err)) ||
        !(sandbox->queue = clb_timed_queue(device, err)))
        return false;
    sandbox->count = count;
    for (unsigned i = 0; i < count; i++) {
        sandbox->args[i] = args[i];
        if (!copy_argument(sandbox, i, err))
            return false;
    }
    return true;
}

void clb_sandbox_close(clb_sandbox *sandbox)
{
    if (sandbox->queue)
        sandbox->device->driver.cl->clFinish(sandbox->queue);
    for (unsigned i = 0; i < sandbox->count; i++) {
        if (sandbox->copies[i].image.mem)
            sandbox->device->driver.cl->clReleaseMemObject(sandbox->copies[i].image.mem);
        clbake_free(sandbox->copies[i].buffer);
    }
    free(sandbox->copies);
    free(sandbox->parts);
    free(sandbox->args);
}

bool clb_sandbox_reset(const clb_sandbox *sandbox, clbake_error *err)
{
    cl_int code = CL_SUCCESS;
    for (unsigned i = 0; code == CL_SUCCESS && i < sandbox->count; i++)
        if (sandbox->copies[i].written)
            code = fill(sandbox, &sandbox->copies[i]);
    return code == CL_SUCCESS || clb_fail_driver(err, code, "restoring the copies for tuning");
}

bool clb_sandbox_result(const clb_sandbox *sandbox, uint64_t *hash, clbake_error *err)
{
    const cl_icd_dispatch *cl = sandbox->device->driver.cl;
    *hash = 0;
    for (unsigned i = 0; i < sandbox->count; i++) {
        const clb_copy *copy = &sandbox->copies[i];
        if (!copy->written)
            continue;
        void *bytes = clb_allocate(copy->bytes, 1, err);
        if (!bytes)
            return false;
        cl_int code = copy->image.mem ? cl->clEnqueueReadImage(sandbox->queue, copy->image.mem, CL_TRUE, origin,
                                                               copy->region, 0, 0, bytes, 0, NULL, NULL)
                                      : cl->clEnqueueReadBuffer(sandbox->queue, copy->buffer.mem, CL_TRUE, 0,
                                                                copy->bytes, bytes, 0, NULL, NULL);
        *hash = clb_hash(bytes, copy->bytes, *hash);
        free(bytes);
        if (code != CL_SUCCESS)
            return clb_fail_driver(err, code, "reading a result while tuning");
    }
    return true;
}
