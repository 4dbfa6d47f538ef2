#include "llvm/forms/building.h"

#include <string.h>

LLVMBuilderRef builder_at_end(LLVMBasicBlockRef block)
{
    static LLVMBuilderRef builder;
    if (!builder)
        builder = LLVMCreateBuilder();
    LLVMPositionBuilder(builder, block, LLVMGetBasicBlockTerminator(block));
    return builder;
}

LLVMValueRef constant_32(unsigned value)
{
    return LLVMConstInt(LLVMInt32Type(), value, false);
}

LLVMValueRef build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMValueRef *operands, unsigned count)
{
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMTypeRef type = LLVMTypeOf(operands[0]);
    LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(intrinsic), intrinsic, operands, count, "");
}

LLVMValueRef build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t bytes, LLVMTypeRef type)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    if (bytes) {
        LLVMValueRef distance = LLVMConstInt(LLVMInt32Type(), (unsigned long long)bytes, true);
        pointer = LLVMBuildPointerCast(builder, pointer, LLVMPointerType(LLVMInt8Type(), space), "");
        pointer = LLVMBuildInBoundsGEP2(builder, LLVMInt8Type(), pointer, &distance, 1, "");
    }
    return LLVMBuildPointerCast(builder, pointer, LLVMPointerType(type, space), "");
}

LLVMValueRef build_copy(LLVMBuilderRef builder, LLVMValueRef instruction, const LLVMValueRef *operands)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, (unsigned)i, operands[i]);
    LLVMInsertIntoBuilder(builder, copy);
    return copy;
}

bool is_number(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMIntegerTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

bool has_one_use(LLVMValueRef value)
{
    return !LLVMGetNextUse(LLVMGetFirstUse(value));
}

bool is_assembly(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

bool is_plain_arm(LLVMBasicBlockRef block)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    return !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(block))) && LLVMGetNumSuccessors(end) == 1 &&
           LLVMIsAPHINode(LLVMGetFirstInstruction(LLVMGetSuccessor(end, 0)));
}

unsigned argument_number(LLVMValueRef argument)
{
    unsigned number = 0;
    while ((argument = LLVMGetPreviousParam(argument)))
        number++;
    return number;
}

void mark_pure(LLVMValueRef function)
{
    static const char *const attributes[] = {NO_MEMORY_ATTRIBUTE, "nounwind", "willreturn", "speculatable"};
    for (size_t i = 0; !LLVMGetIntrinsicID(function) && i < COUNT(attributes); i++)
        add_attribute(function, attributes[i]);
}

void set_metadata(LLVMValueRef function, const char *kind, values operands)
{
    LLVMGlobalSetMetadata(function, LLVMGetMDKindID(kind, (unsigned)strlen(kind)),
                          LLVMValueAsMetadata(LLVMMDNode(operands.items, (unsigned)operands.count)));
}
