// Small conveniences for writing instructions.
#ifndef LLVM_FORMS_BUILDING_H
#define LLVM_FORMS_BUILDING_H

#include "llvm/lower/ir.h"

// Before the block's terminator, if it has one yet. Like builder_before, it lasts until the next call of either.
LLVMBuilderRef builder_at_end(LLVMBasicBlockRef block);

LLVMValueRef constant_32(unsigned value);
// The intrinsic's overload for the type of the first operand.
LLVMValueRef build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMValueRef *operands, unsigned count);
// A pointer to `type`, `bytes` past `pointer`.
LLVMValueRef build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t bytes, LLVMTypeRef type);
// A copy of the instruction, with these operands.
LLVMValueRef build_copy(LLVMBuilderRef builder, LLVMValueRef instruction, const LLVMValueRef *operands);

// A vector of any width holds these.
bool is_number(LLVMTypeRef type);
// For a value that has at least one.
bool has_one_use(LLVMValueRef value);
bool is_assembly(LLVMValueRef instruction);
// Whether the block is entered from one place, and goes straight on to one where values meet.
bool is_plain_arm(LLVMBasicBlockRef block);
unsigned argument_number(LLVMValueRef argument);
// Lets calls of a declaration be moved, merged and deleted.
void mark_pure(LLVMValueRef function);
void set_metadata(LLVMValueRef function, const char *kind, values operands);

#endif
