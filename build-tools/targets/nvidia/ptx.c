// PTX, for NVIDIA's driver.
#include "builtins/nvidia/floor.h"
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "targets/target.h"

// What the device library provides of OpenCL C 2.0.
#define PROVIDED (OPENCL_2_FEATURES & ~(ONLY(READ_WRITE_IMAGES) | ONLY(PIPES) | ONLY(DEVICE_ENQUEUE)))

enum { REPORTED_SM = 80 };

static void add_libraries(strings *arguments)
{
    ADD(arguments, "--library", tool_path(TOOL_NVIDIA_LIBRARY));
    const char *libdevice = tool_find(TOOL_LIBDEVICE);
    if (libdevice)
        ADD(arguments, "--library", tool_path(TOOL_LIBDEVICE_MATH), "--library", libdevice);
    else
        ADD(arguments, "--library", tool_path(TOOL_LIBCLC_MATH));
    ADD(arguments, "--library", tool_path(TOOL_LIBCLC));
}

const family ptx_family = {
    .backend = "ptx",
    // The driver's compiler fuses across statements too. Unlike plain `fast`, this obeys FP_CONTRACT OFF.
    .clang_arguments = {"-nogpulib", "--cuda-path=/nonexistent", "-Xclang", "-ffp-contract=fast-honor-pragmas"},
    .triple_64 = "nvptx64-nvidia-nvcl",
    .always = COMMON_FEATURES,
    .unadvertised = PROVIDED,
    .never = ALL_FEATURES & ~(COMMON_FEATURES | PROVIDED),
    .versions = {300, 120},
    .add_libraries = add_libraries,
};

static void make(making *job)
{
    set_image_bytes(&job->image, read_file(unit_output(job->unit, "ptx"), SIZE_MAX));
    job->image.architecture = format("sm_%d", PTX_SM);
    job->image.producer =
        format("LLVM %d, math from %s", CLBAKE_LLVM, tool_find(TOOL_LIBDEVICE) ? "libdevice" : "libclc");
    bool cubins_report = false;
    FOR_EACH (other, job->request->targets)
        cubins_report |= other->kind == &cubin_target;
    if (job->request->verbose && !cubins_report && tool_find(TOOL_PTXAS))
        assemble_ptx(job, REPORTED_SM);
}

const target_kind ptx_target = {"ptx", &ptx_family, .make = make};
