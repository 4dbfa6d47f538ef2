// Small conveniences over LLVM's C API.
#ifndef LOWER_IR_H
#define LOWER_IR_H

#include "support/text.h"
#include "llvm/versions.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

typedef ARRAY(LLVMValueRef) values;

#define FOR_FUNCTIONS(f, module) for (LLVMValueRef f = LLVMGetFirstFunction(module); f; (f) = LLVMGetNextFunction(f))
#define FOR_GLOBALS(g, module) for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; (g) = LLVMGetNextGlobal(g))
// The body may erase the current instruction.
#define FOR_INSTRUCTIONS(i, function)                                                                                  \
    for (LLVMValueRef i = first_instruction(function), i##_next; (i) && (i##_next = next_instruction(i), 1);           \
         (i) = i##_next)

LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);
LLVMValueRef function_of(LLVMValueRef instruction);

const char *name_of(LLVMValueRef value);
// The name in the source: "sin" for _Z3sinf.
const char *source_name_of(LLVMValueRef function);
// The one place that knows the kernels' calling conventions.
bool is_kernel(LLVMValueRef function);
// Whether it is a kernel that the device enqueues, and so one whose address is taken.
bool is_enqueued(LLVMValueRef function);
// NULL unless the instruction is a call of a function by name.
LLVMValueRef callee_of(LLVMValueRef instruction);
values calls_of(LLVMValueRef function);
LLVMTypeRef scalar_type_of(LLVMTypeRef type);
// What a pointer points into, as far as casts and indexing tell.
LLVMValueRef base_of(LLVMValueRef pointer);
// The global that a pointer is the start of, or NULL.
LLVMValueRef global_behind(LLVMValueRef pointer);
// Whether a variable's initialiser names it, directly or through other variables.
bool points_to_itself(LLVMValueRef variable);

// The operands of a function's metadata of this kind; none if it has none.
values metadata_of(LLVMValueRef function, const char *kind);
const char *metadata_text(LLVMValueRef operand);

unsigned attribute_kind(const char *name);
void add_attribute(LLVMValueRef function, const char *name);
void remove_attribute(LLVMValueRef function, const char *name);
void force_inline(LLVMValueRef function);
LLVMBuilderRef builder_before(LLVMValueRef instruction);
LLVMValueRef assembly_before(LLVMValueRef instruction, LLVMTypeRef result, const char *text, const char *constraints,
                             LLVMValueRef *inputs, unsigned count, bool has_effects);
// A scalar as it is, or in each element if `type` is a vector's.
LLVMValueRef splat(LLVMBuilderRef builder, LLVMValueRef scalar, LLVMTypeRef type);
void replace_instruction(LLVMValueRef instruction, LLVMValueRef with);

LLVMModuleRef parse_module(buffer bitcode);
buffer bitcode_of(LLVMModuleRef module);
void run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine);

#endif
