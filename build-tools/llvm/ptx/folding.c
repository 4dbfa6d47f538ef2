// NVIDIA's assembler evaluates an approximate instruction of constants more exactly than the GPU does. It may find them
// on one path alone, such as a loop's first trip, and in one form of a kernel but not in another. So an operand that
// may be constant is multiplied by a 1 that it cannot know.
#include "llvm/ptx/ptx.h"

#include "llvm/forms/item.h"
#include "llvm/lower/effects.h"

static bool may_be_constant(LLVMValueRef value, pointer_map *answers);

static bool may_load_a_constant(LLVMValueRef load, pointer_map *answers)
{
    LLVMValueRef base = base_of(address_of(load));
    if (!LLVMIsAArgument(base))
        return true;
    FOR_INSTRUCTIONS (store, function_of(load))
        if (LLVMIsAStoreInst(store) && base_of(address_of(store)) == base &&
            may_be_constant(LLVMGetOperand(store, 0), answers))
            return true;
    return false;
}

static bool operands_allow_a_constant(LLVMValueRef value, pointer_map *answers)
{
    if (callee_of(value) && effect_of_builtin(callee_of(value)) != EFFECT_NONE)
        return false;
    bool chooses = LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
    unsigned count = LLVMIsACallInst(value) ? LLVMGetNumArgOperands(value) : (unsigned)LLVMGetNumOperands(value);
    for (unsigned i = LLVMIsASelectInst(value) != NULL; i < count; i++)
        if (may_be_constant(LLVMGetOperand(value, i), answers) == chooses)
            return chooses;
    return !chooses;
}

// A value that depends on itself is taken to be constant there, which can only hide more.
static bool may_be_constant(LLVMValueRef value, pointer_map *answers)
{
    static char yes, no;
    if (!LLVMIsAInstruction(value))
        return LLVMIsAConstant(value) != NULL;
    if (!map_get(answers, value)) {
        map_set(answers, value, &yes);
        bool may = (LLVMIsALoadInst(value) ? may_load_a_constant : operands_allow_a_constant)(value, answers);
        map_set(answers, value, may ? &yes : &no);
    }
    return map_get(answers, value) == &yes;
}

// Divisions are assembly by now.
static bool is_approximate(LLVMValueRef instruction)
{
    bool is_root = callee_of(instruction) && same(source_name_of(callee_of(instruction)), "sqrt");
    return is_inexact_builtin(instruction) || is_assembly(instruction) ||
           (is_root && scalar_type_of(LLVMTypeOf(instruction)) == LLVMFloatType());
}

static LLVMValueRef hidden(LLVMValueRef user, LLVMValueRef operand)
{
    // The register holds the number of dimensions.
    static const char unknown_one[] =
        "{ .reg .b32 n; mov.b32 n, %envreg9; shr.u32 n, n, 8; or.b32 $0, n, 0x3f800000; }";
    LLVMTypeRef type = LLVMTypeOf(operand);
    LLVMValueRef one = assembly_before(user, LLVMFloatType(), unknown_one, "=f", NULL, 0, false);
    LLVMBuilderRef builder = builder_before(user);
    one = splat(builder, LLVMBuildFPCast(builder, one, scalar_type_of(type), ""), type);
    return LLVMBuildFMul(builder, operand, one, "");
}

void hide_constant_operands(LLVMValueRef function)
{
    typedef struct use {
        LLVMValueRef user;
        unsigned index;
    } use;
    ARRAY(use) uses = {0};
    pointer_map *answers = map_new();
    FOR_INSTRUCTIONS (instruction, function)
        for (unsigned i = 0; is_approximate(instruction) && i < LLVMGetNumArgOperands(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            LLVMTypeRef type = scalar_type_of(LLVMTypeOf(operand));
            if ((type == LLVMFloatType() || type == LLVMDoubleType()) && !LLVMIsAConstant(operand) &&
                may_be_constant(operand, answers))
                PUSH(&uses, (use){instruction, i});
        }
    map_free(answers);
    // Hiding costs time, which a kernel that can have no forms is spared.
    if (!uses.count || !make_forms(function, &nvidia_machine).forms.count)
        return;
    FOR_EACH (each, uses)
        LLVMSetOperand(each->user, each->index, hidden(each->user, LLVMGetOperand(each->user, each->index)));
}
