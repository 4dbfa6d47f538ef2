// LLVM 15's pass for printf crashes on %s. Such a string is always a literal, so it is written into the format here.
#include "targets/amd/backend/amd.h"

#include <string.h>

// NULL unless the value is the start of a string literal.
static const char *literal_of(LLVMValueRef value)
{
    LLVMValueRef text = LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value) ? LLVMGetInitializer(value) : NULL;
    if (!text || !LLVMIsAConstantDataSequential(text) || !LLVMIsConstantString(text))
        return text && LLVMIsNull(text) ? "" : NULL;
    size_t length = 0;
    const char *bytes = LLVMGetAsString(text, &length);
    return format("%.*s", (int)length, bytes);
}

// `conversion` is like "%-8.3s".
static void add_string(buffer *pattern, const char *conversion, const char *string)
{
    for (const char *shown = format(conversion, string); *shown; shown++)
        buffer_add(pattern, *shown == '%' ? "%%" : shown, *shown == '%' ? 2 : 1);
}

// Gives the format with its strings written in, and adds the other arguments to `kept`. NULL if one is no literal.
static const char *without_strings(LLVMValueRef call, values *kept)
{
    const char *rest = literal_of(LLVMGetOperand(call, 0));
    buffer pattern = {0};
    for (unsigned next = 1; rest && *rest;) {
        bool converts = *rest == '%';
        size_t length = converts ? strcspn(rest + 1, "%diouxXfFeEgGaAcsp") + 1 : strcspn(rest, "%");
        char letter = (char)(converts ? rest[length] : 0);
        const char *piece = format("%.*s", (int)length + (letter != 0), rest);
        rest += strlen(piece);
        LLVMValueRef argument =
            letter && letter != '%' && next < LLVMGetNumArgOperands(call) ? LLVMGetOperand(call, next++) : NULL;
        if (letter != 's') {
            buffer_print(&pattern, "%s", piece);
            if (argument)
                PUSH(kept, argument);
        } else if (argument && literal_of(argument) && strspn(piece, "%-.0123456789") == length) {
            add_string(&pattern, piece, literal_of(argument));
        } else {
            return NULL;
        }
    }
    return rest ? buffer_text(pattern) : NULL;
}

static LLVMValueRef add_format(LLVMModuleRef module, const char *pattern)
{
    LLVMValueRef text = LLVMConstString(pattern, (unsigned)strlen(pattern), false);
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(text), "format", CONSTANT_SPACE);
    LLVMSetInitializer(variable, text);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetLinkage(variable, LLVMPrivateLinkage);
    LLVMValueRef offset = LLVMConstInt(LLVMInt64Type(), AMD_PRINTF_FORMAT_OFFSET, false);
    return LLVMConstGEP2(LLVMInt8Type(), variable, &offset, 1);
}

static void rewrite_call(lowering *job, LLVMValueRef call)
{
    values arguments = {0};
    PUSH(&arguments, NULL);
    const char *pattern = without_strings(call, &arguments);
    if (!pattern) {
        report_error(job, call, "on AMD, printf's format and strings must each be one whole string literal");
        return;
    }
    if (!*pattern) {
        replace_instruction(call, LLVMConstInt(LLVMInt32Type(), 0, false));
        return;
    }
    arguments.items[0] = add_format(job->module, pattern);
    LLVMBuilderRef builder = builder_before(call);
    replace_instruction(call, LLVMBuildCall2(builder, LLVMGetCalledFunctionType(call), LLVMGetCalledValue(call),
                                             arguments.items, (unsigned)arguments.count, ""));
}

void lower_amd_printf(lowering *job, LLVMTargetMachineRef machine)
{
    if (!LLVMGetNamedFunction(job->module, "printf"))
        return;
    run_passes(job->module, "function(sroa),cgscc(inline),globaldce,function(sroa,instsimplify,simplifycfg)", NULL);
    LLVMValueRef function = LLVMGetNamedFunction(job->module, "printf");
    values calls = function ? calls_of(function) : (values){0};
    FOR_EACH (call, calls)
        rewrite_call(job, *call);
    if (!job->failed)
        run_passes(job->module, "amdgpu-printf-runtime-binding", machine);
}
