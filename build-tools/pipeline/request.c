#include "pipeline/request.h"

#include "pipeline/profile_file.h"
#include "targets/target.h"

void request_add_targets(request *asked, const char *list)
{
    strings names = split(list, ",");
    FOR_EACH (name, names)
        if (!add_targets_named(asked, *name))
            usage_error("unknown target '%s'; the targets are %s", *name, target_spellings());
    if (!names.count)
        usage_error("--target needs at least one target");
    for (size_t i = 0; i < asked->targets.count; i++) {
        const target_kind *fallback = asked->targets.items[i].kind->fallback;
        if (fallback && !request_has_target(asked, fallback))
            asked->fallback_count += add_targets_named(asked, fallback->name);
    }
}

bool request_has_target(const request *asked, const target_kind *kind)
{
    FOR_EACH (each, asked->targets)
        if (each->kind == kind)
            return true;
    return false;
}

void request_use_native_device(request *asked, const clb_found_device *device)
{
    asked->native_device = &device->profile;
    asked->native_number = format("%u:%u", device->platform_number, device->device_number);
    FOR_EACH (each, asked->targets)
        if (each->kind == &native_target && device->profile.compute_capability)
            *each = (target){&cubin_target, format("sm_%u", device->profile.compute_capability)};
}

void request_one_image(request *asked)
{
    asked->goal = MAKE_ONE_IMAGE;
    asked->targets_named = true;
    asked->targets.count -= asked->fallback_count;
    if (!asked->device)
        asked->device = portable_profile(options_standard(&asked->variants.items[0].options));
}
