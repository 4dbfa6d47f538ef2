#include "pipeline/outputs.h"

#include "bundle/stored.h"
#include "driver/kinds.h"
#include "format/spirv.h"
#include "pipeline/profile_file.h"
#include "support/files.h"
#include "targets/target.h"

#include <string.h>

static void add_path(buffer *out, const char *path, bool is_target)
{
    if (strpbrk(path, "\n\r\t;=|\\"))
        fatal("a dependency file cannot name '%s': Make has no way to spell a tab, a line end, or any of ; = | \\",
              path);
    for (const char *at = path; *at; at++) {
        if (strchr(" #:*?[", *at) || (is_target && *at == '%'))
            buffer_add(out, "\\", 1);
        buffer_add(out, *at == '$' ? "$$" : at, *at == '$' ? 2 : 1);
    }
}

// A Make rule of `output` on the program's files, which Ninja and CMake read too.
static buffer dependencies(const program *built, const char *output)
{
    buffer out = {0};
    add_path(&out, output, true);
    buffer_print(&out, ":");
    FOR_EACH (file, built->files) {
        buffer_print(&out, " \\\n  ");
        add_path(&out, *file, false);
    }
    buffer_print(&out, "\n");
    // A rule for each header keeps Make going after one is deleted.
    for (size_t i = built->request->sources.count; i < built->files.count; i++) {
        add_path(&out, built->files.items[i], true);
        buffer_print(&out, ":\n");
    }
    return out;
}

// The bundle's SPIR-V for the portable profile, or else its first.
static const clb_image *typical_spirv(const clb_bundle *bundle, const clb_profile *typical)
{
    const clb_image *first = NULL;
    for (const clb_image *image = bundle->images; image && image < bundle->images + bundle->image_count; image++) {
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

// A file may go to any driver, and not all take wrap hints.
static buffer image_file(const clb_image *image)
{
    buffer file = buffer_copy(image->part.data, image->part.size);
    if (same(image->kind, spirv_target.name))
        file.size = clb_spirv_without(file.data, image->part.data, image->part.size, clb_is_wrap_hint, NULL);
    return file;
}

static void stage_output(const program *built, strings *taken, const char *path, buffer contents)
{
    if (!strings_add_once(taken, path))
        usage_error("two outputs are both named %s", path);
    output_protect(path, built->files);
    output_stage(path, contents.data, contents.size);
}

void write_outputs(const program *built, const output_paths *paths)
{
    const clb_bundle *bundle = &built->bundle;
    strings taken = {0};
    if (paths->spirv) {
        const clb_profile *typical = portable_profile(options_standard(&built->request->variants.items[0].options));
        stage_output(built, &taken, paths->spirv, image_file(typical_spirv(bundle, typical)));
    }
    if (paths->depfile)
        stage_output(built, &taken, paths->depfile, dependencies(built, paths->output));
    stage_output(built, &taken, paths->output,
                 built->request->goal == MAKE_BUNDLE ? bundle_bytes(bundle) : image_file(&bundle->images[0]));
    outputs_commit();
}
