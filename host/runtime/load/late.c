#include "load/late.h"

#include "base/hash.h"

#include <string.h>

static bool has_source(const clb_bundle *bundle)
{
    for (uint32_t i = 0; i < bundle->image_count; i++)
        if (strcmp(bundle->images[i].kind, "source") == 0)
            return true;
    return false;
}

static bool read_options(clb_late_values *late, const clb_bundle *bundle, const char *options, clbake_error *err)
{
    static const char *const too_late[] = {"-U", "-I", "-cl-std", "-cl-single-precision-constant"};
    static const char separators[] = " \t\r\n\"'";
    for (const char *word = options; *(word += strspn(word, separators)); word += strcspn(word, separators)) {
        late->defines_macros |= strncmp(word, "-D", 2) == 0;
        for (size_t i = 0; i < CLB_COUNT(too_late); i++)
            if (strncmp(word, too_late[i], strlen(too_late[i])) == 0)
                return clb_fail(err, CLBAKE_BAD_ARGUMENT,
                                "%s cannot be given at load time, since the kernels are already compiled: give it to "
                                "`clbake build`, or bundle several settings with --variant NAME:OPTIONS",
                                too_late[i]);
    }
    return !late->defines_macros || has_source(bundle) ||
           clb_fail(err, CLBAKE_BAD_ARGUMENT,
                    "-D cannot be given at load time, since %s has no source image: leave a number open with "
                    "--constant NAME:TYPE=DEFAULT, bundle several settings with --variant NAME:OPTIONS, or add source "
                    "to --target",
                    bundle->name);
}

static bool set_constant(uint64_t *bits, const clb_bundle *bundle, const clbake_constant *given, clbake_error *err)
{
    if (!given->name || !given->type || !given->value)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "a constant needs a name, a type and a value");
    char names[1024] = "";
    for (uint32_t i = 0; i < bundle->constant_count; i++) {
        const clb_constant *known = &bundle->constants[i];
        clb_append(names, sizeof names, " %s", known->name);
        if (strcmp(known->name, given->name) != 0)
            continue;
        if (strcmp(known->type, given->type) != 0)
            return clb_fail(err, CLBAKE_BAD_ARGUMENT, "constant %s of %s has the type %s, not %s", known->name,
                            bundle->name, known->type, given->type);
        bits[i] = clb_scalar_bits(given->value, clb_scalar_size(known->type));
        return true;
    }
    return clb_fail(err, CLBAKE_BAD_ARGUMENT, "%s has no constant '%s'. It has:%s", bundle->name, given->name,
                    *names ? names : " none; add them with --constant NAME:TYPE=DEFAULT");
}

bool clb_late_read(clb_late_values *late, clb_bundle *bundle, const clbake_load_options *options, clbake_error *err)
{
    *late = (clb_late_values){0};
    if (!read_options(late, bundle, options->build_options ? options->build_options : "", err))
        return false;
    if (!options->constant_count)
        return true;
    if (!options->constants)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "constant_count is not 0, but `constants` is NULL");
    uint64_t *bits = clb_arena_allocate(&bundle->arena, bundle->constant_count, sizeof *bits);
    if (!bits)
        return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    for (uint32_t i = 0; i < bundle->constant_count; i++)
        bits[i] = bundle->constants[i].bits;
    for (size_t i = 0; i < options->constant_count; i++)
        if (!set_constant(bits, bundle, &options->constants[i], err))
            return false;
    for (uint32_t i = 0; i < bundle->constant_count; i++)
        if (bits[i] != bundle->constants[i].bits)
            late->bits = bits;
    late->hash = late->bits ? clb_hash(bits, bundle->constant_count * sizeof *bits, 0) : 0;
    return true;
}

const char *clb_late_refusal(const clb_late_values *late, const clb_image *image)
{
    if (late->defines_macros && strcmp(image->kind, "source") != 0)
        return "-D was given, and it is already compiled";
    return late->bits && !image->constants_open ? "it has the constants' defaults compiled in" : NULL;
}

bool clb_late_apply(const clb_late_values *late, const clb_bundle *bundle, const clb_image *image, uint32_t module,
                    unsigned char *code, size_t size, clbake_error *err)
{
    for (uint32_t i = 0; late->bits && i < image->site_count; i++) {
        const clb_site *site = &image->sites[i];
        if (site->module == module &&
            (site->constant >= bundle->constant_count || !clb_fill_site(site, late->bits[site->constant], code, size)))
            return clb_fail(err, CLBAKE_BAD_BUNDLE, "the place of a constant is outside the code");
    }
    return true;
}

static void blank_out(char *options, const char *start)
{
    char *word = strstr(options, start);
    if (word)
        memset(word, ' ', strcspn(word, " "));
}

void clb_fit_standard(char *options, const clb_profile *profile)
{
    char *standard = strstr(options, "-cl-std=CL");
    if (!standard || strcspn(standard, " ") != strlen("-cl-std=CL2.0"))
        return;
    standard[strlen("-cl-std=CL")] = profile->opencl_version >= 300 ? '3' : '2';
    if (profile->opencl_version < 200) {
        blank_out(options, "-cl-std=CL");
        blank_out(options, "-cl-uniform-work-group-size");
    }
}
