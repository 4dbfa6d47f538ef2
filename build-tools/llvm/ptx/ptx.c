// The back end for NVIDIA's driver: links the builtins, optimises, and writes PTX.
#include "llvm/ptx/ptx.h"

#include "builtins/nvidia/floor.h"
#include "llvm/bridge.h"
#include "llvm/forms/forms.h"
#include "llvm/lower/constants.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <string.h>

enum { LOCAL_MEMORY_LIMIT = 48 << 10, CONSTANT_MEMORY_LIMIT = 64 << 10, SCRATCH_WORDS = 32 };

// ---- Making the module right

void annotate(LLVMValueRef kernel_function, const char *key, unsigned long long value)
{
    LLVMValueRef entry[] = {kernel_function, LLVMMDString(key, (unsigned)strlen(key)),
                            LLVMConstInt(LLVMInt32Type(), value, false)};
    LLVMAddNamedMetadataOperand(LLVMGetGlobalParent(kernel_function), "nvvm.annotations",
                                LLVMMDNode(entry, COUNT(entry)));
}

static void define_function(LLVMModuleRef module, const char *name, LLVMValueRef result)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function)
        return;
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(function, ""));
    LLVMBuildRet(builder, result);
    LLVMDisposeBuilder(builder);
    force_inline(function);
}

static void define_local_words(LLVMModuleRef module, const char *function, unsigned count)
{
    LLVMTypeRef type = LLVMArrayType(LLVMInt64Type(), count);
    LLVMValueRef words = LLVMAddGlobalInAddressSpace(module, type, format("%s_words", function), LOCAL_SPACE);
    LLVMSetInitializer(words, LLVMGetUndef(type));
    define_function(module, function, words);
}

// The device library's side of these is in builtins/nvidia/library.clh.
static void define_library_hooks(const lowering *job)
{
    LLVMModuleRef module = job->module;
    define_function(module, "__clbake_fast_math", LLVMConstInt(LLVMInt32Type(), job->fast_math, false));
    define_function(module, "__clbake_exact_division", LLVMConstInt(LLVMInt32Type(), job->exact_division, false));
    define_local_words(module, "__clbake_scratch", SCRATCH_WORDS);
    define_local_words(module, LOCAL_ANCHOR, 1);
    if (job->flush_denormals)
        LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorOverride, "nvvm-reflect-ftz", strlen("nvvm-reflect-ftz"),
                          LLVMValueAsMetadata(LLVMConstInt(LLVMInt32Type(), 1, false)));
}

// Libraries were built for other processors and modes; left as they are, they would not inline.
static void unify_functions(const lowering *job)
{
    static const char denormals[] = "denormal-fp-math-f32", flush[] = "preserve-sign,preserve-sign";
    FOR_FUNCTIONS (function, job->module) {
        if (LLVMIsDeclaration(function))
            continue;
        remove_attribute(function, "target-features");
        remove_attribute(function, "target-cpu");
        remove_attribute(function, "no-builtins");
        remove_attribute(function, denormals);
        if (job->flush_denormals)
            LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                    LLVMCreateStringAttribute(LLVMGetGlobalContext(), denormals, sizeof denormals - 1,
                                                              flush, sizeof flush - 1));
        if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage)
            mark_library_assembly(function);
    }
}

static void inline_callers(LLVMValueRef function, values *done)
{
    values calls = calls_of(function);
    FOR_EACH (call, calls) {
        LLVMValueRef caller = function_of(*call);
        if (!values_have(*done, caller)) {
            PUSH(done, caller);
            force_inline(caller);
            inline_callers(caller, done);
        }
    }
}

// Returns whether there are calls that lower_images and lower_printf must rewrite.
static bool mark_for_inlining(const lowering *job)
{
    values done = {0};
    FOR_FUNCTIONS (function, job->module) {
        const char *name = source_name_of(function);
        if (after(name, IMAGE_INSTRUCTION) || same(name, "printf") || same(name, "__translate_sampler_initializer"))
            inline_callers(function, &done);
        if (is_kernel(function))
            force_inline(function); // PTX cannot call an entry
    }
    return done.count > 0;
}

static void check_kernels(lowering *job)
{
    FOR_FUNCTIONS (function, job->module) {
        values calls = is_unresolved(function) ? calls_of(function) : (values){0};
        FOR_EACH (call, calls)
            leave_out_users(job, *call,
                            format("it calls '%s', which clbake does not provide on NVIDIA for these types",
                                   source_name_of(function)));
    }
    FOR_EACH (each, job->kernels) {
        if (each->local_bytes > LOCAL_MEMORY_LIMIT)
            leave_out(each, each->function,
                      format("it declares %llu bytes of local memory, and NVIDIA's limit is %d",
                             (unsigned long long)each->local_bytes, LOCAL_MEMORY_LIMIT));
        if (each->constant_bytes > CONSTANT_MEMORY_LIMIT)
            leave_out(each, each->function,
                      format("it uses %llu bytes of constants, and NVIDIA's limit is %d",
                             (unsigned long long)each->constant_bytes, CONSTANT_MEMORY_LIMIT));
    }
}

// One group on a multiprocessor is enough, which frees the registers that hold loads under way.
static void annotate_form(LLVMValueRef function, const clb_form *form)
{
    annotate(function, "kernel", 1);
    annotate(function, "maxntidx", (unsigned long long)form->group_along * form->group_across);
    annotate(function, "minctasm", 1);
}

static void annotate_group_sizes(const lowering *job)
{
    FOR_EACH (each, job->kernels) {
        if (each->function && is_fast_form(job))
            annotate_form(each->function, &job->result.record.form);
        values sides = each->function ? metadata_of(each->function, "reqd_work_group_size") : (values){0};
        for (size_t d = 0; d < sides.count; d++)
            annotate(each->function, format("reqntid%c", "xyz"[d]), LLVMConstIntGetZExtValue(sides.items[d]));
    }
}

static void make_right(lowering *job)
{
    check_tables(job);
    remove_unused(job);
    link_libraries(job);
    check_kernels(job);
    define_library_hooks(job);
    unify_functions(job);
    pin_instructions(job);
    remove_unused(job);
    // Nothing else may run before the rewriting: an optimiser would merge reads of different images.
    if (mark_for_inlining(job))
        run_passes(job->module, "function(sroa),always-inline,globaldce,function(sroa,instsimplify)", NULL);
    lower_images(job);
    lower_printf(job);
    if (!job->debug)
        LLVMStripModuleDebugInfo(job->module);
    remove_unused(job);
    annotate_group_sizes(job);
}

// ---- Optimising and writing it

static void start(void)
{
    // LLVM's defaults unroll far less than NVIDIA's compiler, at a cost of up to 30%.
    const char *options[] = {"clbake-lower", "-unroll-threshold=3000", "-unroll-partial-threshold=300",
                             "-unroll-max-count=4"};
    LLVMParseCommandLineOptions(COUNT(options), options, "");
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
}

// In any smaller code model, LLVM turns tables of pointers into tables of distances, which PTX cannot hold.
static LLVMTargetMachineRef create_machine(const lowering *job, ptx_requirements target)
{
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), LLVMGetTarget(job->module),
                                   format("sm_%u", target.sm), format("+ptx%u", target.isa), LLVMCodeGenLevelAggressive,
                                   LLVMRelocDefault, LLVMCodeModelLarge);
}

static void write_ptx(lowering *job)
{
    run_passes(job->module, "function(scalarizer)", NULL);
    LLVMTargetMachineRef machine = create_machine(job, requirements_of(job->module));
    FOR_FUNCTIONS (function, job->module) {
        choose_instructions(job, function);
        divide_by_multiplying(function);
        if (!LLVMIsDeclaration(function)) {
            keep_wrapping_loops_rolled(function);
            hide_strided_counters(function);
        }
        if (is_unresolved(function))
            report_error(job, NULL, format("the PTX would refer to '%s', which nothing defines", name_of(function)));
    }
    pad_local_variables(job->module);
    mark_constants_for_ptx(job->module);
    name_for_joining(job);
    lay_out_tables(job->module);
    char *message = NULL;
    LLVMMemoryBufferRef written = NULL;
    if (!job->failed && LLVMTargetMachineEmitToMemoryBuffer(machine, job->module, LLVMAssemblyFile, &message, &written))
        fatal("cannot write PTX: %s", message);
    LLVMDisposeTargetMachine(machine);
    if (!written)
        return;
    buffer text = resolve_stand_ins(format("%.*s", (int)LLVMGetBufferSize(written), LLVMGetBufferStart(written)));
    text = widen_short_extremes(text);
    LLVMDisposeMemoryBuffer(written);
    put_output(job, "ptx", text.data, text.size);
}

static void lower(lowering *job)
{
    make_right(job);
    LLVMTargetMachineRef machine = create_machine(job, (ptx_requirements){PTX_SM, PTX_ISA});
    run_passes(job->module,
               job->unoptimised ? "default<O0>,function(sroa,instsimplify,simplifycfg),globaldce" : "default<O3>",
               machine);
    LLVMDisposeTargetMachine(machine);
    FOR_FUNCTIONS (function, job->module)
        if (!LLVMIsDeclaration(function) && !job->unoptimised)
            unroll_strided_loops(function);
    write_ptx(job);
}

// A division of constants would be exact where it was folded, and approximate where it was not.
static void settle(const lowering *job, LLVMValueRef kernel_function)
{
    run_function_passes(kernel_function, "scalarizer,dce");
    settle_divisions(job, kernel_function);
    hide_constant_operands(kernel_function);
}

const backend ptx_backend = {"ptx",          .constant_space = 4,      .writes_no_bitcode = true, .start = start,
                             .lower = lower, .forms = &nvidia_machine, .settle = settle};
