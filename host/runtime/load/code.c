#include "load/code.h"

#include "base/hash.h"
#include "load/choice.h"

#include <stdlib.h>
#include <string.h>

enum { WHOLE = 0, LABEL_SIZE = 256, REASONS_SIZE = 3072 };

// ---- Reporting

static void label_image(char label[LABEL_SIZE], const clb_image *image)
{
    snprintf(label, LABEL_SIZE, *image->features ? "%s [%s]" : "%s", image->kind, image->features);
}

static void log_outcome(const clb_code *code, const clb_image *image, const char *outcome, const char *detail)
{
    if (!code->to.driver->settings.log)
        return;
    char label[LABEL_SIZE];
    label_image(label, image);
    fprintf(stderr, "clbake: %s on %s: %s: %s%s%s\n", code->bundle.name, code->to.profile->name, label, outcome,
            *detail ? ": " : "", detail);
}

static void add_reason(char *reasons, size_t capacity, const clb_image *image, const char *reason)
{
    char label[LABEL_SIZE];
    label_image(label, image);
    clb_append(reasons, capacity, "\n  %s: %.600s", label, reason);
}

static void note_passed_over(void *user, const clb_image *image, const char *reason)
{
    clb_code *code = user;
    log_outcome(code, image, "passed over", reason);
    add_reason(code->passed_over, sizeof code->passed_over, image, reason);
}

static bool fail_with_reasons(const clb_code *code, const char *refusals, clbake_error *err)
{
    const clb_profile *profile = code->to.profile;
    return clb_fail(err, CLBAKE_NO_IMAGE,
                    "no image in %s loads on %s (%s):%s%s\nTo cover this device, build with --target %s.",
                    code->bundle.name, profile->name, profile->platform_name, refusals, code->passed_over,
                    clb_covering_target(&code->bundle, profile));
}

// ---- Opening

// It lasts as long as the code.
static void *allocate(clb_code *code, size_t count, size_t size, clbake_error *err)
{
    void *memory = clb_arena_allocate(&code->bundle.arena, count, size);
    if (!memory)
        clb_set_error(err, CLBAKE_NO_MEMORY, CL_SUCCESS, "out of host memory");
    return memory;
}

static bool add_candidate(clb_code *code, const clb_image *image, const char *extra_options, clbake_error *err)
{
    const char *refusal = clb_late_refusal(&code->late, image);
    if (refusal) {
        note_passed_over(code, image, refusal);
        return true;
    }
    // Other macros make other kernels.
    for (uint32_t k = 0; code->late.defines_macros && k < image->kernel_count; k++)
        image->kernels[k] = (clb_kernel_entry){image->kernels[k].name, "", .facts.unproved = "-D was given at load"};
    size_t size = strlen(image->options) + strlen(extra_options) + 2;
    char *options = allocate(code, size, 1, err);
    clb_piece *pieces = allocate(code, (size_t)image->module_count + 1, sizeof *pieces, err);
    if (!options || !pieces)
        return false;
    snprintf(options, size, "%s%s%s", image->options, *extra_options ? " " : "", extra_options);
    if (strcmp(image->kind, "source") != 0)
        clb_fit_standard(options, code->to.profile);
    pieces[WHOLE].part = image->part;
    for (uint32_t m = 0; m < image->module_count; m++)
        pieces[m + 1].part = image->modules[m].part;
    code->candidates[code->candidate_count++] = (clb_candidate){image, clb_kind_named(image->kind), options, pieces};
    return true;
}

static bool take_forms_setting(clb_code *code, const char *setting, clbake_error *err)
{
    if (*setting >= '1' && *setting <= '9' && !setting[1])
        code->forms = (uint32_t)(*setting - '0');
    else if (strcmp(setting, "off") == 0)
        code->forms = CLB_FORMS_OFF;
    else if (*setting && strcmp(setting, "on") != 0)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT,
                        "CLBAKE_FORMS is '%s'; it may be on, off, or a form's number from 1 to 9", setting);
    return true;
}

bool clb_code_open(clb_code *code, const clb_destination *to, const clbake_bundle *where,
                   const clbake_load_options *options, clbake_error *err)
{
    double start = clbake_seconds();
    *code = (clb_code){.to = *to, .mutex = clb_mutex_new()};
    if (!code->mutex)
        return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    const char *extra_options = options->build_options ? options->build_options : "";
    if (!clb_bundle_open(&code->bundle, where, err) || !clb_late_read(&code->late, &code->bundle, options, err) ||
        !take_forms_setting(code, options->forms ? options->forms : to->driver->settings.forms, err))
        return false;
    const char *setting = to->driver->settings.image;
    const char *only = options->image ? options->image : *setting ? setting : NULL;
    clb_choice choice = {&code->bundle, to->profile, options->variant, only, note_passed_over, code};
    const clb_image **chosen = allocate(code, code->bundle.image_count, sizeof(clb_image *), err);
    code->candidates = allocate(code, code->bundle.image_count, sizeof *code->candidates, err);
    uint32_t count = 0;
    if (!chosen || !code->candidates || !clb_choose_images(&choice, chosen, &count, err))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!add_candidate(code, chosen[i], extra_options, err))
            return false;
    if (!code->candidate_count)
        return fail_with_reasons(code, "", err);
    code->info = (clbake_load_info){code->candidates->kind->name, false, 1e3 * (clbake_seconds() - start)};
    return true;
}

bool clb_code_detach(clb_code *code, clbake_error *err)
{
    double start = clbake_seconds();
    for (clb_candidate *each = code->candidates; each && each < code->candidates + code->candidate_count; each++)
        for (clb_piece *piece = each->pieces; piece <= each->pieces + each->image->module_count; piece++)
            if (!piece->program && !piece->refusal && !clb_bundle_keep(&code->bundle, &piece->part, err))
                return false;
    if (!clb_bundle_keep(&code->bundle, &code->bundle.signatures, err))
        return false;
    clb_bundle_detach(&code->bundle);
    code->info.milliseconds += 1e3 * (clbake_seconds() - start);
    return true;
}

void clb_code_close(clb_code *code)
{
    for (uint32_t i = 0; i < code->candidate_count; i++)
        for (size_t p = 0; p <= code->candidates[i].image->module_count; p++)
            if (code->candidates[i].pieces[p].program)
                code->to.driver->cl->clReleaseProgram(code->candidates[i].pieces[p].program);
    clb_bundle_close(&code->bundle);
    clb_mutex_free(code->mutex);
    *code = (clb_code){0};
}

// ---- Loading one piece

static bool holds(const clb_kernel_entry *kernel, uint32_t piece)
{
    return !*kernel->omitted && (piece == WHOLE || kernel->module == piece);
}

// Some drivers accept an image that they cannot read, and build an empty program from it.
static cl_program with_kernels(const clb_code *code, const clb_candidate *from, uint32_t piece, cl_program program,
                               clbake_error *why)
{
    if (!program)
        return NULL;
    const cl_icd_dispatch *cl = code->to.driver->cl;
    char *names = clb_kernel_names(cl, program);
    const char *missing = NULL;
    for (uint32_t k = 0; k < from->image->kernel_count && !missing; k++) {
        const clb_kernel_entry *kernel = &from->image->kernels[k];
        if (holds(kernel, piece) &&
            !(names &&
              (from->kind->kernels_may_vary ? *names : clb_has_word(names, kernel->name, strlen(kernel->name)))))
            missing = kernel->name;
    }
    free(names);
    if (!missing)
        return program;
    clb_set_error(why, CLBAKE_NO_IMAGE, CL_SUCCESS, "the driver built it without kernel '%s'", missing);
    cl->clReleaseProgram(program);
    return NULL;
}

// Such as -cl-std=CL2.0, without which some drivers refuse uneven work-groups; but not "-x spir".
char *clb_binary_options(const char *options, clbake_error *err)
{
    size_t capacity = strlen(options) + 1;
    char *kept = clb_allocate(capacity, 1, err);
    for (const char *word = options; kept && *(word += strspn(word, " ")); word += strcspn(word, " "))
        if (strncmp(word, "-cl-", strlen("-cl-")) == 0)
            clb_append(kept, capacity, "%s%.*s", *kept ? " " : "", (int)strcspn(word, " "), word);
    return kept;
}

static cl_program load_cached(const clb_destination *to, const char *key, const char *options)
{
    size_t size = 0;
    unsigned char *binary = clb_cache_get(&to->driver->settings.cache, key, &size);
    char *kept = binary ? clb_binary_options(options, NULL) : NULL;
    cl_program program = kept ? clb_load_binary(to, binary, size, kept, NULL) : NULL;
    free(kept);
    free(binary);
    return program;
}

static void save_to_cache(const clb_destination *to, cl_program program, const char *key)
{
    size_t size = 0;
    unsigned char *binary = clb_program_binary(to->driver->cl, program, to->devices[0], &size, NULL);
    if (binary)
        clb_cache_put(&to->driver->settings.cache, key, binary, size);
    free(binary);
}

static void build_piece(const clb_code *code, const clb_candidate *from, uint32_t number, clbake_error *why)
{
    const clb_destination *to = &code->to;
    clb_piece *piece = &from->pieces[number];
    bool caching = to->profile->quirks.worth_caching && !from->kind->machine_code && *to->driver->settings.cache.folder;
    char key[1200];
    snprintf(key, sizeof key, "binary %s %llx %llx %llx %s", from->kind->name, (unsigned long long)piece->part.checksum,
             (unsigned long long)piece->part.size, (unsigned long long)clb_hash_text(from->options, code->late.hash),
             to->profile->identity);
    piece->program = caching ? with_kernels(code, from, number, load_cached(to, key, from->options), NULL) : NULL;
    piece->cached = piece->program != NULL;
    unsigned char *bytes = piece->cached ? NULL : clb_bundle_read(&code->bundle, &piece->part, why);
    if (!bytes)
        return;
    size_t size = (size_t)piece->part.size;
    cl_program built = clb_late_apply(&code->late, &code->bundle, from->image, number, bytes, size, why)
                           ? from->kind->load(to, bytes, size, from->options, why)
                           : NULL;
    free(bytes);
    piece->program = with_kernels(code, from, number, built, why);
    if (piece->program && caching)
        save_to_cache(to, piece->program, key);
}

// Returns NULL, or why the piece does not load. `purpose` is for the log.
static const char *load_piece(clb_code *code, const clb_candidate *from, uint32_t number, const char *purpose)
{
    clb_piece *piece = &from->pieces[number];
    if (piece->program || piece->refusal)
        return piece->refusal;
    double start = clbake_seconds();
    clbake_error why = {0};
    build_piece(code, from, number, &why);
    code->info.milliseconds += 1e3 * (clbake_seconds() - start);
    if (piece->program) {
        code->info.image = from->kind->name;
        code->info.cached = piece->cached;
        log_outcome(code, from->image, piece->cached ? "taken, from the cache" : "taken", purpose);
        return NULL;
    }
    log_outcome(code, from->image, "passed over", why.message);
    char *refusal = allocate(code, strlen(why.message) + 1, 1, NULL);
    return piece->refusal = refusal ? memcpy(refusal, why.message, strlen(why.message)) : "out of host memory";
}

// ---- Going from image to image

// A kernel that may use a program-scope variable must share it with the other kernels, and with those that the caller
// makes from the whole program.
static bool may_have_state(const clb_kernel_entry *kernel)
{
    return !kernel || !kernel->facts.writes_only_arguments;
}

static bool any_may_have_state(const clb_image *image)
{
    for (uint32_t k = 0; k < image->kernel_count; k++)
        if (holds(&image->kernels[k], WHOLE) && may_have_state(&image->kernels[k]))
            return true;
    return false;
}

static uint32_t piece_for(const clb_candidate *from, const clb_kernel_entry *kernel)
{
    bool whole = may_have_state(kernel) || from->pieces[WHOLE].program;
    return whole ? WHOLE : kernel->module;
}

static bool can_wait(const clb_candidate *candidate)
{
    for (uint32_t k = 0; k < candidate->image->kernel_count; k++)
        if (holds(&candidate->image->kernels[k], WHOLE) && piece_for(candidate, &candidate->image->kernels[k]) != WHOLE)
            return true;
    return false;
}

// Whether a later image has a kernel that this one had to leave out, as PTX may have one that a cubin lacks.
static bool is_outdone(const clb_code *code, const clb_candidate *candidate)
{
    const clb_image *image = candidate->image;
    for (uint32_t k = 0; k < image->kernel_count; k++) {
        const clb_candidate *later = candidate + 1, *end = code->candidates + code->candidate_count;
        for (; *image->kernels[k].omitted && later < end; later++) {
            const clb_kernel_entry *kernel = clb_image_kernel(later->image, image->kernels[k].name);
            if (kernel && !*kernel->omitted && !later->kind->kernels_may_vary && !later->pieces[WHOLE].refusal)
                return true;
        }
    }
    return false;
}

// The first image whose whole program loads, or with `lazily`, whose kernels can wait.
static const clb_candidate *first_usable(clb_code *code, bool lazily, clbake_error *err)
{
    char refusals[REASONS_SIZE] = "";
    // An image that lacks a kernel is the last resort, unless that kernel can come from another image alone.
    for (int last_resort = 0; last_resort < 2; last_resort++)
        for (const clb_candidate *each = code->candidates; each && each < code->candidates + code->candidate_count;
             each++) {
            bool divisible = lazily && !any_may_have_state(each->image);
            if (!last_resort && !divisible && is_outdone(code, each))
                continue;
            const char *refusal = lazily && can_wait(each) ? NULL : load_piece(code, each, WHOLE, "");
            if (!refusal)
                return each;
            if (last_resort)
                add_reason(refusals, sizeof refusals, each->image, refusal);
        }
    (void)fail_with_reasons(code, refusals, err);
    return NULL;
}

bool clb_code_prepare(clb_code *code, clbake_error *err)
{
    clb_lock(code->mutex);
    const clb_candidate *first = first_usable(code, true, err);
    if (first) {
        code->info.image = first->kind->name;
        code->candidate_count -= (uint32_t)(first - code->candidates);
        code->candidates += first - code->candidates;
    }
    clb_unlock(code->mutex);
    return first != NULL;
}

clbake_load_info clb_code_info(clb_code *code)
{
    clb_lock(code->mutex);
    clbake_load_info info = code->info;
    clb_unlock(code->mutex);
    return info;
}

cl_program clb_code_whole(clb_code *code, const clb_candidate **from, clbake_error *err)
{
    clb_lock(code->mutex);
    const clb_candidate *first = first_usable(code, false, err);
    cl_program program = first ? first->pieces[WHOLE].program : NULL;
    clb_unlock(code->mutex);
    if (from)
        *from = first;
    return program;
}

cl_program clb_code_module(clb_code *code, const clb_candidate *candidate, uint32_t module, clbake_error *err)
{
    char purpose[32];
    snprintf(purpose, sizeof purpose, "module %u", (unsigned)module);
    clb_lock(code->mutex);
    bool exists = module <= candidate->image->module_count;
    const char *refusal = exists ? load_piece(code, candidate, module, purpose) : "there is none";
    cl_program program = refusal ? NULL : candidate->pieces[module].program;
    clb_unlock(code->mutex);
    if (refusal)
        clb_set_error(err, CLBAKE_NO_IMAGE, CL_SUCCESS, "%s of %s does not load on %s: %s", purpose, code->bundle.name,
                      code->to.profile->name, refusal);
    return program;
}

// Machine code needs no compiling, so most of a module's cost is the load itself: 1.6 ms on Intel's CPU runtime, where
// a whole program of 59 kernels takes 30. A program that has needed a few kernels will likely need more.
static bool whole_is_cheaper(const clb_code *code, const clb_candidate *from)
{
    enum { FEW = 3 };
    if (!from->kind->machine_code || code->to.profile->quirks.unpacks_each_kernel)
        return false;
    uint32_t loaded = 0;
    for (uint32_t k = 0; k < from->image->kernel_count; k++)
        loaded += from->pieces[from->image->kernels[k].module].program != NULL;
    return loaded >= FEW && from->image->kernel_count > 4 * FEW;
}

// Where the image should have given the kernel and did not, adds the reason to `refusals`.
static cl_kernel create_kernel(clb_code *code, const clb_candidate *from, const clb_kernel_entry *entry,
                               const char *name, char refusals[REASONS_SIZE])
{
    if (whole_is_cheaper(code, from))
        load_piece(code, from, WHOLE, ""); // if it fails, the modules are still there
    uint32_t number = piece_for(from, entry);
    const char *refusal = load_piece(code, from, number, number == WHOLE ? "" : name);
    cl_int status = CL_SUCCESS;
    cl_kernel handle =
        refusal ? NULL : code->to.driver->cl->clCreateKernel(from->pieces[number].program, name, &status);
    if (!handle && !refusal && !(from->kind->kernels_may_vary && status == CL_INVALID_KERNEL_NAME))
        log_outcome(code, from->image, "passed over", refusal = clbake_opencl_error_name(status));
    if (refusal)
        add_reason(refusals, REASONS_SIZE, from->image, refusal);
    return handle;
}

bool clb_code_kernel(clb_code *code, const char *name, clb_found_kernel *found, clbake_error *err)
{
    char refusals[REASONS_SIZE] = "";
    bool state_is_taken = false; // by an earlier image, so that a kernel with state cannot come from a later one
    *found = (clb_found_kernel){0};
    clb_lock(code->mutex);
    for (uint32_t i = 0; !found->handle && i < code->candidate_count; i++) {
        const clb_candidate *each = &code->candidates[i];
        const clb_kernel_entry *entry = clb_image_kernel(each->image, name);
        bool has_it = entry ? !*entry->omitted : each->kind->kernels_may_vary && each->pieces[WHOLE].program;
        if (has_it && !(state_is_taken && may_have_state(entry)))
            *found = (clb_found_kernel){create_kernel(code, each, entry, name, refusals), each, entry};
        state_is_taken |= !each->pieces[WHOLE].refusal && any_may_have_state(each->image);
    }
    clb_unlock(code->mutex);
    if (!found->handle && *refusals)
        return fail_with_reasons(code, refusals, err);
    if (!found->handle)
        clb_explain_missing_kernel(&code->bundle, code->to.profile, name, err);
    return found->handle != NULL;
}
