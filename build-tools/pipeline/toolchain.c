#include "pipeline/toolchain.h"

#include "base/platform.h"
#include "support/text.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// clang and the translator must match the LLVM that clbake-lower is linked to. The build defines CLBAKE_LLVM.
#define QUOTED(x) #x
#define VERSIONED(name, version) name QUOTED(version)
#define MATCHING(name) VERSIONED(name, CLBAKE_LLVM)

static const struct tool_info {
    const char *file;
    const char *variable; // names the file outright
    const char *in_cuda;  // its folder in a CUDA toolkit
    const char *folder;   // where it is if it is no program
    const char *package;
} tools[TOOL_COUNT] = {
    [TOOL_DESCRIBE] = {.file = "clbake-describe"},
    [TOOL_LOWER] = {.file = "clbake-lower"},
    [TOOL_NVIDIA_LIBRARY] = {.file = "nvidia.bc"},
    [TOOL_LIBDEVICE_MATH] = {.file = "libdevice_math.bc"},
    [TOOL_LIBCLC_MATH] = {.file = "libclc_math.bc"},
    [TOOL_SPIR_LIBRARY] = {.file = "spir.bc"},
    [TOOL_CLANG] = {MATCHING("clang-"), "CLBAKE_CLANG", .package = MATCHING("Debian's clang-")},
    [TOOL_TRANSLATOR] = {MATCHING("llvm-spirv-"), "CLBAKE_LLVM_SPIRV",
                         .package = MATCHING("Debian's or conda-forge's llvm-spirv-")},
    [TOOL_SPIRV_OPT] = {"spirv-opt", "CLBAKE_SPIRV_OPT", .package = "Debian's spirv-tools"},
    [TOOL_SPIRV_VAL] = {"spirv-val", "CLBAKE_SPIRV_VAL", .package = "Debian's spirv-tools"},
    [TOOL_LIBCLC] = {"nvptx64--nvidiacl.bc", "CLBAKE_LIBCLC", NULL, "/usr/lib/clc", "Debian's libclc-15"},
    [TOOL_LIBDEVICE] = {"libdevice.10.bc", "CLBAKE_LIBDEVICE", "nvvm/libdevice",
                        "/usr/lib/nvidia-cuda-toolkit/libdevice", "conda-forge's cuda-nvvm-tools"},
    [TOOL_PTXAS] = {"ptxas", "CLBAKE_PTXAS", "bin", .package = "conda-forge's cuda-nvcc-tools, or the CUDA toolkit"},
    [TOOL_XXD] = {"xxd", "CLBAKE_XXD", .package = "Debian's xxd"},
};

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *chosen_by_user(const struct tool_info *info)
{
    const char *value = info->variable ? getenv(info->variable) : NULL;
    return value && *value ? value : NULL;
}

const char *tool_find(tool which)
{
    char *self = allocate(CLB_PATH_SIZE);
    if (readlink("/proc/self/exe", self, CLB_PATH_SIZE - 1) < 0)
        fatal("cannot find clbake's own folder, since /proc is not mounted");
    if (which == TOOL_SELF)
        return self;
    const struct tool_info *info = &tools[which];
    const char *chosen = chosen_by_user(info);
    if (chosen && !same(chosen, "off") && !is_file(chosen))
        fatal("%s names %s, which is not a file; %s comes from %s", info->variable, chosen, info->file, info->package);
    if (chosen)
        return same(chosen, "off") ? NULL : chosen;

    strings folders = {0};
    PUSH(&folders, format("%.*s/helpers", (int)(base_name(self) - self - 1), self));
    const char *search_path = getenv("PATH"), *cuda = getenv("CUDA_HOME");
    if (info->folder)
        PUSH(&folders, info->folder);
    else if (info->package && search_path)
        strings_extend(&folders, split(search_path, ":"));
    if (info->in_cuda)
        PUSH(&folders, format("%s/%s", cuda && *cuda ? cuda : "/usr/local/cuda", info->in_cuda));
    FOR_EACH (folder, folders) {
        const char *path = format("%s/%s", *folder, info->file);
        if (is_file(path))
            return path;
    }
    return NULL;
}

const char *tool_path(tool which)
{
    const char *path = tool_find(which);
    const struct tool_info *info = &tools[which];
    if (!path && info->package)
        fatal("cannot find %s: install %s (`make setup` does), or name the file in %s", info->file, info->package,
              info->variable);
    if (!path)
        fatal("cannot find helpers/%s beside %s: this copy of clbake is incomplete, and cannot compile", info->file,
              tool_find(TOOL_SELF));
    return path;
}
