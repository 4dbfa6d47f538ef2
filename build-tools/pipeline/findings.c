// Deciding which of the compilations' troubles are errors, which are warnings, and which are only variants.
#include "pipeline/request.h"

#include <string.h>

// With -g, the module knows a file by the end of its path.
static place locate(const program *built, const cJSON *finding)
{
    place where = place_of(finding);
    if (!*where.file)
        return (place){.file = built->files.items[0]};
    FOR_EACH (file, built->files) {
        size_t whole = strlen(*file), end = strlen(where.file);
        if (!strings_have(built->files, where.file) && whole > end && (*file)[whole - end - 1] == '/' &&
            same(*file + whole - end, where.file))
            where.file = *file;
    }
    return where;
}

static place place_of_kernel(const unit *compiled, const char *name)
{
    const cJSON *found = NULL;
    for (size_t i = 0; !found && i < compiled->setting->sources.count; i++)
        found = json_named(compiled->results[i].kernels, name);
    return place_of(found);
}

static const char *context_of(const branch *from, const unit *compiled)
{
    const char *variant = *from->variant->name ? format("variant %s ", from->variant->name) : "";
    return format("%sfor %s", variant, unit_audience(compiled));
}

// A source may fairly need the common features. Anywhere else, a branch that does not compile is a bug that the
// user's driver would find.
static bool is_excusable(const unit *compiled)
{
    return compiled->state == FAILED && !compiled->report && (compiled->off & COMMON_FEATURES) &&
           !compiled->setting->device;
}

static void report_messages(program *built, const branch *from, const unit *compiled)
{
    diagnostics *all = &built->diagnostics;
    const build_options *options = compiled->setting->options;
    bool harmless = is_excusable(compiled) && !options->warnings_are_errors, news = false;
    if (harmless && options->no_warnings)
        return;
    for (const source_result *each = compiled->results; each < compiled->results + compiled->setting->sources.count;
         each++) {
        news |= diagnose_from_clang(all, json_get(each->description, "diagnostics"), each->log, harmless);
        if (!each->compiled && !harmless && !all->failed) // only code generation found it
            news |= diagnose(all, "error", (place){.file = each->path},
                             format("clang could not compile it:\n%s", each->log));
    }
    const cJSON *errors = json_get(compiled->report, "errors"), *error;
    cJSON_ArrayForEach (error, errors)
        news |= diagnose(all, "error", locate(built, error), json_text(error, "message"));
    bool plain = from == built->branches.items && compiled == from->exploration.all.items[0] && !*from->variant->name &&
                 !compiled->tested && !compiled->setting->device;
    if (news && !plain)
        diagnose(all, "note", (place){.file = built->files.items[0]},
                 format(harmless ? "so there is no image %s" : "while compiling %s", context_of(from, compiled)));
}

static bool any_image_has(const program *built, const variant *chosen, const char *kernel)
{
    FOR_EACH (each, built->branches)
        FOR_EACH (compiled, each->exploration.all) {
            const cJSON *entry = json_named(json_get((*compiled)->report, "kernels"), kernel);
            if (each->variant == chosen && entry && (each->has_all || !json_get(entry, "omitted")))
                return true;
        }
    return false;
}

static void report_kernel(program *built, const branch *from, const unit *compiled, const cJSON *kernel)
{
    const setting *shared = compiled->setting;
    const char *name = json_text(kernel, "name");
    const cJSON *omitted = json_get(kernel, "omitted");
    uint64_t local_bytes = (uint64_t)json_number(kernel, "local_bytes");
    if (!omitted && shared->device && shared->device->local_memory && local_bytes > shared->device->local_memory)
        diagnose(&built->diagnostics, "error", place_of_kernel(compiled, name),
                 format("kernel '%s' declares %llu bytes of local memory, and %s has %llu", name,
                        (unsigned long long)local_bytes, shared->device->name,
                        (unsigned long long)shared->device->local_memory));
    feature_set missing = (feature_set)json_number(kernel, "missing");
    bool another_variant_has_it = !shared->device && (missing & with_dependents(compiled->off));
    if (!omitted || another_variant_has_it || (from->has_all && !from->strict))
        return;
    const char *reason = json_text(omitted, "message");
    const char *where = shared->device && (missing & compiled->off) ? shared->device->name
                                                                    : format("the %s target", shared->family->backend);
    if (from->strict || !any_image_has(built, from->variant, name))
        diagnose(
            &built->diagnostics, "error", locate(built, omitted),
            format("kernel '%s' cannot be built for %s: %s%s", name, where, reason,
                   shared->device && (missing & compiled->off) ? " (--require FEATURE takes one for granted)" : ""));
    else if (!shared->options->no_warnings)
        diagnose(&built->diagnostics, "warning", locate(built, omitted),
                 format("kernel '%s' is left out for %s: %s", name, where, reason));
}

static bool any_built(const branch *each)
{
    FOR_EACH (compiled, each->exploration.all)
        if ((*compiled)->state == BUILT)
            return true;
    return false;
}

static void report_empty_branch(program *built, const branch *empty)
{
    bool spared = false;
    FOR_EACH (other, built->branches)
        spared |= other->variant == empty->variant && any_built(other) && !empty->strict;
    const char *target = empty->exploration.setting.family->backend;
    const char *reason = empty->unfit ? empty->unfit : "the source refuses its devices with #error";
    if (!spared && !empty->unfit)
        report_messages(built, empty, empty->exploration.all.items[0]);
    else if (!spared || !empty->variant->options.no_warnings)
        diagnose(&built->diagnostics, spared ? "warning" : "error", (place){.file = built->files.items[0]},
                 format("the %s target %s: %s", target, spared ? "is left out" : "cannot be built", reason));
}

void report_findings(program *built)
{
    FOR_EACH (each, built->branches)
        FOR_EACH (compiled, each->exploration.all)
            if ((*compiled)->state != REFUSED)
                report_messages(built, each, *compiled);
    if (built->diagnostics.failed)
        return;
    FOR_EACH (each, built->branches) {
        if (!any_built(each))
            report_empty_branch(built, each);
        FOR_EACH (compiled, each->exploration.all) {
            const cJSON *kernels = json_get((*compiled)->report, "kernels"), *kernel;
            cJSON_ArrayForEach (kernel, kernels)
                report_kernel(built, each, *compiled, kernel);
        }
    }
}
