// All that differs between the versions of LLVM that clbake supports.
#ifndef LLVM_VERSIONS_H
#define LLVM_VERSIONS_H

#include <llvm/Config/llvm-config.h>

#if LLVM_VERSION_MAJOR == 15
#define LOWER_SWITCH_PASS "lowerswitch"
#define NO_MEMORY_ATTRIBUTE "readnone"
#define DEBUG_VALUES_AS_CALLS(module) ((void)(module))
// AMD's printf pass takes a format only from a constant expression, whose offset it ignores, and else drops the call.
#define AMD_PRINTF_FORMAT_OFFSET 1
#elif LLVM_VERSION_MAJOR == 19
#define LOWER_SWITCH_PASS "lower-switch"
#define NO_MEMORY_ATTRIBUTE "memory" // with the value 0
#define DEBUG_VALUES_AS_CALLS(module) LLVMSetIsNewDbgInfoFormat(module, false)
#define AMD_PRINTF_FORMAT_OFFSET 0
#else
#error "clbake supports LLVM 15 and 19: build with LLVM=15 or LLVM=19"
#endif

#endif
