#include "launch/transfer.h"

#include "launch/order.h"
#include "launch/timings.h"

enum { LARGEST_PATTERN = 128 }; // that clEnqueueFillBuffer takes

typedef struct command {
    enum { WRITE, READ, COPY, FILL } kind;
    const clbake_buffer *to, *from; // the parts that it writes and reads; either may be NULL
    const void *data;               // for WRITE and FILL
    void *into;                     // for READ
    size_t pattern_size;
    cl_command_queue queue; // NULL for the device's own
    bool waits;             // until it is complete
} command;

static const char *const command_names[] = {"(to device)", "(from device)", "(copy)", "(fill)"};
static const char *const command_verbs[] = {"writing", "reading", "copying", "filling"};

static cl_int enqueue(const cl_icd_dispatch *cl, const command *job, cl_bool blocks, cl_uint wait_count,
                      const cl_event *wait, cl_event *event)
{
    const clbake_buffer *to = job->to, *from = job->from;
    switch (job->kind) {
    case WRITE:
        return cl->clEnqueueWriteBuffer(job->queue, to->mem, blocks, to->offset, to->size, job->data, wait_count, wait,
                                        event);
    case READ:
        return cl->clEnqueueReadBuffer(job->queue, from->mem, blocks, from->offset, from->size, job->into, wait_count,
                                       wait, event);
    case COPY:
        return cl->clEnqueueCopyBuffer(job->queue, from->mem, to->mem, from->offset, to->offset, to->size, wait_count,
                                       wait, event);
    default:
        return cl->clEnqueueFillBuffer ? cl->clEnqueueFillBuffer(job->queue, to->mem, job->data, job->pattern_size,
                                                                 to->offset, to->size, wait_count, wait, event)
                                       : CL_INVALID_OPERATION;
    }
}

static bool enqueue_in_order(clbake_device *device, const command *job, cl_event *event, cl_int *code,
                             clbake_error *err)
{
    clb_use uses[2];
    clb_order order = {.device = device, .queue = job->queue, .uses = uses};
    if (job->from)
        uses[order.use_count++] = clb_use_of(job->from, false);
    if (job->to)
        uses[order.use_count++] = clb_use_of(job->to, true);
    if (!clb_order_begin(&order, NULL, 0, err))
        return false;
    *code = enqueue(device->driver.cl, job, CL_FALSE, order.wait_count, order.wait, event);
    clb_order_end(&order, *event);
    if (*code == CL_SUCCESS && job->waits)
        *code = device->driver.cl->clWaitForEvents(1, event);
    return true;
}

static bool is_tracked(const clbake_buffer *buffer, bool waits)
{
    // A command that is waited for leaves nothing to wait for later.
    return buffer && (waits ? atomic_load(&buffer->allocation->tracked) : clb_note_use(buffer->allocation));
}

static bool run(command job, clbake_error *err)
{
    const clbake_buffer *buffer = job.to ? job.to : job.from;
    clbake_device *device = buffer->allocation->device;
    const cl_icd_dispatch *cl = device->driver.cl;
    if (!buffer->size)
        return true;
    if ((job.kind == WRITE && !job.data) || (job.kind == READ && !job.into))
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "a copy of %zu bytes was given a null pointer", buffer->size);
    if (job.waits && !clb_finish_raw_work(device, err))
        return false;
    job.queue = job.queue ? job.queue : device->info.queue;
    cl_event event = NULL;
    cl_int code = CL_SUCCESS;
    if (job.queue != device->info.queue || is_tracked(job.to, job.waits) || is_tracked(job.from, job.waits)) {
        if (!enqueue_in_order(device, &job, &event, &code, err))
            return false;
    } else {
        code = enqueue(cl, &job, job.waits, 0, NULL, device->timings ? &event : NULL);
        if (!job.waits && (job.kind == WRITE || job.kind == READ))
            cl->clFlush(job.queue); // so that it runs while the host goes on
    }
    if (device->timings)
        clb_timings_add(device->timings, command_names[job.kind], 1, buffer->size, event);
    else if (event)
        cl->clReleaseEvent(event);
    return code == CL_SUCCESS || clb_fail_driver(err, code, "%s a buffer of %zu bytes on %s", command_verbs[job.kind],
                                                 buffer->size, device->info.name);
}

bool clb_transfer(const clbake_buffer *buffer, const void *from, void *into, clbake_error *err)
{
    return run(from ? (command){WRITE, .to = buffer, .data = from, .waits = true}
                    : (command){READ, .from = buffer, .into = into, .waits = true},
               err);
}

bool clbake_write(clbake_buffer buffer, const void *data, clbake_error *err)
{
    return clb_buffer_usable(&buffer, "clbake_write", err) &&
           run((command){WRITE, .to = &buffer, .data = data, .waits = true}, err);
}

bool clbake_download(clbake_buffer buffer, void *data, clbake_error *err)
{
    return clb_buffer_usable(&buffer, "clbake_download", err) && clb_transfer(&buffer, NULL, data, err);
}

clbake_buffer clbake_upload(clbake_device *device, const void *data, size_t size, clbake_error *err)
{
    clbake_buffer buffer = clbake_alloc(device, size, err);
    if (clbake_write(buffer, data, err))
        return buffer;
    clbake_free(buffer);
    return (clbake_buffer){0};
}

bool clbake_start_write(clbake_buffer buffer, const void *data, cl_command_queue queue, clbake_error *err)
{
    return clb_buffer_usable(&buffer, "clbake_start_write", err) &&
           run((command){WRITE, .to = &buffer, .data = data, .queue = queue}, err);
}

bool clbake_start_download(clbake_buffer buffer, void *data, cl_command_queue queue, clbake_error *err)
{
    return clb_buffer_usable(&buffer, "clbake_start_download", err) &&
           run((command){READ, .from = &buffer, .into = data, .queue = queue}, err);
}

bool clbake_wait(clbake_buffer buffer, clbake_error *err)
{
    return clb_buffer_usable(&buffer, "clbake_wait", err) && clb_wait_for(clb_use_of(&buffer, true), err);
}

bool clbake_copy(clbake_buffer to, clbake_buffer from, clbake_error *err)
{
    if (!clb_buffer_usable(&to, "clbake_copy", err) || !clb_buffer_usable(&from, "clbake_copy", err))
        return false;
    if (to.allocation->device != from.allocation->device)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "clbake_copy was given buffers of two devices");
    if (to.size != from.size)
        return clb_fail(err, CLBAKE_BAD_RANGE, "clbake_copy cannot copy %zu bytes to %zu: take a part with clbake_part",
                        from.size, to.size);
    if (to.mem == from.mem && clb_ranges_overlap(to.offset, to.size, from.offset, from.size))
        return to.offset == from.offset ||
               clb_fail(err, CLBAKE_BAD_RANGE, "clbake_copy was given parts that overlap: copy through another buffer");
    return run((command){COPY, .to = &to, .from = &from}, err);
}

// OpenCL fills only with a pattern of a power of two bytes, at a multiple of it. Any other is written once and doubled.
static bool fill_by_doubling(clbake_buffer buffer, const void *pattern, size_t size, clbake_error *err)
{
    bool ok = clbake_write(clbake_part(buffer, 0, size, err), pattern, err);
    for (size_t done = size, step; ok && done < buffer.size; done += step) {
        step = done < buffer.size - done ? done : buffer.size - done;
        ok = clbake_copy(clbake_part(buffer, done, step, err), clbake_part(buffer, 0, step, err), err);
    }
    return ok;
}

bool clbake_fill(clbake_buffer buffer, const void *pattern, size_t size, clbake_error *err)
{
    if (!clb_buffer_usable(&buffer, "clbake_fill", err) || !pattern || !size)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "clbake_fill was given no pattern");
    if (buffer.size % size)
        return clb_fail(err, CLBAKE_BAD_RANGE, "a buffer of %zu bytes does not hold whole patterns of %zu bytes",
                        buffer.size, size);
    if (buffer.size && (size > LARGEST_PATTERN || (size & (size - 1)) || buffer.offset % size))
        return fill_by_doubling(buffer, pattern, size, err);
    return run((command){FILL, .to = &buffer, .data = pattern, .pattern_size = size}, err);
}
