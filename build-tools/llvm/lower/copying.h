// Taking modules apart and putting them together. LLVM's C interface could do either only in quadratic time.
#ifndef LOWER_COPYING_H
#define LOWER_COPYING_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// A new module of these kernels and all that they use, in which only they are external. Nothing else in `from` shows
// in it.
LLVMModuleRef copy_kernels(LLVMModuleRef from, const LLVMValueRef *kernels, size_t count);

// Whether the library defines something that the user only declares. They may be of different contexts.
bool supplies_any(LLVMModuleRef library, LLVMModuleRef user);
// Links copies of those definitions, and leaves the library for the next user. False if they do not link.
bool link_from_library(LLVMModuleRef library, LLVMModuleRef user);

// Links modules that came from one program, and keeps once what several of them hold alike. NULL if they do not link.
LLVMModuleRef join_modules(const LLVMModuleRef *modules, size_t count);

#ifdef __cplusplus
}
#endif

#endif
