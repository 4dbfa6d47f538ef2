// Recording errors and kernels left out, each at its place in the source.
#include "llvm/lower/lower.h"

#include <llvm-c/BitWriter.h>
#include <stdio.h>

void put_output(lowering *job, const char *name, const void *data, size_t size)
{
    FILE *file = job->output ? fopen(format("%s.%s", job->output, name), "wb") : NULL;
    if (job->output && (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0))
        fatal("cannot write %s.%s", job->output, name);
}

void put_bitcode(lowering *job, const char *name, LLVMModuleRef module)
{
    LLVMMemoryBufferRef bytes = LLVMWriteBitcodeToMemoryBuffer(module);
    put_output(job, name, LLVMGetBufferStart(bytes), LLVMGetBufferSize(bytes));
    LLVMDisposeMemoryBuffer(bytes);
}

static cJSON *finding(LLVMValueRef where, const char *message)
{
    cJSON *entry = cJSON_CreateObject();
    json_set_text(entry, "message", message);
    if (where && LLVMIsAInstruction(where) && !LLVMGetDebugLocLine(where))
        where = function_of(where);
    unsigned line = where && !LLVMIsAGlobalVariable(where) ? LLVMGetDebugLocLine(where) : 0;
    if (!line)
        return entry;
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(where, &length);
    json_set_text(entry, "file", format("%.*s", (int)length, file));
    json_set_number(entry, "line", line);
    json_set_number(entry, "column", LLVMIsAInstruction(where) ? LLVMGetDebugLocColumn(where) : 1);
    return entry;
}

cJSON *report_error(lowering *job, LLVMValueRef where, const char *message)
{
    cJSON *entry = finding(where, message);
    cJSON_AddItemToArray(job->errors, entry);
    job->failed = true;
    return entry;
}

void leave_out(kernel *left, LLVMValueRef where, const char *reason)
{
    if (!left->function)
        return;
    cJSON_AddItemToObject(left->report, "omitted", finding(where, reason));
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
