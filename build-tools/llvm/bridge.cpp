#include "llvm/bridge.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

bool may_contract(LLVMValueRef instruction)
{
    const auto *operation = dyn_cast<FPMathOperator>(unwrap(instruction));
    return operation && operation->hasAllowContract();
}

bool is_relaxed(LLVMValueRef instruction)
{
    const auto *operation = dyn_cast<FPMathOperator>(unwrap(instruction));
    FastMathFlags flags = operation ? operation->getFastMathFlags() : FastMathFlags();
    flags.setAllowContract(false);
    return flags.any();
}

void make_strict(LLVMValueRef instruction)
{
    if (isa<FPMathOperator>(unwrap(instruction)))
        unwrap<Instruction>(instruction)->copyFastMathFlags(FastMathFlags());
}

void allow_overflow(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->dropPoisonGeneratingFlags();
}

bool is_safe_to_speculate(LLVMValueRef instruction)
{
    return isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

static CallBase *call_of_a_definition(Function &function)
{
    for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallBase>(&instruction))
            if (call->getCalledFunction() && !call->getCalledFunction()->isDeclaration())
                return call;
    return nullptr;
}

void inline_all_calls(LLVMValueRef function)
{
    Function &subject = *unwrap<Function>(function);
    InlineFunctionInfo inlining;
    while (CallBase *call = call_of_a_definition(subject))
        if (!InlineFunction(*call, inlining).isSuccess())
            break;
}

void run_function_passes(LLVMValueRef function, const char *pipeline)
{
    FunctionAnalysisManager analyses;
    FunctionPassManager passes;
    PassBuilder builder;
    builder.registerFunctionAnalyses(analyses);
    cantFail(builder.parsePassPipeline(passes, pipeline));
    passes.run(*unwrap<Function>(function), analyses);
}

// NOLINTBEGIN(misc-non-private-member-variables-in-classes): C sees none of it
struct control_flow {
    Function &function;
    DominatorTree dominators;
    PostDominatorTree post_dominators;
    LoopInfo loops;
    AssumptionCache assumptions;
    TargetLibraryInfoImpl no_library;
    TargetLibraryInfo library;
    ScalarEvolution evolution;
    ReversePostOrderTraversal<Function *> order;
    DenseMap<const BasicBlock *, BasicBlock *> next;

    explicit control_flow(Function &subject)
        : function(subject), dominators(subject), post_dominators(subject), loops(dominators), assumptions(subject),
          library(no_library), evolution(subject, library, assumptions, dominators, loops), order(&subject)
    {
        BasicBlock *previous = nullptr;
        for (BasicBlock *block : order)
            previous = next[previous] = block;
    }
};

struct pointer_map {
    DenseMap<const void *, void *> entries;
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

static Loop *loop_at(const control_flow *flow, LLVMBasicBlockRef block)
{
    return flow->loops.getLoopFor(unwrap(block));
}

static LLVMBasicBlockRef header_of(const Loop *loop)
{
    return loop ? wrap(loop->getHeader()) : nullptr;
}

control_flow *control_flow_of(LLVMValueRef function)
{
    return new control_flow(*unwrap<Function>(function));
}

void control_flow_free(control_flow *flow)
{
    delete flow;
}

LLVMBasicBlockRef block_after(const control_flow *flow, LLVMBasicBlockRef block)
{
    return wrap(flow->next.lookup(unwrap(block)));
}

bool is_reducible(const control_flow *flow)
{
    return !containsIrreducibleCFG<const BasicBlock *>(flow->order, flow->loops);
}

bool block_dominates(const control_flow *flow, LLVMBasicBlockRef first, LLVMBasicBlockRef second)
{
    return flow->dominators.dominates(unwrap(first), unwrap(second));
}

LLVMBasicBlockRef meeting_block(const control_flow *flow, LLVMBasicBlockRef block)
{
    const DomTreeNode *node = flow->post_dominators.getNode(unwrap(block));
    return node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
}

LLVMBasicBlockRef loop_around(const control_flow *flow, LLVMBasicBlockRef block)
{
    return header_of(loop_at(flow, block));
}

LLVMBasicBlockRef outer_loop(const control_flow *flow, LLVMBasicBlockRef loop)
{
    return header_of(loop_at(flow, loop)->getParentLoop());
}

bool is_innermost(const control_flow *flow, LLVMBasicBlockRef loop)
{
    return loop_at(flow, loop)->isInnermost();
}

bool may_unroll(const control_flow *flow, LLVMBasicBlockRef loop)
{
    return !(hasUnrollTransformation(loop_at(flow, loop)) & TM_Disable);
}

unsigned constant_trips(control_flow *flow, LLVMBasicBlockRef loop)
{
    return flow->evolution.getSmallConstantTripCount(loop_at(flow, loop));
}

// The step of a counter of this loop, or 0.
static int64_t step_of(control_flow *flow, const Loop *loop, Value *value)
{
    const auto *counter = dyn_cast<SCEVAddRecExpr>(flow->evolution.getSCEV(value));
    const auto *step = counter && counter->getLoop() == loop ? dyn_cast<SCEVConstant>(counter->getOperand(1)) : nullptr;
    return step && step->getAPInt().getBitWidth() <= 64 ? step->getAPInt().getSExtValue() : 0;
}

int64_t step_in_loop(control_flow *flow, LLVMBasicBlockRef loop, LLVMValueRef value)
{
    return step_of(flow, loop_at(flow, loop), unwrap(value));
}

bool ends_by_wrapping(control_flow *flow, LLVMBasicBlockRef loop)
{
    const Loop *subject = loop_at(flow, loop);
    return any_of(subject->blocks(), [&](BasicBlock *block) {
        const auto *exit = subject->isLoopExiting(block) ? dyn_cast<BranchInst>(block->getTerminator()) : nullptr;
        const auto *test = exit ? dyn_cast<ICmpInst>(exit->getCondition()) : nullptr;
        if (!test || test->isEquality() || !test->getOperand(0)->getType()->isIntegerTy())
            return false;
        auto stay = subject->contains(exit->getSuccessor(0)) ? test->getPredicate() : test->getInversePredicate();
        const unsigned lesser = ICmpInst::isLT(stay) || ICmpInst::isLE(stay) ? 0 : 1;
        return step_of(flow, subject, test->getOperand(lesser)) < step_of(flow, subject, test->getOperand(1 - lesser));
    });
}

int argument_of_trips(control_flow *flow, LLVMBasicBlockRef loop, unsigned among)
{
    const SCEV *trips = flow->evolution.getSymbolicMaxBackedgeTakenCount(loop_at(flow, loop));
    int found = -1;
    if (!isa<SCEVCouldNotCompute>(trips))
        SCEVExprContains(trips, [&](const SCEV *term) {
            const auto *leaf = dyn_cast<SCEVUnknown>(term);
            const auto *argument = leaf ? dyn_cast<Argument>(leaf->getValue()) : nullptr;
            if (found < 0 && argument && argument->getType()->isIntegerTy() && argument->getArgNo() < among)
                found = static_cast<int>(argument->getArgNo());
            return found >= 0;
        });
    return found;
}

LLVMBasicBlockRef unroll_loop(control_flow *flow, LLVMBasicBlockRef loop, unsigned count)
{
    Loop *subject = loop_at(flow, loop), *left_over = nullptr;
    simplifyLoop(subject, &flow->dominators, &flow->loops, &flow->evolution, &flow->assumptions, nullptr, true);
    UnrollLoopOptions options{};
    options.Count = count;
    options.Runtime = flow->evolution.getSmallConstantTripMultiple(subject) % count != 0;
    options.AllowExpensiveTripCount = true;
    const TargetTransformInfo any_target(flow->function.getParent()->getDataLayout());
    OptimizationRemarkEmitter remarks(&flow->function, nullptr);
    UnrollLoop(subject, options, &flow->loops, &flow->evolution, &flow->dominators, &flow->assumptions, &any_target,
               &remarks, true, &left_over);
    return header_of(left_over);
}

void forbid_unrolling(control_flow *flow, LLVMBasicBlockRef loop)
{
    loop_at(flow, loop)->setLoopAlreadyUnrolled();
}

pointer_map *map_new(void)
{
    return new pointer_map;
}

void map_free(pointer_map *map)
{
    delete map;
}

void *map_get(const pointer_map *map, const void *key)
{
    return map->entries.lookup(key);
}

void map_set(pointer_map *map, const void *key, void *value)
{
    map->entries[key] = value;
}
