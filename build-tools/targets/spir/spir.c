// SPIR: the lowered bitcode, with the builtins that its drivers get wrong.
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "support/process.h"
#include "targets/target.h"

const family spir_family = {
    .backend = "spir",
    .clang_arguments = {"-Xclang", "-disable-lifetime-markers"}, // SPIR has no place for them
    .triple_32 = "spir-unknown-unknown",
    .triple_64 = "spir64-unknown-unknown",
    .versions = {310, 300, 220, 210, 200, 120},
};

static void make(making *job)
{
    // Without debug information, on which drivers with another LLVM choke.
    const char *module = job->unit->output_without_debug, *output = scratch_path("module.spir");
    command link = {0};
    ADD(&link.argv, tool_path(TOOL_LOWER), "--backend", spir_family.backend, "--unoptimised", "--output", output,
        module);
    if (job->image.address_bits == 64)
        ADD(&link.argv, "--library", tool_path(TOOL_SPIR_LIBRARY));
    run_or_die(link);
    set_image_bytes(&job->image, read_file(output, SIZE_MAX));
    job->image.format_version = CLBAKE_LLVM;
    job->image.producer = format("LLVM %d", CLBAKE_LLVM);
    job->image.options = format("-x spir -spir-std=1.2%s%s", *job->image.options ? " " : "", job->image.options);
}

const target_kind spir_target = {"spir", &spir_family, .make = make};
