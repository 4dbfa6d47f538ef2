// The back end for AMD's driver. Like the driver, it optimises, links ROCm's device libraries, and optimises again.
#include "targets/amd/backend/amd.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

enum { LOCAL_MEMORY_LIMIT = 64 << 10, FIRST_WAVE32_ISA = 10000 };

// What clang was told, as it noted on each kernel.
typedef struct processor {
    const char *name, *features;
    unsigned isa; // as the libraries count: 9010 for gfx90a, 10300 for gfx10-3-generic
} processor;

static const char *text_attribute(LLVMValueRef function, const char *key)
{
    LLVMAttributeRef found =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, (unsigned)strlen(key));
    unsigned length = 0;
    const char *text = found ? LLVMGetStringAttributeValue(found, &length) : "";
    return format("%.*s", (int)length, text);
}

static void set_text_attribute(LLVMValueRef function, const char *key, const char *text)
{
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(LLVMGetGlobalContext(), key, (unsigned)strlen(key), text, (unsigned)strlen(text)));
}

static unsigned isa_of(const char *name)
{
    const char *digits = name + strlen("gfx");
    if (strchr(digits, '-'))
        return (unsigned)(strtoul(digits, NULL, 10) * 1000 + strtoul(strchr(digits, '-') + 1, NULL, 10) * 100);
    // The major version is decimal; the minor one and the stepping are a hexadecimal digit each.
    int major_length = (int)strlen(digits) - 2;
    unsigned long major = strtoul(format("%.*s", major_length, digits), NULL, 10);
    unsigned long rest = strtoul(digits + major_length, NULL, 16);
    return (unsigned)(major * 1000 + rest / 16 * 100 + rest % 16);
}

static processor processor_of(LLVMValueRef kernel_function)
{
    const char *name = text_attribute(kernel_function, "target-cpu");
    return (processor){name, text_attribute(kernel_function, "target-features"), isa_of(name)};
}

// LLVM 15 has no flag for version 4.
static unsigned abi_version(LLVMModuleRef module)
{
    static const char key[] = "amdhsa_code_object_version";
    LLVMMetadataRef flag = LLVMGetModuleFlag(module, key, sizeof key - 1);
    return flag ? (unsigned)LLVMConstIntGetZExtValue(LLVMMetadataAsValue(LLVMGetGlobalContext(), flag)) : 400;
}

// The libraries choose their code by these constants.
static void define_library_settings(const lowering *job, processor chosen, LLVMValueRef kernel_function)
{
    bool wave64 = chosen.isa < FIRST_WAVE32_ISA;
    const struct {
        const char *name;
        unsigned value;
    } settings[] = {
        {"__oclc_ISA_version", chosen.isa},
        {"__oclc_ABI_version", abi_version(job->module)},
        {"__oclc_wavefrontsize64", wave64},
        {"__oclc_wavefrontsize_log2", wave64 ? 6 : 5},
        {"__oclc_daz_opt", after(text_attribute(kernel_function, "denormal-fp-math-f32"), "preserve-sign") != NULL},
        {"__oclc_correctly_rounded_sqrt32", job->exact_division},
        {"__oclc_finite_only_opt", same(text_attribute(kernel_function, "no-nans-fp-math"), "true")},
        {"__oclc_unsafe_math_opt", same(text_attribute(kernel_function, "unsafe-fp-math"), "true")},
    };
    for (size_t i = 0; i < COUNT(settings); i++) {
        LLVMValueRef constant = LLVMGetNamedGlobal(job->module, settings[i].name);
        if (!constant)
            continue;
        LLVMSetInitializer(constant, LLVMConstInt(LLVMGlobalGetValueType(constant), settings[i].value, false));
        LLVMSetGlobalConstant(constant, true);
        LLVMSetLinkage(constant, LLVMInternalLinkage);
    }
}

static void flush_denormals(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function))
            set_text_attribute(function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

// The libraries give one function several names, through which it would not be inlined.
static void resolve_aliases(LLVMModuleRef module)
{
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias; alias = LLVMGetNextGlobalAlias(alias)) {
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    }
}

// Whatever is not called by a kernel goes, but the loader must see the kernels.
static void keep_only_kernels(lowering *job)
{
    remove_unused(job);
    FOR_EACH (each, job->kernels)
        if (each->function)
            LLVMSetVisibility(each->function, LLVMProtectedVisibility);
}

static void check_kernels(lowering *job)
{
    FOR_EACH (each, job->kernels)
        if (each->local_bytes > LOCAL_MEMORY_LIMIT)
            leave_out(each, each->function,
                      format("it declares %llu bytes of local memory, and AMD's limit is %d",
                             (unsigned long long)each->local_bytes, LOCAL_MEMORY_LIMIT));
}

static void check_symbols(lowering *job)
{
    FOR_FUNCTIONS (function, job->module)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && !after(name_of(function), "llvm."))
            report_error(job, calls_of(function).count ? calls_of(function).items[0] : NULL,
                         format("AMD's device libraries have no '%s' for these types", source_name_of(function)));
}

static void write_object(lowering *job, LLVMTargetMachineRef machine)
{
    char *message = NULL;
    LLVMMemoryBufferRef written = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, job->module, LLVMObjectFile, &message, &written))
        fatal("cannot write a code object: %s", message);
    put_output(job, "object", LLVMGetBufferStart(written), LLVMGetBufferSize(written));
    LLVMDisposeMemoryBuffer(written);
}

static LLVMValueRef first_kernel(const lowering *job)
{
    FOR_EACH (each, job->kernels)
        if (each->function)
            return each->function;
    return NULL;
}

static void compile(lowering *job, processor chosen, LLVMTargetMachineRef machine)
{
    const char *passes = job->unoptimised ? "default<O1>" : "default<O3>";
    run_passes(job->module, passes, machine);
    link_libraries(job);
    resolve_aliases(job->module);
    define_library_settings(job, chosen, first_kernel(job));
    if (job->flush_denormals)
        flush_denormals(job->module);
    keep_only_kernels(job);
    run_passes(job->module, passes, machine);
    check_symbols(job);
    if (!job->debug)
        LLVMStripModuleDebugInfo(job->module);
    if (!job->failed)
        write_object(job, machine);
}

static void lower(lowering *job)
{
    check_kernels(job);
    if (!first_kernel(job))
        return;
    processor chosen = processor_of(first_kernel(job));
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
        LLVMGetTargetFromName("amdgcn"), LLVMGetTarget(job->module), chosen.name, chosen.features,
        job->unoptimised ? LLVMCodeGenLevelLess : LLVMCodeGenLevelAggressive, LLVMRelocPIC, LLVMCodeModelDefault);
    if (job->flush_denormals)
        flush_denormals(job->module);
    keep_only_kernels(job);
    lower_amd_printf(job, machine);
    if (!job->failed)
        compile(job, chosen, machine);
    LLVMDisposeTargetMachine(machine);
}

static void start(void)
{
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
}

const backend amd_backend = {"amd", CONSTANT_SPACE, .writes_no_bitcode = true, .start = start, .lower = lower};
