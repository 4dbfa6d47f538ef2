// Constants that are open until load (model/constants.h), as a back end sees them.
#ifndef LOWER_CONSTANTS_H
#define LOWER_CONSTANTS_H

#include "model/constants.h"
#include "llvm/lower/ir.h"

// Has each function ask for a constant once, at its start, so that no loop holds a call that hinders its unrolling.
void hoist_constants(LLVMModuleRef module);

// Each replaces the calls with markers, in a form that the driver's optimiser folds. So would LLVM's: they come last.
void mark_constants_for_spirv(LLVMModuleRef module);
void mark_constants_for_spir(LLVMModuleRef module, unsigned constant_space);
void mark_constants_for_ptx(LLVMModuleRef module);

#endif
