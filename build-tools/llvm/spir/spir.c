// The back end for SPIR, which is also what the SPIR-V translator reads: optimised, but only into forms that both
// allow.
#include "llvm/lower/lower.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

// No instcombine and no vectoriser: they make integer widths, vector sizes and intrinsics that SPIR lacks, and the
// driver runs its own. A switch can give a phi one predecessor twice, which SPIR-V forbids.
#define FINAL_PASSES "function(" LOWER_SWITCH_PASS "),globaldce"
static const char thorough_passes[] =
    "always-inline,cgscc(inline,function(sroa,early-cse,simplifycfg)),globaldce,"
    "function(instsimplify,loop-mssa(licm),gvn,sccp,dse,adce,simplifycfg)," FINAL_PASSES;
static const char cautious_passes[] = "always-inline,cgscc(inline,function(mem2reg,early-cse,adce))," FINAL_PASSES;
static const char fewest_passes[] = "always-inline,function(mem2reg)," FINAL_PASSES;

static bool is_spir_type(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: {
        unsigned bits = LLVMGetIntTypeWidth(type);
        return bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64;
    }
    case LLVMVectorTypeKind: {
        unsigned size = LLVMGetVectorSize(type);
        return (size == 2 || size == 3 || size == 4 || size == 8 || size == 16) &&
               is_spir_type(LLVMGetElementType(type));
    }
    case LLVMFP128TypeKind: return false;
    default: return true;
    }
}

static LLVMValueRef first_foreign_instruction(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function) {
        if (!is_spir_type(LLVMTypeOf(instruction)) ||
            (LLVMIsAAllocaInst(instruction) && !is_spir_type(LLVMGetAllocatedType(instruction))))
            return instruction;
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
            if (!is_spir_type(LLVMTypeOf(operand)) || LLVMIsAInlineAsm(operand))
                return instruction;
        }
    }
    return NULL;
}

// Hints that older drivers' LLVM cannot read, or that the translator turns into extensions.
static bool is_dispensable(const char *name)
{
    return after(name, "llvm.lifetime.") || after(name, "llvm.experimental.noalias.") || same(name, "llvm.assume");
}

static void remove_hints(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        remove_attribute(function, "nocallback");
        FOR_INSTRUCTIONS (instruction, function) {
            LLVMValueRef callee = callee_of(instruction);
            if (LLVMIsAFreezeInst(instruction) || (callee && after(name_of(callee), "llvm.expect")))
                replace_instruction(instruction, LLVMGetOperand(instruction, 0));
            else if (callee && is_dispensable(name_of(callee)))
                replace_instruction(instruction, NULL);
        }
    }
}

// Before SPIR-V 1.4, a select between vectors needs a vector of conditions.
static void widen_conditions(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (select, function) {
        LLVMValueRef condition = LLVMIsASelectInst(select) ? LLVMGetOperand(select, 0) : NULL;
        if (!condition || LLVMGetTypeKind(LLVMTypeOf(select)) != LLVMVectorTypeKind ||
            LLVMGetTypeKind(LLVMTypeOf(condition)) == LLVMVectorTypeKind)
            continue;
        unsigned size = LLVMGetVectorSize(LLVMTypeOf(select));
        LLVMBuilderRef builder = builder_before(select);
        LLVMValueRef blank = LLVMGetUndef(LLVMVectorType(LLVMInt1Type(), size));
        LLVMValueRef first = LLVMBuildInsertElement(builder, blank, condition, LLVMConstNull(LLVMInt32Type()), "");
        LLVMSetOperand(
            select, 0,
            LLVMBuildShuffleVector(builder, first, blank, LLVMConstNull(LLVMVectorType(LLVMInt32Type(), size)), ""));
    }
}

// SPIR-V's printf takes a pointer to a character. With opaque pointers, the translator would give it the whole array.
static void point_at_first_characters(LLVMModuleRef module)
{
    values calls = calls_of(LLVMGetNamedFunction(module, "printf"));
    FOR_EACH (call, calls) {
        LLVMValueRef text = LLVMIsAGlobalVariable(LLVMGetOperand(*call, 0)), zero = LLVMConstNull(LLVMInt32Type());
        if (!text)
            continue;
        // Indices that are constant from the start would be folded away; the call stands in for them.
        LLVMValueRef first = LLVMBuildInBoundsGEP2(builder_before(*call), LLVMGlobalGetValueType(text), text,
                                                   (LLVMValueRef[]){zero, *call}, 2, "");
        LLVMSetOperand(first, 2, zero);
        LLVMSetOperand(*call, 0, first);
    }
}

typedef struct block_mark {
    LLVMBasicBlockRef block;
    bool seen;
} block_mark;

static int by_block(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const block_mark *)left)->block, b = (uintptr_t)((const block_mark *)right)->block;
    return (a > b) - (a < b);
}

// SPIR-V wants each block after those that dominate it, which reverse post-order gives.
static void order_blocks(LLVMValueRef function)
{
    typedef struct frame {
        LLVMBasicBlockRef block;
        unsigned successors_left;
    } frame;
    size_t count = 0, depth = 0, blocks = LLVMCountBasicBlocks(function);
    block_mark *marks = allocate(blocks * sizeof *marks);
    frame *stack = allocate(blocks * sizeof *stack);
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block))
        marks[count++].block = block;
    qsort(marks, count, sizeof *marks, by_block);
    stack[depth++] = (frame){entry, LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(entry))};
    while (depth) {
        frame *top = &stack[depth - 1];
        if (!top->successors_left) {
            if (--depth)
                LLVMMoveBasicBlockAfter(top->block, entry);
            continue;
        }
        block_mark key = {.block = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(top->block), --top->successors_left)};
        block_mark *next = bsearch(&key, marks, count, sizeof *marks, by_block);
        if (next && !next->seen) {
            next->seen = true;
            stack[depth++] = (frame){next->block, LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(next->block))};
        }
    }
}

// Returns whether all that remains is within SPIR.
static bool optimise(LLVMModuleRef module, const char *passes)
{
    run_passes(module, passes, NULL);
    remove_hints(module);
    run_passes(module, "function(dce),globaldce", NULL);
    point_at_first_characters(module);
    bool within = true;
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function)) {
            widen_conditions(function);
            order_blocks(function);
            within = within && !first_foreign_instruction(function);
        }
    return within;
}

// clang gives wait_group_events a generic pointer even in OpenCL C 1.2, which has none.
static void wait_through_private_pointers(const lowering *job)
{
    static const char with_private[] = "_Z17wait_group_eventsiP9ocl_event";
    values calls = calls_of(LLVMGetNamedFunction(job->module, "_Z17wait_group_eventsiPU3AS49ocl_event"));
    FOR_EACH (call, calls) {
        LLVMValueRef cast = LLVMGetOperand(*call, 1);
        if (!LLVMIsAAddrSpaceCastInst(cast))
            continue;
        LLVMValueRef arguments[] = {LLVMGetOperand(*call, 0), LLVMGetOperand(cast, 0)};
        LLVMTypeRef type =
            LLVMFunctionType(LLVMVoidType(), (LLVMTypeRef[]){LLVMInt32Type(), LLVMTypeOf(arguments[1])}, 2, false);
        LLVMValueRef wait = LLVMGetNamedFunction(job->module, with_private);
        if (!wait) {
            LLVMSetFunctionCallConv(wait = LLVMAddFunction(job->module, with_private, type), LLVMSPIRFUNCCallConv);
            add_attribute(wait, "convergent");
        }
        LLVMSetInstructionCallConv(LLVMBuildCall2(builder_before(*call), type, wait, arguments, 2, ""),
                                   LLVMSPIRFUNCCallConv);
        replace_instruction(*call, NULL);
        if (!LLVMGetFirstUse(cast))
            replace_instruction(cast, NULL);
    }
}

static void prepare_for_spir(lowering *job)
{
    wait_through_private_pointers(job);
    spell_out_printed_vectors(job);
}

static void lower_to_spir(lowering *job)
{
    FOR_FUNCTIONS (function, job->module) {
        LLVMValueRef foreign = first_foreign_instruction(function);
        if (foreign)
            leave_out_users(job, foreign,
                            LLVMIsACallInst(foreign) && LLVMIsAInlineAsm(LLVMGetCalledValue(foreign))
                                ? "it has inline assembly"
                                : "it uses a type that OpenCL C does not have");
        if (is_kernel(function) && LLVMGetFirstUse(function))
            force_inline(function); // SPIR-V does not let an entry point be called
    }
    if (!job->debug)
        LLVMStripModuleDebugInfo(job->module);
    remove_unused(job);
    LLVMModuleRef module = LLVMCloneModule(job->module);
    if (!optimise(module, job->unoptimised ? fewest_passes : thorough_passes))
        optimise(module = job->module, cautious_passes);
    if (job->debug) {
        put_bitcode(job, "for-spirv-debug", module);
        LLVMStripModuleDebugInfo(module);
    }
    put_bitcode(job, "for-spirv", module);

    // SPIR has no debug information, on which drivers with another LLVM choke, and has builtins that they get wrong.
    job->module = module;
    FOR_EACH (each, job->kernels)
        if (each->function)
            each->function = LLVMGetNamedFunction(module, each->name);
    if (after(LLVMGetTarget(module), "spir64"))
        link_libraries(job);
    remove_unused(job);
    optimise(module, fewest_passes);
    put_bitcode(job, "spir", module);
}

const backend spir_backend = {"spir", .constant_space = 2, .generic_space = 4, .prepare = prepare_for_spir,
                              .lower = lower_to_spir};
