// Finding the programs and files that compilation needs. A target describes its own in its folder.
#ifndef PIPELINE_TOOLCHAIN_H
#define PIPELINE_TOOLCHAIN_H

#include "support/process.h"

// LLVM's tools must match the LLVM that clbake-lower is linked to. The build defines CLBAKE_LLVM.
#define QUOTED(x) #x
#define VERSIONED(name, version) name QUOTED(version)
#define MATCHING(name) VERSIONED(name, CLBAKE_LLVM)

// It is looked for in helpers/ beside the command, and unless it is clbake's own, in these places too.
typedef struct tool {
    const char *file;
    const char *variable; // names the file outright
    const char *in_cuda;  // its folder in a CUDA toolkit
    const char *folder;   // where it is if it is no program; programs are on the PATH
    const char *package;  // NULL for clbake's own
} tool;

extern const tool describe_tool, lower_tool, clang_tool, translator_tool, validator_tool;

// The command's own executable.
const char *own_path(void);
// NULL if it is not there.
const char *tool_find(const tool *wanted);
// Fails with the name of the package if it is not there.
const char *tool_path(const tool *wanted);

// A command of just the tool's name, which stays resident.
command resident_command(const tool *wanted);

// Text for a stage's key, which changes whenever the file is replaced or rewritten.
const char *file_identity(const char *path);
// The same for a tool, with the shared libraries that it loads. Empty if it is not there.
const char *tool_identity(const tool *wanted);

#endif
