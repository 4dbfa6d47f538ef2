// Linking the modules that clang makes of a program's source files.
#include "llvm/lower/steps.h"

#include "llvm/lower/constants.h"

#include <llvm-c/Linker.h>
#include <string.h>

static void check_definition(lowering *job, LLVMValueRef value, LLVMValueRef earlier)
{
    if (!earlier || LLVMIsDeclaration(earlier) || LLVMIsDeclaration(value) ||
        LLVMGetLinkage(value) != LLVMExternalLinkage || LLVMGetLinkage(earlier) != LLVMExternalLinkage)
        return;
    report_error(job, value,
                 format("'%s' is defined in more than one file; if a shared header defines it, make it "
                        "static or inline",
                        source_name_of(value)));
}

// By GNU89's rules, clang has emitted each `inline` function; by C99's it would leave that to a definition elsewhere,
// which OpenCL programs never give. Each file keeps its own plain ones, and shares those marked `extern`.
static void add_module(lowering *job, LLVMModuleRef module, texts inlined)
{
    FOR_EACH (symbol, inlined) {
        LLVMValueRef function = LLVMGetNamedFunction(module, *symbol);
        if (function && !LLVMIsDeclaration(function) && !is_kernel(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    FOR_FUNCTIONS (function, module) {
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            LLVMSetLinkage(function, LLVMWeakODRLinkage);
        if (job->module)
            check_definition(job, function, LLVMGetNamedFunction(job->module, name_of(function)));
    }
    if (!job->module) {
        job->module = module;
        return;
    }
    // A constant in a shared header is defined by each file that includes it.
    FOR_GLOBALS (variable, module) {
        LLVMValueRef earlier = LLVMGetNamedGlobal(job->module, name_of(variable));
        if (earlier && LLVMIsGlobalConstant(variable) && !LLVMIsDeclaration(variable) && !LLVMIsDeclaration(earlier) &&
            LLVMGetInitializer(earlier) == LLVMGetInitializer(variable))
            LLVMSetLinkage(variable, LLVMInternalLinkage);
        check_definition(job, variable, earlier);
    }
    if (!job->failed)
        LLVMLinkModules2(job->module, module);
}

static bool is_ascii(const char *name)
{
    while (*name && !(*name & 0x80))
        name++;
    return !*name;
}

// PTX allows only ASCII in names, and the translator garbles the rest. Only kernels' names are seen from outside.
static void make_names_plain(lowering *job)
{
    FOR_FUNCTIONS (function, job->module)
        if (is_ascii(name_of(function)))
            continue;
        else if (is_kernel(function))
            report_error(job, function,
                         format("the name of kernel '%s' is not ASCII, as images require", name_of(function)));
        else
            LLVMSetValueName2(function, "renamed", strlen("renamed"));
    FOR_GLOBALS (variable, job->module)
        if (!is_ascii(name_of(variable)))
            LLVMSetValueName2(variable, "renamed", strlen("renamed"));
}

void link_sources(lowering *job, const analysis_input *input)
{
    FOR_EACH (source, input->sources) {
        add_module(job, parse_module(bytes_in(source->bitcode)), source->inlined);
        FOR_EACH (symbol, source->declared)
            PUSH(&job->declared, *symbol);
    }
    LLVMSetModuleIdentifier(job->module, "", 0);
    LLVMSetSourceFileName(job->module, "", 0);
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(job->module); alias; alias = LLVMGetNextGlobalAlias(alias))
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
    make_names_plain(job);
    hoist_constants(job->module);
}
