// From SPIR-V, Intel's CPU runtime rounds the trips of `for (i = 0; i <= n; i++)` up to its vector's width, and so
// reads and writes past the end. It counts rightly where the bound is exclusive.
#include "llvm/spir/spir.h"

#include "llvm/forms/item.h"

typedef struct loop_exit {
    const control_flow *flow;
    LLVMBasicBlockRef loop;
    bool in_form;
    LLVMValueRef only_test; // the condition, if the loop has no other way out
} loop_exit;

static bool is_computed_in(const loop_exit *way, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && is_in_loop(way->flow, LLVMGetInstructionParent(value), way->loop);
}

// A test that holds while the counter is at most the bound.
typedef struct inclusion {
    LLVMValueRef counter, bound;
    bool is_signed;
} inclusion;

// The driver narrows `(long)i < (long)n + 1` to `i <= n`.
static inclusion narrowed(LLVMValueRef counter, LLVMValueRef end)
{
    bool adds_one = LLVMIsAInstruction(end) && LLVMGetInstructionOpcode(end) == LLVMAdd &&
                    LLVMGetOperand(end, 1) == LLVMConstInt(LLVMTypeOf(end), 1, false);
    LLVMValueRef bound = adds_one ? LLVMGetOperand(end, 0) : NULL;
    bool is_signed = bound && LLVMIsASExtInst(counter) && LLVMIsASExtInst(bound);
    if (!is_signed && !(bound && LLVMIsAZExtInst(counter) && LLVMIsAZExtInst(bound)))
        return (inclusion){0};
    inclusion found = {LLVMGetOperand(counter, 0), LLVMGetOperand(bound, 0), is_signed};
    LLVMTypeRef type = LLVMTypeOf(found.counter);
    return type == LLVMTypeOf(found.bound) && type != LLVMInt1Type() ? found : (inclusion){0};
}

// The loop goes on while the test gives `stays`. The counter is NULL if the bound is exclusive already.
static inclusion inclusion_of(LLVMValueRef test, bool stays)
{
    LLVMIntPredicate how = LLVMGetICmpPredicate(test);
    if (how == LLVMIntEQ || how == LLVMIntNE ||
        LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(test, 0))) != LLVMIntegerTypeKind)
        return (inclusion){0};
    bool is_strict = how == LLVMIntSLT || how == LLVMIntULT || how == LLVMIntSGT || how == LLVMIntUGT;
    bool left_is_less = (how == LLVMIntSLT || how == LLVMIntULT || how == LLVMIntSLE || how == LLVMIntULE) == stays;
    inclusion found = {LLVMGetOperand(test, !left_is_less), LLVMGetOperand(test, left_is_less), how >= LLVMIntSGT};
    if (is_strict != stays)
        return found;
    inclusion narrow = narrowed(found.counter, found.bound);
    return narrow.is_signed && !found.is_signed ? (inclusion){0} : narrow;
}

static void make_exclusive(const loop_exit *way, LLVMValueRef test, bool stays)
{
    inclusion found = inclusion_of(test, stays);
    LLVMValueRef counter = found.counter, bound = found.bound;
    if (!counter || LLVMIsAConstant(bound) || !is_computed_in(way, counter))
        return;
    LLVMTypeRef type = LLVMTypeOf(bound);
    LLVMBuilderRef builder = builder_before(test);
    LLVMValueRef largest = LLVMConstInt(type, UINT64_MAX >> (64 - LLVMGetIntTypeWidth(type) + found.is_signed), false);
    LLVMValueRef is_endless = LLVMBuildICmp(builder, LLVMIntEQ, bound, largest, "");
    LLVMValueRef next = LLVMBuildAdd(builder, bound, LLVMConstInt(type, 1, false), "");
    LLVMValueRef end = LLVMBuildSelect(builder, is_endless, bound, next, "");
    if (way->in_form) {
        // Where it knows the bound to be small, it miscounts a form's rotated loop even so. No range has 2^31 items.
        LLVMValueRef zero = LLVMBuildLShr(builder, LLVMGetLastParam(function_of(test)), constant_32(31), "");
        end = LLVMBuildXor(builder, end, LLVMBuildIntCast2(builder, zero, type, false, ""), "");
    }
    LLVMValueRef goes_on = LLVMBuildICmp(builder, found.is_signed ? LLVMIntSLT : LLVMIntULT, counter, end, "");
    // With that bound for good, and no other way out, the loop would never have ended.
    if (test != way->only_test || is_computed_in(way, bound))
        goes_on = LLVMBuildOr(builder, goes_on, is_endless, "");
    LLVMReplaceAllUsesWith(test, stays ? goes_on : LLVMBuildNot(builder, goes_on, ""));
}

static void rewrite_condition(const loop_exit *way, LLVMValueRef condition, bool stays)
{
    if (!is_computed_in(way, condition))
        return;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
    if (opcode == LLVMICmp)
        make_exclusive(way, condition, stays);
    else if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMSelect || opcode == LLVMXor)
        for (int i = 0; i < LLVMGetNumOperands(condition); i++)
            rewrite_condition(way, LLVMGetOperand(condition, (unsigned)i), stays != (opcode == LLVMXor));
}

static void rewrite_loop(const control_flow *flow, LLVMBasicBlockRef loop, bool in_form)
{
    values exits = {0};
    FOR_BLOCKS (block, flow) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; is_in_loop(flow, block, loop) && i < LLVMGetNumSuccessors(end); i++)
            if (!is_in_loop(flow, LLVMGetSuccessor(end, i), loop))
                PUSH(&exits, end);
    }
    FOR_EACH (end, exits) {
        if (!LLVMIsABranchInst(*end))
            continue;
        LLVMValueRef condition = LLVMGetCondition(*end);
        rewrite_condition(&(loop_exit){flow, loop, in_form, exits.count == 1 ? condition : NULL}, condition,
                          is_in_loop(flow, LLVMGetSuccessor(*end, 0), loop));
    }
}

void make_bounds_exclusive(const lowering *job)
{
    FOR_FUNCTIONS (function, job->module) {
        if (LLVMIsDeclaration(function))
            continue;
        control_flow *flow = control_flow_of(function);
        FOR_BLOCKS (block, flow)
            if (loop_around(flow, block) == block)
                rewrite_loop(flow, block, is_fast_form(job) && is_kernel(function));
        control_flow_free(flow);
    }
}
