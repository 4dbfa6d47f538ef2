// With opaque pointers, clang writes an address in an initialiser as an offset in bytes, which the translator takes for
// a count of whole variables. So the address is written as a path of indices.
#include "llvm/spir/spir.h"

#include <llvm-c/Target.h>

typedef struct indexing {
    LLVMTargetDataRef layout;
    bool *failed;
} indexing;

static LLVMValueRef by_indices(LLVMValueRef constant, const void *context)
{
    const indexing *job = context;
    if (!LLVMIsAConstantExpr(constant) || LLVMGetConstOpcode(constant) != LLVMGetElementPtr ||
        !LLVMPointerTypeIsOpaque(LLVMTypeOf(constant)) || LLVMGetGEPSourceElementType(constant) != LLVMInt8Type())
        return constant;
    LLVMValueRef base = base_of(constant);
    if (!LLVMIsAGlobalVariable(base))
        return constant;
    uint64_t offset = LLVMConstIntGetZExtValue(LLVMGetOperand(constant, 1));
    values path = {0};
    // The first index counts whole variables, as if in an array of them.
    for (LLVMTypeRef type = LLVMArrayType(LLVMGlobalGetValueType(base), 1); offset;) {
        uint64_t index = 0;
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            index = LLVMElementAtOffset(job->layout, type, offset);
            offset -= LLVMOffsetOfElement(job->layout, type, (unsigned)index);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
        } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind || LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
            type = LLVMGetElementType(type);
            index = offset / LLVMABISizeOfType(job->layout, type);
            offset %= LLVMABISizeOfType(job->layout, type);
        } else {
            *job->failed = true;
            return constant;
        }
        PUSH(&path, LLVMConstInt(LLVMInt32Type(), index, false));
    }
    return LLVMConstPointerCast(LLVMConstGEP2(LLVMGlobalGetValueType(base), base, path.items, (unsigned)path.count),
                                LLVMTypeOf(constant));
}

LLVMValueRef initialiser_by_indices(LLVMValueRef variable)
{
    bool failed = false;
    const indexing job = {LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable)), &failed};
    LLVMValueRef value = rewritten(LLVMGetInitializer(variable), by_indices, &job);
    return failed ? NULL : value;
}
