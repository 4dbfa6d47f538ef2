#include "packs/bake.h"

#include "bundle/records.h"
#include "model/message.h"
#include "packs/logs.h"
#include "packs/macros.h"
#include "packs/step.h"
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "support/jobs.h"
#include "support/progress.h"
#include "support/slots.h"
#include "targets/target.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LINES_SHOWN = 6 };

// One bundle in the making.
typedef struct step {
    step_input input;
    step_output output;
    const char *failure; // NULL unless it was tried, and failed
} step;

typedef struct baking {
    const char *path;
    recorded_build build;
    dependence dependence;
    step own; // for the recorded device
} baking;

// The builds that differ only in their device. One bundle may serve them all, and devices that were not recorded.
typedef struct program_job {
    const bake_request *asked;
    uint64_t content;
    ARRAY(baking) builds;
    strings refused_by; // identities
    step shared;
} program_job;
typedef ARRAY(program_job) program_jobs;

static int is_recorded(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return dot && same(dot, RECORDED_SUFFIX);
}

strings recording_files(const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_recorded, alphasort);
    if (count < 0)
        fatal("cannot read the recording %s: %s. `clbake record` makes one, as a folder", folder, strerror(errno));
    strings files = {0};
    for (int i = 0; i < count; i++) {
        PUSH(&files, format("%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return files;
}

static const char *first_lines(const char *text)
{
    strings lines = split(text, "\n");
    if (lines.count > LINES_SHOWN)
        lines.items[lines.count = LINES_SHOWN] = NULL;
    return lines.count ? format("\n  %s", strings_join(lines, "\n  ")) : "\n  the compiler crashed";
}

static void run_step(step *job, const recorded_build *build)
{
    if (!request_of_step(&job->input, build).targets.count)
        return;
    const char *output = scratch_path("baked");
    command child = {.input = message_encode(step_input_fields, &job->input), .may_crash = true};
    ADD(&child.argv, own_path(), STEP_COMMAND, output);
    PUSH(&child.environment, "CLBAKE_KEEP=");
    outcome result = run(child);
    if (!result.ok || !message_decode(step_output_fields, &job->output, read_file(output, SIZE_MAX)))
        job->failure = first_lines(result.errors.data);
    remove(output);
}

static const char *number_of(const clb_found_device *device)
{
    return device ? format("%u:%u", device->platform_number, device->device_number) : "";
}

static const clb_found_device *recorded_device(const bake_request *asked, const recorded_build *build)
{
    for (size_t i = 0; asked->present && i < asked->present->count; i++)
        if (same(asked->present->devices[i].profile.identity, build->identity))
            return &asked->present->devices[i];
    return NULL;
}

static void bake_shared(program_job *job)
{
    const bake_request *asked = job->asked;
    bool native = asked->chosen;
    FOR_EACH (each, job->builds) {
        if (each->dependence.level == ON_DRIVER)
            return;
        native &= recorded_device(asked, &each->build) != asked->chosen;
    }
    job->shared.input = (step_input){job->builds.items->path, asked->targets, .portable = true, .native = native,
                                     .device = number_of(native ? asked->chosen : NULL)};
    run_step(&job->shared, &job->builds.items->build);
}

static void bake_program(void *item)
{
    program_job *job = item;
    FOR_EACH (each, job->builds)
        each->dependence = dependence_of(&each->build);
    bake_shared(job);
    FOR_EACH (each, job->builds) {
        const clb_found_device *device = recorded_device(job->asked, &each->build);
        // NVIDIA's native code is a cubin, which needs no device to make.
        bool native = device || (job->asked->present && recorded_profile(&each->build)->compute_capability);
        bool portable = each->dependence.level != ON_NOTHING || job->shared.failure;
        each->own.input = (step_input){each->path, job->asked->targets, true, portable, native, number_of(device)};
        run_step(&each->own, &each->build);
    }
    progress_advance();
}

// ---- The pack's entries

static pack_unit unit_of(const build_unit *unit, const step *const *steps, size_t step_count)
{
    pack_unit made = {.key = unit_key(unit), .log = ""};
    for (const header_file *each = unit->headers; each && each < unit->headers + unit->header_count; each++)
        APPEND(made.headers, made.header_count, (header_digest){each->path, each->text.checksum});
    for (size_t s = 0; s < step_count; s++)
        for (uint32_t i = 0; i < steps[s]->output.header_count; i++)
            APPEND(made.headers, made.header_count, steps[s]->output.headers[i]);
    return made;
}

// With no identity, the entry is for any device, and keeps of the driver's answers only what names it.
static void add_entry(pack *into, const recorded_build *build, const char *identity, const step *const *steps,
                      size_t step_count, bool with_source)
{
    pack_entry entry = {build_key(build), build->linked, .identity = identity, .answers = build->answers};
    for (size_t s = 0; s < step_count; s++)
        if (steps[s]->output.bundle.size)
            APPEND(entry.bundles, entry.bundle_count, (pack_bundle){steps[s]->output.bundle});
    entry.answers.log = !*identity ? "" : with_source ? build->answers.log : log_without_source(build->answers.log);
    for (const build_unit *unit = build->units; unit && unit < build->units + build->unit_count; unit++) {
        pack_unit *added = APPEND(entry.units, entry.unit_count, unit_of(unit, steps, step_count));
        added->log = !*identity ? "" : with_source ? unit->log : log_without_source(unit->log);
    }
    if (entry.bundle_count)
        APPEND(into->entries, into->entry_count, entry);
}

static void report_build(baked_pack *result, const program_job *job, const baking *each)
{
    const char *name = program_name(&each->build.answers, build_key(&each->build));
    const char *device = recorded_profile(&each->build)->name;
    bool own = each->own.output.bundle.size, shared = job->shared.output.bundle.size;
    bool served = own || (shared && !(each->own.failure && each->own.input.portable));
    const char *failure = each->own.failure ? each->own.failure : job->shared.failure;
    ++*(served ? &result->baked : &result->left);
    if (!served && !failure)
        failure = each->dependence.level == ON_DRIVER
                      ? format(" it depends on %s, which only a driver can tell, and %s takes none of the targets here",
                               each->dependence.macro, device)
                      : format(" %s is not on this machine, and takes none of the other targets", device);
    if (!served)
        PUSH(&result->warnings, format("%s is left to the driver:%s", name, failure));
    else if (each->own.failure)
        PUSH(&result->warnings, format("%s has no native image for %s:%s", name, device, failure));
    else if (job->shared.failure)
        PUSH(&result->warnings, format("%s is baked for %s alone:%s", name, device, failure));
    else if (each->dependence.level == ON_DRIVER && each->own.input.portable)
        PUSH(&result->notes,
             format("%s depends on %s, so it is baked for %s alone", name, each->dependence.macro, device));
}

static void collect(baked_pack *result, const program_job *job, bool with_source)
{
    FOR_EACH (each, job->builds) {
        report_build(result, job, each);
        // Where the driver's own macros matter, the image for any device must not stand in for the one that has them.
        const step *steps[] = {&each->own, &job->shared};
        add_entry(&result->pack, &each->build, each->build.identity, steps, each->own.input.portable ? 1 : 2,
                  with_source);
    }
}

// A driver that refused a build in one run and took it in another must be asked each time.
static bool was_also_refused(const program_job *job, const recorded_build *build)
{
    return strings_have(job->refused_by, build->identity);
}

// Files are sorted by the hash of their content, which starts their names.
static program_jobs plan_jobs(const bake_request *asked, baked_pack *result)
{
    program_jobs all = {0}, kept = {0};
    FOR_EACH (path, asked->recorded) {
        recorded_build build = read_recorded(*path);
        uint64_t content = build_content_hash(&build);
        if (!all.count || all.items[all.count - 1].content != content)
            PUSH(&all, (program_job){asked, .content = content});
        PUSH(&all.items[all.count - 1].builds, (baking){*path, .build = build});
        if (*build.trouble)
            PUSH(&all.items[all.count - 1].refused_by, build.identity);
    }
    FOR_EACH (job, all) {
        program_job bakeable = {asked, job->content, .refused_by = job->refused_by};
        FOR_EACH (each, job->builds) {
            const recorded_build *build = &each->build;
            if (!was_also_refused(job, build)) {
                PUSH(&bakeable.builds, *each);
                continue;
            }
            result->left++;
            PUSH(&result->warnings,
                 format("%s is left to the driver: %s", program_name(&build->answers, build_key(build)),
                        *build->trouble ? build->trouble : "its driver refused it another time"));
        }
        if (bakeable.builds.count)
            PUSH(&kept, bakeable);
    }
    return kept;
}

static void prepare_tools(const request *wanted)
{
    tool_path(&clang_tool);
    FOR_EACH (each, wanted->targets)
        if (each->kind->prepare)
            each->kind->prepare(each);
}

baked_pack bake(const bake_request *asked)
{
    baked_pack result = {0};
    request wanted = {0};
    request_add_targets(&wanted, asked->targets);
    prepare_tools(&wanted);
    program_jobs jobs = plan_jobs(asked, &result);
    slots_share(scratch_path("slots"));
    progress_begin("programs");
    progress_expect(jobs.count);
    side_by_side(bake_program, jobs.items, jobs.count, sizeof *jobs.items);
    progress_end();
    bool with_source = request_has_target(&wanted, &source_target);
    FOR_EACH (job, jobs)
        collect(&result, job, with_source);
    FOR_EACH (job, jobs) {
        bool fails_as_recorded = job->refused_by.count;
        FOR_EACH (each, job->builds)
            fails_as_recorded |= each->own.failure && each->own.input.portable;
        if (!fails_as_recorded)
            add_entry(&result.pack, &job->builds.items->build, "", (const step *[]){&job->shared}, 1, with_source);
    }
    return result;
}
