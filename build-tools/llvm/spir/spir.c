// The back end for SPIR and for the SPIR-V translator: one optimised module, finished in two ways.
#include "llvm/spir/spir.h"

#include "llvm/forms/forms.h"
#include "llvm/lower/effects.h"

#include "llvm/lower/constants.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// ---- Making the module right

static void prepare(lowering *job)
{
    mend_clang_output(job);
    note_lack_of_doubles(job);
}

// LLVM, the translator and drivers each take a function for a builtin by its name alone.
static void rename_helpers(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function) && !is_kernel(function) && !strchr(name_of(function), '.')) {
            const char *name = format("%s.own", source_name_of(function));
            LLVMSetValueName2(function, name, strlen(name));
        }
}

static void make_right(lowering *job)
{
    check_spir_limits(job);
    check_initialisers(job);
    if (!job->debug)
        LLVMStripModuleDebugInfo(job->module);
    remove_unused(job);
    rename_helpers(job->module);
    encode_rings(job->module);
}

// ---- Optimising and writing it

// No instcombine and no vectoriser: they make integer widths and vector sizes that SPIR lacks, and the driver runs its
// own.
#define INLINING "always-inline,cgscc(inline,function(sroa,early-cse,simplifycfg)),globaldce"
#define TIDYING "function(instsimplify,loop-mssa(licm),gvn,sccp,dse,adce,simplifycfg),globaldce"
// SPIR-V before 1.4 cannot say how often to unroll, so such hints are carried out here.
#define UNROLLING                                                                                                      \
    "function(loop(loop-rotate),loop-unroll<O2;no-partial;no-peeling;no-runtime;no-upperbound>,simplifycfg,sroa)"
static const char cautious_passes[] = "always-inline,cgscc(inline,function(mem2reg,early-cse,adce)),globaldce";
static const char fewest_passes[] = "always-inline,function(mem2reg),globaldce";

static bool asks_for_unrolling(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        FOR_INSTRUCTIONS (instruction, function) {
            strings hints = loop_hints_of(instruction);
            FOR_EACH (hint, hints)
                if (after(*hint, "llvm.loop.unroll.") && !same(*hint, "llvm.loop.unroll.disable"))
                    return true;
        }
    return false;
}

// clang says of every builtin that work-items must reach it together, which keeps a loop from having a remainder.
static void free_independent_builtins(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        builtin_effect effect = LLVMIsDeclaration(function) ? effect_of_builtin(function) : EFFECT_UNKNOWN;
        if (effect == EFFECT_UNKNOWN || effect == EFFECT_SYNCHRONISES)
            continue;
        remove_attribute(function, "convergent");
        values calls = calls_of(function);
        FOR_EACH (call, calls)
            LLVMRemoveCallSiteEnumAttribute(*call, LLVMAttributeFunctionIndex, attribute_kind("convergent"));
    }
}

static void adopt_module(lowering *job, LLVMModuleRef module)
{
    LLVMDisposeModule(job->module);
    job->module = module;
    FOR_EACH (each, job->kernels)
        if (each->function)
            each->function = LLVMGetNamedFunction(module, each->name);
}

static void for_each_definition(LLVMModuleRef module, void (*change)(LLVMValueRef function))
{
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function))
            change(function);
}

static void optimise_plain_form(LLVMModuleRef module)
{
    bool has_hints = asks_for_unrolling(module);
    if (has_hints)
        free_independent_builtins(module);
    run_passes(module, has_hints ? INLINING "," UNROLLING : INLINING, NULL);
    for_each_definition(module, unroll_over_private_arrays);
    run_passes(module, TIDYING, NULL);
    for_each_definition(module, join_guards);
}

static void optimise(lowering *job)
{
    LLVMModuleRef untouched = LLVMCloneModule(job->module);
    if (job->unoptimised || is_fast_form(job))
        run_passes(job->module, fewest_passes, NULL);
    else
        optimise_plain_form(job->module);
    keep_sums_in_order(job->module);
    make_bounds_exclusive(job);
    if (restrict_to_spir(job->module)) {
        LLVMDisposeModule(untouched);
        return;
    }
    adopt_module(job, untouched);
    run_passes(job->module, cautious_passes, NULL);
    keep_sums_in_order(job->module);
    make_bounds_exclusive(job);
    restrict_to_spir(job->module);
}

static void write_translator_input(lowering *job)
{
    LLVMModuleRef module = LLVMCloneModule(job->module);
    finish_for_spirv(module, !job->unoptimised);
    mark_constants_for_spirv(module);
    if (job->debug) {
        put_bitcode(job, "for-spirv-debug", module);
        LLVMStripModuleDebugInfo(module);
    }
    put_bitcode(job, "for-spirv", module);
    LLVMDisposeModule(module);
}

static size_t count_definitions(LLVMModuleRef module)
{
    size_t count = 0;
    FOR_FUNCTIONS (function, module)
        count += !LLVMIsDeclaration(function);
    return count;
}

// Only this image goes round PoCL 3.1's faults.
static void write_spir_image(lowering *job)
{
    spell_out_printed_vectors(job->module);
    if (!is_fast_form(job) && !job->unoptimised)
        for_each_definition(job->module, keep_long_loops_rolled);
    size_t own = count_definitions(job->module);
    if (after(LLVMGetTarget(job->module), "spir64"))
        link_libraries(job);
    bool linked = count_definitions(job->module) > own;
    remove_unused(job);
    if (linked) {
        run_passes(job->module, fewest_passes, NULL);
        restrict_to_spir(job->module);
    }
    mark_constants_for_spir(job->module, CONSTANT_SPACE);
    put_bitcode(job, "spir", job->module);
}

void write_spir_outputs(lowering *job)
{
    write_translator_input(job);
    write_spir_image(job);
}

static void lower(lowering *job)
{
    make_right(job);
    optimise(job);
    write_spir_outputs(job);
}

const backend spir_backend = {"spir",         CONSTANT_SPACE,       GENERIC_SPACE, .prepare = prepare,
                              .lower = lower, .forms = &cpu_machine};
