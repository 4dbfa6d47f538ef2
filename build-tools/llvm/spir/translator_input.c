// The forms that the SPIR-V translator needs, where it would crash or write an invalid module.
#include "llvm/spir/spir.h"

#include <llvm-c/DebugInfo.h>

// The most that one SPIR-V instruction can list.
enum { MOST_OPERANDS = 65532 };

// Before SPIR-V 1.4, a select between vectors needs a vector of conditions.
static void widen_condition(LLVMValueRef select)
{
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    if (LLVMTypeOf(condition) == LLVMInt1Type())
        LLVMSetOperand(select, 0, splat(builder_before(select), condition, LLVMTypeOf(select)));
}

// A conversion's rounding and saturation are lost if a phi has named its result before the translator meets it.
static void shield_conversion(LLVMValueRef call)
{
    bool reaches_phi = false;
    for (LLVMUseRef use = LLVMGetFirstUse(call); use; use = LLVMGetNextUse(use))
        reaches_phi |= LLVMIsAPHINode(LLVMGetUser(use)) != NULL;
    if (!reaches_phi)
        return;
    LLVMValueRef copy = copy_of(builder_before(LLVMGetNextInstruction(call)), call);
    LLVMReplaceAllUsesWith(call, copy);
    LLVMSetOperand(copy, 1, call);
    LLVMSetOperand(copy, 2, call);
}

// The translator lists each byte of a fill whose length it knows, and otherwise makes a loop.
static void hide_long_length(LLVMValueRef fill)
{
    LLVMValueRef length = LLVMGetOperand(fill, 2);
    if (LLVMIsAConstantInt(length) && LLVMConstIntGetZExtValue(length) > MOST_OPERANDS &&
        !LLVMIsNull(LLVMGetOperand(fill, 1)))
        LLVMSetOperand(fill, 2, copy_of(builder_before(fill), length));
}

static LLVMValueRef debug_expression(LLVMModuleRef module, uint64_t *operations, size_t count)
{
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
    LLVMMetadataRef expression = LLVMDIBuilderCreateExpression(builder, operations, count);
    LLVMDisposeDIBuilder(builder);
    return LLVMMetadataAsValue(LLVMGetGlobalContext(), expression);
}

static bool describes_by_an_expression(LLVMValueRef call)
{
    LLVMValueRef wrapped = LLVMGetOperand(call, 0), value = NULL;
    if (LLVMGetMetadataKind(LLVMValueAsMetadata(wrapped)) == LLVMConstantAsMetadataMetadataKind)
        LLVMGetMDNodeOperands(wrapped, &value);
    return value && has_arithmetic(value);
}

// Optimisers describe a variable that they removed by operations and types that SPIR-V lacks. Its value becomes
// unknown.
static void simplify_debug_value(LLVMModuleRef module, LLVMValueRef call)
{
    enum { DW_OP_CONSTU = 0x10, DW_OP_SWAP = 0x16, DW_OP_XDEREF = 0x18 };
    uint64_t in_private_memory[] = {DW_OP_CONSTU, PRIVATE_SPACE, DW_OP_SWAP, DW_OP_XDEREF};
    LLVMValueRef expression = LLVMGetOperand(call, 2), plain = debug_expression(module, NULL, 0);
    if ((expression == plain || expression == debug_expression(module, in_private_memory, COUNT(in_private_memory))) &&
        !describes_by_an_expression(call))
        return;
    LLVMMetadataRef unknown = LLVMValueAsMetadata(LLVMGetUndef(LLVMInt32Type()));
    LLVMSetOperand(call, 0, LLVMMetadataAsValue(LLVMGetGlobalContext(), unknown));
    LLVMSetOperand(call, 2, plain);
}

static void swap_targets(LLVMValueRef branch)
{
    LLVMBasicBlockRef yes = LLVMGetSuccessor(branch, 0), no = LLVMGetSuccessor(branch, 1);
    LLVMSetCondition(branch, LLVMBuildNot(builder_before(branch), LLVMGetCondition(branch), ""));
    LLVMSetSuccessor(branch, 0, no);
    LLVMSetSuccessor(branch, 1, yes);
}

// The translator writes a valid hint for one shape of loop: a single hinted back edge without a condition, to a header
// that is another block and whose false edge goes to a third.
static void shape_hinted_loop(LLVMValueRef branch, LLVMBasicBlockRef header)
{
    LLVMValueRef hints = LLVMGetMetadata(branch, loop_metadata_kind());
    if (LLVMIsConditional(branch) || LLVMGetInstructionParent(branch) == header) {
        LLVMSetMetadata(branch, loop_metadata_kind(), NULL);
        branch = split_edge(branch, LLVMGetSuccessor(branch, 0) == header ? 0 : 1);
        LLVMSetMetadata(branch, loop_metadata_kind(), hints);
    }
    LLVMValueRef test = LLVMGetBasicBlockTerminator(header);
    if (LLVMGetNumSuccessors(test) != 2)
        return;
    if (LLVMGetSuccessor(test, 1) == LLVMGetInstructionParent(branch))
        swap_targets(test);
    if (LLVMGetSuccessor(test, 1) == header)
        split_edge(test, 1);
}

static bool has_unroll_hint(LLVMValueRef instruction)
{
    strings hints = loop_hints_of(instruction);
    FOR_EACH (hint, hints)
        if (after(*hint, "llvm.loop.unroll."))
            return true;
    return false;
}

// If any loop has a hint, the translator gives all loops exits of their own, and may put those blocks out of order.
static void simplify_loops_first(LLVMModuleRef module)
{
    bool any = false;
    FOR_FUNCTIONS (function, module)
        FOR_INSTRUCTIONS (instruction, function)
            any = any || has_unroll_hint(instruction);
    if (!any)
        return;
    run_passes(module, "function(loop-simplify)", NULL);
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function))
            order_blocks(function);
}

static void shape_hinted_loops(LLVMValueRef function)
{
    numbering order = number_instructions(function);
    values branches = {0}, headers = {0};
    FOR_EACH (instruction, order.instructions) {
        bool is_hinted = has_unroll_hint(*instruction);
        LLVMValueRef header = NULL;
        for (unsigned i = 0; is_hinted && i < LLVMGetNumSuccessors(*instruction); i++)
            if (position_of_block(&order, LLVMGetSuccessor(*instruction, i)) <= position_of(&order, *instruction))
                header = LLVMBasicBlockAsValue(LLVMGetSuccessor(*instruction, i));
        if (header && !values_have(headers, header)) {
            PUSH(&branches, *instruction);
            PUSH(&headers, header);
        } else if (LLVMIsABranchInst(*instruction)) {
            LLVMSetMetadata(*instruction, loop_metadata_kind(), NULL);
        }
    }
    for (size_t i = 0; i < branches.count; i++)
        shape_hinted_loop(branches.items[i], LLVMValueAsBasicBlock(headers.items[i]));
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

void finish_for_spirv(LLVMModuleRef module, bool optimised)
{
    simplify_loops_first(module);
    rewrite_spirv_builtins(module);
    FOR_GLOBALS (variable, module) {
        LLVMValueRef value = LLVMGetInitializer(variable) ? initialiser_by_indices(variable) : NULL;
        if (value)
            LLVMSetInitializer(variable, value);
    }
    split_long_tables(module);
    point_at_first_characters(module);
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        protect_loaded_values(function);
        if (optimised)
            mark_starts_of_lives(function);
        shape_hinted_loops(function);
        FOR_INSTRUCTIONS (instruction, function) {
            const char *called = callee_of(instruction) ? source_name_of(callee_of(instruction)) : "";
            if (LLVMIsASelectInst(instruction))
                widen_condition(instruction);
            else if (after(called, "convert_"))
                shield_conversion(instruction);
            else if (after(called, "llvm.memset."))
                hide_long_length(instruction);
            else if (same(called, "llvm.dbg.value"))
                simplify_debug_value(module, instruction);
        }
    }
}
