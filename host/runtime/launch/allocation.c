// Making and freeing buffers.
#include "launch/allocation.h"

#include <stdlib.h>

// Under the process's lock.
static clbake_allocation *spare_of_closed_devices;
static uint64_t last_id;

// Shared virtual memory, which must outlast the cl_mem that lies in it. The driver says when that is gone, from a
// thread where no OpenCL call may be made, so the memory is freed at the device's next chance.
typedef struct clb_backing {
    struct clb_backing *next;
    void *address;
    atomic_bool unused;
} clb_backing;

static void CL_CALLBACK note_unused(cl_mem mem, void *backing)
{
    (void)mem;
    atomic_store(&((clb_backing *)backing)->unused, true);
}

// Only the backings of freed buffers are in the list.
static void free_unused_backings(clbake_device *device)
{
    clb_lock(device->mutex);
    for (clb_backing **link = &device->backings, *backing; (backing = *link);)
        if (atomic_load(&backing->unused)) {
            device->driver.cl->clSVMFree(device->info.context, backing->address);
            *link = backing->next;
            free(backing);
        } else {
            link = &backing->next;
        }
    clb_unlock(device->mutex);
}

static void free_backing_after(clbake_device *device, cl_mem mem, void *address)
{
    clb_backing *backing = calloc(1, sizeof *backing);
    if (!backing || device->driver.cl->clSetMemObjectDestructorCallback(mem, note_unused, backing) != CL_SUCCESS) {
        free(backing);
        return; // a leak is the only safe course
    }
    backing->address = address;
    clb_lock(device->mutex);
    backing->next = device->backings;
    device->backings = backing;
    clb_unlock(device->mutex);
}

static cl_mem create(const clbake_device *device, size_t size, cl_mem_flags flags, void *address, clbake_error *err)
{
    cl_int code = CL_SUCCESS;
    cl_mem mem =
        device->driver.cl->clCreateBuffer(device->info.context, CL_MEM_READ_WRITE | flags, size, address, &code);
    if (!mem)
        clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "allocating %zu bytes on %s, whose largest buffer is %llu bytes",
                      size, device->info.name, (unsigned long long)device->info.largest_buffer);
    return mem;
}

cl_mem clb_create_pinned(const clbake_device *device, size_t size, void **bytes, clbake_error *err)
{
    // OpenCL's portable way to pinned memory: a buffer in host memory that stays mapped.
    const cl_icd_dispatch *cl = device->driver.cl;
    cl_mem pinned = create(device, size, CL_MEM_ALLOC_HOST_PTR, NULL, err);
    cl_int code = CL_SUCCESS;
    *bytes = pinned ? cl->clEnqueueMapBuffer(device->info.queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size,
                                             0, NULL, NULL, &code)
                    : NULL;
    if (*bytes || !pinned)
        return pinned;
    clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "mapping %zu bytes on %s", size, device->info.name);
    cl->clReleaseMemObject(pinned);
    return NULL;
}

void clb_release_pinned(const clbake_device *device, cl_mem pinned, void *bytes)
{
    device->driver.cl->clEnqueueUnmapMemObject(device->info.queue, pinned, bytes, 0, NULL, NULL);
    device->driver.cl->clReleaseMemObject(pinned);
}

static void keep_spare(clbake_allocation *allocation)
{
    clbake_device *device = allocation->device;
    clb_lock(device->mutex);
    *allocation = (clbake_allocation){.device = device, .next_spare = device->spare};
    device->spare = allocation;
    clb_unlock(device->mutex);
}

static void release_allocation(clb_owned *owned)
{
    clbake_allocation *allocation = (clbake_allocation *)owned;
    clbake_device *device = allocation->device;
    const cl_icd_dispatch *cl = device->driver.cl;
    bool must_wait = atomic_load(&allocation->given_by_address);
    for (clb_mapping *mapping = allocation->mappings, *next; mapping; mapping = next) {
        next = mapping->next;
        if (mapping->way == CLB_IN_PLACE)
            cl->clEnqueueUnmapMemObject(device->info.queue, allocation->mem, mapping->bytes, 0, NULL, NULL);
        else if (mapping->way == CLB_COPIED)
            free(mapping->bytes);
        free(mapping);
    }
    for (clb_access *access = allocation->accesses, *next; access; access = next) {
        next = access->next;
        if (must_wait)
            cl->clWaitForEvents(1, &access->event);
        cl->clReleaseEvent(access->event);
        free(access);
    }
    if (must_wait && atomic_load(&allocation->untracked_use))
        cl->clFinish(device->info.queue);
    for (clb_sub_buffer *each = allocation->sub_buffers, *next; each; each = next) {
        next = each->next;
        cl->clReleaseMemObject(each->mem);
        free(each);
    }
    if (allocation->pinned)
        clb_release_pinned(device, allocation->pinned, allocation->pinned_bytes);
    if (allocation->address)
        free_backing_after(device, allocation->mem, allocation->address);
    if (allocation->mem)
        cl->clReleaseMemObject(allocation->mem);
    keep_spare(allocation);
    free_unused_backings(device);
}

// Takes over `mem` and `address`, unless it fails.
static clbake_buffer new_buffer(clbake_device *device, cl_mem mem, size_t size, void *address, clbake_error *err)
{
    clb_lock(device->mutex);
    clbake_allocation *allocation = device->spare;
    if (allocation)
        device->spare = allocation->next_spare;
    clb_unlock(device->mutex);

    clb_lock(clb_process_mutex());
    if (!allocation && (allocation = spare_of_closed_devices))
        spare_of_closed_devices = allocation->next_spare;
    uint64_t id = ++last_id;
    clb_unlock(clb_process_mutex());

    if (!allocation && !(allocation = clb_allocate(1, sizeof *allocation, err)))
        return (clbake_buffer){0};
    *allocation = (clbake_allocation){.id = id, .device = device, .mem = mem, .size = size, .address = address};
    clb_device_adopt(device, &allocation->owned, release_allocation);
    return (clbake_buffer){.mem = mem, .size = size, .allocation = allocation, .id = id};
}

clbake_buffer clbake_alloc(clbake_device *device, size_t size, clbake_error *err)
{
    if (clb_failed(err) || !device) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "a buffer was asked of no device");
        return (clbake_buffer){0};
    }
    const cl_icd_dispatch *cl = device->driver.cl;
    void *address = NULL;
    if (size && device->buffers_are_virtual) {
        free_unused_backings(device);
        address = cl->clSVMAlloc(device->info.context, CL_MEM_READ_WRITE, size, 0);
    }
    cl_mem_flags place = address ? CL_MEM_USE_HOST_PTR : device->info.shares_memory ? CL_MEM_ALLOC_HOST_PTR : 0;
    cl_mem mem = size ? create(device, size, place, address, err) : NULL;
    clbake_buffer buffer = mem || !size ? new_buffer(device, mem, size, address, err) : (clbake_buffer){0};
    if (!buffer.allocation && mem)
        cl->clReleaseMemObject(mem);
    if (!buffer.allocation && address)
        cl->clSVMFree(device->info.context, address);
    return buffer;
}

clbake_buffer clbake_borrow(clbake_device *device, cl_mem mem, clbake_error *err)
{
    if (clb_failed(err) || !device || !mem) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "clbake_borrow needs a device and a cl_mem");
        return (clbake_buffer){0};
    }
    const cl_icd_dispatch *cl = device->driver.cl;
    cl_context context = NULL;
    cl_mem_object_type type = 0;
    size_t size = 0;
    cl->clGetMemObjectInfo(mem, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    cl->clGetMemObjectInfo(mem, CL_MEM_TYPE, sizeof type, &type, NULL);
    cl->clGetMemObjectInfo(mem, CL_MEM_SIZE, sizeof size, &size, NULL);
    if (context != device->info.context || type != CL_MEM_OBJECT_BUFFER) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS,
                      "clbake_borrow needs a buffer of the context that %s is open in", device->info.name);
        return (clbake_buffer){0};
    }
    clbake_buffer buffer = new_buffer(device, mem, size, NULL, err);
    if (buffer.allocation) {
        cl->clRetainMemObject(mem);
        buffer.allocation->borrowed = true;
        atomic_store(&buffer.allocation->untracked_use, true);
    }
    return buffer;
}

bool clbake_free(clbake_buffer buffer)
{
    if (!buffer.allocation)
        return true;
    clbake_device *device = buffer.allocation->device;
    bool whole = clb_buffer_is_live(&buffer) && buffer.size == buffer.allocation->size;
    if (whole) {
        clb_device_release(device, &buffer.allocation->owned);
    } else if (device) {
        clb_lock(device->mutex);
        device->misfreed = clb_buffer_is_live(&buffer) ? "only a part of a buffer" : "a buffer that was already freed";
        clb_unlock(device->mutex);
    }
    return whole;
}

cl_mem clb_create_sub_buffer(const clbake_device *device, const clbake_buffer *part)
{
    if (!device->sub_buffer_alignment || part->offset % device->sub_buffer_alignment)
        return NULL;
    // This fails if the buffer is itself a sub-buffer.
    return device->driver.cl->clCreateSubBuffer(part->mem, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                &(cl_buffer_region){part->offset, part->size}, NULL);
}

// Past the limit, as for a window that slides, each launch makes its own.
static cl_mem kept_sub_buffer(const clbake_buffer *part)
{
    enum { MOST_KEPT = 256 };
    clbake_allocation *allocation = part->allocation;
    clb_lock(allocation->device->mutex);
    clb_sub_buffer *found = allocation->sub_buffers;
    unsigned passed = 0;
    for (; found && (found->offset != part->offset || found->size != part->size); found = found->next)
        passed++;
    if (!found && passed < MOST_KEPT && (found = malloc(sizeof *found))) {
        *found = (clb_sub_buffer){allocation->sub_buffers, part->offset, part->size,
                                  clb_create_sub_buffer(allocation->device, part)};
        if (found->mem) {
            allocation->sub_buffers = found;
        } else {
            free(found);
            found = NULL;
        }
    }
    clb_unlock(allocation->device->mutex);
    return found ? found->mem : NULL;
}

clbake_buffer clbake_part(clbake_buffer buffer, size_t offset, size_t size, clbake_error *err)
{
    if (clb_failed(err) || !clb_buffer_is_live(&buffer)) {
        clb_buffer_usable(&buffer, "clbake_part", err);
        return (clbake_buffer){0};
    }
    if (offset > buffer.size || size > buffer.size - offset) {
        clb_set_error(err, CLBAKE_BAD_RANGE, CL_SUCCESS,
                      "a part of %zu bytes from byte %zu does not fit in a buffer of %zu", size, offset, buffer.size);
        return (clbake_buffer){0};
    }
    clbake_buffer part = {.allocation = buffer.allocation, .id = buffer.id};
    if (!size)
        return part;
    part.mem = buffer.mem;
    part.size = size;
    part.offset = buffer.offset + offset;
    part.sub_buffer = part.offset && !buffer.allocation->address ? kept_sub_buffer(&part) : NULL;
    return part;
}

const char *clb_buffer_fault(const clbake_buffer *buffer, const clbake_device *device)
{
    if (!clb_buffer_is_live(buffer))
        return "was freed";
    if (buffer->allocation->device != device)
        return "belongs to another device";
    for (const clb_mapping *each = buffer->allocation->mappings; each; each = each->next)
        if (clb_ranges_overlap(each->offset, each->size, buffer->offset, buffer->size) ||
            (each->offset == buffer->offset && each->size == buffer->size))
            return "is still mapped: call clbake_unmap first";
    return NULL;
}

bool clb_buffer_usable(const clbake_buffer *buffer, const char *call, clbake_error *err)
{
    if (clb_failed(err) || !buffer->allocation)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT,
                        "%s needs a buffer from clbake_alloc or clbake_upload, or for a raw handle from clbake_borrow",
                        call);
    const char *fault = clb_buffer_fault(buffer, buffer->allocation->device);
    return !fault || clb_fail(err, CLBAKE_BAD_ARGUMENT, "%s was given a buffer that %s", call, fault);
}

void clb_allocations_close(clbake_device *device)
{
    // A driver may let go of a buffer a moment after its last command has finished. One that the caller retained stays.
    enum { PATIENCE_MS = 20 };
    for (double end = clbake_seconds() + 1e-3 * PATIENCE_MS; device->backings && clbake_seconds() < end;)
        free_unused_backings(device);
    clb_lock(clb_process_mutex());
    for (clbake_allocation *each = device->spare, *next; each; each = next) {
        next = each->next_spare;
        *each = (clbake_allocation){.next_spare = spare_of_closed_devices};
        spare_of_closed_devices = each;
    }
    clb_unlock(clb_process_mutex());
}
