// From optimised IR to the subset of it that SPIR allows, and that drivers compute rightly.
#include "llvm/spir/spir.h"

#include <llvm-c/Target.h>
#include <string.h>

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

LLVMValueRef first_foreign_instruction(LLVMValueRef function)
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

bool has_arithmetic(LLVMValueRef constant)
{
    if (LLVMIsAConstantExpr(constant))
        return !is_pointer(constant);
    for (int i = 0; LLVMIsAConstantVector(constant) && i < LLVMGetNumOperands(constant); i++)
        if (has_arithmetic(LLVMGetOperand(constant, (unsigned)i)))
            return true;
    return false;
}

static bool names_a_variable(LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        if (names_a_variable(LLVMGetOperand(constant, (unsigned)i)))
            return true;
    return false;
}

// A literal that is recast to a vector stays an expression, on vectors of one element. Only instcombine works those
// out, so it is given a module that holds nothing else.
static LLVMValueRef worked_out(LLVMModuleRef module, LLVMValueRef constant)
{
    LLVMModuleRef scratch = LLVMModuleCreateWithName("");
    LLVMSetDataLayout(scratch, LLVMGetDataLayoutStr(module));
    LLVMValueRef function = LLVMAddFunction(scratch, "f", LLVMFunctionType(LLVMTypeOf(constant), NULL, 0, false));
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(function, ""));
    LLVMValueRef result = LLVMBuildRet(builder, constant);
    LLVMDisposeBuilder(builder);
    run_passes(scratch, "function(instcombine)", NULL);
    constant = LLVMGetOperand(result, 0);
    LLVMDisposeModule(scratch);
    return constant;
}

static void work_out_constants(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function)
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            if (has_arithmetic(operand) && !names_a_variable(operand))
                LLVMSetOperand(instruction, i, worked_out(LLVMGetGlobalParent(function), operand));
        }
}

// Past the third dimension, a size is 1 and all else is 0. In SPIR-V these are vectors of three, and drivers that take
// SPIR forget the rule too, so each call gets a dimension that is a constant below 3.
static void bound_dimension(LLVMValueRef call)
{
    static const char *const sizes[] = {"get_global_size", "get_local_size", "get_enqueued_local_size",
                                        "get_num_groups"};
    static const char *const places[] = {"get_global_id", "get_local_id", "get_group_id", "get_global_offset"};
    LLVMValueRef callee = callee_of(call);
    if (!callee || !LLVMIsDeclaration(callee) || LLVMGetNumArgOperands(call) != 1)
        return;
    const char *name = source_name_of(callee);
    bool is_size = false, is_place = false;
    for (size_t i = 0; i < COUNT(sizes); i++) {
        is_size |= same(name, sizes[i]);
        is_place |= same(name, places[i]);
    }
    LLVMValueRef dimension = LLVMGetOperand(call, 0);
    if ((!is_size && !is_place) || (LLVMIsAConstantInt(dimension) && LLVMConstIntGetZExtValue(dimension) < 3))
        return;
    LLVMBuilderRef builder = builder_before(call);
    LLVMValueRef result = LLVMConstInt(LLVMTypeOf(call), is_size, false);
    for (unsigned d = 0; d < 3 && !LLVMIsAConstant(dimension); d++) {
        LLVMValueRef known = LLVMConstInt(LLVMInt32Type(), d, false);
        result = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, dimension, known, ""),
                                 call_builtin(builder, name_of(callee), LLVMTypeOf(call), &known, 1), result, "");
    }
    replace_instruction(call, result);
}

// SPIR-V declares a function's variables before all else, and debug information can stand among them.
static void gather_variables(LLVMValueRef function)
{
    LLVMValueRef start = NULL;
    FOR_INSTRUCTIONS (instruction, function)
        if (!LLVMIsAAllocaInst(instruction)) {
            start = start ? start : instruction;
        } else if (start && LLVMIsAConstant(LLVMGetOperand(instruction, 0))) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(builder_before(start), instruction);
        }
}

static bool is_only_read(LLVMValueRef pointer)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool derives = LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user) || LLVMIsAAddrSpaceCastInst(user);
        bool reads = LLVMIsALoadInst(user) || (LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) != pointer);
        if (derives ? !is_only_read(user) : !reads)
            return false;
    }
    return true;
}

// The CPU drivers give all work-items one struct for an argument, so a kernel that may change it needs its own.
static void copy_written_arguments(LLVMValueRef function)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMValueRef argument = LLVMGetParam(function, i);
        LLVMAttributeRef by_value = LLVMGetEnumAttributeAtIndex(function, i + 1, attribute_kind("byval"));
        if (!by_value || is_only_read(argument))
            continue;
        LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
        LLVMAttributeRef aligned = LLVMGetEnumAttributeAtIndex(function, i + 1, attribute_kind("align"));
        unsigned alignment = aligned ? (unsigned)LLVMGetEnumAttributeValue(aligned) : 1;
        LLVMValueRef first = first_instruction(function), own = LLVMBuildAlloca(builder_before(first), type, "");
        if (alignment > LLVMGetAlignment(own))
            LLVMSetAlignment(own, alignment);
        LLVMReplaceAllUsesWith(argument, own);
        while (LLVMIsAAllocaInst(first))
            first = LLVMGetNextInstruction(first);
        LLVMBuildMemCpy(builder_before(first), own, alignment, argument, alignment,
                        LLVMConstInt(LLVMIntPtrType(layout), LLVMABISizeOfType(layout, type), false));
    }
}

// SPIR-V wants each block after those that dominate it, which reverse post-order gives.
void order_blocks(LLVMValueRef function)
{
    typedef struct frame {
        LLVMBasicBlockRef block;
        unsigned successors_left;
    } frame;
    numbering order = number_instructions(function);
    bool *seen = allocate(order.instructions.count * sizeof *seen);
    frame *stack = allocate(LLVMCountBasicBlocks(function) * sizeof *stack);
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    size_t depth = 0;
    stack[depth++] = (frame){entry, LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(entry))};
    while (depth) {
        frame *top = &stack[depth - 1];
        if (!top->successors_left) {
            if (--depth)
                LLVMMoveBasicBlockAfter(top->block, entry);
            continue;
        }
        LLVMBasicBlockRef next = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(top->block), --top->successors_left);
        if (!seen[position_of_block(&order, next)]) {
            seen[position_of_block(&order, next)] = true;
            stack[depth++] = (frame){next, LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(next))};
        }
    }
}

// A branch with one target twice gives a phi one predecessor twice, which SPIR-V forbids.
static void separate_targets(LLVMValueRef branch)
{
    if (LLVMGetNumSuccessors(branch) == 2 && LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1))
        split_edge(branch, 1);
}

bool restrict_to_spir(LLVMModuleRef module)
{
    DEBUG_VALUES_AS_CALLS(module);
    // The same goes for a switch.
    run_passes(module, "function(" LOWER_SWITCH_PASS ")", NULL);
    remove_hints(module);
    FOR_FUNCTIONS (function, module) {
        work_out_constants(function);
        expand_intrinsics(function);
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
            separate_targets(LLVMGetBasicBlockTerminator(block));
        FOR_INSTRUCTIONS (instruction, function)
            bound_dimension(instruction);
        gather_variables(function);
        if (is_kernel(function))
            copy_written_arguments(function);
    }
    run_passes(module, "function(dce),globaldce", NULL);
    bool within = true;
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function)) {
            order_blocks(function);
            within = within && !first_foreign_instruction(function);
        }
    return within;
}
