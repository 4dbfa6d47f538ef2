// ptxas never turns a division by a literal into a multiplication, and LLVM cannot when the divisor is open until load.
// But ptxas does fold simple arithmetic. So such a division is written out as Granlund and Montgomery's, with the
// multiplier found by long division, a bit at a time, of which nothing is left once the divisor is known.
#include "llvm/ptx/ptx.h"

#include "model/constants.h"

#include <string.h>

enum { BITS = 32, DEEPEST_DIVISOR = 12 }; // ptxas does not fold the same steps on 64 bits

typedef struct reciprocal {
    LLVMValueRef divisor;
    bool is_signed;
    LLVMValueRef multiplier, first_shift, last_shift;
    LLVMValueRef sign; // all ones for a negative divisor
} reciprocal;

static bool is_known_at_load(LLVMValueRef value, int depth)
{
    LLVMValueRef callee = callee_of(value);
    if (LLVMIsAConstantInt(value) || (callee && same(name_of(callee), CONSTANT_FUNCTION)))
        return true;
    const char *name = callee ? name_of(callee) : "";
    bool folds = LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAICmpInst(value) ||
                 LLVMIsASelectInst(value) || LLVMIsAFreezeInst(value) || after(name, "llvm.smin.") ||
                 after(name, "llvm.smax.") || after(name, "llvm.umin.") || after(name, "llvm.umax.");
    folds = folds && depth < DEEPEST_DIVISOR && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind;
    for (int i = 0; folds && i < LLVMGetNumOperands(value) - (callee != NULL); i++)
        folds = is_known_at_load(LLVMGetOperand(value, (unsigned)i), depth + 1);
    return folds;
}

static LLVMValueRef word(unsigned number)
{
    return LLVMConstInt(LLVMInt32Type(), number, false);
}

static LLVMValueRef call_intrinsic(LLVMBuilderRef b, const char *name, bool overloaded, LLVMValueRef x, LLVMValueRef y)
{
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(b)));
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), &type, overloaded);
    return LLVMBuildCall2(b, LLVMGlobalGetValueType(function), function, (LLVMValueRef[]){x, y}, 2, "");
}

// The first word after the point of `remainder` / `divisor`, which is less than 1.
static LLVMValueRef long_division(LLVMBuilderRef b, LLVMValueRef remainder, LLVMValueRef divisor)
{
    LLVMValueRef quotient = word(0);
    for (unsigned bit = 0; bit < BITS; bit++) {
        // Twice the remainder might not fit, so it is compared with what it lacks of the divisor.
        LLVMValueRef gap = LLVMBuildSub(b, divisor, remainder, "");
        LLVMValueRef goes = LLVMBuildSExt(b, LLVMBuildICmp(b, LLVMIntUGE, remainder, gap, ""), LLVMInt32Type(), "");
        remainder = LLVMBuildSub(b, LLVMBuildAdd(b, remainder, remainder, ""), LLVMBuildAnd(b, goes, divisor, ""), "");
        quotient = LLVMBuildSub(b, LLVMBuildAdd(b, quotient, quotient, ""), goes, "");
    }
    return quotient;
}

static reciprocal reciprocal_of(LLVMValueRef divisor, bool is_signed)
{
    LLVMBuilderRef b = builder_before(LLVMGetNextInstruction(divisor));
    LLVMValueRef zero = word(0), one = word(1);
    LLVMValueRef top = word(BITS - 1);
    reciprocal made = {divisor, is_signed, .sign = is_signed ? LLVMBuildAShr(b, divisor, top, "") : zero};
    LLVMValueRef size = LLVMBuildMul(b, divisor, LLVMBuildOr(b, made.sign, one, ""), "");
    LLVMValueRef above_one = LLVMBuildSExt(b, LLVMBuildICmp(b, LLVMIntUGT, size, one, ""), LLVMInt32Type(), "");
    // The exponent of the highest power of two below the size, or 0.
    LLVMValueRef below = LLVMBuildOr(b, LLVMBuildSub(b, size, one, ""), one, "");
    made.last_shift =
        LLVMBuildSub(b, top, call_intrinsic(b, "llvm.ctlz", true, below, LLVMConstNull(LLVMInt1Type())), "");
    made.first_shift = LLVMBuildAnd(b, above_one, one, "");
    LLVMValueRef power = LLVMBuildShl(b, one, made.last_shift, "");
    LLVMValueRef start = is_signed ? power : LLVMBuildSub(b, LLVMBuildAdd(b, power, power, ""), size, "");
    made.multiplier = LLVMBuildAdd(b, long_division(b, LLVMBuildAnd(b, above_one, start, ""), size), one, "");
    return made;
}

static LLVMValueRef quotient_by(LLVMBuilderRef b, LLVMValueRef dividend, reciprocal by)
{
    LLVMValueRef high =
        call_intrinsic(b, by.is_signed ? "llvm.nvvm.mulhi.i" : "llvm.nvvm.mulhi.ui", false, dividend, by.multiplier);
    if (!by.is_signed) {
        LLVMValueRef rest = LLVMBuildLShr(b, LLVMBuildSub(b, dividend, high, ""), by.first_shift, "");
        return LLVMBuildLShr(b, LLVMBuildAdd(b, high, rest, ""), by.last_shift, "");
    }
    LLVMValueRef rounded_down = LLVMBuildAShr(b, LLVMBuildAdd(b, dividend, high, ""), by.last_shift, "");
    LLVMValueRef negative = LLVMBuildAShr(b, dividend, word(BITS - 1), "");
    return LLVMBuildSub(b, LLVMBuildXor(b, LLVMBuildSub(b, rounded_down, negative, ""), by.sign, ""), by.sign, "");
}

void divide_by_multiplying(LLVMValueRef function)
{
    values divisions = {0};
    FOR_INSTRUCTIONS (each, function) {
        LLVMOpcode code = LLVMGetInstructionOpcode(each);
        if ((code == LLVMUDiv || code == LLVMSDiv || code == LLVMURem || code == LLVMSRem) &&
            LLVMIsAInstruction(LLVMGetOperand(each, 1)) && is_known_at_load(LLVMGetOperand(each, 1), 0) &&
            LLVMTypeOf(each) == LLVMInt32Type())
            PUSH(&divisions, each);
    }
    ARRAY(reciprocal) known = {0};
    FOR_EACH (division, divisions) {
        LLVMOpcode code = LLVMGetInstructionOpcode(*division);
        LLVMValueRef dividend = LLVMGetOperand(*division, 0), divisor = LLVMGetOperand(*division, 1);
        bool is_signed = code == LLVMSDiv || code == LLVMSRem;
        size_t at = 0;
        while (at < known.count && (known.items[at].divisor != divisor || known.items[at].is_signed != is_signed))
            at++;
        if (at == known.count)
            PUSH(&known, reciprocal_of(divisor, is_signed));
        LLVMBuilderRef b = builder_before(*division);
        LLVMValueRef result = quotient_by(b, dividend, known.items[at]);
        if (code == LLVMURem || code == LLVMSRem)
            result = LLVMBuildSub(b, dividend, LLVMBuildMul(b, result, divisor, ""), "");
        LLVMReplaceAllUsesWith(*division, result);
    }
    // Only now, since one may be another's divisor, and its address a key in `known`.
    FOR_EACH (division, divisions)
        LLVMInstructionEraseFromParent(*division);
}
