#include "pipeline/images.h"

#include "pipeline/constants.h"
#include "pipeline/exploration.h"

static clb_image describe_image(const compilation *from, const target *wanted)
{
    const exploration *search = from->exploration;
    clb_image image = {
        .variant = search->variant->name,
        .features = condition_text(from->when, search->family->provided),
        .options = strings_join(options_of(from)->driver, " "),
        .driver = "",
        .architecture = wanted->architecture,
        .address_bits = search->device ? search->device->address_bits : 64,
        .little_endian = true,
        .opencl_from = from->when.from,
        .opencl_below = from->when.below,
    };
    FOR_EACH (kernel, from->analysis.kernels)
        APPEND(image.kernels, image.kernel_count, kernel->entry)->module = 0;
    return image;
}

// The whole program is joined from what its kernels were lowered to, so that an edit does not lower them all again.
static buffer join_program(const image_job *job, const target_kind *kind, parts outputs)
{
    named_output joined = {kind->output, part_of(kind->join(job->compilation, outputs))};
    lowered_module whole = {.outputs = {&joined, 1}};
    return kind->finish ? kind->finish(job->compilation, job->target, &whole) : bytes_in(joined.bytes);
}

static void add_code(image_job *job, const target_kind *kind)
{
    const compilation *from = job->compilation;
    size_t column = 0, columns = from->exploration->targets.count;
    while (from->exploration->targets.items[column] != job->target)
        column++;
    const slice_result *end = from->slices + from->analysis.slices.count;
    clb_image *image = &job->image;
    parts outputs = {0};
    for (const slice_result *slice = from->slices; slice < end; slice++)
        if (slice->lowered.modules.count) {
            PUSH(&outputs, part_of(output_named(&slice->lowered.modules.items[0], kind->output)));
            image->part = part_of(slice->code[column]);
        }
    // The only slice is the whole program, and needs no module beside it.
    bool is_cut = outputs.count > 1;
    if (is_cut)
        image->part = part_of(join_program(job, kind, outputs));
    // The runtime takes a kernel that may have state from the whole program, where the caller can share it.
    bool *has_state = allocate((from->analysis.slices.count + 1) * sizeof *has_state);
    FOR_EACH (kernel, from->analysis.kernels)
        has_state[kernel->entry.module] |= !kernel->entry.facts.writes_only_arguments;
    uint32_t *module_of_slice = allocate((from->analysis.slices.count + 1) * sizeof *module_of_slice);
    for (const slice_result *slice = from->slices; slice < end; slice++) {
        bool stands_alone = is_cut && !has_state[slice->index + 1];
        module_of_slice[slice->index + 1] = stands_alone ? image->module_count + 1 : 0;
        for (uint32_t m = !stands_alone; m < slice->lowered.modules.count; m++)
            APPEND(image->modules, image->module_count, slice->lowered.modules.items[m].record)->part =
                part_of(slice->code[m * columns + column]);
    }
    for (uint32_t k = 0; k < image->kernel_count; k++)
        image->kernels[k].module = module_of_slice[from->analysis.kernels.items[k].entry.module];
}

void complete_image(image_job *job)
{
    const target_kind *kind = kind_of_code(job->compilation->exploration->request, job->target);
    job->image = describe_image(job->compilation, job->target);
    job->image.kind = kind->name;
    if (kind->output)
        add_code(job, kind);
    kind->complete(job);
    if (kind != job->target->kind)
        job->target->kind->complete(job);
    job->image.kind = job->target->kind->name;
    if (job->compilation->exploration->constants_open)
        find_constant_sites(job->compilation->exploration->request, &job->image);
}
