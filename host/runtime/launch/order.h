// Keeping commands on one buffer in the order of their calls, whichever queues they go to.
//
// A buffer that only the device's own queue has used costs nothing, since that queue keeps order. From its first use
// on another queue it is tracked: each command leaves an access, and waits for the other queues' accesses that overlap
// it, unless both only read.
#ifndef CLB_ORDER_H
#define CLB_ORDER_H

#include "launch/allocation.h"

// A part that a command reads or writes. A NULL allocation stands for a raw handle or an image.
typedef struct clb_use {
    clbake_allocation *allocation;
    size_t offset, size;
    bool writes;
} clb_use;

static inline clb_use clb_use_of(const clbake_buffer *buffer, bool writes)
{
    return (clb_use){buffer->allocation, buffer->offset, buffer->size, writes};
}

// For a command on the device's own queue: whether it needs clb_order_begin on this buffer's account.
static inline bool clb_note_use(clbake_allocation *allocation)
{
    if (atomic_load_explicit(&allocation->tracked, memory_order_relaxed))
        return true;
    atomic_store_explicit(&allocation->untracked_use, true, memory_order_relaxed);
    return false;
}

typedef struct clb_order {
    // Given by the caller.
    clbake_device *device;
    cl_command_queue queue;
    const clb_use *uses;
    unsigned use_count;

    // What the command must wait for; NULL if nothing.
    cl_event *wait;
    cl_uint wait_count;
    clb_other_queue *other; // NULL for the device's own queue
} clb_order;

// Finds what to wait for, beside the caller's own events. If it succeeds the device is locked: enqueue the command
// without blocking, then give its event, or NULL if that failed, to clb_order_end, which also flushes the queue.
bool clb_order_begin(clb_order *order, const cl_event *wait, cl_uint wait_count, clbake_error *err);
void clb_order_end(clb_order *order, cl_event event);

// Waits for all that a command with this use would have to come after.
bool clb_wait_for(clb_use use, clbake_error *err);
// Waits for every queue that the device has sent work to, and for `also` unless it is NULL.
bool clb_finish_all(clbake_device *device, cl_command_queue also, clbake_error *err);
// Waits for the queues that have work on raw handles and images, which may be any memory.
bool clb_finish_raw_work(clbake_device *device, clbake_error *err);

// An in-order queue that keeps times, which is no part of the ordering: finish before using it, and wait after.
cl_command_queue clb_timed_queue(clbake_device *device, clbake_error *err);

// Waits for every queue, and lets go of all but the device's own.
void clb_queues_close(clbake_device *device);

#endif
