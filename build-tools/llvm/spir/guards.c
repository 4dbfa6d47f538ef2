// Intel's CPU runtime turns a guard such as `if (x < 1 || x >= n - 1) return;` into the bounds of its loop over the
// items, but only if the parts are joined by `or`. The optimiser joins them by `select`, and it then masks every
// access.
#include "llvm/spir/spir.h"

#include "llvm/bridge.h"
#include "llvm/lower/effects.h"

static bool is_sum_of_arguments(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return LLVMIsAArgument(value) || LLVMIsAConstantInt(value) ||
           ((opcode == LLVMAdd || opcode == LLVMSub) && is_sum_of_arguments(LLVMGetOperand(value, 0)) &&
            is_sum_of_arguments(LLVMGetOperand(value, 1)));
}

// Whether it only compares ids with such sums.
static bool is_guard(LLVMValueRef value, unsigned depth)
{
    if (!depth--)
        return false;
    if (callee_of(value))
        return effect_of_builtin(callee_of(value)) == EFFECT_READS_ID;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMTrunc || opcode == LLVMSExt || opcode == LLVMZExt)
        return is_guard(LLVMGetOperand(value, 0), depth);
    if (opcode == LLVMICmp || opcode == LLVMOr)
        return is_guard(LLVMGetOperand(value, 0), depth) && is_guard(LLVMGetOperand(value, 1), depth);
    return is_sum_of_arguments(value);
}

// `or` evaluates the part that `||` would have skipped, so a sum there must be allowed to overflow.
static void let_sums_wrap(LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || LLVMIsACallInst(value))
        return;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        let_sums_wrap(LLVMGetOperand(value, (unsigned)i));
    allow_overflow(value);
}

void join_guards(LLVMValueRef function)
{
    enum { DEEPEST = 8 };
    FOR_INSTRUCTIONS (select, function) {
        if (!LLVMIsASelectInst(select) || LLVMGetOperand(select, 1) != LLVMConstAllOnes(LLVMInt1Type()) ||
            !is_guard(LLVMGetOperand(select, 2), DEEPEST))
            continue;
        let_sums_wrap(LLVMGetOperand(select, 2));
        replace_instruction(
            select, LLVMBuildOr(builder_before(select), LLVMGetOperand(select, 0), LLVMGetOperand(select, 2), ""));
    }
}
