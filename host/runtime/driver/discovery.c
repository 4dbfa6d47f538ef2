#include "driver/discovery.h"

#include "driver/opencl.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 64, MOST_DEVICES = 256 };

static bool add_platform(clb_device_list *list, cl_platform_id platform, unsigned number, clbake_error *err)
{
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    // A platform without devices, or a broken one, must not hide the others.
    if (clb_cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS || !count)
        return true;
    clb_found_device *devices = realloc(list->devices, (list->count + count) * sizeof *devices);
    if (!devices)
        return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    list->devices = devices;
    for (unsigned i = 0; i < count && i < MOST_DEVICES; i++) {
        clb_found_device *device = &devices[list->count];
        *device = (clb_found_device){.id = ids[i], .platform_number = number, .device_number = i};
        if (clb_profile_query(&device->profile, ids[i], NULL))
            list->count++;
        else
            clb_profile_free(&device->profile);
    }
    return true;
}

bool clb_devices_list(clb_device_list *list, clbake_error *err)
{
    *list = (clb_device_list){0};
    if (!clb_opencl_start(err))
        return false;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (clb_cl.clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS || !count)
        return clb_fail(err, CLBAKE_NO_DRIVER, "no OpenCL driver is installed: install one (Debian: pocl-opencl-icd)");
    for (unsigned i = 0; i < count && i < MOST_PLATFORMS; i++)
        if (!add_platform(list, platforms[i], i, err))
            return false;
    return list->count ||
           clb_fail(err, CLBAKE_NO_DEVICE, "none of the %u OpenCL drivers installed has a device", count);
}

void clb_devices_free(clb_device_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        clb_profile_free(&list->devices[i].profile);
    free(list->devices);
    *list = (clb_device_list){0};
}

static bool contains_folded(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i]))
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

static bool matches(const clb_found_device *device, const char *wanted)
{
    const clb_profile *profile = &device->profile;
    if (strchr(wanted, ':') && !wanted[strspn(wanted, "0123456789:")]) {
        char numbers[32];
        snprintf(numbers, sizeof numbers, "%u:%u", device->platform_number, device->device_number);
        return strcmp(wanted, numbers) == 0;
    }
    if (strlen(wanted) == 3 && contains_folded(wanted, "cpu"))
        return profile->type & CL_DEVICE_TYPE_CPU;
    if (strlen(wanted) == 3 && contains_folded(wanted, "gpu"))
        return profile->type & CL_DEVICE_TYPE_GPU;
    // "PoCL" stands only in that platform's version string.
    return contains_folded(profile->name, wanted) || contains_folded(profile->platform_name, wanted) ||
           (!isdigit((unsigned char)*wanted) && contains_folded(profile->platform_version, wanted));
}

// A discrete GPU, then any GPU, then an accelerator; among equals, one that takes a portable image, best SPIR-V.
static unsigned merit(const clb_profile *profile)
{
    bool spirv = strstr(profile->il_versions, "SPIR-V") != NULL;
    bool portable = spirv || profile->spir_llvm || profile->compute_capability;
    unsigned kind = profile->type & CL_DEVICE_TYPE_GPU           ? (profile->shares_memory ? 2 : 3)
                    : profile->type & CL_DEVICE_TYPE_ACCELERATOR ? 1
                                                                 : 0;
    return kind * 4 + portable * 2 + spirv;
}

const clb_found_device *clb_devices_select(const clb_device_list *list, const char *wanted, clbake_error *err)
{
    if (!wanted || !*wanted)
        wanted = clb_setting("CLBAKE_DEVICE");
    const clb_found_device *best = NULL;
    char present[2048] = "";
    for (size_t i = 0; i < list->count; i++) {
        const clb_found_device *device = &list->devices[i];
        clb_append(present, sizeof present, "\n  %u:%u  %s (%s)", device->platform_number, device->device_number,
                   device->profile.name, device->profile.platform_name);
        if ((!wanted || matches(device, wanted)) && (!best || merit(&device->profile) > merit(&best->profile)))
            best = device;
    }
    if (!best)
        clb_set_error(err, CLBAKE_NO_DEVICE, CL_SUCCESS, "no device matches '%s'. The devices present are:%s",
                      wanted ? wanted : "", present);
    return best;
}
