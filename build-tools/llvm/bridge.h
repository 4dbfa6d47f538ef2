// The parts of LLVM that its C interface leaves out: analyses, unrolling, fast-math flags and maps.
#ifndef LLVM_BRIDGE_H
#define LLVM_BRIDGE_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Floating-point instructions

bool may_contract(LLVMValueRef instruction);
// Whether it has any licence beyond contraction, such as to reassociate.
bool is_relaxed(LLVMValueRef instruction);
void make_strict(LLVMValueRef instruction);

// Takes away promises such as `nsw`.
void allow_overflow(LLVMValueRef instruction);
// Whether the instruction may run where the program would not have run it.
bool is_safe_to_speculate(LLVMValueRef instruction);

// These change no other function.
void inline_all_calls(LLVMValueRef function);
void run_function_passes(LLVMValueRef function, const char *pipeline);

// ---- Control flow. A loop is named by its header. The analyses hold until the function changes.

typedef struct control_flow control_flow;
control_flow *control_flow_of(LLVMValueRef function);
void control_flow_free(control_flow *flow);

// Reachable blocks, each after those that dominate it. NULL comes before the first, and after the last.
LLVMBasicBlockRef block_after(const control_flow *flow, LLVMBasicBlockRef block);
bool is_reducible(const control_flow *flow);
bool block_dominates(const control_flow *flow, LLVMBasicBlockRef first, LLVMBasicBlockRef second);
// The nearest block that every path from this one meets; NULL if there is none.
LLVMBasicBlockRef meeting_block(const control_flow *flow, LLVMBasicBlockRef block);

// NULL where there is none.
LLVMBasicBlockRef loop_around(const control_flow *flow, LLVMBasicBlockRef block);
LLVMBasicBlockRef outer_loop(const control_flow *flow, LLVMBasicBlockRef loop);
bool is_innermost(const control_flow *flow, LLVMBasicBlockRef loop);
bool may_unroll(const control_flow *flow, LLVMBasicBlockRef loop);
// 0 unless the count is a constant.
unsigned constant_trips(control_flow *flow, LLVMBasicBlockRef loop);
// What each trip adds to an integer, or in bytes to a pointer; 0 unless that is a constant.
int64_t step_in_loop(control_flow *flow, LLVMBasicBlockRef loop, LLVMValueRef value);
// Whether a counter moves away from its bound, as in: for (uint i = n - 1; i < n; i--)
bool ends_by_wrapping(control_flow *flow, LLVMBasicBlockRef loop);
// The first argument, of the `among` first, that the count of trips depends on; -1 if none is known.
int argument_of_trips(control_flow *flow, LLVMBasicBlockRef loop, unsigned among);

// These keep the analyses true. Unrolling needs a loop in LCSSA form; it returns the loop that runs the trips left
// over, or NULL.
LLVMBasicBlockRef unroll_loop(control_flow *flow, LLVMBasicBlockRef loop, unsigned count);
void forbid_unrolling(control_flow *flow, LLVMBasicBlockRef loop);

// ---- A map from pointers to pointers, in which a missing key gives NULL

typedef struct pointer_map pointer_map;
pointer_map *map_new(void);
void map_free(pointer_map *map);
void *map_get(const pointer_map *map, const void *key);
void map_set(pointer_map *map, const void *key, void *value);

#ifdef __cplusplus
}
#endif

#endif
