// The control flow of joint code, which is the item's own with a vote before each branch that lanes may differ on.
#include "llvm/forms/joint.h"

// One way into a block of the joint code.
typedef struct edge {
    LLVMBasicBlockRef from, to; // in the item's code
    LLVMBasicBlockRef joint_from;
    pointer_map *results; // for lanes that come from running alone, the values of the phis
} edge;

typedef struct flow_joining {
    joining job;
    pointer_map *blocks; // where each block of the item's code starts
    ARRAY(edge) edges;
} flow_joining;

static LLVMValueRef build_thread_id(const joining *job, unsigned dimension)
{
    LLVMValueRef function = LLVMGetNamedFunction(LLVMGetGlobalParent(job->function), "_Z13get_global_idj");
    LLVMValueRef call = LLVMBuildCall2(builder_at_end(job->start), LLVMGlobalGetValueType(function), function,
                                       (LLVMValueRef[]){constant_32(dimension)}, 1, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return LLVMBuildTruncOrBitCast(builder_at_end(job->start), call, LLVMInt32Type(), "");
}

// Thread t starts at (offset / side + t) * side, so that a tile is aligned whatever the range's offset.
static void find_first_ids(joining *job)
{
    const tile *lanes = &job->shapes->tile;
    const unsigned dimensions[3] = {lanes->dimension[ALONG], lanes->dimension[ACROSS],
                                    3 - lanes->dimension[ALONG] - lanes->dimension[ACROSS]};
    for (unsigned i = 0; i < 3; i++) {
        LLVMValueRef thread = build_thread_id(job, i), side = constant_32(i < 2 ? lanes->items[i] : 1);
        LLVMValueRef offset = LLVMGetParam(job->function, job->shapes->item->own_arguments + dimensions[i]);
        LLVMBuilderRef builder = builder_at_end(job->start);
        LLVMValueRef number = LLVMBuildAdd(builder, LLVMBuildUDiv(builder, offset, side, ""), thread, "");
        job->first_ids[dimensions[i]] = LLVMBuildMul(builder, number, side, "");
    }
    for (int side = ALONG; side <= ACROSS; side++) {
        job->lane_ids[side] = allocate(lanes->items[side] * sizeof(LLVMValueRef));
        for (unsigned i = 0; i < lanes->items[side]; i++)
            job->lane_ids[side][i] =
                LLVMBuildNSWAdd(builder_at_end(job->start), job->first_ids[dimensions[side]], constant_32(i), "");
    }
    if (lanes->folds[ALONG] || lanes->folds[ACROSS])
        fold_edges(job);
}

static void join_phi(joining *job, LLVMValueRef phi)
{
    shape found = shape_of(job->shapes, phi);
    joint_value *made = new_joint_value(job, found);
    map_set(job->values, phi, made);
    LLVMBuilderRef builder = builder_at_end(job->block);
    bool as_vectors = has_vectors(job, phi);
    for (unsigned i = 0; as_vectors && i < vectors_in_a_row(job, made) * made->lanes[ACROSS]; i++)
        made->vectors[i] = LLVMBuildPhi(builder, LLVMVectorType(LLVMTypeOf(phi), job->shapes->tile.width), "");
    for (unsigned i = 0; (!as_vectors || found.cheap) && i < made->lanes[ALONG] * made->lanes[ACROSS]; i++)
        made->scalars[i] = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
}

static LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != block)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

static void feed_phi(const joining *job, LLVMValueRef phi, edge way)
{
    joint_value *made = joint_value_of(job, phi);
    joint_value *source = way.results ? map_get(way.results, phi) : joint_value_of(job, incoming_from(phi, way.from));
    bool as_vectors = has_vectors(job, phi), as_scalars = !as_vectors || shape_of(job->shapes, phi).cheap;
    unsigned in_a_row = vectors_in_a_row(job, made), row = made->lanes[ALONG];
    for (unsigned i = 0; as_vectors && i < in_a_row * made->lanes[ACROSS]; i++)
        LLVMAddIncoming(made->vectors[i], (LLVMValueRef[]){vector_in(job, source, i % in_a_row, i / in_a_row)},
                        &way.joint_from, 1);
    for (unsigned i = 0; as_scalars && i < row * made->lanes[ACROSS]; i++)
        LLVMAddIncoming(made->scalars[i], (LLVMValueRef[]){scalar_in(job, source, i % row, i / row)}, &way.joint_from,
                        1);
}

// Notes that the block being written goes where the branch's successor does.
static LLVMBasicBlockRef take_edge(flow_joining *run, LLVMValueRef branch, unsigned successor)
{
    LLVMBasicBlockRef to = LLVMGetSuccessor(branch, successor);
    PUSH(&run->edges, (edge){LLVMGetInstructionParent(branch), to, run->job.block, NULL});
    return map_get(run->blocks, to);
}

static LLVMBasicBlockRef part_ways(flow_joining *run, LLVMBasicBlockRef block)
{
    const lane_fork *fork = fork_at(run->job.shapes, block);
    if (fork->restarts)
        return restart_block(&run->job);
    lone_run alone = run_lanes_alone(&run->job, block);
    LLVMBuildBr(builder_at_end(alone.last), map_get(run->blocks, fork->meeting));
    PUSH(&run->edges, (edge){block, fork->meeting, alone.last, alone.results});
    return alone.first;
}

static void join_fork(flow_joining *run, LLVMValueRef branch)
{
    joining *job = &run->job;
    LLVMValueRef condition = LLVMGetCondition(branch);
    LLVMBasicBlockRef mixed = part_ways(run, LLVMGetInstructionParent(branch));
    LLVMBasicBlockRef not_all = LLVMAppendBasicBlock(job->function, ""), yes = take_edge(run, branch, 0);
    LLVMValueRef all = build_agreement(job, condition, true);
    LLVMBuildCondBr(builder_at_end(job->block), all, yes, not_all);
    job->block = not_all;
    LLVMBasicBlockRef no = take_edge(run, branch, 1);
    LLVMValueRef none = build_agreement(job, condition, false);
    LLVMBuildCondBr(builder_at_end(job->block), none, no, mixed);
}

static void join_terminator(flow_joining *run, LLVMValueRef end)
{
    joining *job = &run->job;
    if (fork_at(job->shapes, LLVMGetInstructionParent(end))) {
        join_fork(run, end);
        return;
    }
    LLVMValueRef condition = LLVMIsABranchInst(end) && LLVMIsConditional(end) ? LLVMGetCondition(end) : NULL;
    if (condition)
        condition = scalar_in(job, joint_value_of(job, condition), 0, 0);
    LLVMValueRef copy = LLVMInstructionClone(end);
    LLVMInsertIntoBuilder(builder_at_end(job->block), copy);
    if (condition)
        LLVMSetCondition(copy, condition);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
        LLVMSetSuccessor(copy, i, take_edge(run, end, i));
}

void join_items(const shapes *all)
{
    LLVMValueRef function = all->item->function;
    flow_joining run = {{all, function, .values = map_new(), .lone_blocks = map_new()}, .blocks = map_new()};
    joining *job = &run.job;
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    FOR_BLOCKS (block, all->flow)
        map_set(run.blocks, block, LLVMAppendBasicBlock(function, ""));
    // The item's own code can then no longer be reached.
    LLVMMoveBasicBlockBefore(job->start = map_get(run.blocks, entry), entry);
    find_first_ids(job);
    FOR_BLOCKS (block, all->flow) {
        job->block = map_get(run.blocks, block);
        FOR_BLOCK (instruction, block)
            if (LLVMIsAPHINode(instruction))
                join_phi(job, instruction);
            else if (LLVMIsATerminatorInst(instruction))
                join_terminator(&run, instruction);
            else
                join_operation(job, instruction);
    }
    FOR_EACH (way, run.edges) {
        FOR_PHIS (phi, way->to)
            feed_phi(job, phi, *way);
        map_free(way->results);
    }
    forbid_more_unrolling(function, job->lone_blocks);
    map_free(job->lone_blocks);
    map_free(run.blocks);
    map_free(job->values);
}
