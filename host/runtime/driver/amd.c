#include "driver/amd.h"

#include "base/error.h"
#include "base/words.h"

#include <string.h>

// Code for a generic processor runs on each of its members.
static const struct generic {
    const char *name, *members;
} generics[] = {
    {"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
    {"gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"},
    {"gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"},
    {"gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"},
    {"gfx12-generic", "gfx1200 gfx1201"},
};

// The text up to the next colon, in both.
static bool same_part(const char *left, const char *right)
{
    size_t length = strcspn(left, ":");
    return length == strcspn(right, ":") && strncmp(left, right, length) == 0;
}

static bool has_setting(const char *device_name, const char *setting)
{
    for (const char *colon = strchr(device_name, ':'); colon; colon = strchr(colon + 1, ':'))
        if (same_part(colon + 1, setting))
            return true;
    return false;
}

bool clb_amd_runs_on(const char *target_id, const char *device_name)
{
    bool runs = same_part(target_id, device_name);
    for (const struct generic *each = generics; each < generics + CLB_COUNT(generics); each++)
        runs |= same_part(each->name, target_id) && clb_has_word(each->members, device_name, strcspn(device_name, ":"));
    for (const char *colon = strchr(target_id, ':'); colon; colon = strchr(colon + 1, ':'))
        runs = runs && has_setting(device_name, colon + 1);
    return runs;
}
