// Proving what a launch may choose for a kernel.
#ifndef LLVM_LOWER_FACTS_H
#define LLVM_LOWER_FACTS_H

#include "format/facts.h"
#include "llvm/lower/ir.h"

// `reached` is the kernel itself with every function and variable that it uses, before any library is linked.
clb_facts prove_facts(LLVMValueRef kernel_function, values reached);

#endif
