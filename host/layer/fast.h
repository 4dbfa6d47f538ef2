// Launching a kernel's fast form in its place. Each function takes NULL for a kernel that has none.
#ifndef LAYER_FAST_H
#define LAYER_FAST_H

#include "layer/layer.h"
#include "load/code.h"

typedef struct fast_kernel fast_kernel;

// NULL if the kernel has no form for this device.
fast_kernel *fast_kernel_new(clb_code *code, const clb_found_kernel *plain, const clb_signature *signature);
fast_kernel *fast_kernel_copy(fast_kernel *original, cl_kernel clone);
void fast_kernel_free(fast_kernel *kernel);

// False while no kernel may take a form, so that launches need not look theirs up.
bool fast_kernels_exist(void);
// From now on, every kernel runs its plain form, because the program has this function.
void fast_kernels_stop(const char *function);
void fast_kernel_keep_plain(fast_kernel *kernel);

// Notes what the driver was given. A size of 0 means that the argument is not known.
void fast_kernel_set(fast_kernel *kernel, cl_uint index, size_t size, const void *value);

// The parameters of clEnqueueNDRangeKernel.
typedef struct launch {
    cl_command_queue queue;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *wait;
    cl_event *event;
} launch;

// Enqueues a form as one command, if one is right for this launch and pays. Otherwise nothing was enqueued.
bool fast_kernel_enqueue(fast_kernel *kernel, const launch *asked);

#endif
