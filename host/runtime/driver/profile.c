#include "driver/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool clb_profile_has(const clb_profile *profile, const char *feature)
{
    return clb_has_word(profile->features, feature, strlen(feature));
}

static bool add_features(clb_profile *profile, const char *names, clbake_error *err)
{
    size_t size = strlen(profile->features) + strlen(names) + 2;
    char *features = realloc(profile->features, size);
    if (!features)
        return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    profile->features = features;
    clb_append(features, size, " %s", names);
    return true;
}

static bool imply_feature(clb_profile *profile, bool condition, const char *name, clbake_error *err)
{
    return !condition || clb_profile_has(profile, name) || add_features(profile, name, err);
}

// Before OpenCL 3.0, a device's optional features follow from its version and other queries.
static bool add_implied_features(clb_profile *profile, clbake_error *err)
{
    static const char *const in_opencl_2[] = {
        "__opencl_c_generic_address_space",
        "__opencl_c_program_scope_global_variables",
        "__opencl_c_atomic_order_acq_rel",
        "__opencl_c_atomic_order_seq_cst",
        "__opencl_c_atomic_scope_device",
        "__opencl_c_atomic_scope_all_devices",
        "__opencl_c_work_group_collective_functions",
        "__opencl_c_pipes",
        "__opencl_c_device_enqueue",
    };
    bool opencl_2 = profile->opencl_version / 100 == 2;
    for (size_t i = 0; i < CLB_COUNT(in_opencl_2); i++)
        if (!imply_feature(profile, opencl_2, in_opencl_2[i], err))
            return false;
    return imply_feature(profile, profile->images, "__opencl_c_images", err) &&
           imply_feature(profile, profile->images && opencl_2, "__opencl_c_read_write_images", err) &&
           imply_feature(profile, clb_profile_has(profile, "cl_khr_subgroups"), "__opencl_c_subgroups", err);
}

bool clb_profile_complete(clb_profile *profile, clbake_error *err)
{
    if (strncmp(profile->version, "OpenCL ", strlen("OpenCL ")) == 0) {
        char *end;
        unsigned long major = strtoul(profile->version + strlen("OpenCL "), &end, 10);
        profile->opencl_version = (unsigned)(major * 100 + (*end == '.' ? strtoul(end + 1, NULL, 10) * 10 : 0));
    }
    profile->quirks = clb_quirks_of(profile->platform_name, profile->platform_version, profile->type);
    profile->spir_llvm = clb_profile_has(profile, "cl_khr_spir") ? profile->quirks.spir_llvm : 0;
    if (!profile->quirks.takes_ptx)
        profile->compute_capability = 0;
    // The vector width is there because virtual machines give different processors one name.
    snprintf(profile->identity, sizeof profile->identity, "%s; %s; driver %s; %s; %s; vectors of %u", profile->name,
             profile->version, profile->driver_version, profile->platform_name, profile->platform_version,
             (unsigned)profile->vector_width);
    return add_implied_features(profile, err);
}

static bool query_language_features(clb_profile *profile, const cl_icd_dispatch *cl, cl_device_id device,
                                    clbake_error *err)
{
    size_t size = 0;
    if (cl->clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_FEATURES, 0, NULL, &size) != CL_SUCCESS || !size)
        return true;
    cl_name_version *features = clb_allocate(size, 1, err);
    bool ok = features != NULL;
    if (ok && cl->clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_FEATURES, size, features, NULL) == CL_SUCCESS)
        for (size_t i = 0; ok && i < size / sizeof *features; i++)
            ok = imply_feature(profile, true, features[i].name, err);
    free(features);
    return ok;
}

// Each part of cl_ext_float_atomics is optional, and a driver need not list the parts' macros among its features.
static bool query_float_atomics(clb_profile *profile, const cl_icd_dispatch *cl, cl_device_id device, clbake_error *err)
{
    enum { SINGLE_CAPABILITIES = 0x4231, LOCAL_SHIFT = 16 };
    static const int bits[] = {32, 64, 16}; // in the order of their queries
    static const char *const operations[] = {"load_store", "add", "min_max"};
    for (unsigned i = 0; i < CLB_COUNT(bits) && clb_profile_has(profile, "cl_ext_float_atomics"); i++) {
        cl_bitfield has = 0;
        cl->clGetDeviceInfo(device, SINGLE_CAPABILITIES + i, sizeof has, &has, NULL);
        for (unsigned local = 0; local < 2; local++)
            for (unsigned o = bits[i] != 16; o < CLB_COUNT(operations); o++) {
                char name[64];
                snprintf(name, sizeof name, "__opencl_c_ext_fp%d_%s_atomic_%s", bits[i], local ? "local" : "global",
                         operations[o]);
                if (!imply_feature(profile, has >> (local * LOCAL_SHIFT + o) & 1, name, err))
                    return false;
            }
    }
    return true;
}

bool clb_profile_query(clb_profile *profile, const cl_icd_dispatch *cl, cl_device_id device, clbake_error *err)
{
    *profile = (clb_profile){0};
#define QUERY(name, field)                                                                                             \
    {                                                                                                                  \
        name, #name, sizeof profile->field, &profile->field                                                            \
    }
    const struct {
        cl_device_info query;
        const char *name;
        size_t size;
        void *value;
    } numbers[] = {
        {CL_DEVICE_PLATFORM, "CL_DEVICE_PLATFORM", sizeof(cl_platform_id), &profile->platform},
        QUERY(CL_DEVICE_TYPE, type),
        QUERY(CL_DEVICE_ADDRESS_BITS, address_bits),
        QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, vector_width),
        QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, compute_units),
        QUERY(CL_DEVICE_ENDIAN_LITTLE, little_endian),
        QUERY(CL_DEVICE_IMAGE_SUPPORT, images),
        QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, shares_memory),
        QUERY(CL_DEVICE_LOCAL_MEM_SIZE, local_memory),
    };
    for (size_t i = 0; i < CLB_COUNT(numbers); i++) {
        cl_int code = cl->clGetDeviceInfo(device, numbers[i].query, numbers[i].size, numbers[i].value, NULL);
        if (code != CL_SUCCESS)
            return clb_fail_driver(err, code, "asking a device for %s", numbers[i].name);
    }
    size_t items[16] = {0};
    cl->clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items, NULL);
    for (int d = 0; d < 3; d++)
        profile->most_items[d] = items[d] ? items[d] : 1;
    if (!(profile->name = clb_device_text(cl, device, CL_DEVICE_NAME)) ||
        !(profile->version = clb_device_text(cl, device, CL_DEVICE_VERSION)) ||
        !(profile->driver_version = clb_device_text(cl, device, CL_DRIVER_VERSION)) ||
        !(profile->il_versions = clb_device_text(cl, device, CL_DEVICE_IL_VERSION)) ||
        !(profile->features = clb_device_text(cl, device, CL_DEVICE_EXTENSIONS)) ||
        !(profile->platform_name = clb_platform_text(cl, profile->platform, CL_PLATFORM_NAME)) ||
        !(profile->platform_version = clb_platform_text(cl, profile->platform, CL_PLATFORM_VERSION)))
        return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    if (clb_profile_has(profile, "cl_nv_device_attribute_query")) {
        cl_uint major = 0, minor = 0;
        cl->clGetDeviceInfo(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major, NULL);
        cl->clGetDeviceInfo(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, sizeof minor, &minor, NULL);
        profile->compute_capability = major * 10 + minor;
    }
    return query_language_features(profile, cl, device, err) && query_float_atomics(profile, cl, device, err) &&
           clb_profile_complete(profile, err);
}

void clb_profile_free(clb_profile *profile)
{
    free(profile->name);
    free(profile->version);
    free(profile->driver_version);
    free(profile->platform_name);
    free(profile->platform_version);
    free(profile->il_versions);
    free(profile->features);
    *profile = (clb_profile){0};
}
