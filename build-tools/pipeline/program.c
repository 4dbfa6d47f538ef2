// From a request to a bundle.
#include "pipeline/request.h"

#include "bundle/stored.h"
#include "support/files.h"
#include "support/jobs.h"
#include "support/process.h"
#include "targets/target.h"

static const clb_profile *device_for(const request *asked, const target *wanted)
{
    return wanted->kind == &native_target ? asked->native_device : asked->device;
}

static branch *find_branch(const program *built, const variant *chosen, const target *wanted)
{
    FOR_EACH (each, built->branches) {
        const setting *shared = &each->exploration.setting;
        if (each->variant == chosen && shared->family == wanted->kind->family &&
            shared->device == device_for(built->request, wanted))
            return each;
    }
    return NULL;
}

static const char *why_unfit(const setting *shared)
{
    feature_set missing = shared->required & with_dependents(shared->family->never);
    if (missing)
        return format("its devices lack %s", strings_join(feature_names(missing), " and "));
    if (shared->device && !shared->device->little_endian)
        return format("%s is big-endian", shared->device->name);
    if (shared->device && shared->device->address_bits == 32 && !shared->family->triple_32)
        return format("%s has 32-bit addresses", shared->device->name);
    return NULL;
}

static void plan_branches(program *built)
{
    const request *asked = built->request;
    FOR_EACH (chosen, asked->variants)
        FOR_EACH (wanted, asked->targets) {
            if (!find_branch(built, chosen, wanted)) {
                setting shared = {asked->sources,  &chosen->options, wanted->kind->family, device_for(asked, wanted),
                                  asked->required, asked->check_only};
                PUSH(&built->branches, (branch){chosen, {.setting = shared}, .unfit = why_unfit(&shared)});
            }
            branch *feeder = find_branch(built, chosen, wanted);
            feeder->has_all |= wanted->kind->from_all_units;
            feeder->strict |= asked->targets_named && !wanted->kind->from_all_units;
        }
}

static void explore_branch(void *item)
{
    branch *each = item;
    if (!each->unfit)
        explore(&each->exploration);
}

static void list_files(program *built)
{
    strings_extend(&built->files, built->request->sources);
    FOR_EACH (each, built->branches)
        FOR_EACH (compiled, each->exploration.all)
            for (size_t i = 0; i < built->request->sources.count; i++) {
                strings headers = json_strings((*compiled)->results[i].description, "headers");
                FOR_EACH (header, headers)
                    strings_add_once(&built->files, *header);
            }
}

static void make_image(void *item)
{
    making *job = item;
    job->target->kind->make(job);
}

static void make_images(program *built)
{
    ARRAY(making) jobs = {0};
    FOR_EACH (chosen, built->request->variants)
        FOR_EACH (wanted, built->request->targets) {
            const branch *feeder = find_branch(built, chosen, wanted);
            FOR_EACH (compiled, feeder->exploration.distinct) {
                PUSH(&jobs, start_making(built->request, feeder, wanted, *compiled));
                if (wanted->kind->from_all_units)
                    break;
            }
        }
    side_by_side(make_image, jobs.items, jobs.count, sizeof *jobs.items);
    built->bundle.images = allocate(jobs.count * sizeof(clb_image));
    FOR_EACH (job, jobs) {
        built->bundle.images[built->bundle.image_count++] = job->image;
        buffer_print(&built->diagnostics.text, "%s", buffer_text(job->notes));
    }
}

void program_build(program *built)
{
    // An unreadable or oversized source is refused before any tool starts.
    FOR_EACH (source, built->request->sources)
        read_file(*source, LARGEST_SOURCE);
    FOR_EACH (wanted, built->request->targets)
        if (wanted->kind->prepare && !built->request->check_only)
            wanted->kind->prepare();
    plan_branches(built);
    side_by_side(explore_branch, built->branches.items, built->branches.count, sizeof(branch));
    list_files(built);
    check_encodings(built);
    report_findings(built);
    if (!built->diagnostics.failed)
        collect_signatures(built);
    if (built->diagnostics.failed || built->request->check_only)
        return;
    identify_source(built);
    make_images(built);
    bundle_set_signatures(&built->bundle, &built->signatures);
}
