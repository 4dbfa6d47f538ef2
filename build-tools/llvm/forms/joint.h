// Joint code: an item's code rewritten to run all the lanes of a tile in step. Loops and branches stand once, a value
// that the lanes share is computed once, and one that varies along becomes vectors.
#ifndef LLVM_FORMS_JOINT_H
#define LLVM_FORMS_JOINT_H

#include "llvm/forms/shapes.h"

// Replaces the item's code, in its own function. The shapes must have no obstacle, and are of no use afterwards.
void join_items(const shapes *all);

// ---- The rest is shared by the files that write joint code.

// One value of the item's code, in the joint code. A missing scalar or vector is made from the others when asked for.
typedef struct joint_value {
    unsigned lanes[2];     // 1 on a side along which it does not vary
    LLVMValueRef *scalars; // a row for each lane across
    LLVMValueRef *vectors;
    LLVMBasicBlockRef block; // at whose end it is complete
} joint_value;

typedef struct joining {
    const shapes *shapes;
    LLVMValueRef function;
    LLVMValueRef first_ids[3]; // the ids of the tile's first lane
    LLVMValueRef *lane_ids[2]; // on each side, those of all its lanes
    LLVMBasicBlockRef start;   // which has those, and the private variables
    LLVMBasicBlockRef block;   // where code is being added
    LLVMBasicBlockRef restart; // runs each lane by itself from the start; made when first needed
    pointer_map *values;       // to joint_value
    pointer_map *lone_blocks;  // those that run one lane, which are seldom reached
} joining;

// lanes.c
joint_value *new_joint_value(const joining *job, shape varying);
unsigned vectors_in_a_row(const joining *job, const joint_value *value);
LLVMValueRef scalar_in(const joining *job, joint_value *value, unsigned along, unsigned across);
LLVMValueRef vector_in(const joining *job, joint_value *value, unsigned number, unsigned across);
joint_value *joint_value_of(const joining *job, LLVMValueRef value);
LLVMValueRef build_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned width);
// Whether a value of this type and shape is kept in vectors.
bool has_vectors(const joining *job, LLVMValueRef value);
// Reduces the lanes of a condition with LLVMAnd or LLVMOr.
LLVMValueRef build_vote(const joining *job, joint_value *condition, LLVMOpcode how);

// votes.c: true only if the item's condition has the wanted value in every lane.
LLVMValueRef build_agreement(const joining *job, LLVMValueRef condition, bool wanted);

// edges.c: changes job->lane_ids.
void fold_edges(joining *job);

// operations.c: anything but a phi or a terminator.
void join_operation(joining *job, LLVMValueRef instruction);

// vectors.c: NULL if the operation has no vector form with the same bits.
bool has_vector_form(LLVMValueRef instruction);
LLVMValueRef build_vector_form(LLVMBuilderRef builder, LLVMValueRef instruction, LLVMValueRef *operands);

// alone.c: loops that run the lanes one by one.
LLVMBasicBlockRef restart_block(joining *job);
typedef struct lone_run {
    LLVMBasicBlockRef first, last; // the last has no terminator yet
    pointer_map *results;          // from each phi of the meeting block to its joint_value
} lone_run;
lone_run run_lanes_alone(joining *job, LLVMBasicBlockRef forking_block);

#endif
