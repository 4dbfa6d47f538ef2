// Taking modules apart and putting them together. LLVM's C interface could do either only in quadratic time.
#ifndef LOWER_COPYING_H
#define LOWER_COPYING_H

#include <llvm-c/Types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// A new module in which only these kernels are external. `reached` must hold them and all that they use, in any number
// of copies. Nothing else in `from` shows in the result.
LLVMModuleRef copy_kernels(LLVMModuleRef from, const LLVMValueRef *kernels, size_t kernel_count,
                           const LLVMValueRef *reached, size_t reached_count);

// Links modules that came from one program, and keeps once what several of them hold alike. NULL if they do not link.
LLVMModuleRef join_modules(const LLVMModuleRef *modules, size_t count);

#ifdef __cplusplus
}
#endif

#endif
