// A program loaded on a device, and the state that makes launching its kernels cheap.
#ifndef CLB_PROGRAM_H
#define CLB_PROGRAM_H

#include "launch/device.h"
#include "launch/forms.h"
#include "load/code.h"

// What tuning found best.
#define CLB_PLAIN_FORM UINT32_MAX
typedef struct clb_preference {
    uint32_t form;   // a fast form's number from 1, or CLB_PLAIN_FORM; 0 leaves the choice
    size_t local[3]; // for that form; zero leaves the choice
} clb_preference;

typedef struct clb_kernel {
    const char *name;
    clb_mutex *mutex; // guards the rest, which is filled in at first use
    clb_entry plain;  // the kernel as it was written: its first entry
    clb_forms forms;
    clb_facts facts;
    const clb_candidate *from;      // the image that `plain` came from; NULL for clbake_load_source
    const clb_kernel_entry *record; // the kernel's, in that image; may be NULL
    uint64_t code_id;               // names its code in the cache
    struct clb_size_class *size_classes;
    clbake_grid planned; // `plan` is for this range, and for this much local memory in arguments
    size_t planned_local[2];
    clb_plan plan;
    clb_preference tuned; // for that range
} clb_kernel;

struct clbake_program {
    clb_owned owned;
    clbake_device *device;
    clb_code code;             // unused for clbake_load_source
    clb_signatures signatures; // read when first asked for, under the code's mutex
    cl_program from_source;    // for clbake_load_source, as are the next two
    uint64_t source_id;
    char *log;
    char *names;         // as the driver lists them, where its own macros decide which kernels there are
    clb_kernel *kernels; // sorted by name
    size_t kernel_count;
};

// The tuned choice for ranges of about one size.
typedef struct clb_size_class {
    struct clb_size_class *next;
    uint64_t id;
    clb_preference best; // zero if it has not been tuned
} clb_size_class;

// Returns the kernel locked, with its plain entry open and the argument count checked.
clb_kernel *clb_kernel_acquire(clbake_program *program, const char *name, unsigned count, clbake_error *err);

#endif
