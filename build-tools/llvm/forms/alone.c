// Where the lanes of a tile disagree, a loop runs a copy of the item's own code for each in turn.
#include "llvm/forms/joint.h"

typedef struct lone_loop {
    joining *job;
    block_list region;
    LLVMBasicBlockRef meeting;
    LLVMBasicBlockRef setup, head, tail, done;
    LLVMValueRef lane, place[2]; // the lane's number, and its place along and across
    pointer_map *copies;         // of the region's blocks and instructions
    pointer_map *entering;       // the lane's part of each value of the joint code
    pointer_map *slots;          // variables for values that the lane both brings in and computes again, in a loop
} lone_loop;

static unsigned count_lanes(const joining *job)
{
    return job->shapes->tile.items[ALONG] * job->shapes->tile.items[ACROSS];
}

// ---- Passing lanes through memory. SPIR-V has no booleans there.

static LLVMTypeRef stored_type(LLVMTypeRef type)
{
    return type == LLVMInt1Type() ? LLVMInt8Type() : type;
}

static LLVMValueRef new_variable(const joining *job, LLVMTypeRef type)
{
    return LLVMBuildAlloca(builder_before(LLVMGetFirstInstruction(job->start)), type, "");
}

static LLVMValueRef element_of(LLVMBuilderRef builder, LLVMValueRef array, LLVMValueRef index)
{
    return LLVMBuildInBoundsGEP2(builder, LLVMGetAllocatedType(array), array, (LLVMValueRef[]){constant_32(0), index},
                                 2, "");
}

static void store_lane(LLVMBasicBlockRef block, LLVMValueRef array, LLVMValueRef index, LLVMValueRef value)
{
    LLVMBuilderRef builder = builder_at_end(block);
    if (LLVMTypeOf(value) == LLVMInt1Type())
        value = LLVMBuildZExt(builder, value, LLVMInt8Type(), "");
    LLVMBuildStore(builder, value, element_of(builder, array, index));
}

static LLVMValueRef load_lane(LLVMBasicBlockRef block, LLVMValueRef array, LLVMValueRef index, LLVMTypeRef type)
{
    LLVMBuilderRef builder = builder_at_end(block);
    LLVMValueRef value = LLVMBuildLoad2(builder, stored_type(type), element_of(builder, array, index), "");
    return type == LLVMInt1Type() ? LLVMBuildICmp(builder, LLVMIntNE, value, LLVMConstNull(LLVMInt8Type()), "") : value;
}

// The array's elements from `index` on, as one vector; it is loaded if `vector` is NULL.
static LLVMValueRef move_vector(const joining *job, LLVMBasicBlockRef block, LLVMValueRef array, unsigned index,
                                LLVMValueRef vector)
{
    LLVMBuilderRef builder = builder_at_end(block);
    LLVMTypeRef element = LLVMGetElementType(LLVMGetAllocatedType(array));
    LLVMTypeRef type = LLVMVectorType(element, job->shapes->tile.width);
    LLVMValueRef address = build_offset(builder, element_of(builder, array, constant_32(index)), 0, type);
    LLVMValueRef access =
        vector ? LLVMBuildStore(builder, vector, address) : LLVMBuildLoad2(builder, type, address, "");
    LLVMSetAlignment(access, (unsigned)size_of(job->function, element));
    return access;
}

static bool moves_as_vectors(const joining *job, LLVMValueRef value)
{
    return has_vectors(job, value) && LLVMTypeOf(value) != LLVMInt1Type();
}

static LLVMValueRef new_lane_array(const joining *job, LLVMValueRef value)
{
    return new_variable(job, LLVMArrayType(stored_type(LLVMTypeOf(value)), count_lanes(job)));
}

static LLVMValueRef pass_through_memory(const lone_loop *loop, LLVMValueRef value)
{
    const joining *job = loop->job;
    joint_value *joint = joint_value_of(job, value);
    LLVMValueRef array = new_lane_array(job, value);
    unsigned row = job->shapes->tile.items[ALONG], step = moves_as_vectors(job, value) ? job->shapes->tile.width : 1;
    for (unsigned i = 0; i < count_lanes(job); i += step)
        if (step > 1)
            move_vector(job, loop->setup, array, i, vector_in(job, joint, i % row / step, i / row));
        else
            store_lane(loop->setup, array, constant_32(i), scalar_in(job, joint, i % row, i / row));
    return load_lane(loop->head, array, loop->lane, LLVMTypeOf(value));
}

// ---- Values

static LLVMValueRef lone_id(const lone_loop *loop, LLVMValueRef id)
{
    shape found = shape_of(loop->job->shapes, id);
    LLVMValueRef first = loop->job->first_ids[item_dimension(id)];
    if (loop->meeting && !is_uniform(found) && loop->job->shapes->tile.folds[found.varies[ACROSS]])
        return pass_through_memory(loop, id);
    return is_uniform(found)
               ? first
               : LLVMBuildNSWAdd(builder_at_end(loop->head), first, loop->place[found.varies[ACROSS]], "");
}

// Arithmetic on the ids is done again, which is shorter than passing every lane of it.
static LLVMValueRef entering_value(const lone_loop *loop, LLVMValueRef value)
{
    LLVMValueRef known = LLVMIsAInstruction(value) ? map_get(loop->entering, value) : value;
    if (known)
        return known;
    shape found = shape_of(loop->job->shapes, value);
    if (item_dimension(value) >= 0) {
        known = lone_id(loop, value);
    } else if (is_uniform(found)) {
        known = scalar_in(loop->job, joint_value_of(loop->job, value), 0, 0);
    } else if (found.gradual && !LLVMIsAPHINode(value) && is_safe_to_speculate(value) && !address_of(value)) {
        LLVMValueRef *operands = allocate((size_t)LLVMGetNumOperands(value) * sizeof(LLVMValueRef));
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            operands[i] = entering_value(loop, LLVMGetOperand(value, (unsigned)i));
        known = build_copy(builder_at_end(loop->head), value, operands);
    } else {
        known = pass_through_memory(loop, value);
    }
    map_set(loop->entering, value, known);
    return known;
}

static LLVMBasicBlockRef copy_of_block(const lone_loop *loop, LLVMBasicBlockRef block)
{
    return block == loop->meeting ? loop->tail : map_get(loop->copies, block);
}

// What stands for a value of the item's code at the end of `at`, a block of the loop.
static LLVMValueRef lone_value(const lone_loop *loop, LLVMValueRef value, LLVMBasicBlockRef at)
{
    if (LLVMValueIsBasicBlock(value))
        return LLVMBasicBlockAsValue(copy_of_block(loop, LLVMValueAsBasicBlock(value)));
    if (item_dimension(value) >= 0 || !map_get(loop->slots, value))
        return map_get(loop->copies, value) ? map_get(loop->copies, value) : entering_value(loop, value);
    LLVMValueRef slot = map_get(loop->slots, value);
    return LLVMBuildLoad2(builder_at_end(at), LLVMTypeOf(value), slot, "");
}

// ---- Code

static LLVMValueRef copy_instruction(const lone_loop *loop, LLVMValueRef instruction, LLVMBasicBlockRef into)
{
    if (LLVMIsAPHINode(instruction))
        return LLVMBuildPhi(builder_at_end(into), LLVMTypeOf(instruction), "");
    if (LLVMIsAReturnInst(instruction))
        return LLVMBuildBr(builder_at_end(into), loop->tail);
    if (item_dimension(instruction) >= 0)
        return entering_value(loop, instruction);
    LLVMValueRef *operands = allocate((size_t)LLVMGetNumOperands(instruction) * sizeof(LLVMValueRef));
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        operands[i] = lone_value(loop, LLVMGetOperand(instruction, (unsigned)i), into);
    return build_copy(builder_at_end(into), instruction, operands);
}

static void keep_in_slot(const lone_loop *loop, LLVMValueRef instruction, LLVMValueRef value, LLVMBasicBlockRef block)
{
    if (map_get(loop->slots, instruction))
        LLVMBuildStore(builder_at_end(block), value, map_get(loop->slots, instruction));
}

static void copy_block(const lone_loop *loop, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef into = copy_of_block(loop, block);
    FOR_PHIS (phi, block)
        map_set(loop->copies, phi, copy_instruction(loop, phi, into));
    FOR_BLOCK (instruction, block) {
        if (!LLVMIsAPHINode(instruction))
            map_set(loop->copies, instruction, copy_instruction(loop, instruction, into));
        keep_in_slot(loop, instruction, map_get(loop->copies, instruction), into);
    }
}

// `from` is the block whose branch the head repeats; NULL for a restart.
static void fill_phi(const lone_loop *loop, LLVMValueRef copy, LLVMValueRef phi, LLVMBasicBlockRef from)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef source = LLVMGetIncomingBlock(phi, i);
        LLVMBasicBlockRef edges[] = {source == from ? loop->head : NULL, map_get(loop->copies, source)};
        for (size_t e = 0; e < COUNT(edges); e++)
            if (edges[e]) {
                LLVMValueRef value = lone_value(loop, LLVMGetIncomingValue(phi, i), edges[e]);
                LLVMAddIncoming(copy, &value, &edges[e], 1);
            }
    }
}

static LLVMBasicBlockRef new_block(const joining *job)
{
    LLVMBasicBlockRef block = LLVMAppendBasicBlock(job->function, "");
    map_set(job->lone_blocks, block, block);
    return block;
}

static lone_loop open_loop(joining *job, block_list region, LLVMBasicBlockRef meeting)
{
    lone_loop loop = {job, region, meeting, .copies = map_new(), .entering = map_new(), .slots = map_new()};
    LLVMBasicBlockRef *own[] = {&loop.setup, &loop.head, &loop.tail, &loop.done};
    for (size_t i = 0; i < COUNT(own); i++)
        *own[i] = new_block(job);
    FOR_EACH (block, region)
        map_set(loop.copies, *block, new_block(job));
    LLVMBuildBr(builder_at_end(loop.setup), loop.head);
    LLVMBuilderRef builder = builder_at_end(loop.head);
    LLVMValueRef row = constant_32(job->shapes->tile.items[ALONG]);
    loop.lane = LLVMBuildPhi(builder, LLVMInt32Type(), "");
    loop.place[ALONG] = LLVMBuildURem(builder, loop.lane, row, "");
    loop.place[ACROSS] = LLVMBuildUDiv(builder, loop.lane, row, "");
    return loop;
}

static void copy_region(const lone_loop *loop, LLVMBasicBlockRef from)
{
    FOR_EACH (block, loop->region)
        copy_block(loop, *block);
    FOR_EACH (block, loop->region)
        FOR_PHIS (phi, *block)
            fill_phi(loop, map_get(loop->copies, phi), phi, from);
}

static void close_loop(lone_loop *loop)
{
    LLVMBuilderRef builder = builder_at_end(loop->tail);
    LLVMValueRef next = LLVMBuildAdd(builder, loop->lane, constant_32(1), "");
    LLVMValueRef more = LLVMBuildICmp(builder, LLVMIntULT, next, constant_32(count_lanes(loop->job)), "");
    LLVMBuildCondBr(builder, more, loop->head, loop->done);
    LLVMAddIncoming(loop->lane, (LLVMValueRef[]){constant_32(0), next}, (LLVMBasicBlockRef[]){loop->setup, loop->tail},
                    2);
    map_free(loop->copies);
    map_free(loop->entering);
    map_free(loop->slots);
}

LLVMBasicBlockRef restart_block(joining *job)
{
    if (job->restart)
        return job->restart;
    block_list whole = {0};
    FOR_BLOCKS (block, job->shapes->flow)
        PUSH(&whole, block);
    lone_loop loop = open_loop(job, whole, NULL);
    LLVMBuildBr(builder_at_end(loop.head), copy_of_block(&loop, block_after(job->shapes->flow, NULL)));
    copy_region(&loop, NULL);
    close_loop(&loop);
    LLVMBuildRetVoid(builder_at_end(loop.done));
    return job->restart = loop.setup;
}

static joint_value *gather_results(const lone_loop *loop, LLVMValueRef phi, LLVMValueRef lone_result)
{
    const joining *job = loop->job;
    LLVMValueRef array = new_lane_array(job, phi);
    store_lane(loop->tail, array, loop->lane, lone_result);
    joint_value *result = new_joint_value(job, shape_of(job->shapes, phi));
    result->block = loop->done;
    unsigned step = moves_as_vectors(job, phi) ? job->shapes->tile.width : 1;
    for (unsigned i = 0; i < result->lanes[ALONG] * result->lanes[ACROSS]; i += step) {
        unsigned lane = i / result->lanes[ALONG] * job->shapes->tile.items[ALONG] + i % result->lanes[ALONG];
        if (step > 1)
            result->vectors[i / step] = move_vector(job, loop->done, array, lane, NULL);
        else
            result->scalars[i] = load_lane(loop->done, array, constant_32(lane), LLVMTypeOf(phi));
    }
    return result;
}

lone_run run_lanes_alone(joining *job, LLVMBasicBlockRef forking_block)
{
    const lane_fork *fork = fork_at(job->shapes, forking_block);
    lone_loop loop = open_loop(job, fork->region, fork->meeting);
    FOR_EACH (block, fork->region)
        FOR_BLOCK (instruction, *block)
            if (block_dominates(job->shapes->flow, *block, forking_block) && LLVMGetFirstUse(instruction)) {
                map_set(loop.slots, instruction, new_variable(job, LLVMTypeOf(instruction)));
                keep_in_slot(&loop, instruction, entering_value(&loop, instruction), loop.head);
            }
    copy_instruction(&loop, LLVMGetBasicBlockTerminator(forking_block), loop.head);
    copy_region(&loop, forking_block);

    lone_run run = {loop.setup, loop.done, map_new()};
    FOR_PHIS (phi, fork->meeting) {
        map_set(run.results, phi, copy_instruction(&loop, phi, loop.tail));
        fill_phi(&loop, map_get(run.results, phi), phi, forking_block);
    }
    FOR_PHIS (phi, fork->meeting)
        map_set(run.results, phi, gather_results(&loop, phi, map_get(run.results, phi)));
    close_loop(&loop);
    return run;
}
