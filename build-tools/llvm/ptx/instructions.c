// The few places where LLVM's choice of PTX instruction is wrong, or slower than OpenCL allows.
#include "llvm/ptx/ptx.h"

#include "llvm/lower/effects.h"

#include <float.h>
#include <llvm-c/Target.h>
#include <math.h>

static void replace_division(const lowering *job, LLVMValueRef division, const char *precision)
{
    LLVMValueRef one = LLVMConstReal(LLVMFloatType(), 1), callee = callee_of(division);
    bool unary = callee && LLVMCountParams(callee) == 1;
    LLVMValueRef operands[] = {unary ? one : LLVMGetOperand(division, 0), LLVMGetOperand(division, !unary)};
    const char *flush = job->flush_denormals ? ".ftz" : "";
    const char *text = operands[0] == one
                           ? format("rcp.%s%s.f32 $0, $2;", same(precision, "rn") ? "rn" : "approx", flush)
                           : format("div.%s%s.f32 $0, $1, $2;", precision, flush);
    replace_instruction(division, assembly_before(division, LLVMFloatType(), text, "=f,f,f", operands, 2, false));
}

static bool is_float_division(LLVMValueRef instruction)
{
    return LLVMGetInstructionOpcode(instruction) == LLVMFDiv && LLVMTypeOf(instruction) == LLVMFloatType();
}

// libdevice relies on exact divisions, which choose_instructions could no longer tell from the program's.
static void pin_divisions(const lowering *job, LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function) {
        const char *called = callee_of(instruction) ? name_of(callee_of(instruction)) : "";
        if (is_float_division(instruction) || after(called, "llvm.nvvm.div.rn.f") ||
            after(called, "llvm.nvvm.rcp.rn.f"))
            replace_division(job, instruction, "rn");
    }
}

void pin_instructions(const lowering *job)
{
    FOR_FUNCTIONS (function, job->module) {
        // libdevice's nvvm.round breaks ties to even, but LLVM would turn it into round(), which does not.
        LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
        if (after(name_of(function), "llvm.nvvm.round."))
            LLVMReplaceAllUsesWith(
                function, LLVMGetIntrinsicDeclaration(job->module, LLVMLookupIntrinsicID("llvm.rint", 9), &type, 1));
        if (after(name_of(function), "__nv_"))
            pin_divisions(job, function);
    }
}

// LLVM drops the mask from a 64-bit rotation's count, and then emits shifts that need it.
static void protect_rotation(LLVMValueRef call)
{
    LLVMValueRef count = LLVMGetOperand(call, 2);
    if (!LLVMIsAConstant(count))
        LLVMSetOperand(call, 2,
                       assembly_before(call, LLVMInt64Type(), "and.b64 $0, $1, 63;", "=l,l", &count, 1, false));
}

// The x of `1 / sqrt(x)`, before or after the library is linked; else NULL.
static LLVMValueRef under_inverse_root(LLVMValueRef division)
{
    LLVMValueRef root = LLVMGetOperand(division, 1), callee = callee_of(root);
    bool matches = LLVMGetOperand(division, 0) == LLVMConstReal(LLVMFloatType(), 1) && callee &&
                   LLVMIsDeclaration(callee) &&
                   is_listed(name_of(callee), "_Z4sqrtf _Z11native_sqrtf llvm.nvvm.sqrt.approx.*");
    return matches ? LLVMGetOperand(root, 0) : NULL;
}

static void choose_division(const lowering *job, LLVMValueRef instruction)
{
    if (!is_float_division(instruction) || job->exact_division) // OpenCL allows 2.5 ULPs
        return;
    LLVMValueRef square = under_inverse_root(instruction);
    if (!square) {
        replace_division(job, instruction, job->fast_math ? "approx" : "full");
        return;
    }
    const char *text = format("rsqrt.approx%s.f32 $0, $1;", job->flush_denormals ? ".ftz" : "");
    replace_instruction(instruction, assembly_before(instruction, LLVMFloatType(), text, "=f,f", &square, 1, false));
}

// Dividing by it is an exact multiplication.
static bool is_power_of_two(LLVMValueRef value)
{
    double number = LLVMIsAConstantFP(value) ? fabs(LLVMConstRealGetDouble(value, &(LLVMBool){0})) : 0;
    return number > FLT_MIN && number < 1 / FLT_MIN && frexp(number, &(int){0}) == 0.5;
}

void settle_divisions(const lowering *job, LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function)
        if (is_float_division(instruction) && !job->exact_division && is_power_of_two(LLVMGetOperand(instruction, 1))) {
            double inverse = 1 / LLVMConstRealGetDouble(LLVMGetOperand(instruction, 1), &(LLVMBool){0});
            replace_instruction(instruction, LLVMBuildFMul(builder_before(instruction), LLVMGetOperand(instruction, 0),
                                                           LLVMConstReal(LLVMFloatType(), inverse), ""));
        } else {
            choose_division(job, instruction);
        }
}

// LLVM copies a packed struct argument to a place of the argument's alignment, with stores of its members' alignment.
static void align_arguments(LLVMValueRef function)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMAttributeRef by_value = LLVMGetEnumAttributeAtIndex(function, i + 1, attribute_kind("byval")),
                         aligned = LLVMGetEnumAttributeAtIndex(function, i + 1, attribute_kind("align"));
        unsigned natural = by_value ? LLVMABIAlignmentOfType(layout, LLVMGetTypeAttributeValue(by_value)) : 0;
        if (aligned && LLVMGetEnumAttributeValue(aligned) < natural)
            LLVMSetParamAlignment(LLVMGetParam(function, i), natural);
    }
}

void choose_instructions(const lowering *job, LLVMValueRef function)
{
    align_arguments(function);
    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        if (callee && (same(name_of(callee), "llvm.fshl.i64") || same(name_of(callee), "llvm.fshr.i64")))
            protect_rotation(instruction);
        else
            choose_division(job, instruction);
    }
}
