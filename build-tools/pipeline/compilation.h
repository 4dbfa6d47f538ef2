// The state of a build. docs/architecture.md defines the terms.
#ifndef PIPELINE_COMPILATION_H
#define PIPELINE_COMPILATION_H

#include "model/description.h"
#include "model/lowered.h"
#include "pipeline/request.h"
#include "pipeline/stages.h"
#include "targets/family.h"

// Devices that the source cannot tell apart.
typedef struct device_class {
    feature_set off;          // what they lack, beyond what the family does
    feature_set some_off;     // of those, features of which they may lack only some
    feature_set unadvertised; // usable, though their driver does not define the macros
    unsigned version;
} device_class;

// Which devices an image is true to.
typedef struct condition {
    feature_set has, lacks;
    unsigned from, below;
} condition;

// What the front end made of one source file.
typedef struct source_result {
    const char *path, *log;
    const char *describer_log; // NULL unless clbake-describe failed
    buffer bitcode;
    description description;
    complaints complaints;
    bool compiled;
} source_result;

// What became of one slice.
typedef struct slice_result {
    const struct compilation *compilation;
    uint32_t index;
    lowered_slice lowered;
    buffer *code; // for each of its modules, one for each target of the exploration
} slice_result;

// The sources, as one class of devices sees them.
typedef struct compilation {
    const struct exploration *exploration;
    device_class devices;

    enum { BUILT, REFUSED, FAILED } state; // refused: by the source's own #error
    source_result *sources;                // one for each of the request's
    feature_set tested;
    bool tests_version;
    analysis analysis;
    slice_result *slices; // one for each of the analysis's; NULL if no target needs code
    uint64_t code_hash;
    condition when;
} compilation;
typedef ARRAY(compilation *) compilations;

// All the compilations of one variant for one family, or for one device.
typedef struct exploration {
    const request *request;
    const variant *variant;
    const family *family;
    const clb_profile *device; // NULL for all devices
    ARRAY(const target *) targets;
    stages *stages;
    bool strict;         // it feeds a named target, which may not leave a kernel out
    bool has_all;        // it feeds the source target, which lacks no kernel
    bool one_slice;      // its kernels are lowered together
    bool constants_open; // until load; else they have their defaults
    const char *unfit;   // why it was not explored

    compilations all;      // the first has every feature
    compilations distinct; // those that become images, with their conditions merged
} exploration;

static inline const build_options *options_of(const compilation *subject)
{
    return &subject->exploration->variant->options;
}

// All that its devices cannot do.
static inline feature_set features_lacked(const compilation *subject)
{
    return with_dependents(subject->devices.off | subject->exploration->family->never);
}

static inline bool is_omitted(const kernel_report *kernel)
{
    return *kernel->entry.omitted;
}

#endif
