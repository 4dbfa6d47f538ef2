// Lending memory to the host: a buffer's contents, or memory that transfers can use at full speed.
#include "launch/order.h"
#include "launch/transfer.h"

#include <stdlib.h>

static void *map_in_place(const clbake_buffer *buffer, clbake_access access, clbake_error *err)
{
    clbake_device *device = buffer->allocation->device;
    // The map itself comes after all that is on the device's own queue.
    if (atomic_load(&buffer->allocation->tracked) ? !clb_wait_for(clb_use_of(buffer, access & CLBAKE_WRITE), err)
                                                  : !clb_finish_raw_work(device, err))
        return NULL;
    cl_map_flags flags = access == CLBAKE_WRITE  ? CL_MAP_WRITE_INVALIDATE_REGION
                         : access == CLBAKE_READ ? CL_MAP_READ
                                                 : CL_MAP_READ | CL_MAP_WRITE;
    cl_int code = CL_SUCCESS;
    void *bytes = device->driver.cl->clEnqueueMapBuffer(device->info.queue, buffer->mem, CL_TRUE, flags, buffer->offset,
                                                        buffer->size, 0, NULL, NULL, &code);
    if (!bytes)
        clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "mapping %zu bytes on %s", buffer->size, device->info.name);
    return bytes;
}

// Pinned memory is slow to get, so it is kept with the buffer, and a small part does not call for it.
static bool find_room(clb_mapping *mapping, clbake_allocation *allocation, clbake_error *err)
{
    enum { SMALL_PART = 8 };
    if (!mapping->size || (!allocation->pinned && mapping->size < allocation->size / SMALL_PART)) {
        mapping->way = CLB_COPIED;
        return (mapping->bytes = clb_allocate(mapping->size, 1, err)) != NULL;
    }
    void *bytes = NULL;
    if (!allocation->pinned &&
        (allocation->pinned = clb_create_pinned(allocation->device, allocation->size, &bytes, err)))
        allocation->pinned_bytes = bytes;
    mapping->way = CLB_PINNED;
    mapping->bytes = allocation->pinned ? allocation->pinned_bytes + mapping->offset : NULL;
    return mapping->bytes != NULL;
}

static void free_mapping(clb_mapping *mapping)
{
    if (mapping->way == CLB_COPIED)
        free(mapping->bytes);
    free(mapping);
}

void *clbake_map(clbake_buffer buffer, clbake_access access, clbake_error *err)
{
    if (!clb_buffer_usable(&buffer, "clbake_map", err) || access < CLBAKE_READ || access > CLBAKE_READ_WRITE) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "clbake_map needs CLBAKE_READ, CLBAKE_WRITE or both");
        return NULL;
    }
    clbake_allocation *allocation = buffer.allocation;
    clb_mapping *mapping = clb_allocate(1, sizeof *mapping, err);
    if (!mapping)
        return NULL;
    *mapping = (clb_mapping){allocation->mappings, buffer.offset, buffer.size, access, CLB_IN_PLACE, NULL};
    bool ok = buffer.size && allocation->device->info.shares_memory
                  ? (mapping->bytes = map_in_place(&buffer, access, err)) != NULL
                  : find_room(mapping, allocation, err) &&
                        (!(access & CLBAKE_READ) || clb_transfer(&buffer, NULL, mapping->bytes, err));
    if (!ok) {
        free_mapping(mapping);
        return NULL;
    }
    allocation->mappings = mapping;
    return mapping->bytes;
}

static bool unmap_in_place(const clbake_buffer *buffer, void *bytes, clbake_error *err)
{
    const clbake_device *device = buffer->allocation->device;
    cl_int code = device->driver.cl->clEnqueueUnmapMemObject(device->info.queue, buffer->mem, bytes, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = device->driver.cl->clFinish(device->info.queue); // the next launch may be on another queue
    return code == CL_SUCCESS || clb_fail_driver(err, code, "unmapping a buffer on %s", device->info.name);
}

bool clbake_unmap(clbake_buffer buffer, clbake_error *err)
{
    if (clb_failed(err) || !clb_buffer_is_live(&buffer))
        return clb_buffer_usable(&buffer, "clbake_unmap", err);
    clb_mapping **link = &buffer.allocation->mappings;
    while (*link && ((*link)->offset != buffer.offset || (*link)->size != buffer.size))
        link = &(*link)->next;
    clb_mapping *mapping = *link;
    if (!mapping)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "clbake_unmap was given a buffer that is not mapped");
    *link = mapping->next;
    bool ok = mapping->way == CLB_IN_PLACE
                  ? unmap_in_place(&buffer, mapping->bytes, err)
                  : !(mapping->access & CLBAKE_WRITE) || clb_transfer(&buffer, mapping->bytes, NULL, err);
    free_mapping(mapping);
    return ok;
}

typedef struct host_memory {
    clb_owned owned;
    clbake_device *device;
    cl_mem pinned;
    void *bytes;
} host_memory;

static void release_host_memory(clb_owned *owned)
{
    host_memory *memory = (host_memory *)owned;
    clb_release_pinned(memory->device, memory->pinned, memory->bytes);
    free(memory);
}

void *clbake_alloc_host(clbake_device *device, size_t size, clbake_error *err)
{
    if (clb_failed(err) || !device) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "host memory was asked of no device");
        return NULL;
    }
    host_memory *memory = clb_allocate(1, sizeof *memory, err);
    if (!memory || !(memory->pinned = clb_create_pinned(device, size ? size : 1, &memory->bytes, err))) {
        free(memory);
        return NULL;
    }
    memory->device = device;
    clb_device_adopt(device, &memory->owned, release_host_memory);
    return memory->bytes;
}

static bool holds_bytes(const clb_owned *owned, const void *bytes)
{
    return ((const host_memory *)owned)->bytes == bytes;
}

bool clbake_free_host(clbake_device *device, void *bytes, clbake_error *err)
{
    // A transfer may still be using it.
    if (!clbake_finish(device, err))
        return false;
    return !bytes || clb_device_release_match(device, release_host_memory, holds_bytes, bytes) ||
           clb_fail(err, CLBAKE_BAD_ARGUMENT,
                    "clbake_free_host needs memory from clbake_alloc_host that is not yet freed");
}
