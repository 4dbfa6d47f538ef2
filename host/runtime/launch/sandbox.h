// Copies of a launch's buffers and images, so that a kernel can run many times without touching the caller's data.
#ifndef CLB_SANDBOX_H
#define CLB_SANDBOX_H

#include "launch/device.h"

typedef struct clb_sandbox {
    clbake_device *device;
    cl_command_queue queue; // the device's timed one
    clbake_arg *args;       // the caller's, pointing at the copies
    clbake_buffer *parts;   // the same parts of the copies, one for each argument
    struct clb_copy *copies;
    unsigned count;
} clb_sandbox;

// Close the sandbox whether or not this succeeds.
bool clb_sandbox_open(clb_sandbox *sandbox, clbake_device *device, const clbake_arg *args, unsigned count,
                      clbake_error *err);
void clb_sandbox_close(clb_sandbox *sandbox);

// Gives all that the kernel may write the caller's contents again.
bool clb_sandbox_reset(const clb_sandbox *sandbox, clbake_error *err);
// A hash of all that the kernel may write.
bool clb_sandbox_result(const clb_sandbox *sandbox, uint64_t *hash, clbake_error *err);

#endif
