// clbake devices.
#include "command/command.h"

#include "driver/kinds.h"
#include "pipeline/profile_file.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

const clb_device_list *all_devices(void)
{
    static clb_device_list list;
    clbake_error err = {0};
    if (!list.count && !clb_devices_list(&list, &err))
        fatal("%s", err.message);
    return &list;
}

const clb_found_device *pick_device(const char *wanted)
{
    clbake_error err = {0};
    const clb_found_device *device = clb_devices_select(all_devices(), wanted, &err);
    if (!device)
        fatal("%s", err.message);
    return device;
}

static void describe_device(cJSON *out, const clb_found_device *device)
{
    const clb_profile *profile = &device->profile;
    strings kinds = {0};
    for (const clb_kind *kind = clb_kinds; kind->name; kind++)
        if (kind->taken_by(profile))
            PUSH(&kinds, kind->name);
    json_set_number(out, "platform_number", device->platform_number);
    json_set_number(out, "device_number", device->device_number);
    json_set_text(out, "name", profile->name);
    json_set_text(out, "type",
                  profile->type & CL_DEVICE_TYPE_CPU   ? "cpu"
                  : profile->type & CL_DEVICE_TYPE_GPU ? "gpu"
                                                       : "other");
    json_set_text(out, "platform", profile->platform_name);
    json_set_text(out, "driver_version", profile->driver_version);
    json_set_text(out, "version", profile->version);
    json_set_number(out, "compute_capability", profile->compute_capability);
    json_set_strings(out, "images", kinds);
    json_set_strings(out, "features", split(profile->features, " "));
}

int run_devices(const char *const *words)
{
    const char *wanted = NULL, *saved = NULL;
    bool json = false;
    while (*words)
        if (!take_flag(&words, "--json", &json) && !take_value(&words, "--device", &wanted) &&
            !take_value(&words, "--save", &saved))
            usage_error("devices does not take '%s'", *words);
    const clb_found_device *only = wanted || saved ? pick_device(wanted) : NULL;
    if (saved) {
        const char *text = profile_to_text(&only->profile);
        output_stage(saved, text, strlen(text));
        outputs_commit();
    }
    const clb_device_list *all = all_devices();
    cJSON *report = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(report, "devices");
    for (const clb_found_device *device = all->devices; device && device < all->devices + all->count; device++) {
        if (only && device != only)
            continue;
        cJSON *entry = json_append(list);
        describe_device(entry, device);
        unsigned sm = device->profile.compute_capability;
        if (!json)
            printf("%u:%u  %s (%s%s)\n     %s, driver %s\n     takes %s\n", device->platform_number,
                   device->device_number, device->profile.name, json_text(entry, "type"),
                   sm ? format(", sm_%u", sm) : "", device->profile.platform_name, device->profile.driver_version,
                   strings_join(json_strings(entry, "images"), ", "));
    }
    if (json)
        json_report(report);
    return EXIT_SUCCESS;
}
