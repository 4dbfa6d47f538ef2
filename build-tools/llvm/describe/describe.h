// clbake-describe: what libclang can tell about one source file (model/description.h).
// It is a program of its own because a process that has loaded LLVM cannot load some OpenCL drivers.
#ifndef DESCRIBE_H
#define DESCRIBE_H

#include "support/json.h"

#include <clang-c/Index.h>

// Copies the string and disposes of it.
static inline const char *take(CXString text)
{
    const char *characters = clang_getCString(text);
    const char *copy = format("%s", characters ? characters : "");
    clang_disposeString(text);
    return copy;
}

// In the shape that signature_decode reads. NULL if the function cannot be a kernel.
cJSON *describe_kernel(CXCursor function);

#endif
