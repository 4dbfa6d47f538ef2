// From one slice to the modules that it yields.
#include "llvm/lower/steps.h"

#include "base/hash.h"

#include <llvm-c/Target.h>
#include <string.h>

void put_output(lowering *job, const char *name, const void *data, size_t size)
{
    PUSH(&job->result.outputs, (named_output){name, part_of(buffer_copy(data, size))});
}

void put_bitcode(lowering *job, const char *name, LLVMModuleRef module)
{
    PUSH(&job->result.outputs, (named_output){name, part_of(bitcode_of(module))});
}

// Of the bytes that the constant stands for. Clears `alone` if they depend on another symbol.
static uint64_t hash_constant(LLVMTargetDataRef layout, LLVMValueRef constant, uint64_t hash, bool *alone)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    uint64_t shape[] = {LLVMGetValueKind(constant), LLVMABISizeOfType(layout, type)};
    hash = clb_hash(shape, sizeof shape, hash);
    if (LLVMIsAGlobalValue(constant) || LLVMIsAConstantExpr(constant))
        return *alone = false;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++) {
        uint64_t offset = LLVMIsAConstantStruct(constant) ? LLVMOffsetOfElement(layout, type, i) : 0;
        hash = hash_constant(layout, LLVMGetOperand(constant, i), hash + offset, alone);
    }
    if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant) || LLVMIsAConstantDataSequential(constant)) {
        char *text = LLVMPrintValueToString(constant);
        hash = clb_hash_text(text, hash);
        LLVMDisposeMessage(text);
    }
    return hash;
}

static void make_private(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
    LLVMSetLinkage(value, LLVMInternalLinkage);
}

void name_for_joining(const lowering *job)
{
    const char *owner = job->kernels.count ? job->kernels.items[0].name : "";
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(job->module);
    FOR_FUNCTIONS (function, job->module)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMExternalLinkage)
            make_private(function, format("%s$in_%s", name_of(function), owner));
    FOR_GLOBALS (variable, job->module) {
        if (LLVMIsDeclaration(variable) || after(name_of(variable), "llvm."))
            continue;
        bool alone = LLVMIsGlobalConstant(variable);
        uint64_t seed = (uint64_t)LLVMPreferredAlignmentOfGlobal(layout, variable) << 32 |
                        LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
        uint64_t hash = hash_constant(layout, LLVMGetInitializer(variable), seed, &alone);
        make_private(variable, alone ? format("constant$%016llx", (unsigned long long)hash)
                                     : format("%s$in_%s", name_of(variable), owner));
    }
}

lowering lower_module(const lowering *job, LLVMModuleRef module)
{
    lowering own = *job;
    own.module = module;
    watch_llvm(&own);
    analyse(&own);
    if (!own.failed)
        own.backend->lower(&own);
    watch_llvm(NULL);
    return own;
}

lowered_slice lower_slice(const lowering *job, buffer bitcode)
{
    lowering plain = lower_module(job, parse_module(bitcode));
    lowered_slice report = {.errors = plain.errors, .remarks = plain.remarks};
    FOR_EACH (each, plain.kernels)
        if (!each->function)
            PUSH(&report.omitted, each->report);
    if (!plain.failed && (report.omitted.count < plain.kernels.count || !plain.kernels.count))
        PUSH(&report.modules, plain.result);
    return report;
}
