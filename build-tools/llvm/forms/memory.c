// Which arguments' memory an instruction touches.
#include "llvm/forms/item.h"

#include "llvm/lower/effects.h"

#include <llvm-c/Target.h>

LLVMValueRef address_of(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction)    ? LLVMGetOperand(instruction, 0)
           : LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 1)
                                           : NULL;
}

LLVMTypeRef accessed_type(LLVMValueRef load_or_store)
{
    return LLVMTypeOf(LLVMIsALoadInst(load_or_store) ? load_or_store : LLVMGetOperand(load_or_store, 0));
}

uint64_t size_of(LLVMValueRef in_function, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(in_function)), type);
}

// Adds the arguments that the pointer may be based on. Returns false if it may be based on something unknown.
static bool trace(LLVMValueRef pointer, uint64_t *arguments, values *seen)
{
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsABitCastInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    if (LLVMIsAArgument(pointer))
        *arguments |= (uint64_t)1 << argument_number(pointer);
    if (LLVMIsAConstantExpr(pointer))
        return LLVMGetConstOpcode(pointer) != LLVMIntToPtr && trace(LLVMGetOperand(pointer, 0), arguments, seen);
    if (!LLVMIsAPHINode(pointer) && !LLVMIsASelectInst(pointer))
        return LLVMIsAArgument(pointer) || LLVMIsAAllocaInst(pointer) || LLVMIsAConstant(pointer);
    if (values_have(*seen, pointer))
        return true;
    PUSH(seen, pointer);
    for (int i = LLVMIsASelectInst(pointer) ? 1 : 0; i < LLVMGetNumOperands(pointer); i++)
        if (!trace(LLVMGetOperand(pointer, (unsigned)i), arguments, seen))
            return false;
    return true;
}

footprint footprint_of(LLVMValueRef instruction)
{
    footprint found = {0};
    if (address_of(instruction))
        found.unknown =
            !trace(address_of(instruction), LLVMIsALoadInst(instruction) ? &found.read : &found.written, &(values){0});
    LLVMValueRef callee = callee_of(instruction);
    if (!callee || effect_of_builtin(callee) != EFFECT_MEMORY)
        return found;
    const char *name = source_name_of(callee);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        bool is_source = after(name, "vload") || (i == 1 && after(name, "llvm.mem"));
        if (LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMPointerTypeKind)
            found.unknown |= !trace(operand, is_source ? &found.read : &found.written, &(values){0});
    }
    return found;
}
