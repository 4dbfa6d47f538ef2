// What a device is and which images it can take: all that choosing or compiling an image depends on.
#ifndef CLB_PROFILE_H
#define CLB_PROFILE_H

#include "driver/opencl.h"
#include "driver/quirks.h"

#include <string.h>

typedef struct clb_profile {
    char *name, *version, *driver_version, *platform_name, *platform_version;
    char *il_versions;
    char *features; // extensions and OpenCL C features, separated by spaces
    cl_device_type type;
    cl_uint address_bits, vector_width, compute_units;
    cl_bool little_endian, images, shares_memory;
    cl_ulong local_memory;
    cl_uint compute_capability; // NVIDIA's, as in sm_90; else 0
    cl_platform_id platform;
    size_t most_items[3]; // along each side of a work-group

    // Derived from the above by clb_profile_complete.
    unsigned opencl_version; // as in __OPENCL_VERSION__
    unsigned spir_llvm;      // the newest LLVM whose bitcode the driver reads; 0 if it is not known to take SPIR
    clb_quirks quirks;
    char identity[1024]; // a driver's binary is trusted only where this is the same
} clb_profile;

// Free the profile whether or not these succeed.
bool clb_profile_query(clb_profile *profile, const cl_icd_dispatch *cl, cl_device_id device, clbake_error *err);
bool clb_profile_complete(clb_profile *profile, clbake_error *err);
void clb_profile_free(clb_profile *profile);

bool clb_profile_has(const clb_profile *profile, const char *feature);

static inline bool clb_takes_spirv(const clb_profile *profile)
{
    return strstr(profile->il_versions, "SPIR-V") != NULL;
}

#endif
