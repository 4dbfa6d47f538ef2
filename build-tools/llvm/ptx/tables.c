// LLVM lays out an initialiser wrongly where a 3-vector or a pointer is followed by padding, and refuses variables that
// point to themselves or to one another. So each initialiser is laid out here, as bytes or as 64-bit words.
#include "llvm/ptx/ptx.h"

#include <ctype.h>
#include <llvm-c/Target.h>
#include <string.h>

enum { WORD = 8 };
// Ends the name of a stand-in for a variable that must be declared before it is defined.
#define AHEAD "$ahead"

typedef struct contents {
    LLVMTargetDataRef layout;
    unsigned char *bytes;
    LLVMValueRef *addresses; // for each word; NULL where the bytes hold it
    bool has_address, has_stray_address;
} contents;

static void lay_out_number(contents *out, LLVMValueRef number, uint64_t offset)
{
    unsigned size = (unsigned)LLVMStoreSizeOfType(out->layout, LLVMTypeOf(number));
    uint64_t bits =
        LLVMConstIntGetZExtValue(LLVMIsAConstantFP(number) ? LLVMConstBitCast(number, LLVMIntType(8 * size)) : number);
    for (unsigned i = 0; i < size && i < WORD; i++)
        out->bytes[offset + i] = (unsigned char)(bits >> 8 * i);
}

static void lay_out(contents *out, LLVMValueRef constant, uint64_t offset)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return;
    if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
        lay_out_number(out, constant, offset);
    } else if (LLVMIsAConstantExpr(constant) || LLVMIsAGlobalValue(constant)) {
        out->addresses[offset / WORD] = constant;
        out->has_address = true;
        out->has_stray_address |= offset % WORD || LLVMStoreSizeOfType(out->layout, type) != WORD;
    } else {
        LLVMValueRef part;
        for (unsigned i = 0; (part = LLVMGetAggregateElement(constant, i)); i++)
            lay_out(out, part,
                    offset + (LLVMGetTypeKind(type) == LLVMStructTypeKind
                                  ? LLVMOffsetOfElement(out->layout, type, i)
                                  : i * LLVMABISizeOfType(out->layout, LLVMTypeOf(part))));
    }
}

static uint64_t size_of(LLVMValueRef variable)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable)), LLVMGlobalGetValueType(variable));
}

static size_t words_in(LLVMValueRef variable)
{
    return (size_of(variable) + WORD - 1) / WORD;
}

static bool needs_laying_out(LLVMValueRef variable)
{
    LLVMValueRef value = LLVMGetInitializer(variable);
    return value && !LLVMIsNull(value) && !LLVMIsUndef(value) && !LLVMIsAConstantDataArray(value) &&
           !LLVMIsAConstantInt(value) && !LLVMIsAConstantFP(value);
}

static contents contents_of(LLVMValueRef variable)
{
    contents out = {LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable)), allocate(words_in(variable) * WORD),
                    .addresses = allocate(words_in(variable) * sizeof(LLVMValueRef))};
    lay_out(&out, LLVMGetInitializer(variable), 0);
    return out;
}

void check_tables(lowering *job)
{
    FOR_EACH (each, job->kernels)
        for (size_t i = 0; each->function && i < each->reached.count; i++) {
            LLVMValueRef variable = LLVMIsAGlobalVariable(each->reached.items[i]);
            if (variable && needs_laying_out(variable) && contents_of(variable).has_stray_address)
                leave_out(each, each->function,
                          format("'%s' holds a pointer that is not aligned to %d bytes, which PTX cannot initialise",
                                 name_of(variable), WORD));
        }
}

static LLVMValueRef as_words(contents laid_out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        for (unsigned byte = WORD; byte--;)
            bits = bits << 8 | laid_out.bytes[i * WORD + byte];
        if (!laid_out.addresses[i])
            laid_out.addresses[i] = LLVMConstInt(LLVMInt64Type(), bits, false);
    }
    return LLVMConstStruct(laid_out.addresses, (unsigned)count, false);
}

static LLVMValueRef add_variable_like(LLVMValueRef model, LLVMTypeRef type, const char *name)
{
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(model), type, name,
                                                        LLVMGetPointerAddressSpace(LLVMTypeOf(model)));
    LLVMSetGlobalConstant(variable, LLVMIsGlobalConstant(model));
    LLVMSetAlignment(variable,
                     LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(LLVMGetGlobalParent(model)), model));
    return variable;
}

static void lay_out_variable(LLVMValueRef variable)
{
    contents laid_out = contents_of(variable);
    LLVMValueRef value = laid_out.has_address
                             ? as_words(laid_out, words_in(variable))
                             : LLVMConstString((const char *)laid_out.bytes, (unsigned)size_of(variable), true);
    LLVMValueRef plain = add_variable_like(variable, LLVMTypeOf(value), "");
    if (laid_out.has_address && LLVMGetAlignment(plain) < WORD)
        LLVMSetAlignment(plain, WORD);
    LLVMSetInitializer(plain, value);
    LLVMSetLinkage(plain, LLVMGetLinkage(variable));
    const char *name = format("%s", name_of(variable));
    LLVMReplaceAllUsesWith(variable, plain);
    LLVMDeleteGlobal(variable);
    LLVMSetValueName2(plain, name, strlen(name));
}

// All that named the variable now name an external stand-in, which resolve_stand_ins makes a declaration of it.
static void break_ring(LLVMValueRef variable)
{
    char *name = format("%s_ring", name_of(variable));
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    LLVMSetValueName2(variable, name, strlen(name));
    LLVMSetLinkage(variable, LLVMExternalLinkage);
    LLVMValueRef stand_in =
        add_variable_like(variable, LLVMInt64Type(), format("%s" AHEAD "%zu", name_of(variable), words_in(variable)));
    LLVMReplaceAllUsesWith(variable, stand_in);
}

void lay_out_tables(LLVMModuleRef module)
{
    values tables = {0};
    FOR_GLOBALS (variable, module)
        if (needs_laying_out(variable))
            PUSH(&tables, variable);
    FOR_EACH (table, tables)
        lay_out_variable(*table);
    FOR_GLOBALS (variable, module)
        if (points_to_itself(variable))
            break_ring(variable);
}

buffer resolve_stand_ins(const char *ptx)
{
    buffer resolved = {0};
    for (const char *mark; (mark = strstr(ptx, AHEAD));) {
        const char *line = mark, *words = mark + strlen(AHEAD);
        while (line > ptx && line[-1] != '\n')
            line--;
        buffer_add(&resolved, ptx, (size_t)(mark - ptx));
        int digits = (int)strspn(words, "0123456789");
        if (after(line, ".extern"))
            buffer_print(&resolved, "[%.*s]", digits, words);
        ptx = words + digits;
    }
    buffer_add(&resolved, ptx, strlen(ptx));
    return resolved;
}

void pad_local_variables(LLVMModuleRef module)
{
    values variables = {0};
    bool has_anchor = false;
    FOR_GLOBALS (variable, module)
        if (after(name_of(variable), LOCAL_ANCHOR))
            has_anchor = true;
        else if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == LOCAL_SPACE)
            PUSH(&variables, variable);
    for (size_t i = 0; has_anchor && i < variables.count; i++) {
        LLVMValueRef variable = variables.items[i];
        unsigned padding = LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(module), variable);
        LLVMTypeRef bytes = LLVMArrayType(LLVMInt8Type(), padding + (unsigned)size_of(variable));
        LLVMValueRef padded = add_variable_like(variable, bytes, format("%s_padded", name_of(variable)));
        LLVMSetInitializer(padded, LLVMGetUndef(bytes));
        LLVMSetLinkage(padded, LLVMGetLinkage(variable));
        LLVMValueRef offset = LLVMConstInt(LLVMInt64Type(), padding, false);
        LLVMReplaceAllUsesWith(variable, LLVMConstInBoundsGEP2(LLVMInt8Type(), padded, &offset, 1));
        LLVMDeleteGlobal(variable);
    }
}
