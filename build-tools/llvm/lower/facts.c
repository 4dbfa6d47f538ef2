// Each operation permits some facts, and one that is not known permits none. A fact is proved when every operation
// that the kernel can reach permits it.
#include "llvm/lower/facts.h"

#include "llvm/lower/effects.h"
#include "llvm/lower/lower.h"

#include <string.h>

enum fact { IGNORES_GROUP, IGNORES_RANGE, WRITES_ONLY_ARGUMENTS, FACT_COUNT };

typedef struct permission {
    bool permits[FACT_COUNT];
} permission;

static const permission nothing = {{false}};
static const permission everything = {{true, true, true}};
static const permission sees_group = {{[WRITES_ONLY_ARGUMENTS] = true}};
static const permission sees_range = {{[IGNORES_GROUP] = true, [WRITES_ONLY_ARGUMENTS] = true}};
static const permission writes_elsewhere = {{[IGNORES_GROUP] = true, [IGNORES_RANGE] = true}};

// These see the work-group, and touch no memory but their operands'.
static const char group_builtins[] =
    "get_local_id get_local_size get_local_linear_id get_enqueued_local_size get_group_id get_num_groups barrier "
    "work_group_* async_work_group_* wait_group_events sub_group_* get_sub_group_* get_max_sub_group_size "
    "get_num_sub_groups get_enqueued_num_sub_groups";

// The first operation that withheld each fact, in words; NULL where none did.
typedef struct objections {
    const char *to[FACT_COUNT];
} objections;

static bool has_news(const objections *found, permission given)
{
    for (int f = 0; f < FACT_COUNT; f++)
        if (!given.permits[f] && !found->to[f])
            return true;
    return false;
}

static void object(objections *found, permission given, const char *reason)
{
    for (int f = 0; f < FACT_COUNT; f++)
        if (!given.permits[f] && !found->to[f])
            found->to[f] = reason;
}

// An atomic whose scope is the work-group is atomic only among the items that share one.
static bool spans_the_device(LLVMValueRef call)
{
    enum { DEVICE_SCOPE_VALUE = 2, ALL_DEVICES_SCOPE_VALUE = 3 }; // as in clang's header
    if (!strstr(name_of(callee_of(call)), "memory_scope"))
        return true;
    LLVMValueRef scope = LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1);
    unsigned long long value = LLVMIsAConstantInt(scope) ? LLVMConstIntGetZExtValue(scope) : 0;
    return value == DEVICE_SCOPE_VALUE || value == ALL_DEVICES_SCOPE_VALUE;
}

static permission permission_of_call(LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    if (!callee)
        return nothing;
    if (!LLVMIsDeclaration(callee))
        return everything; // its own instructions are looked at in turn
    switch (effect_of_builtin(callee)) {
    case EFFECT_NONE:
    case EFFECT_HINT:
    case EFFECT_MEMORY:
    case EFFECT_READS_ID: return everything;
    case EFFECT_SYNCHRONISES: return spans_the_device(call) ? everything : sees_group;
    case EFFECT_READS_RANGE: return sees_range;
    case EFFECT_OUTSIDE_MEMORY: return writes_elsewhere;
    default: return is_listed(source_name_of(callee), group_builtins) ? sees_group : nothing;
    }
}

static bool is_ordinary(LLVMValueRef instruction)
{
    return LLVMIsABinaryOperator(instruction) || LLVMIsAUnaryOperator(instruction) || LLVMIsACastInst(instruction) ||
           LLVMIsACmpInst(instruction) || LLVMIsASelectInst(instruction) || LLVMIsAPHINode(instruction) ||
           LLVMIsAFreezeInst(instruction) || LLVMIsAGetElementPtrInst(instruction) || LLVMIsAAllocaInst(instruction) ||
           LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction) || LLVMIsAExtractElementInst(instruction) ||
           LLVMIsAInsertElementInst(instruction) || LLVMIsAShuffleVectorInst(instruction) ||
           LLVMIsAExtractValueInst(instruction) || LLVMIsAInsertValueInst(instruction) ||
           LLVMIsABranchInst(instruction) || LLVMIsASwitchInst(instruction) || LLVMIsAReturnInst(instruction) ||
           LLVMIsAUnreachableInst(instruction);
}

static const char *describe(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    const char *what = "it has an operation that the analysis does not know";
    if (callee && effect_of_builtin(callee) == EFFECT_SYNCHRONISES)
        what = format("it calls %s with a scope narrower than the device", source_name_of(callee));
    else if (callee)
        what = format("it calls %s", source_name_of(callee));
    else if (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        what = "it has inline assembly";
    unsigned line = LLVMGetDebugLocLine(instruction);
    return line ? format("%s at line %u", what, line) : what;
}

static void examine_function(objections *found, LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function) {
        permission given = LLVMIsACallInst(instruction) ? permission_of_call(instruction)
                           : is_ordinary(instruction)   ? everything
                                                        : nothing;
        if (has_news(found, given))
            object(found, given, describe(instruction));
    }
}

static void examine_variable(objections *found, LLVMValueRef variable)
{
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == LOCAL_SPACE)
        object(found, sees_group, "it has local memory");
    else if (!LLVMIsGlobalConstant(variable))
        object(found, writes_elsewhere, "it uses a program-scope variable");
}

static void examine_parameters(objections *found, LLVMValueRef kernel_function)
{
    for (LLVMValueRef each = LLVMGetFirstParam(kernel_function); each; each = LLVMGetNextParam(each))
        if (LLVMGetTypeKind(LLVMTypeOf(each)) == LLVMPointerTypeKind &&
            LLVMGetPointerAddressSpace(LLVMTypeOf(each)) == LOCAL_SPACE)
            object(found, sees_group, "it takes local memory");
}

clb_facts prove_facts(LLVMValueRef kernel_function, values reached)
{
    objections found = {0};
    FOR_EACH (each, reached)
        if (LLVMIsAFunction(*each))
            examine_function(&found, *each);
        else if (LLVMIsAGlobalVariable(*each))
            examine_variable(&found, *each);
    examine_parameters(&found, kernel_function);

    strings reasons = {0};
    for (int f = 0; f < FACT_COUNT; f++)
        if (found.to[f])
            strings_add_once(&reasons, found.to[f]);
    return (clb_facts){.ignores_group = !found.to[IGNORES_GROUP],
                       .ignores_range = !found.to[IGNORES_RANGE],
                       .writes_only_arguments = !found.to[WRITES_ONLY_ARGUMENTS],
                       .unproved = strings_join(reasons, "; ")};
}
