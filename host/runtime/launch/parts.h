// Giving a kernel a part that does not start where its buffer does. In virtual memory that is just an address, and
// elsewhere a sub-buffer that clbake_part made. A part that has neither is displaced: each launch makes a sub-buffer
// for it where the driver allows one there, and otherwise a copy.
#ifndef CLB_PARTS_H
#define CLB_PARTS_H

#include "launch/allocation.h"
#include "launch/entry.h"

static inline bool clb_is_buffer(const clbake_arg *arg)
{
    return arg->kind == CLBAKE_ARG_BUFFER || arg->kind == CLBAKE_ARG_CONST_BUFFER;
}

static inline bool clb_is_displaced(const clbake_buffer *buffer)
{
    return buffer->offset && buffer->allocation && !buffer->allocation->address && !buffer->sub_buffer;
}

// Sets the displaced arguments and enqueues the plan, between the copies that they need. As clb_launch_submit.
bool clb_enqueue_displaced(const clbake_device *device, clb_entry *entry, const clbake_arg *args, unsigned count,
                           const clb_plan *plan, const clb_submission *to, cl_event *last, clbake_error *err);

#endif
