// printf becomes the driver's vprintf: a format in global memory, and the arguments packed at their natural alignment.
#include "llvm/ptx/ptx.h"

enum { DEEPEST_CHOICE = 16 };

// The same string as a generic pointer into global memory, where the host can read it; NULL if it is no literal.
static LLVMValueRef host_readable(LLVMModuleRef module, LLVMValueRef text, int depth)
{
    LLVMTypeRef generic = LLVMPointerType(LLVMInt8Type(), 0);
    LLVMValueRef literal = global_behind(text);
    if (literal && LLVMIsAGlobalVariable(literal) && LLVMGetInitializer(literal)) {
        LLVMValueRef copy =
            LLVMAddGlobalInAddressSpace(module, LLVMGlobalGetValueType(literal), "__clbake_text", GLOBAL_SPACE);
        LLVMSetInitializer(copy, LLVMGetInitializer(literal));
        LLVMSetGlobalConstant(copy, true);
        return LLVMConstAddrSpaceCast(copy, generic);
    }
    if (depth > DEEPEST_CHOICE)
        return NULL;
    if (LLVMIsASelectInst(text)) {
        LLVMValueRef yes = host_readable(module, LLVMGetOperand(text, 1), depth + 1);
        LLVMValueRef no = host_readable(module, LLVMGetOperand(text, 2), depth + 1);
        return yes && no ? LLVMBuildSelect(builder_before(text), LLVMGetOperand(text, 0), yes, no, "") : NULL;
    }
    if (!LLVMIsAPHINode(text))
        return NULL;
    unsigned count = LLVMCountIncoming(text);
    LLVMValueRef *choices = allocate(count * sizeof(LLVMValueRef));
    LLVMBasicBlockRef *blocks = allocate(count * sizeof(LLVMBasicBlockRef));
    for (unsigned i = 0; i < count; i++) {
        blocks[i] = LLVMGetIncomingBlock(text, i);
        if (!(choices[i] = host_readable(module, LLVMGetIncomingValue(text, i), depth + 1)))
            return NULL;
    }
    LLVMValueRef choice = LLVMBuildPhi(builder_before(text), generic, "");
    LLVMAddIncoming(choice, choices, blocks, count);
    return choice;
}

static bool is_text(const lowering *job, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
           LLVMGetPointerAddressSpace(type) == job->backend->constant_space;
}

static void lower_call(lowering *job, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = allocate(count * sizeof(LLVMValueRef));
    LLVMTypeRef *types = allocate(count * sizeof(LLVMTypeRef));
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = LLVMGetOperand(call, i);
        if (is_text(job, arguments[i]) && !(arguments[i] = host_readable(job->module, arguments[i], 0))) {
            leave_out_users(job, call, "it gives 'printf' a string that is no literal");
            return;
        }
        types[i] = LLVMTypeOf(arguments[i]);
    }
    LLVMTypeRef generic = LLVMPointerType(LLVMInt8Type(), 0), layout = LLVMStructType(types + 1, count - 1, false);
    LLVMValueRef packed = LLVMConstNull(generic);
    if (count > 1)
        packed = LLVMBuildAlloca(builder_before(first_instruction(function_of(call))), layout, "");
    LLVMBuilderRef builder = builder_before(call);
    for (unsigned i = 1; i < count; i++)
        LLVMBuildStore(builder, arguments[i], LLVMBuildStructGEP2(builder, layout, packed, i - 1, ""));

    LLVMTypeRef type = LLVMFunctionType(LLVMInt32Type(), (LLVMTypeRef[]){generic, generic}, 2, false);
    LLVMValueRef print = LLVMGetNamedFunction(job->module, "vprintf");
    if (!print)
        print = LLVMAddFunction(job->module, "vprintf", type);
    LLVMValueRef status = LLVMBuildCall2(builder, type, print, (LLVMValueRef[]){arguments[0], packed}, 2, "");
    // OpenCL's printf gives 0 or -1, where CUDA's gives a count.
    replace_instruction(call, LLVMBuildAShr(builder, status, LLVMConstInt(LLVMInt32Type(), 31, false), ""));
}

void lower_printf(lowering *job)
{
    values calls = calls_of(LLVMGetNamedFunction(job->module, "printf"));
    FOR_EACH (call, calls)
        lower_call(job, *call);
}
