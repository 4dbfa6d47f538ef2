// clbake-describe: what libclang can tell about one source file, as JSON on standard output.
// It is a program of its own because a process that has loaded LLVM cannot load some OpenCL drivers.
#ifndef DESCRIBE_H
#define DESCRIBE_H

#include "support/json.h"

#include <clang-c/Index.h>

// Copies the string and disposes of it.
const char *take(CXString text);
// Adds "file", "line" and "column".
void add_location(cJSON *object, CXSourceLocation location);

// NULL if the function cannot be a kernel.
cJSON *describe_kernel(CXCursor function);

#endif
