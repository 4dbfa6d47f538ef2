// PTX, for NVIDIA's driver.
#include "targets/nvidia/nvidia.h"

// The features from `first` to `last`.
#define RANGE(first, last) ((ONLY(last) << 1) - ONLY(first))
// What the device library provides, though the driver's own compiler does not.
#define PROVIDED                                                                                                       \
    ((OPENCL_2_FEATURES & ~(ONLY(READ_WRITE_IMAGES) | ONLY(PIPES) | ONLY(DEVICE_ENQUEUE))) | ONLY(FP16) |              \
     RANGE(FLOAT_ATOMICS, FP64_LOCAL_MIN_MAX) | RANGE(SUB_GROUPS, SUB_GROUP_ROTATE))
// These need sm_60, so a source that can do without them gets an image for older cards too.
#define FROM_PASCAL (ONLY(FP16) | ONLY(FP64_GLOBAL_ADD) | ONLY(FP64_LOCAL_ADD))

#define REPORTED_ARCHITECTURE "sm_80"

static const tool nvidia_library = {.file = "nvidia.bc"};
static const tool libdevice_math = {.file = "libdevice_math.bc"};
static const tool libclc_math = {.file = "libclc_math.bc"};
static const tool libclc = {"nvptx64--nvidiacl.bc", "CLBAKE_LIBCLC", NULL, "/usr/lib/clc", "Debian's libclc-15"};
static const tool libdevice = {"libdevice.10.bc", "CLBAKE_LIBDEVICE", "nvvm/libdevice",
                               "/usr/lib/nvidia-cuda-toolkit/libdevice", "conda-forge's cuda-nvvm-tools"};

static strings libraries(void)
{
    strings paths = {0};
    PUSH(&paths, tool_path(&nvidia_library));
    if (tool_find(&libdevice))
        ADD(&paths, tool_path(&libdevice_math), tool_path(&libdevice));
    else
        PUSH(&paths, tool_path(&libclc_math));
    PUSH(&paths, tool_path(&libclc));
    return paths;
}

const family ptx_family = {
    .backend = "ptx",
    // The driver's compiler fuses across statements too. Unlike plain `fast`, this obeys FP_CONTRACT OFF.
    // PTX with more debug information than its lines could not be optimised.
    .clang_arguments = {"-nogpulib", "--cuda-path=/nonexistent", "-Xclang", "-ffp-contract=fast-honor-pragmas",
                        "-Xclang", "-debug-info-kind=line-directives-only"},
    .triple_64 = "nvptx64-nvidia-nvcl",
    .always = COMMON_FEATURES | (PROVIDED & ~FROM_PASCAL),
    .provided = PROVIDED,
    .never = ALL_FEATURES & ~(COMMON_FEATURES | PROVIDED),
    .versions = {300, 120},
    .libraries = libraries,
};

const char *ptx_producer(void)
{
    return format("LLVM %d, math from %s", CLBAKE_LLVM, tool_find(&libdevice) ? "libdevice" : "libclc");
}

static void complete(image_job *job)
{
    const request *asked = job->compilation->exploration->request;
    unsigned sm = ptx_needs(bytes_in(job->image.part));
    for (uint32_t m = 0; m < job->image.module_count; m++)
        if (ptx_needs(bytes_in(job->image.modules[m].part)) > sm)
            sm = ptx_needs(bytes_in(job->image.modules[m].part));
    job->image.architecture = format("sm_%u", sm);
    job->image.producer = ptx_producer();
    if (asked->verbose && !request_has_target(asked, &cubin_target) && tool_find(&ptxas_tool))
        note_resources(job, REPORTED_ARCHITECTURE);
}

const target_kind ptx_target = {"ptx",
                                &ptx_family,
                                .output = "ptx",
                                .join = join_ptx,
                                .complete = complete,
                                .takes_constants = true,
                                .disassemble = code_as_it_is};
