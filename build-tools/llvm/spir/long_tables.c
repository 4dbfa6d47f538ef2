// One SPIR-V instruction lists at most 65,532 elements, and a struct has at most 16,383 members. A longer table becomes
// a struct of pieces that has the same bytes.
#include "llvm/spir/spir.h"

#include <string.h>

enum { MOST_ELEMENTS = 65532, MOST_MEMBERS = 16383, PIECE = 8192 };

static bool is_array(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static unsigned length_of(LLVMTypeRef type)
{
    return is_array(type)                                ? LLVMGetArrayLength(type)
           : LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMCountStructElementTypes(type)
                                                         : 0;
}

// clang makes a struct of an array whose elements need different types. That one is packed, so it can be cut anywhere.
static bool is_too_long(LLVMTypeRef type)
{
    return length_of(type) > (is_array(type) ? MOST_ELEMENTS : MOST_MEMBERS);
}

static bool has_long_part(LLVMTypeRef type)
{
    if (is_too_long(type))
        return true;
    if (is_array(type))
        return has_long_part(LLVMGetElementType(type));
    for (unsigned i = 0; i < length_of(type); i++)
        if (has_long_part(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

static LLVMValueRef aggregate_like(LLVMTypeRef type, LLVMValueRef *parts, unsigned count)
{
    return is_array(type) ? LLVMConstArray(LLVMTypeOf(parts[0]), parts, count)
                          : LLVMConstStruct(parts, count, LLVMIsPackedStruct(type));
}

static LLVMValueRef in_pieces(LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    unsigned count = length_of(type);
    if (!count || !has_long_part(type))
        return constant;
    LLVMValueRef *parts = allocate(count * sizeof(LLVMValueRef));
    for (unsigned i = 0; i < count; i++)
        parts[i] = in_pieces(LLVMGetAggregateElement(constant, i));
    if (!is_too_long(type))
        return aggregate_like(type, parts, count);
    values pieces = {0};
    for (unsigned first = 0; first < count; first += PIECE)
        PUSH(&pieces, aggregate_like(type, parts + first, count - first < PIECE ? count - first : PIECE));
    return LLVMConstStruct(pieces.items, (unsigned)pieces.count, !is_array(type) && LLVMIsPackedStruct(type));
}

void split_long_tables(LLVMModuleRef module)
{
    values tables = {0};
    FOR_GLOBALS (variable, module) {
        LLVMValueRef value = LLVMGetInitializer(variable);
        if (value && !LLVMIsNull(value) && !LLVMIsUndef(value) && has_long_part(LLVMTypeOf(value)))
            PUSH(&tables, variable);
    }
    FOR_EACH (table, tables) {
        LLVMValueRef value = in_pieces(LLVMGetInitializer(*table));
        LLVMValueRef pieces =
            LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), "", LLVMGetPointerAddressSpace(LLVMTypeOf(*table)));
        LLVMSetInitializer(pieces, value);
        LLVMSetGlobalConstant(pieces, LLVMIsGlobalConstant(*table));
        LLVMSetLinkage(pieces, LLVMGetLinkage(*table));
        LLVMSetAlignment(pieces, LLVMGetAlignment(*table));
        const char *name = format("%s", name_of(*table));
        LLVMReplaceAllUsesWith(*table, LLVMConstBitCast(pieces, LLVMTypeOf(*table)));
        LLVMDeleteGlobal(*table);
        LLVMSetValueName2(pieces, name, strlen(name));
    }
}
