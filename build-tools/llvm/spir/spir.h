// The parts of the back end for SPIR and SPIR-V, in the order in which they run.
#ifndef LLVM_SPIR_H
#define LLVM_SPIR_H

#include "llvm/lower/lower.h"

enum { PRIVATE_SPACE = 0, CONSTANT_SPACE = 2, GENERIC_SPACE = 4 };

// ---- For both kinds of image

// Mends what clang's own output gets wrong, on the whole program.
void mend_clang_output(lowering *job);
// Leaves out the kernels that these images cannot hold.
void check_spir_limits(lowering *job);
void check_initialisers(lowering *job);
// Before any optimiser has turned a load of a pointer into something else.
void encode_rings(LLVMModuleRef module);

// Before the optimiser's last passes, which tidy what it leaves.
void unroll_over_private_arrays(LLVMValueRef function);
void join_guards(LLVMValueRef function);
// After the optimiser, which has put sums in registers.
void keep_sums_in_order(LLVMModuleRef module);
// Writes `i <= n` as `i < n + 1` where it ends a loop (bounds.c).
void make_bounds_exclusive(const lowering *job);
// Rewrites valid IR, however it was optimised, into what SPIR allows. False if a type remains that it lacks.
bool restrict_to_spir(LLVMModuleRef module);
void order_blocks(LLVMValueRef function);
void expand_intrinsics(LLVMValueRef function);
LLVMValueRef first_foreign_instruction(LLVMValueRef function);

// Finishes job->module, which is within SPIR, for each kind of image, and hands over the results.
void write_spir_outputs(lowering *job);

// ---- For the SPIR image alone

void note_lack_of_doubles(const lowering *job);
void keep_long_loops_rolled(LLVMValueRef function);
void spell_out_printed_vectors(LLVMModuleRef module);

// ---- For the SPIR-V translator alone

void finish_for_spirv(LLVMModuleRef module, bool optimised);
void rewrite_spirv_builtins(LLVMModuleRef module);
// NULL if it holds an address inside a number.
LLVMValueRef initialiser_by_indices(LLVMValueRef variable);
void split_long_tables(LLVMModuleRef module);
void protect_loaded_values(LLVMValueRef function);
// Only where the driver optimises: otherwise PoCL 7.1 crashes on a variable of which only the mark is left.
void mark_starts_of_lives(LLVMValueRef function);

// ---- Building blocks

// The instructions of a function in the order of its blocks, for telling which of two comes first.
typedef struct numbering {
    values instructions;
    struct numbered *by_address;
} numbering;
numbering number_instructions(LLVMValueRef function);
size_t position_of(const numbering *order, LLVMValueRef instruction);
size_t position_of_block(const numbering *order, LLVMBasicBlockRef block);

// Calls the builtin with this symbol, which is declared if need be.
LLVMValueRef call_builtin(LLVMBuilderRef builder, const char *symbol, LLVMTypeRef result, LLVMValueRef *arguments,
                          unsigned count);
// Calls an integer builtin of two operands of one type, such as `max`.
LLVMValueRef call_integer_builtin(LLVMBuilderRef builder, const char *name, bool is_signed, LLVMValueRef x,
                                  LLVMValueRef y);
// An instruction with this value, which the builder would have folded away.
LLVMValueRef copy_of(LLVMBuilderRef builder, LLVMValueRef value);
// Whether a constant is an expression that is no address, or a vector that holds one.
bool has_arithmetic(LLVMValueRef constant);
bool is_pointer(LLVMValueRef value);
// A constant with `rewrite` applied to each of its parts, the innermost first.
typedef LLVMValueRef constant_rewrite(LLVMValueRef constant, const void *context);
LLVMValueRef rewritten(LLVMValueRef constant, constant_rewrite *rewrite, const void *context);
// The names in a branch's loop metadata, such as "llvm.loop.unroll.count".
strings loop_hints_of(LLVMValueRef branch);
unsigned loop_metadata_kind(void);
// Puts an empty block on one of a branch's edges, and returns that block's branch.
LLVMValueRef split_edge(LLVMValueRef branch, unsigned successor);

#endif
