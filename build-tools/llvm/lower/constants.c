#include "llvm/lower/constants.h"

#include "base/hash.h"

static uint32_t number_asked_by(LLVMValueRef call)
{
    if (!LLVMIsAConstantInt(LLVMGetOperand(call, 0)))
        fatal(CONSTANT_FUNCTION " is for clbake's own use");
    return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
}

static LLVMValueRef earliest_twin(LLVMValueRef call)
{
    FOR_INSTRUCTIONS (other, function_of(call))
        if (callee_of(other) == callee_of(call) && number_asked_by(other) == number_asked_by(call))
            return other;
    return call;
}

void hoist_constants(LLVMModuleRef module)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, CONSTANT_FUNCTION);
    if (!function)
        return;
    remove_attribute(function, "convergent");
    values calls = calls_of(function);
    FOR_EACH (call, calls) {
        LLVMValueRef start = first_instruction(function_of(*call));
        while (LLVMIsAAllocaInst(start))
            start = next_instruction(start);
        LLVMRemoveCallSiteEnumAttribute(*call, LLVMAttributeFunctionIndex, attribute_kind("convergent"));
        // Or an optimiser could merge two calls into one that chooses its number at run time.
        LLVMAddCallSiteAttribute(*call, LLVMAttributeFunctionIndex,
                                 LLVMCreateEnumAttribute(LLVMGetGlobalContext(), attribute_kind("nomerge"), 0));
        if (start != *call) {
            LLVMInstructionRemoveFromParent(*call);
            LLVMInsertIntoBuilder(builder_before(start), *call);
        }
    }
    FOR_EACH (call, calls)
        if (earliest_twin(*call) != *call)
            replace_instruction(*call, earliest_twin(*call));
}

typedef LLVMValueRef marker_maker(LLVMModuleRef module, LLVMValueRef call, unsigned constant_space);

static void replace_calls(LLVMModuleRef module, marker_maker *make_marker, unsigned constant_space)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, CONSTANT_FUNCTION);
    values calls = calls_of(function);
    FOR_EACH (call, calls)
        replace_instruction(*call, make_marker(module, *call, constant_space));
    if (function)
        LLVMDeleteFunction(function);
}

static LLVMValueRef specialisation_constant(LLVMModuleRef module, LLVMValueRef call, unsigned constant_space)
{
    static const char name[] = "_Z20__spirv_SpecConstantil";
    (void)constant_space;
    LLVMTypeRef type = LLVMFunctionType(LLVMInt64Type(), (LLVMTypeRef[]){LLVMInt32Type(), LLVMInt64Type()}, 2, false);
    LLVMValueRef builtin = LLVMGetNamedFunction(module, name);
    if (!builtin)
        LLVMSetFunctionCallConv(builtin = LLVMAddFunction(module, name, type), LLVMSPIRFUNCCallConv);
    LLVMValueRef arguments[] = {LLVMGetOperand(call, 0),
                                LLVMConstInt(LLVMInt64Type(), constant_marker(number_asked_by(call)), false)};
    LLVMValueRef value = LLVMBuildCall2(builder_before(call), type, builtin, arguments, COUNT(arguments), "");
    LLVMSetInstructionCallConv(value, LLVMSPIRFUNCCallConv);
    return value;
}

// Bitcode writes a number in as few bits as it can, but a string that is not text in eight for each byte.
static LLVMValueRef load_from_string(LLVMModuleRef module, LLVMValueRef call, unsigned constant_space)
{
    const char *name = format(CONSTANT_FUNCTION "_%u", number_asked_by(call));
    LLVMValueRef variable = LLVMGetNamedGlobal(module, name);
    if (!variable) {
        unsigned char bytes[sizeof(uint64_t)];
        clb_put_le(bytes, sizeof bytes, constant_marker(number_asked_by(call)));
        LLVMValueRef string = LLVMConstString((const char *)bytes, sizeof bytes, true);
        variable = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(string), name, constant_space);
        LLVMSetInitializer(variable, string);
        LLVMSetGlobalConstant(variable, true);
        LLVMSetLinkage(variable, LLVMInternalLinkage);
        LLVMSetAlignment(variable, sizeof bytes);
    }
    LLVMValueRef pointer = LLVMConstPointerCast(variable, LLVMPointerType(LLVMInt64Type(), constant_space));
    return LLVMBuildLoad2(builder_before(call), LLVMInt64Type(), pointer, "");
}

static LLVMValueRef move_of_literal(LLVMModuleRef module, LLVMValueRef call, unsigned constant_space)
{
    (void)module, (void)constant_space;
    const char *text = format("mov.b64 $0, 0x%016llx;", (unsigned long long)constant_marker(number_asked_by(call)));
    return assembly_before(call, LLVMInt64Type(), text, "=l", NULL, 0, false);
}

void mark_constants_for_spirv(LLVMModuleRef module)
{
    replace_calls(module, specialisation_constant, 0);
}

void mark_constants_for_spir(LLVMModuleRef module, unsigned constant_space)
{
    replace_calls(module, load_from_string, constant_space);
}

void mark_constants_for_ptx(LLVMModuleRef module)
{
    replace_calls(module, move_of_literal, 0);
}
