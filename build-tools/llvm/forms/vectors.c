// The vector form of a scalar operation.
#include "llvm/forms/joint.h"

#include "llvm/lower/effects.h"

#include <string.h>

static unsigned count_inputs(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                        : (unsigned)LLVMGetNumOperands(instruction);
}

// The letter that a builtin's symbol has for each of its parameters; 0 unless they are all of one scalar type.
static char parameter_letter(LLVMValueRef function)
{
    const char *symbol = name_of(function), *name = source_name_of(function);
    const char *letters = after(symbol, format("_Z%zu%s", strlen(name), name));
    if (!letters || !*letters || !strchr("chstijlmfd", *letters) || letters[strspn(letters, (char[]){*letters, 0})])
        return 0;
    return *letters;
}

bool has_vector_form(LLVMValueRef instruction)
{
    for (unsigned i = 0; i < count_inputs(instruction); i++)
        if (!is_number(LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return false;
    LLVMValueRef callee = callee_of(instruction);
    if (callee)
        return is_listed(name_of(callee), "llvm.fmuladd.* llvm.fma.* llvm.fabs.*") ||
               (is_exact_builtin(callee) && parameter_letter(callee));
    return is_number(LLVMTypeOf(instruction)) &&
           (LLVMIsABinaryOperator(instruction) || LLVMIsAUnaryOperator(instruction) || LLVMIsACmpInst(instruction) ||
            LLVMIsACastInst(instruction) || LLVMIsASelectInst(instruction) || LLVMIsAFreezeInst(instruction));
}

static LLVMValueRef build_pick(LLVMBuilderRef builder, LLVMIntPredicate how, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, how, a, b, ""), a, b, "");
}

// abs, min, max or clamp. PoCL's library would take the vectors apart.
static LLVMValueRef build_integer_builtin(LLVMBuilderRef builder, LLVMValueRef scalar_function, LLVMValueRef *operands)
{
    const char *name = source_name_of(scalar_function);
    bool is_signed = strchr("csil", parameter_letter(scalar_function)) != NULL;
    LLVMValueRef result = operands[0];
    if (same(name, "abs"))
        return is_signed ? build_pick(builder, LLVMIntSGT, result, LLVMBuildNeg(builder, result, "")) : result;
    if (!same(name, "min"))
        result = build_pick(builder, is_signed ? LLVMIntSGT : LLVMIntUGT, result, operands[1]);
    if (!same(name, "max"))
        result = build_pick(builder, is_signed ? LLVMIntSLT : LLVMIntULT, result, operands[same(name, "min") ? 1 : 2]);
    return result;
}

static LLVMValueRef build_builtin(LLVMBuilderRef builder, LLVMValueRef scalar_function, LLVMValueRef *operands)
{
    unsigned count = LLVMCountParams(scalar_function);
    const char *name = source_name_of(scalar_function);
    if (after(name, "llvm."))
        return build_intrinsic(builder, format("%.*s", (int)(strrchr(name, '.') - name), name), operands, count);
    LLVMTypeRef vector = LLVMTypeOf(operands[0]);
    if (LLVMGetTypeKind(LLVMGetElementType(vector)) == LLVMIntegerTypeKind && is_listed(name, "abs min max clamp"))
        return build_integer_builtin(builder, scalar_function, operands);
    LLVMTypeRef type = LLVMFunctionType(vector, (LLVMTypeRef[]){vector, vector, vector}, count, false);
    const char *symbol = format("_Z%zu%sDv%u_%c%.*s", strlen(name), name, LLVMGetVectorSize(vector),
                                parameter_letter(scalar_function), 2 * ((int)count - 1), "S_S_");
    LLVMModuleRef module = LLVMGetGlobalParent(scalar_function);
    LLVMValueRef function = LLVMGetNamedFunction(module, symbol);
    if (!function) {
        mark_pure(function = LLVMAddFunction(module, symbol, type));
        LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(scalar_function));
    }
    LLVMValueRef call = LLVMBuildCall2(builder, type, function, operands, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef build_vector_form(LLVMBuilderRef builder, LLVMValueRef instruction, LLVMValueRef *operands)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMCall: return build_builtin(builder, callee_of(instruction), operands);
    case LLVMFNeg: return LLVMBuildFNeg(builder, operands[0], "");
    case LLVMFreeze: return LLVMBuildFreeze(builder, operands[0], "");
    case LLVMSelect: return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case LLVMICmp: return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), operands[0], operands[1], "");
    case LLVMFCmp: return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), operands[0], operands[1], "");
    default: break;
    }
    if (LLVMIsABinaryOperator(instruction))
        return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(instruction), LLVMGetVectorSize(LLVMTypeOf(operands[0])));
    return LLVMBuildCast(builder, opcode, operands[0], type, "");
}
