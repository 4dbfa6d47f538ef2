// Usage: clbake-lower --backend NAME [OPTIONS] MODULE.bc...; prints a JSON report.
#include "llvm/lower/lower.h"

#include <getopt.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const backend *const backends[] = {&spir_backend, &ptx_backend};

static void parse_arguments(lowering *job, int argc, char **argv)
{
    static const struct option options[] = {
        {"backend", 1, NULL, 'b'},         {"output", 1, NULL, 'o'},         {"debug", 0, NULL, 'g'},
        {"library", 1, NULL, 'l'},         {"declared", 1, NULL, 'd'},       {"inline", 1, NULL, 'i'},
        {"lacks", 1, NULL, 'x'},           {"unoptimised", 0, NULL, '0'},    {"fast-math", 0, NULL, 'f'},
        {"flush-denormals", 0, NULL, 'z'}, {"exact-division", 0, NULL, 'e'}, {0},
    };
    for (int letter; (letter = getopt_long(argc, argv, "", options, NULL)) != -1;)
        switch (letter) {
        case 'b':
            for (size_t i = 0; i < COUNT(backends); i++)
                if (same(backends[i]->name, optarg))
                    job->backend = backends[i];
            break;
        case 'o': job->output = optarg; break;
        case 'g': job->debug = true; break;
        case 'l': PUSH(&job->libraries, optarg); break;
        case 'd': PUSH(&job->declared, optarg); break;
        case 'i': PUSH(&job->inlined, optarg); break;
        case 'x': job->lacks |= feature_of_macro(optarg); break;
        case '0': job->unoptimised = true; break;
        case 'f': job->fast_math = true; break;
        case 'z': job->flush_denormals = true; break;
        case 'e': job->exact_division = true; break;
        default: exit(EXIT_USAGE);
        }
    if (!job->backend || optind == argc)
        usage_error("clbake-lower is run by clbake, with a back end and modules");
}

static void on_llvm_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *job)
{
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *message = LLVMGetDiagInfoDescription(diagnostic);
    report_error(job, NULL, message);
    fprintf(stderr, "%s\n", message);
    LLVMDisposeMessage(message);
}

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
static void add_module(lowering *job, LLVMModuleRef module, int number)
{
    FOR_EACH (entry, job->inlined) {
        const char *symbol = after(*entry, format("%d:", number));
        LLVMValueRef function = symbol ? LLVMGetNamedFunction(module, symbol) : NULL;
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

int main(int argc, char **argv)
{
    json_start();
    cJSON *report = cJSON_CreateObject();
    lowering job = {.errors = cJSON_AddArrayToObject(report, "errors")};
    parse_arguments(&job, argc, argv);
    LLVMContextSetDiagnosticHandler(LLVMGetGlobalContext(), on_llvm_diagnostic, &job);
    // Blocks would be named after the helpers inlined into them, and spirv-val is quadratic in names that repeat.
    LLVMContextSetDiscardValueNames(LLVMGetGlobalContext(), !job.debug);
    for (int i = optind; i < argc; i++)
        add_module(&job, read_module(argv[i], false), i - optind);
    LLVMSetModuleIdentifier(job.module, "", 0);
    LLVMSetSourceFileName(job.module, "", 0);

    if (job.backend->start)
        job.backend->start();
    if (job.backend->prepare)
        job.backend->prepare(&job);
    if (!job.failed)
        analyse(&job);
    if (!job.failed)
        make_names_plain(&job);
    if (!job.failed)
        job.backend->lower(&job);
    cJSON *kernels = cJSON_AddArrayToObject(report, "kernels");
    FOR_EACH (each, job.kernels)
        cJSON_AddItemToArray(kernels, each->report);
    puts(cJSON_PrintUnformatted(report));
    _exit(fflush(stdout) != 0); // LLVM's destructors would only cost time
}
