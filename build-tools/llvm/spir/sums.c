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

static bool may_be_a_product(LLVMValueRef value, values *seen)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if ((opcode != LLVMFNeg && opcode != LLVMPHI && opcode != LLVMSelect) || values_have(*seen, value))
        return opcode == LLVMFMul;
    PUSH(seen, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (may_be_a_product(LLVMGetOperand(value, (unsigned)i), seen))
            return true;
    return false;
}

// An int that no compiler knows before the launch. A range has under 4 dimensions.
static LLVMValueRef build_hidden(LLVMBuilderRef builder, int number)
{
    LLVMValueRef dimensions = call_builtin(builder, "_Z12get_work_dimv", LLVMInt32Type(), NULL, 0);
    return LLVMBuildAdd(builder, LLVMBuildLShr(builder, dimensions, constant_32(2), ""), constant_32((unsigned)number),
                        "");
}

// Its vectoriser makes x * 1 + sum a sum again, and may then fuse that with a product.
static LLVMValueRef factor_for(LLVMValueRef sum, int factor)
{
    LLVMTypeRef type = LLVMTypeOf(sum);
    if (!may_be_a_product(LLVMGetOperand(sum, 0), &(values){0}) &&
        !may_be_a_product(LLVMGetOperand(sum, 1), &(values){0}))
        return LLVMConstReal(type, factor);
    LLVMBuilderRef builder = builder_before(sum);
    return splat(builder, LLVMBuildSIToFP(builder, build_hidden(builder, factor), scalar_type_of(type), ""), type);
}

// Sets the three operands of a fused multiply-add that equals the operation; false if it carries nothing.
static bool as_multiply_add(const control_flow *flow, LLVMValueRef operation, LLVMValueRef operands[3])
{
    LLVMValueRef callee = callee_of(operation);
    bool is_multiply_add = callee && after(name_of(callee), "llvm.fmuladd.");
    LLVMOpcode opcode = LLVMGetInstructionOpcode(operation);
    if (!is_multiply_add && opcode != LLVMFAdd && opcode != LLVMFSub && opcode != LLVMFMul)
        return false;
    if (is_multiply_add ? !is_carried(flow, operation, 2)
                        : !is_carried(flow, operation, 0) && !is_carried(flow, operation, 1))
        return false;
    LLVMValueRef left = LLVMGetOperand(operation, 0), right = LLVMGetOperand(operation, 1);
    bool multiplies = is_multiply_add || opcode == LLVMFMul;
    operands[0] = right;
    operands[1] = multiplies ? left : factor_for(operation, opcode == LLVMFSub ? -1 : 1);
    operands[2] = is_multiply_add ? LLVMGetOperand(operation, 2)
                  : multiplies    ? LLVMConstReal(LLVMTypeOf(operation), -0.0)
                                  : left;
    return true;
}

// It also miscomputes some loops that keep subtracting integers, where it gets the same sum right by adding.
static void add_instead(const control_flow *flow, LLVMValueRef difference)
{
    LLVMTypeRef type = LLVMTypeOf(difference);
    LLVMValueRef term = LLVMGetOperand(difference, 1);
    LLVMBasicBlockRef loop = loop_around(flow, LLVMGetInstructionParent(difference));
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || !is_carried(flow, difference, 0) || !LLVMIsAInstruction(term) ||
        !is_in_loop(flow, LLVMGetInstructionParent(term), loop))
        return;
    LLVMBuilderRef builder = builder_before(difference);
    term = LLVMBuildMul(builder, term, LLVMBuildIntCast2(builder, build_hidden(builder, -1), type, true, ""), "");
    replace_instruction(difference, LLVMBuildAdd(builder, LLVMGetOperand(difference, 0), term, ""));
}

void keep_sums_in_order(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        control_flow *flow = control_flow_of(function);
        FOR_INSTRUCTIONS (instruction, function) {
            LLVMValueRef operands[3];
            if (!loop_around(flow, LLVMGetInstructionParent(instruction)))
                continue;
            if (LLVMGetInstructionOpcode(instruction) == LLVMSub)
                add_instead(flow, instruction);
            else if (!is_relaxed(instruction) && scalar_type_of(LLVMTypeOf(instruction)) != LLVMHalfType() &&
                     as_multiply_add(flow, instruction, operands))
                replace_instruction(instruction, build_intrinsic(builder_before(instruction), "llvm.fma", operands, 3));
        }
        control_flow_free(flow);
    }
}
