#include "load/choice.h"

#include <string.h>

typedef enum fit { UNFIT, TRUE_TO_DEVICE, STAND_IN } fit;

static fit fit_of(const clb_image *image, const clb_kind *kind, const clb_profile *profile, const char *only,
                  clbake_error *why)
{
    if (only && strcmp(only, kind->name) != 0)
        clb_set_error(why, CLBAKE_NO_IMAGE, CL_SUCCESS, "only %s was asked for", only);
    else if (!kind->taken_by(profile))
        clb_set_error(why, CLBAKE_NO_IMAGE, CL_SUCCESS, "the driver does not take this kind");
    else if (clb_requirements_met(image, profile, why) && (!kind->readable || kind->readable(image, profile, why)))
        return TRUE_TO_DEVICE;
    else if (clb_stands_in(image, profile))
        return STAND_IN;
    return UNFIT;
}

static const char *find_variant(const clb_bundle *bundle, const char *wanted, clbake_error *err)
{
    char names[1024] = "";
    for (uint32_t i = 0; i < bundle->image_count; i++) {
        const char *variant = bundle->images[i].variant;
        if (!wanted || strcmp(variant, wanted) == 0)
            return variant;
        if (*variant && !clb_has_word(names, variant, strlen(variant)))
            clb_append(names, sizeof names, " %s", variant);
    }
    clb_set_error(err, CLBAKE_NO_VARIANT, CL_SUCCESS, "%s has no variant '%s'. It has:%s", bundle->name,
                  wanted ? wanted : "", *names ? names : " none; add them with --variant NAME:OPTIONS");
    return NULL;
}

static bool check_kind(const char *only, clbake_error *err)
{
    if (only && !clb_kind_named(only)) {
        char names[128] = "";
        for (const clb_kind *kind = clb_kinds; kind->name; kind++)
            clb_append(names, sizeof names, " %s", kind->name);
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "'%s' is not a kind of image (CLBAKE_IMAGE). The kinds:%s", only,
                        names);
    }
    return true;
}

// The first portable kind that the driver takes and the bundle lacks; failing that, the driver's own binary.
const char *clb_covering_target(const clb_bundle *bundle, const clb_profile *profile)
{
    if (clb_kind_named("amd")->taken_by(profile))
        return profile->name;
    for (const clb_kind *kind = clb_kinds; kind->name; kind++) {
        bool wanted = !kind->machine_code && !kind->kernels_may_vary && kind->taken_by(profile);
        for (uint32_t i = 0; i < bundle->image_count; i++)
            wanted = wanted && strcmp(bundle->images[i].kind, kind->name) != 0;
        if (wanted)
            return kind->name;
    }
    return "native (on this machine), or source";
}

static void add_images(const clb_choice *choice, const char *variant, fit wanted, const clb_image **chosen,
                       uint32_t *count)
{
    for (const clb_kind *kind = clb_kinds; kind->name; kind++)
        for (uint32_t i = 0; i < choice->bundle->image_count; i++) {
            const clb_image *image = &choice->bundle->images[i];
            if (strcmp(image->kind, kind->name) != 0 || strcmp(image->variant, variant) != 0)
                continue;
            clbake_error why = {0};
            fit found = fit_of(image, kind, choice->profile, choice->only, &why);
            if (found == wanted)
                chosen[(*count)++] = image;
            else if (found == UNFIT && wanted == TRUE_TO_DEVICE && choice->passed_over)
                choice->passed_over(choice->user, image, why.message);
        }
}

bool clb_choose_images(const clb_choice *choice, const clb_image **chosen, uint32_t *count, clbake_error *err)
{
    const char *variant = find_variant(choice->bundle, choice->variant, err);
    if (!variant || !check_kind(choice->only, err))
        return false;
    *count = 0;
    add_images(choice, variant, TRUE_TO_DEVICE, chosen, count);
    if (!*count)
        add_images(choice, variant, STAND_IN, chosen, count);
    return true;
}

bool clb_bundle_suits(const clb_bundle *bundle, const clb_profile *profile, const char *only)
{
    for (uint32_t i = 0; i < bundle->image_count; i++) {
        const clb_kind *kind = clb_kind_named(bundle->images[i].kind);
        if (kind && fit_of(&bundle->images[i], kind, profile, only, NULL) != UNFIT)
            return true;
    }
    return false;
}

void clb_explain_missing_kernel(const clb_bundle *bundle, const clb_profile *profile, const char *name,
                                clbake_error *err)
{
    // A reason recorded in this device's own image is best; else, the shortest list of what other images need.
    char reason[1024] = "";
    bool known = false;
    for (uint32_t i = 0; i < bundle->image_count; i++) {
        const clb_image *image = &bundle->images[i];
        const clb_kind *kind = clb_kind_named(image->kind);
        const clb_kernel_entry *kernel = clb_image_kernel(image, name);
        if (!kernel || !kind)
            continue;
        known = true;
        if (!kind->taken_by(profile))
            continue;
        clbake_error why = {0};
        bool met = clb_requirements_met(image, profile, &why);
        if (*kernel->omitted && met && (!kind->readable || kind->readable(image, profile, NULL))) {
            snprintf(reason, sizeof reason, "%s", kernel->omitted);
            break;
        }
        if (!*kernel->omitted && !met && (!*reason || strlen(why.message) < strlen(reason)))
            snprintf(reason, sizeof reason, "%.1000s", why.message);
    }
    if (!known)
        clb_set_error(err, CLBAKE_NO_KERNEL, CL_SUCCESS, "%s has no kernel '%s'", bundle->name, name);
    else
        clb_set_error(err, CLBAKE_NO_KERNEL, CL_SUCCESS, "kernel '%s' of %s is not available on %s: %s", name,
                      bundle->name, profile->name,
                      *reason ? reason : "the source defines it only for other devices or variants");
}
