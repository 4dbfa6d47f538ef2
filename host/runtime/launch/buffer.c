// Buffers, and moving their contents between host and device.
#include "driver/opencl.h"
#include "launch/device.h"
#include "launch/timings.h"

#include <stdlib.h>

static void release_allocation(clb_owned *owned)
{
    clbake_allocation *allocation = (clbake_allocation *)owned;
    cl_command_queue queue = allocation->device->info.queue;
    if (allocation->pinned_bytes)
        clb_cl.clEnqueueUnmapMemObject(queue, allocation->pinned, allocation->pinned_bytes, 0, NULL, NULL);
    else if (allocation->mapped && allocation->mem)
        clb_cl.clEnqueueUnmapMemObject(queue, allocation->mem, allocation->mapped, 0, NULL, NULL);
    if (allocation->pinned)
        clb_cl.clReleaseMemObject(allocation->pinned);
    if (allocation->mem)
        clb_cl.clReleaseMemObject(allocation->mem);
    free(allocation);
}

static cl_mem create(const clbake_device *device, size_t size, bool in_host_memory, clbake_error *err)
{
    cl_int code = CL_SUCCESS;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (in_host_memory ? CL_MEM_ALLOC_HOST_PTR : 0);
    cl_mem mem = clb_cl.clCreateBuffer(device->info.context, flags, size, NULL, &code);
    if (!mem)
        clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "allocating %zu bytes on %s, whose largest buffer is %llu bytes",
                      size, device->info.name, (unsigned long long)device->info.largest_buffer);
    return mem;
}

clbake_buffer clbake_alloc(clbake_device *device, size_t size, clbake_error *err)
{
    if (clb_failed(err) || !device) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "a buffer was asked of no device");
        return (clbake_buffer){0};
    }
    clbake_allocation *allocation = clb_allocate(1, sizeof *allocation, err);
    if (!allocation || (size && !(allocation->mem = create(device, size, device->info.shares_memory, err)))) {
        free(allocation);
        return (clbake_buffer){0};
    }
    allocation->device = device;
    uint64_t id = clb_device_adopt(device, &allocation->owned, release_allocation);
    return (clbake_buffer){allocation->mem, size, allocation, id};
}

void clbake_free(clbake_buffer buffer)
{
    if (buffer.allocation)
        clb_device_release(buffer.allocation->device, &buffer.allocation->owned);
}

static bool usable(clbake_buffer buffer, bool mapped, const char *call, clbake_error *err)
{
    if (clb_failed(err) || !buffer.allocation)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "%s needs a buffer from clbake_alloc or clbake_upload", call);
    return mapped == (buffer.allocation->mapped != NULL) ||
           clb_fail(err, CLBAKE_BAD_ARGUMENT, "%s was given a buffer that is %s", call,
                    mapped ? "not mapped" : "still mapped: call clbake_unmap first");
}

// Exactly one of `from` and `into` is the host's side.
static bool copy(clbake_buffer buffer, const void *from, void *into, clbake_error *err)
{
    if (!buffer.size)
        return true;
    if (!from && !into)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "a copy of %zu bytes was given a null pointer", buffer.size);
    clbake_device *device = buffer.allocation->device;
    cl_command_queue queue = device->info.queue;
    cl_event event = NULL, *wanted = device->timings ? &event : NULL;
    cl_int code = from ? clb_cl.clEnqueueWriteBuffer(queue, buffer.mem, CL_TRUE, 0, buffer.size, from, 0, NULL, wanted)
                       : clb_cl.clEnqueueReadBuffer(queue, buffer.mem, CL_TRUE, 0, buffer.size, into, 0, NULL, wanted);
    clb_timings_add(device->timings, from ? "(to device)" : "(from device)", 1, buffer.size, event);
    return code == CL_SUCCESS ||
           clb_fail_driver(err, code, "copying %zu bytes %s %s", buffer.size, from ? "to" : "from", device->info.name);
}

bool clbake_write(clbake_buffer buffer, const void *data, clbake_error *err)
{
    return usable(buffer, false, "clbake_write", err) && copy(buffer, data, NULL, err);
}

bool clbake_download(clbake_buffer buffer, void *data, clbake_error *err)
{
    return usable(buffer, false, "clbake_download", err) && copy(buffer, NULL, data, err);
}

clbake_buffer clbake_upload(clbake_device *device, const void *data, size_t size, clbake_error *err)
{
    clbake_buffer buffer = clbake_alloc(device, size, err);
    if (clbake_write(buffer, data, err))
        return buffer;
    clbake_free(buffer);
    return (clbake_buffer){0};
}

static void *map(const clbake_device *device, cl_mem mem, size_t size, clbake_access access, clbake_error *err)
{
    cl_map_flags flags = access == CLBAKE_WRITE  ? CL_MAP_WRITE_INVALIDATE_REGION
                         : access == CLBAKE_READ ? CL_MAP_READ
                                                 : CL_MAP_READ | CL_MAP_WRITE;
    cl_int code = CL_SUCCESS;
    void *bytes = clb_cl.clEnqueueMapBuffer(device->info.queue, mem, CL_TRUE, flags, 0, size, 0, NULL, NULL, &code);
    if (!bytes)
        clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "mapping %zu bytes on %s", size, device->info.name);
    return bytes;
}

// OpenCL's portable way to pinned memory: a second buffer, in host memory, that stays mapped.
static void *map_pinned(clbake_buffer buffer, clbake_access access, clbake_error *err)
{
    clbake_allocation *allocation = buffer.allocation;
    if (!allocation->pinned)
        allocation->pinned = create(allocation->device, buffer.size, true, err);
    if (allocation->pinned && !allocation->pinned_bytes)
        allocation->pinned_bytes = map(allocation->device, allocation->pinned, buffer.size, CLBAKE_WRITE, err);
    if (!allocation->pinned_bytes || ((access & CLBAKE_READ) && !copy(buffer, NULL, allocation->pinned_bytes, err)))
        return NULL;
    return allocation->pinned_bytes;
}

void *clbake_map(clbake_buffer buffer, clbake_access access, clbake_error *err)
{
    if (!usable(buffer, false, "clbake_map", err))
        return NULL;
    clbake_allocation *allocation = buffer.allocation;
    allocation->access = access;
    if (access < CLBAKE_READ || access > CLBAKE_READ_WRITE)
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "clbake_map needs CLBAKE_READ, CLBAKE_WRITE or both");
    else if (!buffer.size)
        allocation->mapped = allocation;
    else if (allocation->device->info.shares_memory)
        allocation->mapped = map(allocation->device, buffer.mem, buffer.size, access, err);
    else
        allocation->mapped = map_pinned(buffer, access, err);
    return allocation->mapped;
}

bool clbake_unmap(clbake_buffer buffer, clbake_error *err)
{
    if (!usable(buffer, true, "clbake_unmap", err))
        return false;
    clbake_allocation *allocation = buffer.allocation;
    void *bytes = allocation->mapped;
    allocation->mapped = NULL;
    if (!buffer.size || allocation->pinned_bytes)
        return !(allocation->access & CLBAKE_WRITE) || copy(buffer, bytes, NULL, err);
    clbake_device *device = allocation->device;
    cl_int code = clb_cl.clEnqueueUnmapMemObject(device->info.queue, buffer.mem, bytes, 0, NULL, NULL);
    if (code != CL_SUCCESS)
        return clb_fail_driver(err, code, "unmapping a buffer on %s", device->info.name);
    return clbake_finish(device, err); // the next launch may be on another queue
}
