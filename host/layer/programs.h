// What the layer knows of each program that was made from source, or linked from such.
#ifndef LAYER_PROGRAMS_H
#define LAYER_PROGRAMS_H

#include "layer/code.h"
#include "layer/handles.h"

typedef struct program_device {
    cl_device_id id;
    // What the layer says that the program is here. With CL_PROGRAM_BINARY_TYPE_NONE, the driver answers.
    cl_program_binary_type type;
    const char *options, *log;
    served_code *served; // of an executable; devices may share one
    buffer binary;       // once it has been asked for
} program_device;

typedef struct tracked_program {
    handle_entry entry; // each kernel that the layer made holds a reference too
    cl_program handle;
    cl_context context;
    bool stand_in; // the result of a link that the driver never saw; the handle is of an empty source

    pthread_mutex_t mutex; // guards the rest
    arena memory;
    ARRAY(program_device) devices;
    // What it was last made from. The driver's own executables keep no units, and objects keep them for a link.
    recorded_build made_from;
    cl_program joined; // holds the code of all devices, where they do not share one served_code
    cl_program twin;   // the same, built by the driver after all
    unsigned kernel_count;
    bool driver_counts_kernels; // in CL_PROGRAM_REFERENCE_COUNT
} tracked_program;

extern handle_table programs;

device_list devices_of_context(cl_context context);
tracked_program *program_track(cl_program handle, cl_context context, device_list devices);

// Locks the program, and makes the thread allocate from `scratch` until program_leave frees it. The program may be
// NULL.
typedef struct program_visit {
    tracked_program *program;
    arena scratch, *before;
} program_visit;
tracked_program *program_enter(program_visit *visit, cl_program handle);
// Unlocks early, before a call in which the driver may call the program back.
void program_unlock(program_visit *visit);
void program_leave(program_visit *visit);

// NULL if it is not one of the program's.
program_device *program_on(const tracked_program *program, cl_device_id device);
// The first device for which the layer says that the program is of this type, or with 0, of any.
program_device *program_served_as(const tracked_program *program, cl_program_binary_type type);

// In the thread's arena, without the device and the answers.
recorded_build copy_of_build(const recorded_build *build);
// Keeps a copy of the build in `made_from`.
void program_remember(tracked_program *program, const recorded_build *build);
// Replaces what the layer says of one device. Code that no device has any more is closed.
void program_set(tracked_program *program, program_device state);
// Leaves every device to the driver.
void program_forget(tracked_program *program);

// Of an executable that is served, in the order that its driver gave.
strings program_kernel_names(const tracked_program *program);

#endif
