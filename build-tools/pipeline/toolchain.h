// Finding the programs and files that compilation needs.
#ifndef PIPELINE_TOOLCHAIN_H
#define PIPELINE_TOOLCHAIN_H

typedef enum tool {
    TOOL_SELF,
    TOOL_DESCRIBE,
    TOOL_LOWER,
    TOOL_NVIDIA_LIBRARY,
    TOOL_LIBDEVICE_MATH,
    TOOL_LIBCLC_MATH,
    TOOL_SPIR_LIBRARY,
    TOOL_CLANG,
    TOOL_TRANSLATOR,
    TOOL_SPIRV_OPT,
    TOOL_SPIRV_VAL,
    TOOL_LIBCLC,
    TOOL_LIBDEVICE,
    TOOL_PTXAS,
    TOOL_XXD,
    TOOL_COUNT
} tool;

// NULL if it is not there.
const char *tool_find(tool which);
// Fails with the name of the package if it is not there.
const char *tool_path(tool which);

#endif
