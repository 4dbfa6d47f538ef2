// A bundle's code on a device: the images that it may be given, and those pieces of them that the driver has built.
// A piece is an image's whole program or one of its modules. Each is loaded when it is first needed, and one that the
// driver refuses gives way to the next image's. Any thread may call these.
#ifndef CLB_CODE_H
#define CLB_CODE_H

#include "load/late.h"

typedef struct clb_piece {
    clb_part part;
    cl_program program;  // NULL until it is loaded
    const char *refusal; // why it did not load; NULL unless it was tried, and failed
    bool cached;
} clb_piece;

typedef struct clb_candidate {
    const clb_image *image;
    const clb_kind *kind;
    const char *options;
    clb_piece *pieces; // the whole program, then the modules: clb_kernel_entry's `module` is an index
} clb_candidate;

#define CLB_FORMS_OFF UINT32_MAX

typedef struct clb_code {
    clb_destination to;
    clb_bundle bundle;
    clb_late_values late;
    clb_candidate *candidates; // best first
    uint32_t candidate_count;
    uint32_t forms;         // CLB_FORMS_OFF, or the number of a fast form to take wherever it is right, or else 0
    char passed_over[2048]; // the other images, each with its reason
    clb_mutex *mutex;       // guards the pieces, and `info`
    clbake_load_info info;  // the image last loaded from, or else the first; the time is of all loading so far
} clb_code;

// Opens the bundle and chooses among its images, but gives the driver nothing. The bundle's bytes are read as they
// are needed, so they must last until clb_code_detach or clb_code_close. Close the code whether or not this succeeds.
bool clb_code_open(clb_code *code, const clb_destination *to, const clbake_bundle *where,
                   const clbake_load_options *options, clbake_error *err);
// Copies all that may still be loaded.
bool clb_code_detach(clb_code *code, clbake_error *err);
void clb_code_close(clb_code *code);

// Loads the best image now, unless its kernels can wait in modules of their own.
bool clb_code_prepare(clb_code *code, clbake_error *err);
clbake_load_info clb_code_info(clb_code *code);

// One program with every kernel. It is borrowed, as is the next one's. `from` may be NULL.
cl_program clb_code_whole(clb_code *code, const clb_candidate **from, clbake_error *err);
// A module of one image, counting from 1, with no falling back to another image.
cl_program clb_code_module(clb_code *code, const clb_candidate *candidate, uint32_t module, clbake_error *err);

typedef struct clb_found_kernel {
    cl_kernel handle; // the caller's to release
    const clb_candidate *from;
    const clb_kernel_entry *entry; // NULL for a kernel of a source image that only the driver's macros reveal
} clb_found_kernel;

// Creates the kernel from the first image that has it and loads.
bool clb_code_kernel(clb_code *code, const char *name, clb_found_kernel *found, clbake_error *err);

// Of these options, those that a driver needs again with its own binary of a program. The caller frees them.
char *clb_binary_options(const char *options, clbake_error *err);

#endif
