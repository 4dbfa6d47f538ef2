#include "pipeline/program.h"

#include "bundle/stored.h"
#include "pipeline/exploration.h"
#include "pipeline/images.h"
#include "support/files.h"
#include "support/jobs.h"
#include "support/progress.h"

static void explore_one(void *item)
{
    exploration *search = item;
    if (!search->unfit)
        explore(search);
}

static void make_code_of_one(void *item)
{
    make_code(item);
    merge_equal_compilations(item);
}

static void make_one_image(void *item)
{
    complete_image(item);
    progress_advance();
}

static void list_files(program *built)
{
    strings_extend(&built->files, built->request->sources);
    FOR_EACH (search, built->explorations)
        FOR_EACH (compiled, search->all)
            for (size_t i = 0; i < built->request->sources.count; i++)
                FOR_EACH (header, (*compiled)->sources[i].description.headers)
                    strings_add_once(&built->files, *header);
}

// An image that comes from the source serves every class, so one compilation stands for all.
static compilations compilations_for(const exploration *search, const target *wanted)
{
    if (kind_of_code(search->request, wanted)->output)
        return search->distinct;
    FOR_EACH (each, search->all)
        if ((*each)->state == BUILT)
            return (compilations){each, 1};
    return (compilations){0};
}

static void make_images(program *built)
{
    ARRAY(image_job) jobs = {0};
    FOR_EACH (chosen, built->request->variants)
        FOR_EACH (wanted, built->request->targets)
            FOR_EACH (search, built->explorations)
                for (size_t t = 0; search->variant == chosen && t < search->targets.count; t++) {
                    compilations served = compilations_for(search, wanted);
                    for (size_t c = 0; search->targets.items[t] == wanted && c < served.count; c++)
                        PUSH(&jobs, (image_job){served.items[c], .target = wanted});
                }
    if (!jobs.count)
        fatal("no target gives an image of %s", built->request->sources.items[0]);
    progress_expect(jobs.count);
    side_by_side(make_one_image, jobs.items, jobs.count, sizeof *jobs.items);
    FOR_EACH (job, jobs) {
        if (!job->serves_no_device)
            (void)APPEND(built->bundle.images, built->bundle.image_count, job->image);
        buffer_print(&built->diagnostics.text, "%s", buffer_text(job->notes));
    }
    if (!built->bundle.image_count)
        fatal("%s has no kernel that the target's devices can run", built->request->sources.items[0]);
}

static void run_steps(program *built)
{
    side_by_side(explore_one, built->explorations.items, built->explorations.count, sizeof(exploration));
    list_files(built);
    check_encodings(built);
    report_messages(built);
    if (built->diagnostics.failed)
        return;
    side_by_side(make_code_of_one, built->explorations.items, built->explorations.count, sizeof(exploration));
    report_findings(built);
    if (!built->diagnostics.failed)
        collect_signatures(built);
    if (built->diagnostics.failed || built->request->goal == ONLY_CHECK)
        return;
    identify_source(built);
    make_images(built);
    bundle_set_signatures(&built->bundle, &built->signatures);
}

void program_build(program *built)
{
    const request *asked = built->request;
    // An unreadable or oversized source is refused before any tool starts.
    FOR_EACH (source, asked->sources)
        read_file(*source, LARGEST_SOURCE);
    FOR_EACH (wanted, asked->targets) {
        const target_kind *code = kind_of_code(asked, wanted);
        if (code != wanted->kind && wanted->kind->prepare)
            wanted->kind->prepare(wanted);
        if (code->prepare)
            code->prepare(wanted);
    }
    stages *shared = stages_begin();
    plan_explorations(built, shared);
    progress_begin("jobs");
    run_steps(built);
    progress_end();
    stages_end(shared);
}
