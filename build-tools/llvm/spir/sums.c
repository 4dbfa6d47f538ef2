// Intel's CPU runtime reorders a floating-point sum or product that a loop carries, whatever the options, in the items
// that its vectoriser leaves over. So the bits would depend on the group's size. It leaves a fused multiply-add alone,
// and x * 1 + sum is the same number as x + sum.
#include "llvm/spir/spir.h"

#include "llvm/forms/item.h"

// Whether the operand is what the operation itself gave on the trip before: through a phi, or through memory.
static bool is_carried(const control_flow *flow, LLVMValueRef operation, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(operation, index);
    if (LLVMIsAPHINode(operand))
        return loop_around(flow, LLVMGetInstructionParent(operand)) == LLVMGetInstructionParent(operand);
    for (LLVMUseRef use = LLVMGetFirstUse(operation); use && LLVMIsALoadInst(operand); use = LLVMGetNextUse(use))
        if (LLVMIsAStoreInst(LLVMGetUser(use)) && address_of(LLVMGetUser(use)) == address_of(operand))
            return true;
    return false;
}

// Sets the three operands of a fused multiply-add that equals the operation; false if it carries nothing.
static bool as_multiply_add(const control_flow *flow, LLVMValueRef operation, LLVMValueRef operands[3])
{
    LLVMValueRef callee = callee_of(operation);
    bool is_multiply_add = callee && after(name_of(callee), "llvm.fmuladd.");
    LLVMOpcode opcode = LLVMGetInstructionOpcode(operation);
    if (!is_multiply_add && opcode != LLVMFAdd && opcode != LLVMFSub && opcode != LLVMFMul)
        return false;
    LLVMTypeRef type = LLVMTypeOf(operation);
    LLVMValueRef left = LLVMGetOperand(operation, 0), right = LLVMGetOperand(operation, 1);
    double constant = opcode == LLVMFMul ? -0.0 : opcode == LLVMFSub ? -1 : 1;
    LLVMValueRef neutral = is_multiply_add ? LLVMGetOperand(operation, 2) : LLVMConstReal(type, constant);
    bool multiplies = is_multiply_add || opcode == LLVMFMul;
    operands[0] = right;
    operands[1] = multiplies ? left : neutral;
    operands[2] = multiplies ? neutral : left;
    return is_multiply_add ? is_carried(flow, operation, 2)
                           : is_carried(flow, operation, 0) || is_carried(flow, operation, 1);
}

void keep_sums_in_order(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        control_flow *flow = control_flow_of(function);
        FOR_INSTRUCTIONS (instruction, function) {
            LLVMValueRef operands[3];
            if (loop_around(flow, LLVMGetInstructionParent(instruction)) && !is_relaxed(instruction) &&
                scalar_type_of(LLVMTypeOf(instruction)) != LLVMHalfType() &&
                as_multiply_add(flow, instruction, operands))
                replace_instruction(instruction, build_intrinsic(builder_before(instruction), "llvm.fma", operands, 3));
        }
        control_flow_free(flow);
    }
}
