// The kinds of image: which drivers take each, and how it becomes a program.
#ifndef CLB_KINDS_H
#define CLB_KINDS_H

#include "driver/driver.h"
#include "driver/profile.h"
#include "format/bundle.h"

// Devices of one identity, which all get the same image.
typedef struct clb_destination {
    const clb_driver *driver;
    cl_context context;
    const cl_device_id *devices;
    cl_uint count;
    const clb_profile *profile;
} clb_destination;

// Returns a built program. `bytes` is followed by a zero byte.
typedef cl_program clb_loader(const clb_destination *to, const unsigned char *bytes, size_t size, const char *options,
                              clbake_error *err);

typedef struct clb_kind {
    const char *name;
    bool (*taken_by)(const clb_profile *profile);
    // Whether a driver that takes the kind reads this image's version of it.
    bool (*readable)(const clb_image *image, const clb_profile *profile, clbake_error *why);
    clb_loader *load;
    const char *format_name; // what goes before the architecture, or else the format version
    bool dotted_version;
    bool machine_code;     // already compiled, so the cache has nothing to add
    bool kernels_may_vary; // the driver's own macros decide which kernels exist
} clb_kind;

// In order of choice; ends with a NULL name.
extern const clb_kind clb_kinds[];
const clb_kind *clb_kind_named(const char *name);

clb_loader clb_load_binary, clb_load_source;
// One binary for each of the destination's devices.
cl_program clb_load_binaries(const clb_destination *to, const unsigned char **binaries, const size_t *sizes,
                             const char *options, clbake_error *err);

// Whether the device has what the image's source was compiled to expect.
bool clb_requirements_met(const clb_image *image, const clb_profile *profile, clbake_error *why);

// Whether the image is for devices that lack an extension, which this one has but cannot be given in this kind.
bool clb_stands_in(const clb_image *image, const clb_profile *profile);

#endif
