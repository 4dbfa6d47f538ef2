// C widens chars and shorts to compute with them. PoCL cannot undo that in vectors, since it narrows those by shuffles,
// and some such shuffles crash LLVM 19's code generator.
#include "llvm/forms/item.h"

// Whether the low bits of the result depend only on those of the operands, and nothing else needs the high ones.
static bool may_be_narrowed(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMAnd || opcode == LLVMOr ||
            opcode == LLVMXor) &&
           has_one_use(value);
}

static LLVMValueRef narrowed(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value))
        return LLVMBuildIntCast2(builder, LLVMGetOperand(value, 0), type, LLVMIsASExtInst(value) != NULL, "");
    if (!may_be_narrowed(value))
        return LLVMBuildTrunc(builder, value, type, "");
    LLVMValueRef left = narrowed(builder, LLVMGetOperand(value, 0), type);
    LLVMValueRef right = narrowed(builder, LLVMGetOperand(value, 1), type);
    return LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(value), left, right, "");
}

void narrow_arithmetic(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (cut, function) {
        LLVMTypeRef type = LLVMTypeOf(cut);
        if (LLVMIsATruncInst(cut) && (type == LLVMInt8Type() || type == LLVMInt16Type()))
            replace_instruction(cut, narrowed(builder_before(cut), LLVMGetOperand(cut, 0), type));
    }
}
