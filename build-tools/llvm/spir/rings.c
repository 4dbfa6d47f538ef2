// SPIR-V defines a constant before its uses, so tables cannot point to themselves or to one another. Such a pointer is
// stored as a number that is no address, and each pointer to constants that the program loads is checked for one.
#include "llvm/spir/spir.h"

#include <llvm-c/Target.h>

// What stands for the start of each table. No 64-bit device has addresses with these upper bits.
static LLVMValueRef code_of(size_t ring)
{
    return LLVMConstInt(LLVMInt64Type(), 0x1BACull << 48 | (uint64_t)ring << 32, false);
}

static LLVMValueRef encoded(LLVMValueRef constant, const void *context)
{
    const values *rings = context;
    for (size_t i = 0; i < rings->count; i++)
        if (constant == rings->items[i])
            return LLVMConstIntToPtr(code_of(i), LLVMTypeOf(constant));
    return constant;
}

static void decode(LLVMValueRef load, values rings)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function_of(load)));
    LLVMBuilderRef builder = builder_before(LLVMGetNextInstruction(load));
    LLVMValueRef stand_in = LLVMBuildFreeze(builder, LLVMGetUndef(LLVMTypeOf(load)), ""), pointer = stand_in;
    LLVMValueRef number = LLVMBuildPtrToInt(builder, stand_in, LLVMInt64Type(), "");
    for (size_t i = 0; i < rings.count; i++) {
        uint64_t size = LLVMABISizeOfType(layout, LLVMGlobalGetValueType(rings.items[i]));
        LLVMValueRef offset = LLVMBuildSub(builder, number, code_of(i), "");
        LLVMValueRef within =
            LLVMBuildICmp(builder, LLVMIntULE, offset, LLVMConstInt(LLVMInt64Type(), size, false), "");
        LLVMValueRef start = LLVMConstBitCast(rings.items[i], LLVMPointerType(LLVMInt8Type(), CONSTANT_SPACE));
        LLVMValueRef meant = LLVMBuildGEP2(builder, LLVMInt8Type(), start, &offset, 1, "");
        pointer = LLVMBuildSelect(builder, within, LLVMBuildBitCast(builder, meant, LLVMTypeOf(load), ""), pointer, "");
    }
    LLVMReplaceAllUsesWith(load, pointer);
    replace_instruction(stand_in, load);
}

static bool points_to_constants(LLVMValueRef value)
{
    return is_pointer(value) && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == CONSTANT_SPACE;
}

void check_initialisers(lowering *job)
{
    bool has_room = after(LLVMGetTarget(job->module), "spir64");
    FOR_EACH (each, job->kernels)
        for (size_t i = 0; each->function && i < each->reached.count; i++) {
            LLVMValueRef variable = LLVMIsAGlobalVariable(each->reached.items[i]);
            if (variable && !(has_room && points_to_constants(variable)) && points_to_itself(variable))
                leave_out(each, each->function,
                          format("the initialiser of '%s' leads back to it, which SPIR-V cannot say; store indices",
                                 name_of(variable)));
            else if (variable && LLVMGetInitializer(variable) && !initialiser_by_indices(variable))
                leave_out(each, each->function,
                          format("the initialiser of '%s' points into the middle of a number, which this LLVM's SPIR-V "
                                 "translator gets wrong; store an offset",
                                 name_of(variable)));
        }
}

void encode_rings(LLVMModuleRef module)
{
    values rings = {0};
    FOR_GLOBALS (variable, module)
        if (points_to_itself(variable))
            PUSH(&rings, variable);
    if (!rings.count)
        return;
    FOR_EACH (ring, rings)
        LLVMSetInitializer(*ring, rewritten(LLVMGetInitializer(*ring), encoded, &rings));
    FOR_FUNCTIONS (function, module)
        FOR_INSTRUCTIONS (instruction, function)
            if (LLVMIsALoadInst(instruction) && points_to_constants(instruction))
                decode(instruction, rings);
}
