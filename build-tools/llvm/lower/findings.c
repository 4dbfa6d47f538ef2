// Recording errors and kernels left out, each at its place in the source.
#include "llvm/lower/lower.h"

#include <stdio.h>

static place place_of(LLVMValueRef where)
{
    if (where && LLVMIsAInstruction(where) && !LLVMGetDebugLocLine(where))
        where = function_of(where);
    unsigned line = where && !LLVMIsAGlobalVariable(where) ? LLVMGetDebugLocLine(where) : 0;
    if (!line)
        return (place){.file = ""};
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(where, &length);
    return (place){format("%.*s", (int)length, file), line,
                   LLVMIsAInstruction(where) ? LLVMGetDebugLocColumn(where) : 1};
}

diagnostic *report_error(lowering *job, LLVMValueRef where, const char *message)
{
    job->failed = true;
    PUSH(&job->errors, (diagnostic){"error", place_of(where), .message = message});
    return &job->errors.items[job->errors.count - 1];
}

void report_remark(lowering *job, LLVMValueRef where, const char *message)
{
    PUSH(&job->remarks, (diagnostic){"note", place_of(where), .message = message});
}

static void on_llvm_diagnostic(LLVMDiagnosticInfoRef reported, void *job)
{
    if (LLVMGetDiagInfoSeverity(reported) != LLVMDSError)
        return;
    char *message = LLVMGetDiagInfoDescription(reported);
    if (job)
        report_error(job, NULL, format("%s", message));
    fprintf(stderr, "%s\n", message);
    LLVMDisposeMessage(message);
}

void watch_llvm(lowering *job)
{
    LLVMContextSetDiagnosticHandler(LLVMGetGlobalContext(), on_llvm_diagnostic, job);
}

void leave_out(kernel *left, LLVMValueRef where, const char *reason)
{
    if (!left->function)
        return;
    left->report.entry.omitted = reason;
    left->report.omitted_at = place_of(where);
    left->function = NULL;
}

bool values_have(values list, LLVMValueRef value)
{
    FOR_EACH (item, list)
        if (*item == value)
            return true;
    return false;
}

void leave_out_users(lowering *job, LLVMValueRef instruction, const char *reason)
{
    FOR_EACH (each, job->kernels)
        if (each->function && values_have(each->reached, function_of(instruction)))
            leave_out(each, instruction, reason);
}

void remove_unused(lowering *job)
{
    FOR_FUNCTIONS (function, job->module)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMPrivateLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
    FOR_GLOBALS (variable, job->module)
        if (!LLVMIsDeclaration(variable) && LLVMGetLinkage(variable) == LLVMExternalLinkage)
            LLVMSetLinkage(variable, LLVMInternalLinkage);
    FOR_EACH (each, job->kernels)
        if (each->function)
            LLVMSetLinkage(each->function, LLVMExternalLinkage);
    run_passes(job->module, "globaldce", NULL);
}
