// The code for one item, from which every fast form of a kernel is made.
#ifndef LLVM_FORMS_ITEM_H
#define LLVM_FORMS_ITEM_H

#include "llvm/bridge.h"
#include "llvm/forms/building.h"
#include "llvm/forms/forms.h"

// The kernel, with the range as six more arguments and a test against it. Its buffers are taken not to overlap, and it
// has been optimised on that ground. It gets its ids from calls that item_dimension recognises.
typedef struct item_code {
    LLVMValueRef function;
    unsigned own_arguments;
    bool uses_dimension[3];
    uint64_t written, read; // buffers, by argument
    bool keeps_sums;        // a store has left a loop
} item_code;

// Changes the kernel's module. Loops of a constant count are unrolled up to `unroll_budget` instructions.
obstacle make_item_code(item_code *made, LLVMValueRef kernel_function, unsigned unroll_budget);
// The same in a module of its own.
item_code copy_item_code(const item_code *original);

// The dimension, if the value is an item's id; else -1.
int item_dimension(LLVMValueRef value);

// ---- Memory (memory.c)

// A load's or a store's pointer; NULL for any other instruction.
LLVMValueRef address_of(LLVMValueRef instruction);
LLVMTypeRef accessed_type(LLVMValueRef load_or_store);
uint64_t size_of(LLVMValueRef in_function, LLVMTypeRef type);

// The arguments whose memory an instruction may touch.
typedef struct footprint {
    uint64_t written, read;
    bool unknown; // it goes through a pointer that cannot be traced
} footprint;
footprint footprint_of(LLVMValueRef instruction);

// ---- Builtins (rounding.c)

// Whether a function gives the one right answer, so that its vector and scalar overloads agree.
bool is_exact_builtin(LLVMValueRef function);
// Whether the instruction calls math that OpenCL lets a driver approximate.
bool is_inexact_builtin(LLVMValueRef instruction);

// ---- Arithmetic on chars and shorts, in their own width (narrowing.c)

void narrow_arithmetic(LLVMValueRef function);

// ---- Index arithmetic (linear.c)

typedef struct linear_part {
    LLVMValueRef value;
    uint32_t scale;
} linear_part;

// In its low 32 bits, an integer or a pointer is `constant` plus each part times its scale.
typedef struct linear_parts {
    bool known;
    uint32_t constant;
    ARRAY(linear_part) parts;
} linear_parts;
linear_parts linear_parts_of(LLVMValueRef value);

// ---- Loops (loops.c)

#define FOR_BLOCKS(block, flow)                                                                                        \
    for (LLVMBasicBlockRef block = block_after(flow, NULL); block; (block) = block_after(flow, block))
#define FOR_BLOCK(instruction, block)                                                                                  \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                                       \
         (instruction) = LLVMGetNextInstruction(instruction))

typedef ARRAY(LLVMBasicBlockRef) block_list;

#define FOR_PHIS(phi, block)                                                                                           \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi); (phi) = LLVMGetNextInstruction(phi))

bool is_in_loop(const control_flow *flow, LLVMBasicBlockRef block, LLVMBasicBlockRef loop);
unsigned loop_depth(const control_flow *flow, LLVMBasicBlockRef block);

// A loop's instructions that do work, those that load from global memory, and calls that do more than compute.
typedef struct loop_size {
    unsigned instructions, loads, calls;
    unsigned private_accesses;
} loop_size;
loop_size measure_loop(const control_flow *flow, LLVMBasicBlockRef loop);

// How many instructions one stands for.
unsigned weight_of(LLVMValueRef instruction);
// The block's instructions, times a guess at the trips of the loops around it.
double block_work(const control_flow *flow, LLVMBasicBlockRef block);

// Returns whether any loop went.
bool unroll_constant_loops(LLVMValueRef function, unsigned budget);
// The same, for those that index a private array.
bool unroll_loops_over_arrays(LLVMValueRef function, unsigned budget);
// Unrolls innermost loops until each trip has about `loads` loads to wait for at once.
void unroll_for_loads(LLVMValueRef function, unsigned loads);
// Of the loops whose headers are keys of `headers`; of all if that is NULL.
void forbid_more_unrolling(LLVMValueRef function, const pointer_map *headers);

// About how many instructions an item runs: `work`, times each argument in `trips`.
void estimate_work(LLVMValueRef function, unsigned own_arguments, uint32_t *work, uint64_t *trips);

#endif
