// What each kernel reaches, needs and promises; and the faults that a driver would find only at run time.
#include "llvm/lower/steps.h"

#include "model/constants.h"
#include "llvm/lower/facts.h"

#include <llvm-c/Target.h>
#include <search.h>
#include <string.h>

// What one function or variable does by itself.
typedef struct node {
    LLVMValueRef value;
    values references, sites; // each function or variable that it names, and where it first does
    feature_set uses;
    LLVMValueRef first_use[FEATURE_COUNT];
    const kernel *visitor;
    bool on_path, checked;
} node;

typedef struct graph {
    lowering *job;
    void *nodes;
} graph;

static void add_references(node *from, LLVMValueRef value, LLVMValueRef site)
{
    if (LLVMIsAGlobalValue(value)) {
        if (!values_have(from->references, value)) {
            PUSH(&from->references, value);
            PUSH(&from->sites, site);
        }
    } else if (LLVMIsAConstant(value)) {
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            add_references(from, LLVMGetOperand(value, (unsigned)i), site);
    }
}

static void add_uses(node *user, feature_set uses, LLVMValueRef site)
{
    for (feature f = 0; uses && f < FEATURE_COUNT; f++)
        if ((uses & ONLY(f)) && (!user->first_use[f] ||
                                 (LLVMIsAInstruction(user->first_use[f]) && !LLVMGetDebugLocLine(user->first_use[f]))))
            user->first_use[f] = site;
    user->uses |= uses;
}

static unsigned space_of(LLVMValueRef variable)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
}

static bool is_program_variable(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && space_of(value) == GLOBAL_SPACE;
}

static void scan(const lowering *job, node *fresh)
{
    LLVMValueRef value = fresh->value;
    if (LLVMIsAGlobalVariable(value) && LLVMGetInitializer(value))
        add_references(fresh, LLVMGetInitializer(value), NULL);
    if (!LLVMIsAFunction(value))
        return;
    if (is_kernel(value))
        add_uses(fresh, features_of_signature(value), value);
    FOR_INSTRUCTIONS (instruction, value) {
        add_uses(fresh, features_of_instruction(job, instruction), instruction);
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            add_references(fresh, LLVMGetOperand(instruction, (unsigned)i), instruction);
    }
    for (size_t i = 0; i < fresh->references.count; i++)
        if (is_program_variable(fresh->references.items[i]))
            add_uses(fresh, ONLY(PROGRAM_VARIABLES), fresh->sites.items[i]);
}

static int by_value(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const node *)left)->value, b = (uintptr_t)((const node *)right)->value;
    return (a > b) - (a < b);
}

static node *node_of(graph *all, LLVMValueRef value)
{
    node key, **known = (key.value = value, tfind(&key, &all->nodes, by_value));
    if (known)
        return *known;
    node *fresh = allocate(sizeof *fresh);
    fresh->value = value;
    scan(all->job, fresh);
    tsearch(fresh, &all->nodes, by_value);
    return fresh;
}

// Builtins are overloaded, so their names are mangled, but for the few that clang calls by a plain name.
static bool is_undefined(const lowering *job, LLVMValueRef value)
{
    static const char *const plain[] = {"llvm.",         CONSTANT_FUNCTION, "__translate_sampler_initializer",
                                        "__to_",         "__read_pipe",     "__write_pipe",
                                        "__reserve_",    "__commit_",       "__get_pipe_",
                                        "__work_group_", "__sub_group_",    "__enqueue_kernel",
                                        "__get_kernel_"};
    const char *symbol = name_of(value);
    if (!LLVMIsDeclaration(value) || same(symbol, "printf"))
        return false;
    for (size_t i = 0; i < COUNT(plain); i++)
        if (after(symbol, plain[i]))
            return false;
    return !after(symbol, "_Z") || strings_have(job->declared, symbol);
}

static void check_reference(lowering *job, const node *target, LLVMValueRef site)
{
    const char *name = source_name_of(target->value);
    bool is_function = LLVMIsAFunction(target->value);
    if (is_undefined(job, target->value)) {
        const char *message =
            format("%s '%s' is declared but never defined", is_function ? "function" : "variable", name);
        report_error(job, site, message)->symbol = name_of(target->value);
    } else if (target->on_path && is_function && site) {
        report_error(job, site, format("this call makes '%s' recursive, and OpenCL C allows no recursion", name));
    } else if (is_function && site && callee_of(site) == target->value && !same(name, "printf") &&
               (LLVMGetCalledValue(site) != target->value ||
                LLVMGetCalledFunctionType(site) != LLVMGlobalGetValueType(target->value))) {
        report_error(job, site, format("'%s' is called with other types than it is defined with", name));
    }
}

static void walk(graph *all, kernel *from, node *at, LLVMValueRef first_use[FEATURE_COUNT])
{
    at->visitor = from;
    at->on_path = true;
    PUSH(&from->reached, at->value);
    from->uses |= at->uses;
    for (feature f = 0; f < FEATURE_COUNT; f++)
        if (!first_use[f])
            first_use[f] = at->first_use[f];
    for (size_t i = 0; i < at->references.count; i++) {
        node *next = node_of(all, at->references.items[i]);
        if (!at->checked)
            check_reference(all->job, next, at->sites.items[i]);
        if (next->visitor != from)
            walk(all, from, next, first_use);
    }
    at->checked = true;
    at->on_path = false;
}

static void measure(const lowering *job, kernel *subject)
{
    FOR_EACH (value, subject->reached) {
        if (!LLVMIsAGlobalVariable(*value))
            continue;
        uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(job->module), LLVMGlobalGetValueType(*value));
        if (space_of(*value) == LOCAL_SPACE)
            subject->local_bytes += size;
        else if (space_of(*value) == job->backend->constant_space)
            subject->constant_bytes += size;
    }
    clb_kernel_entry *entry = &subject->report.entry;
    entry->facts = prove_facts(subject->function, subject->reached);
    entry->hints.local_bytes = subject->local_bytes;
    values required = metadata_of(subject->function, "reqd_work_group_size");
    for (size_t d = 0; d < required.count && d < COUNT(entry->hints.required_size); d++)
        entry->hints.required_size[d] = (uint32_t)LLVMConstIntGetZExtValue(required.items[d]);
    subject->report.uses = subject->uses;
    subject->report.missing = subject->uses & job->lacks;
}

// In a slice, a kernel that is only there to be called by another is internal.
static void list_kernels(lowering *job)
{
    FOR_FUNCTIONS (function, job->module) {
        const char *name = format("%s", name_of(function));
        if (is_kernel(function) && (LLVMGetLinkage(function) != LLVMInternalLinkage || is_enqueued(function)))
            PUSH(&job->kernels, (kernel){name, function, .report.entry = {.name = name, .omitted = ""}});
        else if (!is_kernel(function) && !LLVMIsDeclaration(function) && metadata_of(function, "kernel_arg_type").items)
            report_error(job, function,
                         format("'%s' is a kernel with calling convention %u, which clbake does not know", name,
                                LLVMGetFunctionCallConv(function)));
    }
}

void analyse(lowering *job)
{
    list_kernels(job);
    graph all = {job, NULL};
    FOR_EACH (each, job->kernels) {
        LLVMValueRef first_use[FEATURE_COUNT] = {0};
        walk(&all, each, node_of(&all, each->function), first_use);
        if (job->failed)
            continue;
        measure(job, each);
        feature_set missing = each->report.missing;
        if (missing)
            leave_out(each, first_use[__builtin_ctzll(missing)],
                      format("it needs %s", strings_join(feature_names(missing), " and ")));
    }
}
