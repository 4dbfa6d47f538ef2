// PTX, for NVIDIA's driver.
#include "builtins/nvidia/floor.h"
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "targets/target.h"

// What the device library provides of OpenCL C 2.0.
#define PROVIDED (OPENCL_2_FEATURES & ~(ONLY(READ_WRITE_IMAGES) | ONLY(PIPES) | ONLY(DEVICE_ENQUEUE)))

enum { REPORTED_SM = 80 };

static const tool nvidia_library = {.file = "nvidia.bc"};
static const tool libdevice_math = {.file = "libdevice_math.bc"};
static const tool libclc_math = {.file = "libclc_math.bc"};
static const tool libclc = {"nvptx64--nvidiacl.bc", "CLBAKE_LIBCLC", NULL, "/usr/lib/clc", "Debian's libclc-15"};
static const tool libdevice = {"libdevice.10.bc", "CLBAKE_LIBDEVICE", "nvvm/libdevice",
                               "/usr/lib/nvidia-cuda-toolkit/libdevice", "conda-forge's cuda-nvvm-tools"};
extern const tool ptxas_tool;

static void add_libraries(strings *arguments)
{
    ADD(arguments, "--library", tool_path(&nvidia_library));
    if (tool_find(&libdevice))
        ADD(arguments, "--library", tool_path(&libdevice_math), "--library", tool_path(&libdevice));
    else
        ADD(arguments, "--library", tool_path(&libclc_math));
    ADD(arguments, "--library", tool_path(&libclc));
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
    job->image.producer = format("LLVM %d, math from %s", CLBAKE_LLVM, tool_find(&libdevice) ? "libdevice" : "libclc");
    bool cubins_report = false;
    FOR_EACH (other, job->request->targets)
        cubins_report |= other->kind == &cubin_target;
    if (job->request->verbose && !cubins_report && tool_find(&ptxas_tool))
        assemble_ptx(job, REPORTED_SM);
}

const target_kind ptx_target = {"ptx", &ptx_family, .make = make};
