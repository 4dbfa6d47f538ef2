// When PoCL 7.1 inlines a helper, it marks the life of each variable that the helper keeps in memory. The end then
// counts for the whole group once one item has passed it, and the memory is used again. It adds no mark to a variable
// that has one.
#include "llvm/spir/spir.h"

void mark_starts_of_lives(LLVMValueRef function)
{
    static const char name[] = "llvm.lifetime.start";
    if (is_kernel(function) || !LLVMIsAAllocaInst(first_instruction(function)))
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
