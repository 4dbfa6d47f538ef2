// Deciding which of the compilations' troubles are errors, which are warnings, and which only tell classes apart.
#include "pipeline/program.h"

#include "pipeline/exploration.h"

#include <string.h>

// With -g, the module knows a file by the end of its path.
static place locate(const program *built, place where)
{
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

static void warn(program *built, const variant *chosen, place where, const char *message)
{
    if (!chosen->options.no_warnings)
        diagnose(&built->diagnostics, "warning", where, message);
}

// A source may fairly need the common features. Anywhere else, a branch that does not compile is a bug that the
// user's driver would find.
static bool is_excusable(const compilation *compiled)
{
    return compiled->state == FAILED && !compiled->analysis.errors.count && (compiled->devices.off & COMMON_FEATURES) &&
           !compiled->exploration->device;
}

static void report_compilation(program *built, const compilation *compiled)
{
    diagnostics *all = &built->diagnostics;
    const exploration *search = compiled->exploration;
    bool harmless = is_excusable(compiled) && !options_of(compiled)->warnings_are_errors, news = false;
    if (harmless && options_of(compiled)->no_warnings)
        return;
    for (const source_result *each = compiled->sources; each < compiled->sources + built->request->sources.count;
         each++) {
        news |= diagnose_from_clang(all, each->complaints.diagnostics, each->log, harmless);
        if (!each->compiled && !harmless && !all->failed) // only code generation found it
            news |= diagnose(all, "error", (place){.file = each->path},
                             format("clang could not compile it:\n%s", each->log));
        FOR_EACH (constant, built->request->constants)
            if (!each->compiled && !harmless && strstr(each->log, format("\n#define %s ", constant->name)))
                diagnose(all, "note", (place){.file = each->path},
                         format("%s is a --constant, so it has no value until load. Where the compiler needs one, use "
                                "-D or --variant",
                                constant->name));
    }
    FOR_EACH (error, compiled->analysis.errors)
        news |= diagnose(all, "error", locate(built, error->where), error->message);
    const char *name = search->variant->name;
    bool plain = search == built->explorations.items && compiled == search->all.items[0] && !*name &&
                 !compiled->tested && !search->device;
    if (news && !plain)
        diagnose(all, "note", (place){.file = built->files.items[0]},
                 format("%s %sfor %s", harmless ? "so there is no image" : "while compiling",
                        *name ? format("variant %s ", name) : "", audience_of(compiled)));
}

void report_messages(program *built)
{
    FOR_EACH (search, built->explorations)
        FOR_EACH (compiled, search->all)
            if ((*compiled)->state != REFUSED)
                report_compilation(built, *compiled);
}

static bool any_image_has(const program *built, const variant *chosen, const char *name)
{
    FOR_EACH (search, built->explorations)
        for (size_t i = 0; search->variant == chosen && i < search->all.count; i++)
            FOR_EACH (kernel, search->all.items[i]->analysis.kernels)
                if ((search->has_all || !is_omitted(kernel)) && same(kernel->entry.name, name))
                    return true;
    return false;
}

static void check_local_memory(program *built, const compilation *compiled, const clb_kernel_entry *kernel)
{
    const clb_profile *device = compiled->exploration->device;
    if (!device || !device->local_memory || kernel->hints.local_bytes <= device->local_memory)
        return;
    place where = {.file = built->files.items[0]};
    find_kernel(compiled, kernel->name, &where);
    diagnose(&built->diagnostics, "error", where,
             format("kernel '%s' declares %llu bytes of local memory, and %s has %llu", kernel->name,
                    (unsigned long long)kernel->hints.local_bytes, device->name,
                    (unsigned long long)device->local_memory));
}

static void report_omission(program *built, const compilation *compiled, const kernel_report *kernel)
{
    const exploration *search = compiled->exploration;
    bool another_class_has_it = !search->device && (kernel->missing & with_dependents(compiled->devices.off));
    if (another_class_has_it || (search->has_all && !search->strict))
        return;
    const char *name = kernel->entry.name, *reason = kernel->entry.omitted;
    bool device_lacks = search->device && (kernel->missing & compiled->devices.off);
    const char *refuser = device_lacks ? search->device->name : format("the %s target", family_name(search->family));
    place where = locate(built, kernel->omitted_at);
    bool is_required = search->strict && !(kernel->missing & search->family->not_in_hardware);
    if (is_required || !any_image_has(built, search->variant, name))
        diagnose(&built->diagnostics, "error", where,
                 format("kernel '%s' cannot be built for %s: %s%s", name, refuser, reason,
                        device_lacks ? " (--require FEATURE takes one for granted)" : ""));
    else
        warn(built, search->variant, where, format("kernel '%s' is left out for %s: %s", name, refuser, reason));
}

static bool any_built(const exploration *search)
{
    FOR_EACH (compiled, search->all)
        if ((*compiled)->state == BUILT)
            return true;
    return false;
}

static void report_empty_exploration(program *built, const exploration *empty)
{
    bool spared = false;
    FOR_EACH (other, built->explorations)
        spared |= other->variant == empty->variant && any_built(other) && !empty->strict;
    const char *reason = empty->unfit ? empty->unfit : "the source refuses its devices with #error";
    const char *message =
        format("the %s target %s: %s", family_name(empty->family), spared ? "is left out" : "cannot be built", reason);
    if (spared)
        warn(built, empty->variant, (place){.file = built->files.items[0]}, message);
    else if (empty->unfit)
        diagnose(&built->diagnostics, "error", (place){.file = built->files.items[0]}, message);
    else
        report_compilation(built, empty->all.items[0]);
}

static void report_lack_of_kernels(program *built, const variant *chosen)
{
    FOR_EACH (search, built->explorations)
        if (search->variant == chosen && has_kernels(search))
            return;
    if (!chosen->options.no_warnings && !built->request->may_lack_kernels)
        diagnose(&built->diagnostics, chosen->options.warnings_are_errors ? "error" : "warning",
                 (place){.file = built->files.items[0]},
                 *chosen->name ? format("variant %s has no kernel", chosen->name) : "the source has no kernel");
}

static void report_remarks(program *built, const compilation *compiled)
{
    for (uint32_t i = 0; built->request->verbose && compiled->slices && i < compiled->analysis.slices.count; i++)
        FOR_EACH (remark, compiled->slices[i].lowered.remarks)
            diagnose(&built->diagnostics, "note", locate(built, remark->where), remark->message);
}

void report_findings(program *built)
{
    report_messages(built); // the back ends may have added errors
    if (built->diagnostics.failed)
        return;
    FOR_EACH (search, built->explorations) {
        if (!any_built(search))
            report_empty_exploration(built, search);
        FOR_EACH (compiled, search->all) {
            report_remarks(built, *compiled);
            FOR_EACH (kernel, (*compiled)->analysis.kernels)
                if (is_omitted(kernel))
                    report_omission(built, *compiled, kernel);
                else
                    check_local_memory(built, *compiled, &kernel->entry);
        }
    }
    for (size_t v = 0; v < built->request->variants.count && !built->diagnostics.failed; v++)
        report_lack_of_kernels(built, &built->request->variants.items[v]);
}
