// Reading an integer or a pointer as a sum of multiples of its operands.
#include "llvm/forms/item.h"

#include <llvm-c/Target.h>

static bool is_word(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) >= 32 &&
           LLVMGetIntTypeWidth(type) <= 64;
}

static bool add_part(linear_parts *sum, LLVMValueRef value, uint32_t scale)
{
    if (LLVMIsAConstantInt(value))
        sum->constant += scale * (uint32_t)LLVMConstIntGetSExtValue(value);
    else
        PUSH(&sum->parts, (linear_part){value, scale});
    return is_word(value) || LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

static bool add_indices(linear_parts *sum, LLVMValueRef address)
{
    LLVMValueRef function = function_of(address);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    bool known = add_part(sum, LLVMGetOperand(address, 0), 1);
    for (int i = 1; known && i < LLVMGetNumOperands(address); i++) {
        LLVMValueRef index = LLVMGetOperand(address, (unsigned)i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            sum->constant +=
                (uint32_t)LLVMOffsetOfElement(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)), type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        known = add_part(sum, index, (uint32_t)size_of(function, type));
    }
    return known;
}

static bool add_operands(linear_parts *sum, LLVMValueRef instruction)
{
    bool is_binary = LLVMIsABinaryOperator(instruction);
    LLVMValueRef left = is_binary || LLVMIsACastInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    LLVMValueRef right = is_binary ? LLVMGetOperand(instruction, 1) : NULL;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd: return add_part(sum, left, 1) && add_part(sum, right, 1);
    case LLVMSub: return add_part(sum, left, 1) && add_part(sum, right, UINT32_MAX);
    case LLVMMul:
        if (LLVMIsAConstantInt(left))
            return add_part(sum, right, (uint32_t)LLVMConstIntGetZExtValue(left));
        return LLVMIsAConstantInt(right) && add_part(sum, left, (uint32_t)LLVMConstIntGetZExtValue(right));
    case LLVMShl:
        return LLVMIsAConstantInt(right) && LLVMConstIntGetZExtValue(right) < 32 &&
               add_part(sum, left, (uint32_t)1 << LLVMConstIntGetZExtValue(right));
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMBitCast:
    case LLVMAddrSpaceCast: return add_part(sum, left, 1);
    case LLVMGetElementPtr: return add_indices(sum, instruction);
    default: return false;
    }
}

linear_parts linear_parts_of(LLVMValueRef value)
{
    linear_parts sum = {0};
    sum.known = LLVMIsAInstruction(value) &&
                (is_word(value) || LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind) &&
                add_operands(&sum, value);
    return sum;
}
