// The parts of the PTX back end that do what no library function can.
#ifndef LOWER_PTX_H
#define LOWER_PTX_H

#include "llvm/lower/lower.h"

// The device library reaches images through functions whose names start with this.
#define IMAGE_INSTRUCTION "__clbake_image_instruction"

// Both expect every function that leads to such a call to have been inlined into its kernels.
void lower_images(lowering *job);
void lower_printf(lowering *job);

// Before optimisation, protects what LLVM would get wrong; after it, picks instructions that LLVM would not.
void pin_instructions(const lowering *job);
void choose_instructions(const lowering *job, LLVMValueRef function);
// Keeps approximate instructions from being evaluated by the assembler (folding.c).
void hide_constant_operands(LLVMValueRef function);
// Picks the divisions early, so that no optimiser can fold one.
void settle_divisions(const lowering *job, LLVMValueRef function);

// Before inlining, for each function of the libraries.
void mark_library_assembly(LLVMValueRef function);
// The lowest compute capability and PTX version that have all of an optimised module's instructions.
typedef struct ptx_requirements {
    unsigned sm, isa;
} ptx_requirements;
ptx_requirements requirements_of(LLVMModuleRef module);

// Leaves out the kernels whose tables PTX cannot hold. The others' are laid out after optimising, and the text that is
// then written needs resolve_stand_ins.
void check_tables(lowering *job);
void lay_out_tables(LLVMModuleRef module);
buffer resolve_stand_ins(const char *ptx);
// Keeps local variables off address 0 in a module that calls to_local, which alone uses the variable of this name.
#define LOCAL_ANCHOR "__clbake_anchor"
void pad_local_variables(LLVMModuleRef module);

buffer widen_short_extremes(buffer ptx);
// After the last unrolling.
void hide_strided_counters(LLVMValueRef function);
// For divisors that are known at load.
void divide_by_multiplying(LLVMValueRef function);

// Adds to nvvm.annotations, which is how the code generator learns about a kernel.
void annotate(LLVMValueRef kernel_function, const char *key, unsigned long long value);

#endif
