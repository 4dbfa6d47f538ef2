// What a target provides. Each has a folder here, and a row in table.h.
#ifndef TARGETS_TARGET_H
#define TARGETS_TARGET_H

#include "model/lowered.h"
#include "pipeline/compilation.h"
#include "targets/table.h"

// One image in the making.
typedef struct image_job {
    const compilation *compilation;
    const target *target;
    clb_image image;
    buffer notes;          // for -v
    bool serves_no_device; // then the bundle does not get it
} image_job;

typedef struct target_kind {
    const char *name; // of the runtime's kind
    const family *family;

    // These two are for a kind that --target spells otherwise than by its name. `parse` lists the architectures that a
    // word stands for, and none if the word is not this kind's.
    const char *spelling;
    strings (*parse)(const char *word);
    // Before any compiling, to start tools or to refuse the target. May be NULL.
    void (*prepare)(const target *wanted);

    // The back end's output that the modules are made from. NULL if the image comes from the source, for all classes.
    const char *output;
    // Makes one such output of several, for the whole program. Without this, all kernels are lowered together.
    buffer (*join)(const compilation *from, parts outputs);
    // Makes a module's code, through the stage cache. NULL if the output is the code. `check` runs this too.
    buffer (*finish)(const compilation *from, const target *wanted, const lowered_module *module);

    // Sets what only the kind knows of the image, such as its producer. The rest is there, code included.
    void (*complete)(image_job *job);
    // For a kind that is made from a complete image of another: which that is. Then `output` to `finish` are not used.
    const struct target_kind *(*basis)(const request *asked);

    // A module's code as text, for `clbake disassemble`. NULL where only the driver knows the format.
    buffer (*disassemble)(const clb_image *image, buffer code);

    // In place of `family`, for a kind whose architectures each have their own.
    const family *(*family_for)(const char *architecture);
    // A kind that a bundle gets too, for the devices that refuse this one. May be NULL.
    const struct target_kind *fallback;
    bool takes_constants; // at load: its back end leaves markers, which survive in the code (model/constants.h)
} target_kind;

#define DECLARE_TARGET(name) extern const target_kind name##_target;
TARGET_TABLE(DECLARE_TARGET, DECLARE_TARGET)
extern const family spir_family, ptx_family;

// `disassemble`, for code that is text already.
static inline buffer code_as_it_is(const clb_image *image, buffer code)
{
    (void)image;
    return code;
}

// Adds each target that the word stands for, unless the request has it. False if the word is no target's.
bool add_targets_named(request *asked, const char *word);
// Like "spirv, spir and source".
const char *target_spellings(void);

#endif
