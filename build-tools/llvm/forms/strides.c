// How far a value moves from one lane to the next. Only the low 32 bits are followed: see CLB_FORM_LIMIT.
#include "llvm/forms/shapes.h"

#include "llvm/lower/effects.h"

static bool is_wide(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ||
           (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) >= 32);
}

static bool add_scaled(const shapes *all, LLVMValueRef value, uint32_t scale, uint32_t *stride)
{
    shape operand = shape_of(all, value);
    *stride += operand.stride * scale;
    return operand.has_stride;
}

static bool stride_of_call(const shapes *all, LLVMValueRef call, uint32_t *stride)
{
    return callee_of(call) && same(source_name_of(callee_of(call)), "mad24") &&
           !shape_of(all, LLVMGetOperand(call, 0)).varies[ALONG] &&
           !shape_of(all, LLVMGetOperand(call, 1)).varies[ALONG] && add_scaled(all, LLVMGetOperand(call, 2), 1, stride);
}

static bool stride_of_select(const shapes *all, LLVMValueRef select, uint32_t *stride)
{
    uint32_t other = 0;
    return !shape_of(all, LLVMGetOperand(select, 0)).varies[ALONG] &&
           add_scaled(all, LLVMGetOperand(select, 1), 1, stride) &&
           add_scaled(all, LLVMGetOperand(select, 2), 1, &other) && other == *stride;
}

void find_stride(const shapes *all, LLVMValueRef instruction, shape *found)
{
    linear_parts sum = linear_parts_of(instruction);
    found->stride = 0;
    found->has_stride = sum.known;
    FOR_EACH (part, sum.parts)
        found->has_stride &= add_scaled(all, part->value, part->scale, &found->stride);
    if (LLVMIsACallInst(instruction) && is_wide(instruction))
        found->has_stride = stride_of_call(all, instruction, &found->stride);
    else if (LLVMIsASelectInst(instruction) && is_wide(instruction))
        found->has_stride = stride_of_select(all, instruction, &found->stride);
}

static bool rises_by_one(const shapes *all, LLVMValueRef value)
{
    shape found = shape_of(all, value);
    return found.has_stride && found.stride == 1;
}

bool is_division(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem;
}

// An index cut into a row and a column, or wrapped around.
static LLVMValueRef dividend_within_a_row(const shapes *all, LLVMValueRef division)
{
    enum { FEWEST_TILES_IN_A_ROW = 4 };
    LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
    bool short_rows = LLVMIsAConstantInt(divisor) &&
                      LLVMConstIntGetSExtValue(divisor) < (long long)FEWEST_TILES_IN_A_ROW * all->tile.items[ALONG];
    return !short_rows && rises_by_one(all, dividend) && !shape_of(all, divisor).varies[ALONG] ? dividend : NULL;
}

// The index that a clamp passes through, away from the edges.
static LLVMValueRef clamped_index(const shapes *all, LLVMValueRef clamp)
{
    LLVMValueRef callee = callee_of(clamp), chosen = NULL;
    bool is_select = LLVMIsASelectInst(clamp) && shape_of(all, LLVMGetOperand(clamp, 0)).gradual;
    if (!is_select && !(callee && is_listed(source_name_of(callee), "min max clamp")))
        return NULL;
    LLVMValueRef test = is_select ? LLVMIsAICmpInst(LLVMGetOperand(clamp, 0)) : NULL;
    for (unsigned i = is_select; i < (is_select ? 3 : LLVMGetNumArgOperands(clamp)); i++) {
        LLVMValueRef operand = LLVMGetOperand(clamp, i);
        bool is_tested = test && (LLVMGetOperand(test, 0) == operand || LLVMGetOperand(test, 1) == operand);
        if (rises_by_one(all, operand) && (!chosen || is_tested))
            chosen = operand;
    }
    return chosen;
}

void guess_stride(const shapes *all, LLVMValueRef instruction, shape *found)
{
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind || !is_wide(instruction))
        return;
    found->follows =
        is_division(instruction) ? dividend_within_a_row(all, instruction) : clamped_index(all, instruction);
    if (!found->follows)
        return;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    found->guessed = found->has_stride = found->gradual = true;
    found->cheap = shape_of(all, found->follows).cheap;
    found->varies[ALONG] = opcode != LLVMSDiv && opcode != LLVMUDiv;
    found->stride = found->varies[ALONG];
}
