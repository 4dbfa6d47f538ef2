// Each slice goes through the back end, and then each of its modules through every target, without waiting for others.
#include "pipeline/images.h"

#include "base/hash.h"
#include "pipeline/lowering.h"
#include "support/jobs.h"
#include "support/progress.h"

const target_kind *kind_of_code(const request *asked, const target *wanted)
{
    return wanted->kind->basis ? wanted->kind->basis(asked) : wanted->kind;
}

typedef struct module_job {
    const compilation *compilation;
    const target *target;
    const lowered_module *module;
    buffer *code;
} module_job;

static void finish_module(void *item)
{
    const module_job *job = item;
    const target_kind *kind = kind_of_code(job->compilation->exploration->request, job->target);
    if (kind->output)
        *job->code = kind->finish ? kind->finish(job->compilation, job->target, job->module)
                                  : output_named(job->module, kind->output);
}

// Slices have no line numbers, so that an edit changes only the kernels that it touches. The rare one that has
// something to report is lowered again with them.
static void locate_findings(slice_result *slice)
{
    const compilation *subject = slice->compilation;
    lowered_slice *found = &slice->lowered;
    if (!found->errors.count && !found->omitted.count &&
        !(found->remarks.count && subject->exploration->request->verbose))
        return;
    lowered_slice located = run_back_end(subject, run_analysis(subject, true).slices.items[slice->index]);
    located.modules = found->modules;
    if (located.errors.count == found->errors.count && located.omitted.count == found->omitted.count)
        *found = located;
}

static void make_slice(void *item)
{
    slice_result *slice = item;
    const compilation *subject = slice->compilation;
    slice->lowered = run_back_end(subject, subject->analysis.slices.items[slice->index]);
    locate_findings(slice);
    ARRAY(module_job) jobs = {0};
    slice->code = allocate(slice->lowered.modules.count * subject->exploration->targets.count * sizeof *slice->code);
    FOR_EACH (module, slice->lowered.modules)
        FOR_EACH (wanted, subject->exploration->targets) {
            module_job job = {subject, *wanted, module, &slice->code[jobs.count]};
            PUSH(&jobs, job);
        }
    side_by_side(finish_module, jobs.items, jobs.count, sizeof *jobs.items);
    progress_advance();
}

static void take_in_findings(compilation *subject, const lowered_slice *lowered)
{
    FOR_EACH (error, lowered->errors) {
        PUSH(&subject->analysis.errors, *error);
        subject->state = FAILED;
    }
    FOR_EACH (omitted, lowered->omitted)
        FOR_EACH (kernel, subject->analysis.kernels)
            if (same(kernel->entry.name, omitted->entry.name)) {
                kernel->entry.omitted = omitted->entry.omitted;
                kernel->entry.module = 0;
                kernel->omitted_at = omitted->omitted_at;
            }
}

static uint64_t hash_code(const compilation *subject)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < subject->analysis.slices.count; i++)
        FOR_EACH (module, subject->slices[i].lowered.modules)
            FOR_EACH (output, module->outputs)
                hash = clb_hash(output->bytes.data, output->bytes.size, hash);
    FOR_EACH (kernel, subject->analysis.kernels) {
        buffer entry = record_bytes(clb_kernel_fields, &kernel->entry);
        hash = clb_hash(entry.data, entry.size, hash);
    }
    return hash;
}

static void make_compilation(void *item)
{
    compilation *subject = *(compilation **)item;
    if (subject->state != BUILT)
        return;
    uint32_t count = subject->analysis.slices.count;
    subject->slices = allocate(count * sizeof *subject->slices);
    for (uint32_t i = 0; i < count; i++)
        subject->slices[i] = (slice_result){subject, .index = i};
    side_by_side(make_slice, subject->slices, count, sizeof *subject->slices);
    for (uint32_t i = 0; i < count; i++)
        take_in_findings(subject, &subject->slices[i].lowered);
    subject->code_hash = hash_code(subject);
}

void make_code(exploration *search)
{
    bool needed = false;
    FOR_EACH (wanted, search->targets)
        needed |= kind_of_code(search->request, *wanted)->output != NULL;
    if (!needed)
        return;
    FOR_EACH (each, search->all)
        progress_expect((*each)->analysis.slices.count);
    side_by_side(make_compilation, (void *)search->all.items, search->all.count, sizeof(compilation *));
}
