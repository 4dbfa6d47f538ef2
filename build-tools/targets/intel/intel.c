// Machine code for Intel's GPUs, from the SPIR-V through ocloc. An image is an archive, whose members are named for
// their devices: the driver takes its own, or refuses the image and is offered the next.
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "targets/target.h"

#include <stdint.h>
#include <string.h>

#define DEVICE_SET "gen12lp,dg2,pvc"
// Every Intel GPU that ocloc serves has these, and OpenCL 3.0.
#define UNIVERSAL (ONLY(FP16) | ONLY(SUB_GROUPS) | ONLY(INT64_ATOMICS) | ONLY(INT64_EXTENDED_ATOMICS))
enum { OPENCL_VERSION = 300 };

static const tool ocloc_tool = {"ocloc", "CLBAKE_OCLOC", .package = "Debian's intel-opencl-icd"};

static strings parse(const char *word)
{
    const char *device = after(word, "intel:");
    if (device && (!*device || *device == '-' || device[strspn(device, "abcdefghijklmnopqrstuvwxyz0123456789-")]))
        usage_error("'%s' names no Intel GPU: give one of ocloc's device names, as in intel:dg2", word);
    return split(same(word, "intel") ? DEVICE_SET : device ? device : "", ",");
}

// To some versions of ocloc, dg2 is only the first of its three chips.
static const char *ocloc_name(const char *device)
{
    return same(device, "dg2") ? "xe-hpg" : device;
}

static void prepare(const target *wanted)
{
    command ids = {0};
    ADD(&ids.argv, tool_path(&ocloc_tool), "ids", ocloc_name(wanted->architecture));
    outcome result = run(ids);
    if (!result.ok)
        fatal("ocloc does not know the device '%s'. `%s compile --help` lists those it does, and CLBAKE_OCLOC can name "
              "another version. It said:\n%s%s",
              wanted->architecture, tool_path(&ocloc_tool), result.output.data, result.errors.data);
}

// Empty if the module is for devices with a feature, such as doubles, that this one lacks. Only ocloc knows which do.
static buffer run_ocloc(const stage *self)
{
    const image_job *job = self->context;
    const char *device = ocloc_name(job->target->architecture), *output = scratch_path("kernels");
    command ocloc = {.may_crash = true};
    // Only a range of devices gives an archive.
    ADD(&ocloc.argv, tool_path(&ocloc_tool), "compile", "-spirv_input", "-exclude_ir", "-output_no_suffix", "-device",
        format("%s:%s", device, device), "-file", scratch_file("kernels.spv", self->input), "-out_dir",
        format("%.*s", (int)(base_name(output) - output), output), "-output", base_name(output));
    if (*job->image.options)
        ADD(&ocloc.argv, "-options", job->image.options);
    outcome result = run(ocloc);
    if (result.ok)
        return read_file(output, SIZE_MAX);
    const char *log = format("%s%s", result.output.data, result.errors.data);
    if (!(job->compilation->when.has & ~UNIVERSAL) || !strcasestr(log, "not support"))
        fatal("ocloc cannot compile %s for %s:\n%s", job->compilation->exploration->request->sources.items[0],
              job->target->architecture, log);
    return (buffer){0};
}

static bool could_be_intel(condition when)
{
    return !(when.lacks & UNIVERSAL) && when.from <= OPENCL_VERSION && (!when.below || when.below > OPENCL_VERSION);
}

static void complete(image_job *job)
{
    clb_image *image = &job->image;
    stage compiling = {.input = bytes_in(image->part), .work = run_ocloc, .context = job};
    ADD(&compiling.settings, "ocloc", tool_identity(&ocloc_tool), job->target->architecture, image->options);
    buffer archive = could_be_intel(job->compilation->when)
                         ? stage_result(job->compilation->exploration->stages, &compiling)
                         : (buffer){0};
    job->serves_no_device = !archive.size;
    image->part = part_of(archive);
    image->format_version = 0;
    image->producer = "ocloc, from spirv";
    // The archive loads with no compiling, and ocloc takes longer to start than to compile most kernels.
    image->module_count = 0;
    for (uint32_t k = 0; k < image->kernel_count; k++)
        image->kernels[k].module = 0;
}

static const target_kind *basis(const request *asked)
{
    (void)asked;
    return &spirv_target;
}

const target_kind intel_target = {"intel",
                                  &spir_family,
                                  .spelling = "intel, intel:NAME",
                                  .parse = parse,
                                  .prepare = prepare,
                                  .complete = complete,
                                  .basis = basis,
                                  .fallback = &spirv_target};
