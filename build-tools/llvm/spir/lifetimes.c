// When PoCL 7.1 inlines a helper, it marks the life of each variable that the helper keeps in memory. The end then
// counts for the whole group once one item has passed it, and the memory is used again.
#include "llvm/spir/spir.h"

#include "llvm/bridge.h"

static bool is_helper_with_variables(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && !is_kernel(function) && LLVMIsAAllocaInst(first_instruction(function));
}

// It adds no mark to a variable that has one.
void mark_starts_of_lives(LLVMValueRef function)
{
    static const char name[] = "llvm.lifetime.start";
    if (!is_helper_with_variables(function))
        return;
    LLVMTypeRef bytes = LLVMPointerType(LLVMInt8Type(), PRIVATE_SPACE);
    LLVMValueRef mark = LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(function),
                                                    LLVMLookupIntrinsicID(name, sizeof name - 1), &bytes, 1);
    values variables = {0};
    LLVMValueRef body = first_instruction(function);
    for (; LLVMIsAAllocaInst(body); body = LLVMGetNextInstruction(body))
        PUSH(&variables, body);
    FOR_EACH (variable, variables) {
        LLVMBuilderRef builder = builder_before(body);
        LLVMValueRef operands[] = {LLVMConstAllOnes(LLVMInt64Type()),
                                   LLVMBuildPointerCast(builder, *variable, bytes, "")};
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(mark), mark, operands, COUNT(operands), "");
    }
}

// Counts down `room` for each instruction, once for each call that leads to it.
static bool reaches_such_a_helper(LLVMValueRef function, long *room)
{
    bool reaches = is_helper_with_variables(function);
    FOR_INSTRUCTIONS (instruction, function) {
        if (--*room < 0)
            break;
        if (callee_of(instruction) && !LLVMIsDeclaration(callee_of(instruction)))
            reaches |= reaches_such_a_helper(callee_of(instruction), room);
    }
    return reaches;
}

// With its optimiser off, it crashes on a variable of which only a mark is left. A kernel's own get none.
void inline_helpers_with_variables(LLVMModuleRef module)
{
    enum { LARGEST_KERNEL = 100000 };
    FOR_FUNCTIONS (function, module) {
        long room = LARGEST_KERNEL;
        if (is_kernel(function) && reaches_such_a_helper(function, &room) && room >= 0)
            inline_all_calls(function);
    }
    restrict_to_spir(module);
}
