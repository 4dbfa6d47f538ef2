// SPIR: the lowered bitcode, with the builtins that its drivers get wrong.
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "targets/target.h"

static const tool spir_library = {.file = "spir.bc"};

static void add_libraries(strings *arguments)
{
    ADD(arguments, "--library", tool_path(&spir_library));
}

const family spir_family = {
    .backend = "spir",
    .clang_arguments = {"-Xclang", "-disable-lifetime-markers"}, // SPIR has no place for them
    .triple_32 = "spir-unknown-unknown",
    .triple_64 = "spir64-unknown-unknown",
    .versions = {310, 300, 220, 210, 200, 120},
    .add_libraries = add_libraries,
};

static void make(making *job)
{
    set_image_bytes(&job->image, read_file(unit_output(job->unit, "spir"), SIZE_MAX));
    job->image.format_version = CLBAKE_LLVM;
    job->image.producer = format("LLVM %d", CLBAKE_LLVM);
    job->image.options = format("-x spir -spir-std=1.2%s%s", *job->image.options ? " " : "", job->image.options);
}

const target_kind spir_target = {"spir", &spir_family, .make = make};
