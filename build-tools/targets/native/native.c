// A driver's own binary, made by loading a portable image, or else the source, on a device of this machine.
#include "bundle/stored.h"
#include "launch/plan.h"
#include "load/kinds.h"
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "support/process.h"
#include "targets/target.h"

#include <string.h>

enum { TELLING_LINE = 12, LINES_TRIED = 64 };

static const target_kind *best_input(const clb_profile *device)
{
    if (clb_kind_named("spirv")->taken_by(device))
        return &spirv_target;
    return device->spir_llvm >= CLBAKE_LLVM ? &spir_target : &source_target;
}

// PoCL compiles a kernel again for each local size, for a zero offset or not, and for ranges over 65535 or not.
static const char *pocl_specialisations(const making *job, bool small)
{
    strings sizes = {0}, forms = {0};
    bool tails = false;
    strings_extend(&sizes, job->request->local_sizes);
    const cJSON *kernels = json_get(job->unit->report, "kernels"), *kernel;
    cJSON_ArrayForEach (kernel, kernels) {
        const char *required = json_text(kernel, "group_size");
        strings_add_once(&sizes, *required ? required : format("%d,1,1", CLB_CPU_GROUP));
        tails |= !*required && (json_number(kernel, "flags") & CLB_SPLITTABLE);
    }
    FOR_EACH (size, sizes)
        PUSH(&forms, format("%s-goffs0%s", strings_join(split(*size, ","), "-"), small ? "-smallgrid" : ""));
    if (tails && small)
        ADD(&forms, "1-1-1-smallgrid", "1-1-1-goffs0-smallgrid");
    return strings_join(forms, ",");
}

static bool holds_source(buffer binary, buffer source)
{
    unsigned tried = 0;
    for (const char *file = source.data; file < source.data + source.size; file += strlen(file) + 1) {
        strings lines = split(file, "\r\n");
        FOR_EACH (line, lines) {
            const char *code = *line + strspn(*line, " \t");
            if (strlen(code) < TELLING_LINE || !strpbrk(code, "(;") || ++tried > LINES_TRIED)
                continue;
            if (memmem(binary.data, binary.size, code, strlen(code)))
                return true;
        }
    }
    return false;
}

static void refuse_leak(const making *job, buffer binary, const clb_part *source)
{
    FOR_EACH (other, job->request->targets)
        if (other->kind == &source_target)
            return;
    if (holds_source(binary, (buffer){(char *)source->data, source->size, source->size}))
        fatal(
            "the binary that %s makes contains the source text of %s. To ship it all the same, add source to --target",
            job->request->native_device->name, job->request->sources.items[0]);
}

// In another process, so that a driver's crash is reported and its settings are ours to choose.
static outcome run_driver(const making *job, const char *bundle, const char *output, const char *cache, bool small)
{
    command driver = {0};
    ADD(&driver.argv, own_path(), "driver-binary", bundle, job->request->native_number, output);
    ADD(&driver.environment, "CLBAKE_CACHE=off",
        "CLBAKE_IMAGE=", "CLBAKE_PROFILE=", "CLBAKE_LOG=", "POCL_KERNEL_CACHE=1", format("POCL_CACHE_DIR=%s", cache),
        format("POCL_BINARY_SPECIALIZE_WG=%s", pocl_specialisations(job, small)));
    outcome result = run(driver);
    if (!result.ok)
        fatal("%s could not build a native image:\n%s", job->request->native_device->name, result.errors.data);
    return result;
}

static void make(making *job)
{
    const clb_profile *device = job->request->native_device;
    const target_kind *input_kind = best_input(device);
    making input = start_making(job->request, job->branch, job->target, job->unit);
    input.image.kind = input_kind->name;
    input_kind->make(&input);
    const char *bundle = scratch_path("input.clb"), *output = scratch_path("native.bin");
    buffer bytes =
        bundle_bytes(&(clb_bundle){.name = job->request->sources.items[0], .image_count = 1, .images = &input.image});
    write_file(bundle, bytes.data, bytes.size);

    // One PoCL process makes only one of a size's small and large forms, but its binary takes in all that is in the
    // cache.
    const char *cache = scratch_path("pocl");
    if (device->compiles_per_local_size)
        run_driver(job, bundle, output, cache, false);
    outcome result = run_driver(job, bundle, output, cache, true);
    buffer binary = read_file(output, SIZE_MAX);
    if (input_kind == &source_target)
        refuse_leak(job, binary, &input.image.part);
    job->image = input.image;
    job->image.kind = native_target.name;
    set_image_bytes(&job->image, binary);
    job->image.options = strings_join(job->unit->setting->options->driver, " ");
    job->image.driver = device->identity;
    job->image.features = "";
    job->image.format_version = 0;
    job->image.producer = format("the driver, from %s", input_kind->name);
    // From source, the driver's own macros may have left a kernel out.
    for (clb_kernel_entry *kernel = job->image.kernels; kernel < job->image.kernels + job->image.kernel_count; kernel++)
        if (!*kernel->omitted && !strings_have(split(result.output.data, ";\n"), kernel->name))
            kernel->omitted = "the driver did not build it";
}

const target_kind native_target = {"native", &spir_family, .make = make};
