// SPIR: the lowered bitcode, with the builtins that its drivers get wrong.
#include "pipeline/lowering.h"
#include "pipeline/toolchain.h"
#include "targets/target.h"

static const tool spir_library = {.file = "spir.bc"};

static strings libraries(void)
{
    strings paths = {0};
    PUSH(&paths, tool_path(&spir_library));
    return paths;
}

const family spir_family = {
    .backend = "spir",
    .clang_arguments = {"-Xclang", "-disable-lifetime-markers"}, // SPIR has no place for them
    .triple_32 = "spir-unknown-unknown",
    .triple_64 = "spir64-unknown-unknown",
    .versions = {310, 300, 220, 210, 200, 120},
    .libraries = libraries,
};

static void complete(image_job *job)
{
    job->image.format_version = CLBAKE_LLVM;
    job->image.producer = format("LLVM %d", CLBAKE_LLVM);
    job->image.options = format("-x spir -spir-std=1.2%s%s", *job->image.options ? " " : "", job->image.options);
}

static buffer disassemble(const clb_image *image, buffer code)
{
    if (image->format_version > CLBAKE_LLVM)
        fatal("the spir image is from LLVM %u, and this clbake reads up to LLVM %d", image->format_version,
              CLBAKE_LLVM);
    command printing = resident_command(&clang_tool);
    printing.input = code;
    ADD(&printing.argv, "-x", "ir", "-target",
        image->address_bits == 32 ? spir_family.triple_32 : spir_family.triple_64, "-S", "-emit-llvm", "-Xclang",
        "-disable-llvm-passes", "-", "-o", "-");
    return run_or_die(printing).output;
}

const target_kind spir_target = {"spir",
                                 &spir_family,
                                 .output = "spir",
                                 .join = join_bitcode,
                                 .complete = complete,
                                 .takes_constants = true,
                                 .disassemble = disassemble};
