#include "load/choice.h"

#include "base/cache.h"
#include "base/hash.h"
#include "driver/opencl.h"
#include "load/pocl_binary.h"

#include <stdlib.h>
#include <string.h>

typedef struct attempt {
    const clb_destination *to;
    const clb_bundle *bundle;
    const char *extra_options;
    clb_deferred *deferred;
    bool logging;
    char reasons[3072];
    clb_cache cache;
} attempt;

static void report(attempt *run, const clb_image *image, const char *outcome, const char *reason)
{
    char label[256] = "";
    clb_append(label, sizeof label, *image->features ? "%s [%s]" : "%s", image->kind, image->features);
    if (run->logging)
        fprintf(stderr, "clbake: %s on %s: %s: %s%s%s\n", run->bundle->name, run->to->profile->name, label, outcome,
                *reason ? ": " : "", reason);
    if (*reason)
        clb_append(run->reasons, sizeof run->reasons, "\n  %s: %.600s", label, reason);
}

// Some drivers accept an image that they cannot read, and build an empty program from it.
static cl_program with_kernels(cl_program program, const clb_kind *kind, const clb_image *image, clbake_error *why)
{
    if (!program)
        return NULL;
    char *names = clb_kernel_names(program);
    const char *missing = NULL;
    for (uint32_t i = 0; i < image->kernel_count && !missing; i++) {
        const clb_kernel_entry *kernel = &image->kernels[i];
        if (!*kernel->omitted &&
            !(names && (kind->kernels_may_vary ? *names : clb_has_word(names, kernel->name, strlen(kernel->name)))))
            missing = kernel->name;
    }
    free(names);
    if (!missing)
        return program;
    clb_set_error(why, CLBAKE_NO_IMAGE, CL_SUCCESS, "the driver built it without kernel '%s'", missing);
    clb_cl.clReleaseProgram(program);
    return NULL;
}

static cl_program load_cached(const attempt *run, const clb_kind *kind, const clb_image *image, const char *key)
{
    size_t size = 0;
    unsigned char *binary = clb_cache_get(&run->cache, key, &size);
    cl_program program = binary ? clb_load_binary(run->to, binary, size, "", NULL) : NULL;
    free(binary);
    return with_kernels(program, kind, image, NULL);
}

static void save_to_cache(const attempt *run, cl_program program, const char *key)
{
    size_t size = 0;
    unsigned char *binary = clb_program_binary(program, run->to->devices[0], &size, NULL);
    if (binary)
        clb_cache_put(&run->cache, key, binary, size);
    free(binary);
}

cl_program clb_load_deferred(const clb_deferred *deferred, const clb_destination *to, const char *kernel,
                             clbake_error *err)
{
    if (!kernel)
        return clb_load_binary(to, deferred->binary, deferred->size, deferred->options, err);
    size_t size = 0;
    unsigned char *piece = clb_pocl_piece(deferred->binary, deferred->size, deferred->kernels_at, kernel, &size, err);
    cl_program program = piece ? clb_load_binary(to, piece, size, deferred->options, err) : NULL;
    free(piece);
    return program;
}

// Kernels in programs of their own could not share a program-scope variable.
static bool worth_deferring(const attempt *run, const clb_image *image)
{
    enum { FEWEST_KERNELS = 4 };
    for (uint32_t i = 0; i < image->kernel_count; i++)
        if (!*image->kernels[i].omitted && !image->kernels[i].facts.writes_only_arguments)
            return false;
    return run->deferred && *image->driver && image->kernel_count >= FEWEST_KERNELS;
}

static bool load_image(const attempt *run, const clb_kind *kind, const clb_image *image, clb_loaded *loaded,
                       clbake_error *why)
{
    size_t options_size = strlen(image->options) + strlen(run->extra_options) + 2;
    char *options = clb_allocate(options_size, 1, why);
    if (!options)
        return false;
    snprintf(options, options_size, "%s%s%s", image->options, *run->extra_options ? " " : "", run->extra_options);

    char key[1200];
    bool caching = run->to->profile->worth_caching && !kind->machine_code && *run->cache.folder;
    snprintf(key, sizeof key, "binary %s %llx %llx %llx %s", kind->name, (unsigned long long)image->part.checksum,
             (unsigned long long)image->part.size, (unsigned long long)clb_hash_text(options, 0),
             run->to->profile->identity);
    cl_program program = caching ? load_cached(run, kind, image, key) : NULL;
    *loaded = (clb_loaded){.image = image, .info = {.image = kind->name, .cached = program != NULL}};

    unsigned char *bytes = program ? NULL : clb_bundle_read(run->bundle, &image->part, why);
    clb_deferred deferred = {bytes, options, (size_t)image->part.size, 0};
    if (bytes && worth_deferring(run, image) && (deferred.kernels_at = clb_pocl_kernels_at(bytes, deferred.size)) &&
        (loaded->program = clb_load_deferred(&deferred, run->to, "", NULL))) {
        *run->deferred = deferred;
        return true;
    }
    if (bytes) {
        program = with_kernels(kind->load(run->to, bytes, (size_t)image->part.size, options, why), kind, image, why);
        if (program && caching)
            save_to_cache(run, program, key);
    }
    free(bytes);
    free(options);
    loaded->program = program;
    return program != NULL;
}

static bool load_kind(attempt *run, const clb_kind *kind, const char *variant, const char *only, clb_loaded *loaded)
{
    const clb_profile *profile = run->to->profile;
    for (uint32_t i = 0; i < run->bundle->image_count; i++) {
        const clb_image *image = &run->bundle->images[i];
        if (strcmp(image->kind, kind->name) != 0 || strcmp(image->variant, variant) != 0)
            continue;
        clbake_error why = {0};
        if (only && strcmp(only, kind->name) != 0)
            clb_set_error(&why, CLBAKE_NO_IMAGE, CL_SUCCESS, "only %s was asked for", only);
        else if (!kind->taken_by(profile))
            clb_set_error(&why, CLBAKE_NO_IMAGE, CL_SUCCESS, "the driver does not take this kind");
        else if (clb_requirements_met(image, profile, &why) &&
                 (!kind->readable || kind->readable(image, profile, &why)) &&
                 load_image(run, kind, image, loaded, &why)) {
            report(run, image, loaded->info.cached ? "taken, from the cache" : "taken", "");
            return true;
        }
        report(run, image, "passed over", why.message);
    }
    return false;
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

static bool check_request(const char *only, const char *options, clbake_error *err)
{
    if (only && !clb_kind_named(only)) {
        char names[128] = "";
        for (const clb_kind *kind = clb_kinds; kind->name; kind++)
            clb_append(names, sizeof names, " %s", kind->name);
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "'%s' is not a kind of image (CLBAKE_IMAGE). The kinds:%s", only,
                        names);
    }
    static const char *const too_late[] = {"-D", "-U", "-I", "-cl-std", "-cl-single-precision-constant"};
    static const char separators[] = " \t\r\n\"'";
    for (const char *word = options; *(word += strspn(word, separators)); word += strcspn(word, separators))
        for (size_t i = 0; i < CLB_COUNT(too_late); i++)
            if (strncmp(word, too_late[i], strlen(too_late[i])) == 0)
                return clb_fail(err, CLBAKE_BAD_ARGUMENT,
                                "%s cannot be given at load time, since the kernels are already compiled: give it to "
                                "`clbake build`, or bundle several settings with --variant NAME:OPTIONS",
                                too_late[i]);
    return true;
}

// The first portable kind that the driver takes and the bundle lacks; failing that, the driver's own binary.
static const char *covering_target(const clb_bundle *bundle, const clb_profile *profile)
{
    for (const clb_kind *kind = clb_kinds; kind->name; kind++) {
        bool wanted = !kind->machine_code && !kind->kernels_may_vary && kind->taken_by(profile);
        for (uint32_t i = 0; i < bundle->image_count; i++)
            wanted = wanted && strcmp(bundle->images[i].kind, kind->name) != 0;
        if (wanted)
            return kind->name;
    }
    return "native (on this machine), or source";
}

bool clb_load_best(clb_loaded *loaded, clb_deferred *deferred, const clb_destination *to, const clb_bundle *bundle,
                   const clbake_load_options *options, clbake_error *err)
{
    double start = clbake_seconds();
    attempt run = {to,
                   bundle,
                   options->build_options ? options->build_options : "",
                   deferred,
                   clb_setting_on("CLBAKE_LOG"),
                   "",
                   clb_cache_from_environment()};
    const char *only = options->image ? options->image : clb_setting("CLBAKE_IMAGE");
    const char *variant = find_variant(bundle, options->variant, err);
    if (!variant || !check_request(only, run.extra_options, err))
        return false;
    for (const clb_kind *kind = clb_kinds; kind->name; kind++)
        if (load_kind(&run, kind, variant, only, loaded)) {
            loaded->info.milliseconds = 1e3 * (clbake_seconds() - start);
            return true;
        }
    return clb_fail(err, CLBAKE_NO_IMAGE,
                    "no image in %s loads on %s (%s):%s\nTo cover this device, build with --target %s.", bundle->name,
                    to->profile->name, to->profile->platform_name, run.reasons, covering_target(bundle, to->profile));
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
        clbake_error why = {0};
        bool met = clb_requirements_met(image, profile, &why);
        if (*kernel->omitted && met && kind->taken_by(profile) &&
            (!kind->readable || kind->readable(image, profile, NULL))) {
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
