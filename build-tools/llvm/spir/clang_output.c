// What clang itself makes, and SPIR and SPIR-V do not allow or cannot hold.
#include "llvm/spir/spir.h"

#include <stdlib.h>
#include <string.h>

// SPIR-V's limits. Each different number in a table takes one of a module's 4,194,303 ids.
enum { MOST_PARAMETERS = 255, MOST_NUMBERS = 4000000 };

// clang gives wait_group_events a generic pointer even in OpenCL C 1.2, which has none.
static void wait_through_private_pointers(LLVMModuleRef module)
{
    values calls = calls_of(LLVMGetNamedFunction(module, "_Z17wait_group_eventsiPU3AS49ocl_event"));
    FOR_EACH (call, calls) {
        LLVMValueRef cast = LLVMGetOperand(*call, 1);
        if (!LLVMIsAAddrSpaceCastInst(cast))
            continue;
        call_builtin(builder_before(*call), "_Z17wait_group_eventsiP9ocl_event", LLVMVoidType(),
                     (LLVMValueRef[]){LLVMGetOperand(*call, 0), LLVMGetOperand(cast, 0)}, 2);
        replace_instruction(*call, NULL);
        if (!LLVMGetFirstUse(cast))
            replace_instruction(cast, NULL);
    }
}

// clang copies the constant parts of a partly constant initialiser from variables in no address space.
static void copy_from_constant_memory(LLVMModuleRef module, LLVMValueRef copy)
{
    LLVMValueRef source = global_behind(LLVMGetOperand(copy, 1));
    if (!source || !LLVMIsAGlobalVariable(source) || LLVMGetPointerAddressSpace(LLVMTypeOf(source)) != PRIVATE_SPACE)
        return;
    LLVMValueRef moved = LLVMAddGlobalInAddressSpace(module, LLVMGlobalGetValueType(source),
                                                     format("%s.part", name_of(function_of(copy))), CONSTANT_SPACE);
    LLVMSetInitializer(moved, LLVMGetInitializer(source));
    LLVMSetGlobalConstant(moved, true);
    LLVMSetLinkage(moved, LLVMPrivateLinkage);
    LLVMSetAlignment(moved, LLVMGetAlignment(source));
    LLVMAttributeRef aligned = LLVMGetCallSiteEnumAttribute(copy, 1, attribute_kind("align"));
    LLVMBuildMemCpy(builder_before(copy), LLVMGetOperand(copy, 0),
                    aligned ? (unsigned)LLVMGetEnumAttributeValue(aligned) : 1, moved, LLVMGetAlignment(source),
                    LLVMGetOperand(copy, 2));
    replace_instruction(copy, NULL);
}

// OpenCL's printf gives 0 or -1, where Intel's CPU runtime gives a count.
static void keep_sign_of_printf(LLVMModuleRef module)
{
    values calls = calls_of(LLVMGetNamedFunction(module, "printf"));
    FOR_EACH (call, calls) {
        if (!LLVMGetFirstUse(*call))
            continue;
        LLVMValueRef sign = LLVMBuildAShr(builder_before(LLVMGetNextInstruction(*call)), *call,
                                          LLVMConstInt(LLVMInt32Type(), 31, false), "");
        LLVMReplaceAllUsesWith(*call, sign);
        LLVMSetOperand(sign, 0, *call);
    }
}

void mend_clang_output(lowering *job)
{
    keep_sign_of_printf(job->module);
    wait_through_private_pointers(job->module);
    FOR_FUNCTIONS (function, job->module) {
        values copies = after(name_of(function), "llvm.memcpy.") ? calls_of(function) : (values){0};
        FOR_EACH (copy, copies)
            copy_from_constant_memory(job->module, *copy);
    }
}

static void add_numbers(values *numbers, LLVMValueRef constant)
{
    if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant))
        PUSH(numbers, constant);
    else if (LLVMIsAConstantDataSequential(constant) || LLVMIsAConstantArray(constant) ||
             LLVMIsAConstantStruct(constant) || LLVMIsAConstantVector(constant))
        for (unsigned i = 0; LLVMGetAggregateElement(constant, i); i++)
            add_numbers(numbers, LLVMGetAggregateElement(constant, i));
}

static int by_identity(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(LLVMValueRef));
}

static size_t count_different_numbers(const kernel *user)
{
    values numbers = {0};
    FOR_EACH (each, user->reached)
        if (LLVMIsAGlobalVariable(*each) && LLVMGetInitializer(*each))
            add_numbers(&numbers, LLVMGetInitializer(*each));
    if (numbers.count)
        qsort(numbers.items, numbers.count, sizeof(LLVMValueRef), by_identity);
    size_t different = 0;
    for (size_t i = 0; i < numbers.count; i++)
        different += !i || numbers.items[i] != numbers.items[i - 1];
    return different;
}

void check_spir_limits(lowering *job)
{
    FOR_FUNCTIONS (function, job->module) {
        LLVMValueRef foreign = first_foreign_instruction(function);
        if (foreign)
            leave_out_users(job, foreign,
                            LLVMIsACallInst(foreign) && LLVMIsAInlineAsm(LLVMGetCalledValue(foreign))
                                ? "it has inline assembly"
                                : "it uses a type that OpenCL C does not have");
        // SPIR-V does not let an entry point be called.
        if (is_kernel(function) ? LLVMGetFirstUse(function) != NULL : LLVMCountParams(function) > MOST_PARAMETERS)
            force_inline(function);
    }
    FOR_EACH (each, job->kernels)
        if (each->function && LLVMCountParams(each->function) > MOST_PARAMETERS)
            leave_out(each, each->function,
                      format("it has %u parameters, and SPIR-V's limit is %d; pass some in a struct",
                             LLVMCountParams(each->function), MOST_PARAMETERS));
        else if (each->function && each->constant_bytes > MOST_NUMBERS && count_different_numbers(each) > MOST_NUMBERS)
            leave_out(
                each, each->function,
                format("its tables hold over %d different numbers, which is SPIR-V's limit; pass them in a buffer",
                       MOST_NUMBERS));
}
