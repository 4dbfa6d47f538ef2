// The record behind a clbake_buffer and all its parts. Records are used again but never given back to the system, so a
// buffer that was freed can always be told from a live one: its id is no longer its record's.
#ifndef CLB_ALLOCATION_H
#define CLB_ALLOCATION_H

#include "launch/device.h"

#include <stdatomic.h>

// A part that is lent to the host.
typedef struct clb_mapping {
    struct clb_mapping *next;
    size_t offset, size;
    clbake_access access;
    enum { CLB_IN_PLACE, CLB_PINNED, CLB_COPIED } way;
    void *bytes;
} clb_mapping;

// A command that may still be using a part (launch/order.h).
typedef struct clb_access {
    struct clb_access *next;
    size_t offset, size;
    bool writes;
    cl_command_queue queue; // NULL if the queue keeps no order
    cl_event event;
} clb_access;

// The driver's sub-buffer for a part. It lasts as long as the buffer, since kernels remember their arguments.
typedef struct clb_sub_buffer {
    struct clb_sub_buffer *next;
    size_t offset, size;
    cl_mem mem;
} clb_sub_buffer;

typedef struct clbake_allocation {
    clb_owned owned;
    uint64_t id;           // no other buffer of the process has had it; 0 while the record is spare
    clbake_device *device; // NULL once the device is closed
    cl_mem mem;            // NULL for a size of 0
    size_t size;
    bool borrowed; // the memory is the caller's, and may overlap any other
    char *address; // in shared virtual memory; NULL unless the device's buffers are virtual
    clb_mapping *mappings;
    cl_mem pinned; // made at the first mapping, on a device with memory of its own
    char *pinned_bytes;

    atomic_bool tracked;          // another queue has used it, so every command on it leaves an access
    atomic_bool untracked_use;    // the device's queue may have a command on it that left none
    atomic_bool given_by_address; // so a kernel may be using it with no reference to `mem`
    clb_access *accesses;
    clb_sub_buffer *sub_buffers;
    struct clbake_allocation *next_spare;
} clbake_allocation;

static inline bool clb_ranges_overlap(size_t a, size_t a_size, size_t b, size_t b_size)
{
    return a < b + b_size && b < a + a_size;
}

static inline bool clb_buffer_is_live(const clbake_buffer *buffer)
{
    return buffer->allocation && buffer->allocation->id == buffer->id;
}

// Why the buffer cannot be used on this device now, to follow "a buffer that"; NULL if it can. It is not a raw handle.
const char *clb_buffer_fault(const clbake_buffer *buffer, const clbake_device *device);
// Fails with that, or on a raw handle, naming the call.
bool clb_buffer_usable(const clbake_buffer *buffer, const char *call, clbake_error *err);

// NULL where the driver cannot start one there. The caller releases it.
cl_mem clb_create_sub_buffer(const clbake_device *device, const clbake_buffer *part);

// A buffer in host memory, which the device can reach directly.
cl_mem clb_create_pinned(const clbake_device *device, size_t size, void **bytes, clbake_error *err);
void clb_release_pinned(const clbake_device *device, cl_mem pinned, void *bytes);

// For a device that is closing, once it has released all that it owns.
void clb_allocations_close(clbake_device *device);

#endif
