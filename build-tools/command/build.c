// clbake build and clbake compile.
#include "command/command.h"

#include "bundle/stored.h"
#include "load/kinds.h"
#include "pipeline/profile_file.h"
#include "support/files.h"
#include "targets/target.h"

// The bundle's SPIR-V for the portable profile, or else its first.
static const clb_image *typical_spirv(const clb_bundle *bundle, const clb_profile *typical)
{
    const clb_image *first = NULL;
    for (const clb_image *image = bundle->images; image < bundle->images + bundle->image_count; image++) {
        if (!same(image->kind, spirv_target.name) || !same(image->variant, bundle->images[0].variant))
            continue;
        if (clb_requirements_met(image, typical, NULL))
            return image;
        first = first ? first : image;
    }
    if (!first)
        fatal("--save-spirv needs the spirv target");
    return first;
}

int run_build(const char *const *words)
{
    compiling job = parse_compiling(words, "build", DEFAULT_TARGETS);
    program built = compile_or_exit(&job);
    if (job.saved_spirv) {
        const clb_image *image =
            typical_spirv(&built.bundle, portable_profile(options_standard(&job.request.variants.items[0].options)));
        output_stage(job.saved_spirv, image->part.data, image->part.size);
    }
    buffer bytes = bundle_bytes(&built.bundle);
    return finish_compiling(&job, &built, bytes.data, bytes.size);
}

int compile_one_image(compiling *job)
{
    request *asked = &job->request;
    asked->targets_named = true;
    if (!asked->device)
        asked->device = portable_profile(options_standard(&job->options));
    program built = compile_or_exit(job);
    const clb_part *image = &built.bundle.images[0].part;
    return finish_compiling(job, &built, image->data, image->size);
}

int run_compile(const char *const *words)
{
    compiling job = parse_compiling(words, "compile", spirv_target.name);
    if (job.request.targets.count != 1 || job.request.targets.items[0].kind == &source_target ||
        *job.request.variants.items[0].name)
        usage_error("compile makes one image, for one of spirv, spir, ptx, sm_NN and native; for several, for source "
                    "or for --variant, use build");
    return compile_one_image(&job);
}
