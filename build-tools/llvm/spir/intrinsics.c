// The intrinsics that optimisers make, and that the translator or a driver that takes SPIR does not know.
#include "llvm/spir/spir.h"

#include <string.h>

// The one of x and y that wins the comparison.
static LLVMValueRef pick(LLVMBuilderRef builder, LLVMIntPredicate wins, LLVMValueRef x, LLVMValueRef y)
{
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, wins, x, y, ""), x, y, "");
}

// NULL unless the name starts with that of an operation on two integers.
static LLVMValueRef combine(LLVMBuilderRef builder, const char *name, LLVMValueRef x, LLVMValueRef y)
{
    static const struct {
        const char *name;
        LLVMIntPredicate wins;
        LLVMOpcode opcode;
    } operations[] = {
        {"smin.", .wins = LLVMIntSLT}, {"smax.", .wins = LLVMIntSGT}, {"umin.", .wins = LLVMIntULT},
        {"umax.", .wins = LLVMIntUGT}, {"add.", .opcode = LLVMAdd},   {"mul.", .opcode = LLVMMul},
        {"and.", .opcode = LLVMAnd},   {"or.", .opcode = LLVMOr},     {"xor.", .opcode = LLVMXor},
    };
    for (size_t i = 0; i < COUNT(operations); i++)
        if (after(name, operations[i].name))
            return operations[i].opcode ? LLVMBuildBinOp(builder, operations[i].opcode, x, y, "")
                                        : pick(builder, operations[i].wins, x, y);
    return NULL;
}

static LLVMValueRef reduce(LLVMBuilderRef builder, const char *name, LLVMValueRef vector)
{
    LLVMValueRef result = NULL;
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++) {
        LLVMValueRef element = LLVMBuildExtractElement(builder, vector, LLVMConstInt(LLVMInt32Type(), i, false), "");
        result = result ? combine(builder, name, result, element) : element;
    }
    return result;
}

static LLVMValueRef number(LLVMBuilderRef builder, LLVMTypeRef type, unsigned long long value)
{
    return splat(builder, LLVMConstInt(scalar_type_of(type), value, false), type);
}

// The far operand moves in two steps, since no shift may be by the whole width.
static LLVMValueRef funnel(LLVMBuilderRef builder, bool left, LLVMValueRef high, LLVMValueRef low, LLVMValueRef count)
{
    LLVMTypeRef type = LLVMTypeOf(high);
    LLVMValueRef mask = number(builder, type, LLVMGetIntTypeWidth(scalar_type_of(type)) - 1);
    LLVMValueRef near = LLVMBuildAnd(builder, count, mask, ""), far = LLVMBuildXor(builder, near, mask, "");
    if (left)
        low = LLVMBuildLShr(builder, low, number(builder, type, 1), "");
    else
        high = LLVMBuildShl(builder, high, number(builder, type, 1), "");
    high = LLVMBuildShl(builder, high, left ? near : far, "");
    return LLVMBuildOr(builder, high, LLVMBuildLShr(builder, low, left ? far : near, ""), "");
}

// `name` is such as "uadd.with.overflow.i32".
static void expand_overflow(LLVMValueRef call, const char *name)
{
    LLVMBuilderRef builder = builder_before(call);
    LLVMValueRef x = LLVMGetOperand(call, 0), y = LLVMGetOperand(call, 1), result, exact, found;
    bool is_signed = *name == 's';
    if (after(name + 1, "mul")) {
        result = LLVMBuildMul(builder, x, y, "");
        LLVMTypeRef type = LLVMTypeOf(x);
        LLVMValueRef top_bit = number(builder, type, LLVMGetIntTypeWidth(scalar_type_of(type)) - 1);
        found = is_signed ? LLVMBuildAShr(builder, result, top_bit, "") : LLVMConstNull(type);
        exact = call_integer_builtin(builder, "mul_hi", is_signed, x, y);
    } else {
        bool adds = after(name + 1, "add");
        found = result = LLVMBuildBinOp(builder, adds ? LLVMAdd : LLVMSub, x, y, "");
        exact = call_integer_builtin(builder, adds ? "add_sat" : "sub_sat", is_signed, x, y);
    }
    LLVMValueRef parts[] = {result, LLVMBuildICmp(builder, LLVMIntNE, found, exact, "")};
    LLVMValueRef pair = LLVMGetUndef(LLVMTypeOf(call));
    for (unsigned i = 0; i < COUNT(parts); i++)
        pair = LLVMBuildInsertValue(builder, pair, parts[i], i, "");
    replace_instruction(call, pair);
}

static LLVMValueRef expansion_of(LLVMValueRef call, const char *name)
{
    LLVMBuilderRef builder = builder_before(call);
    LLVMValueRef x = LLVMGetOperand(call, 0), y = LLVMGetOperand(call, 1);
    if (after(name, "vector.reduce."))
        return reduce(builder, after(name, "vector.reduce."), x);
    if (after(name, "abs."))
        return pick(builder, LLVMIntSGT, x, LLVMBuildNeg(builder, x, ""));
    if (after(name, "fshl.") || after(name, "fshr."))
        return funnel(builder, after(name, "fshl."), x, y, LLVMGetOperand(call, 2));
    if (after(name + 1, "add.sat.") || after(name + 1, "sub.sat."))
        return call_integer_builtin(builder, after(name + 1, "add") ? "add_sat" : "sub_sat", *name == 's', x, y);
    return combine(builder, name, x, y);
}

// Oclgrind knows the builtin, and not the intrinsic.
static LLVMValueRef call_fma(LLVMValueRef call)
{
    LLVMTypeRef type = LLVMTypeOf(call), scalar = scalar_type_of(type);
    const char *letter = scalar == LLVMFloatType() ? "f" : scalar == LLVMDoubleType() ? "d" : "Dh";
    const char *symbol = type == scalar ? format("_Z3fma%s%s%s", letter, letter, letter)
                                        : format("_Z3fmaDv%u_%sS_S_", LLVMGetVectorSize(type), letter);
    LLVMValueRef operands[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)};
    return call_builtin(builder_before(call), symbol, type, operands, COUNT(operands));
}

void expand_intrinsics(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (call, function) {
        const char *name = callee_of(call) ? after(name_of(callee_of(call)), "llvm.") : NULL;
        if (name && after(name, "fma.")) {
            replace_instruction(call, call_fma(call));
            continue;
        }
        if (!name || !LLVMGetNumArgOperands(call) ||
            LLVMGetTypeKind(scalar_type_of(LLVMTypeOf(LLVMGetOperand(call, 0)))) != LLVMIntegerTypeKind)
            continue;
        LLVMValueRef expansion = NULL;
        if (strstr(name, ".with.overflow."))
            expand_overflow(call, name);
        else if ((expansion = expansion_of(call, name)))
            replace_instruction(call, expansion);
    }
}
