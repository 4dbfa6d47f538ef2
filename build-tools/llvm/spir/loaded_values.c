// PoCL 7.1 cuts a kernel into regions, at its barriers and around its loops. Where a value crosses from one to another,
// it repeats the load that the value came from, even if the memory has changed since. It never repeats a call, so each
// load that could suffer goes through max(bits, 0), with a zero that no compiler knows before the launch.
#include "llvm/spir/spir.h"

#include <llvm-c/Target.h>
#include <string.h>

// A stretch of instructions, by their positions; both ends are included.
typedef struct span {
    size_t first, last;
} span;

typedef struct store_site {
    size_t position;
    LLVMValueRef pointer; // NULL: anywhere
} store_site;

typedef struct survey {
    LLVMValueRef function;
    numbering order;
    size_t *needed_until; // for each instruction, the last position that uses a value computed from it
    ARRAY(span) loops;
    ARRAY(size_t) barriers;
    ARRAY(store_site) stores;
    LLVMValueRef zero;
} survey;

static const char *builtin_called_by(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    return callee && LLVMIsDeclaration(callee) ? source_name_of(callee) : "";
}

// The pointer that a load reads through, or NULL.
static LLVMValueRef pointer_read_by(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return LLVMGetVolatile(instruction) ? NULL : LLVMGetOperand(instruction, 0);
    return after(builtin_called_by(instruction), "vload") ? LLVMGetOperand(instruction, 1) : NULL;
}

static void survey_call(survey *found, LLVMValueRef call, size_t position)
{
    const char *name = builtin_called_by(call);
    if (!*name || same(name, "barrier") || (strstr(name, "_group_") && !after(name, "get_")))
        PUSH(&found->barriers, position);
    if (!*name)
        PUSH(&found->stores, (store_site){position, NULL});
    unsigned written = after(name, "vload") ? 0 : LLVMIsAMemIntrinsic(call) ? 1 : LLVMGetNumArgOperands(call);
    for (unsigned i = 0; *name && i < written; i++)
        if (is_pointer(LLVMGetOperand(call, i)))
            PUSH(&found->stores, (store_site){position, LLVMGetOperand(call, i)});
}

static void survey_instructions(survey *found)
{
    for (size_t at = 0; at < found->order.instructions.count; at++) {
        LLVMValueRef instruction = found->order.instructions.items[at];
        if (LLVMIsAStoreInst(instruction))
            PUSH(&found->stores, (store_site){at, LLVMGetOperand(instruction, 1)});
        else if (LLVMIsACallInst(instruction))
            survey_call(found, instruction, at);
        for (unsigned i = 0; LLVMIsABranchInst(instruction) && i < LLVMGetNumSuccessors(instruction); i++) {
            size_t target = position_of_block(&found->order, LLVMGetSuccessor(instruction, i));
            if (target <= at)
                PUSH(&found->loops, (span){target, at});
        }
    }
}

// One past the last instruction: the value leaves a helper, for a caller that may do anything.
static size_t beyond(const survey *found)
{
    return found->order.instructions.count;
}

static size_t needed_through(const survey *found, LLVMValueRef value, LLVMValueRef user)
{
    size_t at = position_of(&found->order, user);
    if (LLVMIsAReturnInst(user))
        return beyond(found);
    if (LLVMIsAPHINode(user)) { // PoCL keeps a phi's own value
        size_t last = 0;
        for (unsigned i = 0; i < LLVMCountIncoming(user); i++) {
            size_t edge = position_of(&found->order, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, i)));
            last = LLVMGetIncomingValue(user, i) == value && edge > last ? edge : last;
        }
        return last;
    }
    if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == value) { // the driver may turn an array into values
        LLVMValueRef base = base_of(LLVMGetOperand(user, 1));
        if (LLVMIsAAllocaInst(base) && found->needed_until[position_of(&found->order, base)] > at)
            return found->needed_until[position_of(&found->order, base)];
        bool is_callers = LLVMIsAArgument(base) && !is_kernel(found->function);
        return is_callers ? beyond(found) : at;
    }
    return found->needed_until[at];
}

static void find_last_uses(survey *found)
{
    size_t count = found->order.instructions.count;
    found->needed_until = allocate(count * sizeof *found->needed_until);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t at = count; at--;) {
            LLVMValueRef value = found->order.instructions.items[at];
            size_t last = at;
            for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
                size_t through = needed_through(found, value, LLVMGetUser(use));
                last = through > last ? through : last;
            }
            grew |= last > found->needed_until[at];
            found->needed_until[at] = last;
        }
    }
}

static bool is_own_object(LLVMValueRef base)
{
    return LLVMIsAAllocaInst(base) || LLVMIsAGlobalVariable(base);
}

static bool may_overlap(LLVMValueRef a, LLVMValueRef b)
{
    a = base_of(a);
    b = base_of(b);
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(a)), other = LLVMGetPointerAddressSpace(LLVMTypeOf(b));
    if (space != other)
        return space == GENERIC_SPACE || other == GENERIC_SPACE;
    return a == b || !is_own_object(a) || !is_own_object(b);
}

static bool is_written_within(const survey *found, LLVMValueRef pointer, span when)
{
    FOR_EACH (store, found->stores)
        if (store->position >= when.first && store->position <= when.last &&
            (!store->pointer || may_overlap(pointer, store->pointer)))
            return true;
    return false;
}

static bool could_suffer(const survey *found, LLVMValueRef pointer, size_t at)
{
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == CONSTANT_SPACE)
        return false;
    span live = {at + 1, found->needed_until[at]};
    if (live.last == beyond(found) && !LLVMIsAAllocaInst(base_of(pointer)))
        return true;
    // A value that is used in a later loop is needed until that loop ends.
    bool crosses_loop = false;
    for (size_t before = 0; before != live.last;) {
        before = live.last;
        FOR_EACH (loop, found->loops) {
            bool enters = loop->first >= live.first && loop->first <= live.last;
            crosses_loop |= enters || (loop->last >= live.first && loop->last < live.last);
            live.last = enters && loop->last > live.last ? loop->last : live.last;
        }
    }
    // Past a barrier, other work-items may have come to any store.
    FOR_EACH (barrier, found->barriers)
        if (*barrier >= live.first && *barrier <= live.last)
            return is_written_within(found, pointer, (span){0, beyond(found)});
    return crosses_loop && is_written_within(found, pointer, live);
}

static LLVMValueRef unknown_zero(survey *found)
{
    if (found->zero)
        return found->zero;
    LLVMValueRef first = first_instruction(found->function), dimension = LLVMConstNull(LLVMInt32Type());
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMBuilderRef builder = builder_before(first);
    LLVMValueRef size = call_builtin(builder, "_Z14get_local_sizej", LLVMInt64Type(), &dimension, 1);
    return found->zero = LLVMBuildAShr(builder, size, LLVMConstInt(LLVMInt64Type(), 32, false), "");
}

static void protect(survey *found, LLVMValueRef load)
{
    LLVMTypeRef type = LLVMTypeOf(load), scalar = scalar_type_of(type);
    LLVMTypeKind kind = LLVMGetTypeKind(scalar);
    if (kind == LLVMPointerTypeKind || kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind ||
        scalar == LLVMInt1Type()) {
        LLVMSetVolatile(load, true); // PoCL repeats no such load either
        return;
    }
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(found->function));
    LLVMTypeRef integer = LLVMIntType((unsigned)LLVMSizeOfTypeInBits(layout, scalar));
    LLVMTypeRef integers = type == scalar ? integer : LLVMVectorType(integer, LLVMGetVectorSize(type));
    LLVMValueRef zero = unknown_zero(found);
    LLVMBuilderRef builder = builder_before(LLVMGetNextInstruction(load));
    LLVMValueRef stand_in = LLVMBuildFreeze(builder, LLVMGetUndef(type), "");
    LLVMValueRef bits = LLVMBuildBitCast(builder, stand_in, integers, "");
    zero = splat(builder, LLVMBuildIntCast2(builder, zero, integer, true, ""), integers);
    LLVMReplaceAllUsesWith(
        load, LLVMBuildBitCast(builder, call_integer_builtin(builder, "max", false, bits, zero), type, ""));
    replace_instruction(stand_in, load);
}

void protect_loaded_values(LLVMValueRef function)
{
    if (!after(LLVMGetTarget(LLVMGetGlobalParent(function)), "spir64"))
        return;
    survey found = {function, .order = number_instructions(function)};
    survey_instructions(&found);
    find_last_uses(&found);
    values loads = {0};
    for (size_t at = 0; at < found.order.instructions.count; at++) {
        LLVMValueRef pointer = pointer_read_by(found.order.instructions.items[at]);
        if (pointer && could_suffer(&found, pointer, at))
            PUSH(&loads, found.order.instructions.items[at]);
    }
    FOR_EACH (load, loads)
        protect(&found, *load);
}
