#include "driver/discovery.h"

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
    if (list->driver.cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS ||
        !count)
        return true;
    clb_found_device *devices = realloc(list->devices, (list->count + count) * sizeof *devices);
    if (!devices)
        return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    list->devices = devices;
    for (unsigned i = 0; i < count && i < MOST_DEVICES; i++) {
        clb_found_device *device = &devices[list->count];
        *device = (clb_found_device){.id = ids[i], .platform_number = number, .device_number = i};
        if (clb_profile_query(&device->profile, list->driver.cl, ids[i], NULL))
            list->count++;
        else
            clb_profile_free(&device->profile);
    }
    return true;
}

bool clb_devices_list(clb_device_list *list, clbake_error *err)
{
    *list = (clb_device_list){0};
    if (!clb_driver_open(&list->driver, err))
        return false;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (list->driver.cl->clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS || !count)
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

static bool takes_default_images(const clb_profile *profile)
{
    return profile->address_bits == 64 && profile->little_endian &&
           (clb_takes_spirv(profile) || profile->spir_llvm || profile->compute_capability);
}

static bool is_better(const clb_found_device *device, const clb_found_device *other)
{
    long long merits[2][5];
    for (int i = 0; i < 2; i++) {
        const clb_found_device *each = i ? other : device;
        const clb_profile *profile = &each->profile;
        bool gpu = profile->type & CL_DEVICE_TYPE_GPU;
        // The first that differs decides.
        merits[i][0] = each->judged ? -(long long)each->unloadable : takes_default_images(profile);
        merits[i][1] = gpu ? 2 : (profile->type & CL_DEVICE_TYPE_ACCELERATOR) != 0;
        merits[i][2] = !profile->quirks.indirect;
        merits[i][3] = gpu && !profile->shares_memory;
        merits[i][4] = !gpu && clb_takes_spirv(profile); // of two drivers for a processor, the newer
    }
    for (size_t m = 0; m < CLB_COUNT(merits[0]); m++)
        if (merits[0][m] != merits[1][m])
            return merits[0][m] > merits[1][m];
    return false;
}

const clb_found_device *clb_devices_select(const clb_device_list *list, const char *wanted, clbake_error *err)
{
    if (!wanted || !*wanted)
        wanted = *list->driver.settings.device ? list->driver.settings.device : NULL;
    const clb_found_device *best = NULL;
    char present[2048] = "";
    for (size_t i = 0; i < list->count; i++) {
        const clb_found_device *device = &list->devices[i];
        clb_append(present, sizeof present, "\n  %u:%u  %s (%s)", device->platform_number, device->device_number,
                   device->profile.name, device->profile.platform_name);
        if ((!wanted || matches(device, wanted)) && (!best || is_better(device, best)))
            best = device;
    }
    if (!best)
        clb_set_error(err, CLBAKE_NO_DEVICE, CL_SUCCESS, "no device matches '%s'. The devices present are:%s",
                      wanted ? wanted : "", present);
    return best;
}
