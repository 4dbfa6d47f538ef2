#include "pipeline/profile_file.h"

#include "support/features.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_PROFILE = 1 << 20 };

static const struct key {
    const char *name;
    enum { TEXT, UINT, ULONG } type;
    size_t offset;
    bool needed;
} keys[] = {
    {"CL_DEVICE_NAME", TEXT, offsetof(clb_profile, name), false},
    {"CL_DEVICE_VERSION", TEXT, offsetof(clb_profile, version), true},
    {"CL_DRIVER_VERSION", TEXT, offsetof(clb_profile, driver_version), false},
    {"CL_PLATFORM_NAME", TEXT, offsetof(clb_profile, platform_name), false},
    {"CL_PLATFORM_VERSION", TEXT, offsetof(clb_profile, platform_version), false},
    {"CL_DEVICE_IL_VERSION", TEXT, offsetof(clb_profile, il_versions), false},
    {"CL_DEVICE_EXTENSIONS", TEXT, offsetof(clb_profile, features), true},
    {"CL_DEVICE_TYPE", ULONG, offsetof(clb_profile, type), false},
    {"CL_DEVICE_ADDRESS_BITS", UINT, offsetof(clb_profile, address_bits), true},
    {"CL_DEVICE_ENDIAN_LITTLE", UINT, offsetof(clb_profile, little_endian), false},
    {"CL_DEVICE_IMAGE_SUPPORT", UINT, offsetof(clb_profile, images), false},
    {"CL_DEVICE_LOCAL_MEM_SIZE", ULONG, offsetof(clb_profile, local_memory), false},
    {"CL_DEVICE_COMPUTE_CAPABILITY_NV", UINT, offsetof(clb_profile, compute_capability), false},
};

const char *profile_to_text(const clb_profile *profile)
{
    buffer text = {0};
    buffer_print(&text, "# A device profile, for clbake's --profile.\n");
    for (const struct key *key = keys; key < keys + COUNT(keys); key++) {
        const void *field = (const char *)profile + key->offset;
        if (key->type == TEXT)
            buffer_print(&text, "%s=\"%s\"\n", key->name, *(char *const *)field);
        else
            buffer_print(&text, "%s=%llu\n", key->name,
                         key->type == UINT ? *(const cl_uint *)field : (unsigned long long)*(const cl_ulong *)field);
    }
    return text.data;
}

// The last value given for the key, without its quotes.
static const char *value_of(strings lines, const char *key)
{
    const char *found = NULL, *start = format("%s=", key);
    FOR_EACH (line, lines) {
        const char *value = after(*line + strspn(*line, " \t"), start), *close = value ? strrchr(value, '"') : NULL;
        if (value)
            found = *value == '"' && close > value ? format("%.*s", (int)(close - value - 1), value + 1) : value;
    }
    return found;
}

static const char *read_key(clb_profile *profile, const struct key *key, const char *value)
{
    void *field = (char *)profile + key->offset;
    if (!value && key->needed)
        return format("it has no line %s=...", key->name);
    if (key->type == TEXT) {
        *(char **)field = format("%s", value ? value : "");
    } else if (value) {
        char *end = NULL;
        unsigned long long number = strtoull(value, &end, 10);
        if (end == value || end[strspn(end, " \t")] || strchr(value, '-') || (key->type == UINT && number > UINT32_MAX))
            return format("%s is '%s', which is not a valid number", key->name, value);
        if (key->type == UINT)
            *(cl_uint *)field = (cl_uint)number;
        else
            *(cl_ulong *)field = number;
    }
    return NULL;
}

const char *profile_from_text(clb_profile *profile, const char *text)
{
    *profile = (clb_profile){.little_endian = CL_TRUE};
    strings lines = split(after(text, "\xEF\xBB\xBF") ? text + 3 : text, "\r\n");
    for (const struct key *key = keys; key < keys + COUNT(keys); key++) {
        const char *problem = read_key(profile, key, value_of(lines, key->name));
        if (problem)
            return problem;
    }
    // The runtime grows this list with realloc.
    const char *language_features = value_of(lines, "CL_DEVICE_OPENCL_C_FEATURES");
    char *features = strdup(format("%s %s", profile->features, language_features ? language_features : ""));
    profile->features = features;
    if (!features || !clb_profile_complete(profile, NULL))
        fatal("out of memory");
    features = profile->features;
    profile->features = format("%s", features);
    free(features);
    if (profile->address_bits != 32 && profile->address_bits != 64)
        return "CL_DEVICE_ADDRESS_BITS is neither 32 nor 64";
    return profile->opencl_version >= 100 ? NULL : "CL_DEVICE_VERSION does not start like \"OpenCL 1.2\"";
}

const clb_profile *profile_read(const char *path)
{
    clb_profile *profile = allocate(sizeof *profile);
    const char *problem = profile_from_text(profile, read_file(path, LARGEST_PROFILE).data);
    if (problem)
        fatal("%s is not a device profile in UTF-8: %s. `clbake devices --save FILE` writes one", path, problem);
    if (!*profile->name)
        profile->name = format("%s", path);
    return profile;
}

const clb_profile *portable_profile(unsigned standard)
{
    feature_set features = COMMON_FEATURES;
    if (standard >= 300)
        features |= ONLY(ACQUIRE_RELEASE) | ONLY(SEQUENTIAL_ORDER) | ONLY(DEVICE_SCOPE);
    unsigned version = standard < 120 ? 120 : standard;
    clb_profile *profile = allocate(sizeof *profile);
    profile_from_text(profile, format("CL_DEVICE_NAME=the portable profile\nCL_DEVICE_VERSION=OpenCL %u.%u\n"
                                      "CL_DEVICE_ADDRESS_BITS=64\nCL_DEVICE_IMAGE_SUPPORT=1\n"
                                      "CL_DEVICE_EXTENSIONS=__opencl_c_int64 %s\n",
                                      version / 100, version / 10 % 10, strings_join(feature_names(features), " ")));
    return profile;
}
