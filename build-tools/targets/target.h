// The kinds of image that the tool makes. Each is one file, and one row of the table in target.c.
#ifndef TARGETS_TARGET_H
#define TARGETS_TARGET_H

#include "pipeline/request.h"

// One image in the making.
typedef struct making {
    const request *request;
    const branch *branch;
    const target *target;
    const unit *unit;
    clb_image image; // its requirements and kernels are filled in beforehand
    buffer notes;    // for -v
} making;

typedef struct target_kind {
    const char *name; // of the runtime's kind
    const family *family;
    // Sets the image's bytes, format version and producer.
    void (*make)(making *job);
    bool from_all_units;   // one image serves every class of devices
    void (*prepare)(void); // called before any compiling; may be NULL
} target_kind;

extern const family spir_family, ptx_family;
extern const target_kind spirv_target, spir_target, ptx_target, cubin_target, native_target, source_target;

// False if the name is no target's.
bool target_parse(target *parsed, const char *name);

making start_making(const request *asked, const branch *feeder, const target *wanted, const unit *compiled);
void set_image_bytes(clb_image *image, buffer bytes);

// Assembles the unit's PTX; with -v, notes each kernel's registers, spills and memory.
buffer assemble_ptx(making *job, unsigned sm);

#endif
