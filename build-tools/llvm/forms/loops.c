// Measuring and unrolling loops.
#include "llvm/forms/item.h"

#include "llvm/lower/effects.h"

enum {
    MOST_COPIES = 64,
    LARGEST_UNROLLED = 1200, // instructions
    LEFT_OVER_COPIES = 4,
    UNKNOWN_TRIPS = 64,
};

bool is_in_loop(const control_flow *flow, LLVMBasicBlockRef block, LLVMBasicBlockRef loop)
{
    LLVMBasicBlockRef around = loop_around(flow, block);
    while (around && around != loop)
        around = outer_loop(flow, around);
    return around != NULL;
}

unsigned loop_depth(const control_flow *flow, LLVMBasicBlockRef block)
{
    unsigned depth = 0;
    for (LLVMBasicBlockRef loop = loop_around(flow, block); loop; loop = outer_loop(flow, loop))
        depth++;
    return depth;
}

unsigned weight_of(LLVMValueRef instruction)
{
    enum { BUILTIN_WEIGHT = 16 };
    if (LLVMIsAPHINode(instruction) || LLVMIsACastInst(instruction) || LLVMIsAGetElementPtrInst(instruction))
        return 0;
    return is_inexact_builtin(instruction) ? BUILTIN_WEIGHT : 1;
}

static bool loads_from_a_buffer(LLVMValueRef instruction)
{
    bool may_load = LLVMIsALoadInst(instruction) || is_assembly(instruction);
    for (int i = 0; may_load && i < LLVMGetNumOperands(instruction); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i));
        if (LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == GLOBAL_SPACE)
            return true;
    }
    return false;
}

double block_work(const control_flow *flow, LLVMBasicBlockRef block)
{
    double work = 0;
    FOR_BLOCK (instruction, block)
        work += weight_of(instruction);
    for (unsigned depth = loop_depth(flow, block); depth; depth--)
        work *= UNKNOWN_TRIPS;
    return work;
}

loop_size measure_loop(const control_flow *flow, LLVMBasicBlockRef loop)
{
    loop_size size = {0};
    FOR_BLOCKS (block, flow) {
        if (!is_in_loop(flow, block, loop))
            continue;
        FOR_BLOCK (instruction, block) {
            size.instructions += weight_of(instruction);
            LLVMValueRef callee = callee_of(instruction);
            size.calls += LLVMIsACallInst(instruction) && !(callee && effect_of_builtin(callee) == EFFECT_NONE);
            size.loads += loads_from_a_buffer(instruction);
            size.private_accesses += address_of(instruction) && LLVMIsAAllocaInst(base_of(address_of(instruction)));
        }
    }
    return size;
}

static block_list innermost_loops(const control_flow *flow)
{
    block_list loops = {0};
    FOR_BLOCKS (block, flow)
        if (loop_around(flow, block) == block && is_innermost(flow, block))
            PUSH(&loops, block);
    return loops;
}

// Unrolling deletes blocks, so the order of the blocks is read before any of it.
static void unroll_each(LLVMValueRef function, unsigned (*copies_of)(loop_size size, unsigned trips, unsigned goal),
                        unsigned goal, bool *any)
{
    control_flow *flow = control_flow_of(function);
    block_list loops = innermost_loops(flow);
    unsigned *copies = allocate(loops.count * sizeof *copies);
    for (size_t i = 0; i < loops.count; i++)
        if (may_unroll(flow, loops.items[i]))
            copies[i] = copies_of(measure_loop(flow, loops.items[i]), constant_trips(flow, loops.items[i]), goal);
    for (size_t i = 0; i < loops.count; i++) {
        LLVMBasicBlockRef left_over = copies[i] > 1 ? unroll_loop(flow, loops.items[i], copies[i]) : NULL;
        if (left_over && copies[i] > 2 * LEFT_OVER_COPIES)
            unroll_loop(flow, left_over, copies[i] == MOST_COPIES ? 2 * LEFT_OVER_COPIES : LEFT_OVER_COPIES);
        *any |= copies[i] > 1;
    }
    control_flow_free(flow);
}

static unsigned all_if_small(loop_size size, unsigned trips, unsigned budget)
{
    return (uint64_t)trips * size.instructions <= budget ? trips : 0;
}

bool unroll_constant_loops(LLVMValueRef function, unsigned budget)
{
    bool any = false;
    unroll_each(function, all_if_small, budget, &any);
    return any;
}

static unsigned all_if_over_an_array(loop_size size, unsigned trips, unsigned budget)
{
    return size.private_accesses && !size.calls ? all_if_small(size, trips, budget) : 0;
}

bool unroll_loops_over_arrays(LLVMValueRef function, unsigned budget)
{
    bool any = false;
    run_function_passes(function, "loop-simplify,lcssa");
    unroll_each(function, all_if_over_an_array, budget, &any);
    return any;
}

static unsigned enough_for_loads(loop_size size, unsigned trips, unsigned loads)
{
    unsigned copies = 1, most = size.loads ? MOST_COPIES : LEFT_OVER_COPIES;
    while (copies < most && copies * size.loads < loads && 2 * copies * size.instructions <= LARGEST_UNROLLED)
        copies *= 2;
    return trips && trips < copies ? trips : copies;
}

void unroll_for_loads(LLVMValueRef function, unsigned loads)
{
    unroll_each(function, enough_for_loads, loads, &(bool){false});
}

static unsigned a_few_if_simple(loop_size size, unsigned trips, unsigned largest)
{
    return size.loads && !trips && !size.calls && size.instructions <= largest ? LEFT_OVER_COPIES : 0;
}

void unroll_strided_loops(LLVMValueRef function)
{
    enum { LARGEST_TRIP = 40 };
    bool any = false;
    run_function_passes(function, "loop-simplify,lcssa");
    // Counting the trips takes a step that is not zero, which follows if a loop with no effects must end.
    add_attribute(function, "mustprogress");
    unroll_each(function, a_few_if_simple, LARGEST_TRIP, &any);
    remove_attribute(function, "mustprogress");
    run_function_passes(function, "instsimplify,simplifycfg");
}

void keep_wrapping_loops_rolled(LLVMValueRef function)
{
    control_flow *flow = control_flow_of(function);
    FOR_BLOCKS (block, flow)
        if (loop_around(flow, block) == block && ends_by_wrapping(flow, block))
            forbid_unrolling(flow, block);
    control_flow_free(flow);
}

void forbid_more_unrolling(LLVMValueRef function, const pointer_map *headers)
{
    control_flow *flow = control_flow_of(function);
    FOR_BLOCKS (block, flow)
        if (loop_around(flow, block) == block && (!headers || map_get(headers, block)))
            forbid_unrolling(flow, block);
    control_flow_free(flow);
}

void estimate_work(LLVMValueRef function, unsigned own_arguments, uint32_t *work, uint64_t *trips)
{
    control_flow *flow = control_flow_of(function);
    double heaviest = 0, outside_loops = 0;
    *work = 0;
    *trips = 0;
    FOR_BLOCKS (block, flow) {
        outside_loops += loop_around(flow, block) ? 0 : block_work(flow, block);
        if (loop_around(flow, block) != block)
            continue;
        double known = measure_loop(flow, block).instructions, guessed = 1;
        uint64_t counters = 0;
        for (LLVMBasicBlockRef loop = block; loop; loop = outer_loop(flow, loop)) {
            int argument = argument_of_trips(flow, loop, own_arguments + CLB_FORM_RANGE_ARGUMENTS);
            if (argument >= 0 && !(counters >> argument & 1)) {
                counters |= (uint64_t)1 << argument;
                guessed *= UNKNOWN_TRIPS;
            } else {
                known *= constant_trips(flow, loop) ? constant_trips(flow, loop) : UNKNOWN_TRIPS;
            }
        }
        if (known * guessed > heaviest) {
            heaviest = known * guessed;
            *work = known < UINT32_MAX / 2 ? (uint32_t)known : UINT32_MAX / 2;
            *trips = counters;
        }
    }
    *work += *trips ? 0 : (uint32_t)outside_loops;
    control_flow_free(flow);
}
