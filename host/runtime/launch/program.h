// A program loaded on a device, and the state that makes launching its kernels cheap.
#ifndef CLB_PROGRAM_H
#define CLB_PROGRAM_H

#include "launch/device.h"
#include "launch/plan.h"
#include "load/choice.h"

// What an argument was last set to. Vectors and structs are set on every launch.
typedef struct clb_set_arg {
    uint64_t bits;
    size_t size; // 0: not known
} clb_set_arg;

// The tuned local size for ranges of about one size.
typedef struct clb_size_class {
    struct clb_size_class *next;
    uint32_t id;
    size_t local[3]; // zero if it has not been tuned
} clb_size_class;

typedef struct clb_kernel {
    const char *name;
    clb_facts facts;
    clb_mutex *mutex; // guards the rest, since a cl_kernel's arguments are shared state
    cl_kernel handle; // made at first use
    cl_uint arg_count;
    clb_set_arg *args;
    clb_group_limits limits;
    cl_ulong local_arrays_size;
    clb_size_class *size_classes;
    clbake_grid planned; // `plan` is for this range, and for this much local memory in arguments
    size_t planned_local[2];
    clb_plan plan;
} clb_kernel;

struct clbake_program {
    clb_owned owned;
    clbake_device *device;
    cl_program handle;
    clb_deferred deferred; // then `handle` is made only if it is asked for, under the device's mutex
    clb_bundle bundle;     // its index only
    uint64_t code_id;      // names the code in the cache
    bool precompiled;
    char *log, *names;
    clb_kernel *kernels; // sorted by name
    size_t kernel_count;
};

// Returns the kernel locked, with its handle made and the argument count checked.
clb_kernel *clb_kernel_acquire(clbake_program *program, const char *name, const clbake_grid *grid,
                               const clbake_arg *args, unsigned count, clbake_error *err);

// The kernel's limits, less what per-item local arguments leave no room for.
clb_group_limits clb_kernel_limits(const clbake_program *program, const clb_kernel *kernel, const clbake_arg *args);

// Checks the arguments, and sets those that changed and are not local.
bool clb_kernel_set(const clbake_program *program, clb_kernel *kernel, const clbake_arg *args, clbake_error *err);
// Sets all the arguments that changed, and enqueues the plan. `events` is NULL, or receives one for each part.
bool clb_kernel_enqueue(const clbake_program *program, clb_kernel *kernel, const clb_plan *plan,
                        const clbake_grid *grid, const clbake_arg *args, cl_event *events, clbake_error *err);

// The tuned local size for this range, from memory or the cache; NULL if there is none.
const size_t *clb_tuned_get(const clbake_program *program, clb_kernel *kernel, const clbake_grid *grid);
void clb_tuned_put(const clbake_program *program, clb_kernel *kernel, const clbake_grid *grid, const size_t local[3]);

#endif
