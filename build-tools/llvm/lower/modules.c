// From one slice to the modules that it yields.
#include "llvm/lower/steps.h"

#include "base/hash.h"
#include "llvm/forms/forms.h"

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

static lowering analysed(const lowering *job, LLVMModuleRef module)
{
    lowering own = *job;
    own.module = module;
    watch_llvm(&own);
    analyse(&own);
    watch_llvm(NULL);
    return own;
}

static lowering lower_module(const lowering *job, LLVMModuleRef module)
{
    lowering own = analysed(job, module);
    watch_llvm(&own);
    if (!own.failed)
        own.backend->lower(&own);
    watch_llvm(NULL);
    return own;
}

// This does not depend on whether forms are made, so neither do a kernel's bits.
static form_set settle_and_make_forms(const lowering *job, LLVMModuleRef module)
{
    const form_machine *machine = job->backend->forms;
    lowering found = machine && !job->unoptimised ? analysed(job, module) : (lowering){0};
    form_set made = {0};
    values settled = {0};
    FOR_EACH (each, found.kernels)
        if (!found.failed && each->function && !(made.obstacle = check_for_forms(each, machine)).reason)
            PUSH(&settled, each->function);
    FOR_EACH (function, settled) {
        settle_rounding(*function, machine);
        if (job->backend->settle)
            job->backend->settle(job, *function);
        made.obstacle = check_folding(*function);
        if (job->with_forms && found.kernels.count == 1 && !made.obstacle.reason)
            made = make_forms(*function, machine);
    }
    if (!job->with_forms || found.kernels.count != 1)
        made = (form_set){0};
    made.any_settled = settled.count > 0;
    if (!made.forms.count && !made.obstacle.reason)
        return made;
    made.kernel = found.kernels.items[0].name;
    made.obstacle.where = made.obstacle.where ? made.obstacle.where : found.kernels.items[0].function;
    return made;
}

// A form that the back end cannot take is left out, since the kernel itself will do.
static void lower_forms(const lowering *job, form_set made, lowered_slice *report)
{
    FOR_EACH (each, made.forms) {
        lowering settings = *job;
        settings.result.record.form = each->record;
        settings.result.record.form.kernel = made.kernel;
        lowering form = lower_module(&settings, LLVMGetGlobalParent(each->function));
        if (!form.failed && form.kernels.items[0].function)
            PUSH(&report->modules, form.result);
    }
}

static bool lost_a_kernel(const lowering *done)
{
    FOR_EACH (each, done->kernels)
        if (!each->function)
            return true;
    return done->failed;
}

lowered_slice lower_slice(const lowering *job, buffer bitcode)
{
    LLVMModuleRef module = parse_module(bitcode);
    form_set made = settle_and_make_forms(job, module);
    lowering settings = *job;
    if (made.obstacle.reason)
        report_remark(&settings, made.obstacle.where,
                      format("kernel '%s' has %s for %s: %s", made.kernel,
                             made.forms.count ? "fewer fast forms" : "no fast form", job->backend->forms->name,
                             made.obstacle.reason));
    lowering plain = lower_module(&settings, module);
    // Settling optimises a little, and so may make what a back end cannot take.
    if (made.any_settled && lost_a_kernel(&plain)) {
        plain = lower_module(job, parse_module(bitcode));
        made = (form_set){0};
    }
    lowered_slice report = {.errors = plain.errors, .remarks = plain.remarks};
    FOR_EACH (each, plain.kernels)
        if (!each->function)
            PUSH(&report.omitted, each->report);
    if (!plain.failed && (report.omitted.count < plain.kernels.count || !plain.kernels.count)) {
        PUSH(&report.modules, plain.result);
        lower_forms(job, made, &report);
    }
    return report;
}
