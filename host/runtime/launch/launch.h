// The steps of a launch, which tuning shares: check the arguments, plan, and submit the plan through an entry.
#ifndef CLB_LAUNCH_H
#define CLB_LAUNCH_H

#include "launch/program.h"

typedef struct clb_launch {
    clbake_device *device;
    clb_kernel *kernel; // locked
    const clbake_grid *grid;
    const clbake_arg *args;
    unsigned count;

    // Found in the arguments.
    size_t local_bytes[2]; // of the fixed local arguments, and for each item
    bool any_local;
    bool any_tracked;   // so the launch must be ordered against other queues (launch/order.h)
    bool any_displaced; // a part that the driver cannot be given as it is (launch/parts.h)
} clb_launch;

// Finds and locks the kernel, and checks the arguments. If it succeeds, unlock the kernel's mutex when done.
bool clb_launch_begin(clb_launch *launch, clbake_program *program, const char *name, const clbake_grid *grid,
                      const clbake_arg *args, unsigned count, clbake_error *err);

// The entry's limits, less what the local arguments leave no room for. Fails if that is everything.
bool clb_launch_limits(clb_group_limits *limits, const clb_launch *launch, const clb_entry *entry, clbake_error *err);

// Gives the entry the launch's arguments, where they changed, and enqueues the plan, with no regard to other queues.
// `last` is NULL if `to->events` is; else it receives an event for all that was enqueued. The caller releases them all.
bool clb_launch_submit(const clb_launch *launch, clb_entry *entry, const clb_plan *plan, const clb_submission *to,
                       cl_event *last, clbake_error *err);

// The same on the device's timed queue. Waits, and gives the kernel's time on the device. Finish the device first.
bool clb_launch_timed(const clb_launch *launch, clb_entry *entry, const clb_plan *plan, double *seconds,
                      clbake_error *err);

#endif
