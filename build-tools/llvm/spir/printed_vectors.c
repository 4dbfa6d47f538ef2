// PoCL 3.1 reads printf's vectors from SPIR as the processor would pass them, and so wrongly. They become scalars.
#include "llvm/spir/spir.h"

#include <string.h>

typedef struct conversion {
    const char *start, *vector, *end; // the %, the v if there is one, and the letter that ends it
} conversion;

static bool next_conversion(conversion *found, const char *text)
{
    while ((text = strchr(text, '%')) && text[1] == '%')
        text += 2;
    if (!text)
        return false;
    const char *vector = text + 1 + strspn(text + 1, "-+ #0123456789.");
    *found = (conversion){text, *vector == 'v' ? vector : NULL, vector + strspn(vector, "v0123456789hl")};
    return *found->end != 0;
}

static const char no_doubles[] = "clbake-no-doubles";

void note_lack_of_doubles(const lowering *job)
{
    LLVMValueRef print = LLVMGetNamedFunction(job->module, "printf");
    if (print && (job->lacks & ONLY(FP64)))
        LLVMAddTargetDependentFunctionAttr(print, no_doubles, "");
}

static LLVMTypeRef promoted_type(LLVMValueRef call)
{
    return LLVMGetStringAttributeAtIndex(callee_of(call), LLVMAttributeFunctionIndex, no_doubles, sizeof no_doubles - 1)
               ? LLVMFloatType()
               : LLVMDoubleType();
}

static void add_elements(LLVMValueRef call, conversion what, LLVMValueRef vector, buffer *text, values *arguments)
{
    LLVMBuilderRef builder = builder_before(call);
    LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(vector));
    bool is_integer = LLVMGetTypeKind(type) == LLVMIntegerTypeKind,
         is_long = is_integer && LLVMGetIntTypeWidth(type) == 64;
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++) {
        LLVMValueRef element = LLVMBuildExtractElement(builder, vector, LLVMConstInt(LLVMInt32Type(), i, false), "");
        if (!is_integer)
            element = LLVMBuildFPCast(builder, element, promoted_type(call), "");
        else if (!is_long)
            element = LLVMBuildIntCast2(builder, element, LLVMInt32Type(), *what.end == 'd' || *what.end == 'i', "");
        PUSH(arguments, element);
        buffer_print(text, "%s%.*s%s%c", i ? "," : "", (int)(what.vector - what.start), what.start, is_long ? "l" : "",
                     *what.end);
    }
}

static LLVMValueRef constant_text(LLVMModuleRef module, buffer text)
{
    LLVMValueRef characters = LLVMConstString(text.data, (unsigned)text.size, false),
                 zero = LLVMConstNull(LLVMInt32Type());
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(characters), "format", CONSTANT_SPACE);
    LLVMSetInitializer(variable, characters);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetLinkage(variable, LLVMPrivateLinkage);
    return LLVMConstInBoundsGEP2(LLVMTypeOf(characters), variable, (LLVMValueRef[]){zero, zero}, 2);
}

static void spell_out(LLVMValueRef call, const char *rest)
{
    buffer text = {0};
    values arguments = {0};
    PUSH(&arguments, NULL);
    bool any = false;
    conversion what;
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call) && next_conversion(&what, rest); i++, rest = what.end + 1) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        bool is_vector = what.vector && LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMVectorTypeKind;
        buffer_add(&text, rest, (size_t)((is_vector ? what.start : what.end + 1) - rest));
        if (is_vector)
            add_elements(call, what, argument, &text, &arguments);
        else
            PUSH(&arguments, argument);
        any |= is_vector;
    }
    if (!any)
        return;
    buffer_print(&text, "%s", rest);
    arguments.items[0] = constant_text(LLVMGetGlobalParent(function_of(call)), text);
    LLVMValueRef spelled = LLVMBuildCall2(builder_before(call), LLVMGetCalledFunctionType(call),
                                          LLVMGetCalledValue(call), arguments.items, (unsigned)arguments.count, "");
    LLVMSetInstructionCallConv(spelled, LLVMGetInstructionCallConv(call));
    replace_instruction(call, spelled);
}

void spell_out_printed_vectors(LLVMModuleRef module)
{
    values calls = calls_of(LLVMGetNamedFunction(module, "printf"));
    FOR_EACH (call, calls) {
        LLVMValueRef literal = global_behind(LLVMGetOperand(*call, 0));
        LLVMValueRef text = literal && LLVMIsAGlobalVariable(literal) ? LLVMGetInitializer(literal) : NULL;
        size_t size = 0;
        const char *characters =
            text && LLVMIsAConstantDataArray(text) && LLVMIsConstantString(text) ? LLVMGetAsString(text, &size) : NULL;
        if (characters)
            spell_out(*call, format("%.*s", (int)size, characters));
    }
}
