// What each kernel reaches, needs and promises; and the faults that a driver would find only at run time.
#include "llvm/lower/lower.h"

#include "format/bundle.h"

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
    static const char *const plain[] = {"llvm.",
                                        "__translate_sampler_initializer",
                                        "__to_",
                                        "__read_pipe",
                                        "__write_pipe",
                                        "__reserve_",
                                        "__commit_",
                                        "__get_pipe_",
                                        "__work_group_",
                                        "__sub_group_",
                                        "__enqueue_kernel",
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
        cJSON *error = report_error(
            job, site, format("%s '%s' is declared but never defined", is_function ? "function" : "variable", name));
        json_set_text(error, "symbol", name_of(target->value));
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

static bool starts_with_any(const char *name, const char *const *starts)
{
    while (*starts && !after(name, *starts))
        starts++;
    return *starts != NULL;
}

static uint32_t flags_spoiled_by_call(const char *name)
{
    static const char *const by_group[] = {"get_group_id", "get_num_groups", NULL};
    static const char *const by_range[] = {"get_local_",
                                           "get_enqueued_",
                                           "get_global_size",
                                           "get_global_offset",
                                           "get_global_linear_id",
                                           "get_work_dim",
                                           "barrier",
                                           "work_group_",
                                           "async_work_group",
                                           "wait_group_events",
                                           "sub_group_",
                                           "get_sub_group",
                                           "get_max_sub_group",
                                           "get_num_sub_groups",
                                           "intel_",
                                           "llvm.nvvm.",
                                           "__work_group_",
                                           "__sub_group_",
                                           NULL};
    static const char *const with_effects[] = {"printf", "__write_pipe", "__read_pipe", "__enqueue_kernel", NULL};
    return (starts_with_any(name, by_group) ? CLB_SPLITTABLE | CLB_NO_GROUP_ID : 0) |
           (starts_with_any(name, by_range) ? CLB_SPLITTABLE : 0) |
           (starts_with_any(name, with_effects) ? CLB_NO_SIDE_EFFECTS : 0);
}

static bool has_assembly(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function)
        if (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
            return true;
    return false;
}

// An array of 32 elements or more may well have one for each work-item. Returns the power of two that fits, or 0.
static unsigned group_bound_of(LLVMTypeRef type)
{
    enum { LEAST = 5, MOST = 15 };
    uint64_t elements = 1;
    for (; LLVMGetTypeKind(type) == LLVMArrayTypeKind; type = LLVMGetElementType(type))
        elements *= LLVMGetArrayLength(type);
    unsigned power = 0;
    while (elements >>= 1)
        power++;
    return power >= LEAST && power <= MOST ? power : 0;
}

static uint32_t measure(const lowering *job, kernel *subject)
{
    uint32_t flags = CLB_SPLITTABLE | CLB_NO_LOCAL_ARRAYS | CLB_NO_GROUP_ID | CLB_NO_SIDE_EFFECTS;
    unsigned bound = 0;
    FOR_EACH (each, subject->reached) {
        LLVMValueRef value = *each;
        if (LLVMIsAFunction(value)) {
            flags &= LLVMIsDeclaration(value) ? ~flags_spoiled_by_call(source_name_of(value))
                     : has_assembly(value)    ? 0
                                              : ~0u;
            continue;
        }
        uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(job->module), LLVMGlobalGetValueType(value));
        if (space_of(value) == LOCAL_SPACE) {
            unsigned own = group_bound_of(LLVMGlobalGetValueType(value));
            bound = own && (!bound || own < bound) ? own : bound;
            subject->local_bytes += size;
            flags &= ~(uint32_t)(CLB_SPLITTABLE | CLB_NO_LOCAL_ARRAYS);
        } else if (space_of(value) == job->backend->constant_space) {
            subject->constant_bytes += size;
        } else if (is_program_variable(value)) {
            flags &= ~(uint32_t)CLB_NO_SIDE_EFFECTS;
        }
    }
    for (LLVMValueRef parameter = LLVMGetFirstParam(subject->function); parameter;
         parameter = LLVMGetNextParam(parameter))
        if (LLVMGetTypeKind(LLVMTypeOf(parameter)) == LLVMPointerTypeKind && space_of(parameter) == LOCAL_SPACE)
            flags &= ~(uint32_t)CLB_SPLITTABLE;
    return flags | bound << CLB_GROUP_BOUND_SHIFT;
}

void analyse(lowering *job)
{
    FOR_FUNCTIONS (function, job->module)
        if (is_kernel(function))
            PUSH(&job->kernels, (kernel){.name = format("%s", name_of(function)),
                                         .function = function,
                                         .report = cJSON_CreateObject()});
    graph all = {job, NULL};
    FOR_EACH (each, job->kernels) {
        LLVMValueRef first_use[FEATURE_COUNT] = {0};
        walk(&all, each, node_of(&all, each->function), first_use);
        json_set_text(each->report, "name", each->name);
        if (job->errors->child)
            continue;
        json_set_number(each->report, "flags", measure(job, each));
        json_set_number(each->report, "uses", (double)each->uses);
        json_set_number(each->report, "local_bytes", (double)each->local_bytes);
        strings sides = {0};
        values required = metadata_of(each->function, "reqd_work_group_size");
        FOR_EACH (side, required)
            PUSH(&sides, format("%llu", LLVMConstIntGetZExtValue(*side)));
        json_set_text(each->report, "group_size", strings_join(sides, ","));
        feature_set missing = each->uses & job->lacks;
        if (missing) {
            json_set_number(each->report, "missing", (double)missing);
            leave_out(each, first_use[__builtin_ctzll(missing)],
                      format("it needs %s", strings_join(feature_names(missing), " and ")));
        }
    }
}
