// What a compiling command is asked to do.
#ifndef PIPELINE_REQUEST_H
#define PIPELINE_REQUEST_H

#include "driver/discovery.h"
#include "format/constants.h"
#include "pipeline/options.h"
#include "support/features.h"

#define DEFAULT_TARGETS "spirv,spir,ptx"
enum { LARGEST_SOURCE = 64 << 20, MOST_VARIANTS = 1024 };

typedef struct variant {
    const char *name; // empty without --variant
    build_options options;
} variant;

typedef struct target {
    const struct target_kind *kind;
    const char *architecture; // such as "sm_90"; empty where the kind has none
} target;

typedef struct request {
    enum { MAKE_BUNDLE, MAKE_ONE_IMAGE, ONLY_CHECK } goal;
    strings sources;
    ARRAY(variant) variants;
    ARRAY(target) targets;
    ARRAY(clb_constant) constants;
    size_t fallback_count;            // the last targets were not asked for, but stand behind others
    bool targets_named;               // then a kernel that one cannot take is an error
    const clb_profile *device;        // portable images are for this alone; NULL for all devices
    const clb_profile *native_device; // for the native target
    const char *native_number;        // its "P:D"
    bool native_from_source;          // the driver builds it from the text, and not from a portable image
    strings local_sizes;              // "X,Y,Z" for a native image to hold code for
    feature_set required;
    bool may_lack_kernels; // then that gets no warning
    bool verbose;
} request;

// `list` is like --target's. An unknown name is wrong usage.
void request_add_targets(request *asked, const char *list);
bool request_has_target(const request *asked, const struct target_kind *kind);
// Sets the device for a native target, which on NVIDIA is a cubin.
void request_use_native_device(request *asked, const clb_found_device *device);
// Makes it a request for one plain image: for the portable profile, unless it has a device.
void request_one_image(request *asked);

#endif
