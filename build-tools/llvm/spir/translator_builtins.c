// The builtins that the SPIR-V translator refuses, or gives another meaning.
#include "llvm/spir/spir.h"

#include <string.h>

// As clang's header has them.
enum { LOCAL_FENCE = 1, GLOBAL_FENCE = 2, IMAGE_FENCE = 4, ORDER_SEQ_CST = 5, SCOPE_ALL_DEVICES = 3 };
// As SPIR-V has them.
enum { SPIRV_DEVICE = 1, SPIRV_RELAXED = 0 };

static LLVMValueRef word(unsigned value)
{
    return LLVMConstInt(LLVMInt32Type(), value, false);
}

static values arguments_of(LLVMValueRef call)
{
    values arguments = {.count = LLVMGetNumArgOperands(call)};
    arguments.items = allocate(arguments.count * sizeof(LLVMValueRef));
    for (unsigned i = 0; i < arguments.count; i++)
        arguments.items[i] = LLVMGetOperand(call, i);
    return arguments;
}

// SPIR-V's instruction for one of OpenCL C 1.x's atomics, or NULL.
static const char *classic_instruction(const char *name, bool is_unsigned)
{
    static const char *const table[][3] = {
        {"add", "IAdd"},
        {"sub", "ISub"},
        {"inc", "IIncrement"},
        {"dec", "IDecrement"},
        {"and", "And"},
        {"or", "Or"},
        {"xor", "Xor"},
        {"min", "SMin", "UMin"},
        {"max", "SMax", "UMax"},
        {"xchg", "Exchange"},
        {"cmpxchg", "CompareExchange"},
    };
    const char *operation = after(name, "atomic_") ? after(name, "atomic_") : after(name, "atom_");
    for (size_t i = 0; operation && i < COUNT(table); i++)
        if (same(operation, table[i][0]))
            return format("__spirv_Atomic%s", table[i][is_unsigned && table[i][2] ? 2 : 1]);
    return NULL;
}

// The translator makes these atomic within a work-group only. In global memory they are so across the device.
static void widen_classic_atomic(LLVMValueRef call, LLVMValueRef builtin)
{
    const char *symbol = name_of(builtin);
    char type = symbol[strlen(symbol) - 1];
    const char *instruction = classic_instruction(source_name_of(builtin), type == 'j' || type == 'm');
    values given = arguments_of(call), arguments = {0};
    if (!instruction || !given.count || LLVMGetPointerAddressSpace(LLVMTypeOf(given.items[0])) == LOCAL_SPACE)
        return;
    buffer spelled = {0};
    buffer_print(&spelled, "_Z%zu%sPU3AS%u%cii", strlen(instruction), instruction,
                 LLVMGetPointerAddressSpace(LLVMTypeOf(given.items[0])), type);
    PUSH(&arguments, given.items[0]);
    PUSH(&arguments, word(SPIRV_DEVICE));
    PUSH(&arguments, word(SPIRV_RELAXED));
    if (given.count == 3) { // a second order, for failure
        PUSH(&arguments, word(SPIRV_RELAXED));
        buffer_print(&spelled, "i");
    }
    while (--given.count) { // the new value comes before the expected one
        PUSH(&arguments, given.items[given.count]);
        buffer_print(&spelled, "%c", type);
    }
    replace_instruction(call, call_builtin(builder_before(call), spelled.data, LLVMTypeOf(call), arguments.items,
                                           (unsigned)arguments.count));
}

// SPIR-V compares and exchanges integers only. OpenCL C compares a real's bits, so that is the same.
static void exchange_bits(LLVMValueRef call, LLVMValueRef builtin)
{
    values arguments = arguments_of(call);
    LLVMTypeRef real = LLVMTypeOf(arguments.items[2]);
    if (real != LLVMFloatType() && real != LLVMDoubleType())
        return;
    LLVMTypeRef bits = real == LLVMFloatType() ? LLVMInt32Type() : LLVMInt64Type();
    LLVMBuilderRef builder = builder_before(call);
    for (size_t i = 0; i < 3; i++) {
        LLVMTypeRef type =
            i < 2 ? LLVMPointerType(bits, LLVMGetPointerAddressSpace(LLVMTypeOf(arguments.items[i]))) : bits;
        arguments.items[i] = LLVMBuildBitCast(builder, arguments.items[i], type, "");
    }
    char *symbol = format("%s", name_of(builtin));
    for (char *at = strstr(symbol, "_Atomic"); at && *at && !after(at, "12memory_order"); at++)
        if (*at == 'f' || *at == 'd')
            *at = *at == 'f' ? 'i' : 'l';
    replace_instruction(call,
                        call_builtin(builder, symbol, LLVMTypeOf(call), arguments.items, (unsigned)arguments.count));
}

// Intel's CPU runtime has these for global and local pointers only.
static void narrow_real_extreme(LLVMValueRef call, LLVMValueRef builtin)
{
    LLVMValueRef pointer = LLVMGetOperand(call, 0);
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(base_of(pointer)));
    char *symbol = format("%s", name_of(builtin)), *generic = strstr(symbol, "PU3AS4");
    if (!generic || LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMIntegerTypeKind ||
        (space != GLOBAL_SPACE && space != LOCAL_SPACE))
        return;
    generic[strlen("PU3AS")] = (char)('0' + space);
    values arguments = arguments_of(call);
    LLVMBuilderRef builder = builder_before(call);
    arguments.items[0] = LLVMBuildAddrSpaceCast(builder, pointer, LLVMPointerType(LLVMTypeOf(call), space), "");
    replace_instruction(call,
                        call_builtin(builder, symbol, LLVMTypeOf(call), arguments.items, (unsigned)arguments.count));
}

static bool writes_and_reads_an_image(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (strstr(name_of(function), "_rw") && after(source_name_of(function), "write_image"))
            return true;
    return false;
}

static void settle(LLVMValueRef call, unsigned operand, unsigned strongest)
{
    if (!LLVMIsAConstantInt(LLVMGetOperand(call, operand)))
        LLVMSetOperand(call, operand, word(strongest));
}

// Orders and scopes must be constants. One that is chosen at run time becomes the strongest.
static void settle_order_and_scope(LLVMValueRef call, LLVMValueRef builtin)
{
    unsigned count = LLVMGetNumArgOperands(call);
    if (strstr(name_of(builtin), "12memory_scope"))
        settle(call, --count, SCOPE_ALL_DEVICES);
    if (!strstr(name_of(builtin), "12memory_order"))
        return;
    settle(call, --count, ORDER_SEQ_CST);
    if (after(source_name_of(builtin), "atomic_compare_exchange_"))
        settle(call, --count, ORDER_SEQ_CST);
}

static bool is_fence(const char *name)
{
    static const char *const fences[] = {"barrier",        "work_group_barrier", "sub_group_barrier",     "mem_fence",
                                         "read_mem_fence", "write_mem_fence",    "atomic_work_item_fence"};
    for (size_t i = 0; i < COUNT(fences); i++)
        if (same(name, fences[i]))
            return true;
    return false;
}

void rewrite_spirv_builtins(LLVMModuleRef module)
{
    FOR_FUNCTIONS (builtin, module) {
        if (!LLVMIsDeclaration(builtin))
            continue;
        const char *name = source_name_of(builtin);
        values calls = calls_of(builtin);
        FOR_EACH (call, calls) {
            settle_order_and_scope(*call, builtin);
            if (after(name, "atomic_compare_exchange_"))
                exchange_bits(*call, builtin);
            else if (after(name, "atomic_fetch_m"))
                narrow_real_extreme(*call, builtin);
            else if (is_fence(name))
                settle(*call, 0, LOCAL_FENCE | GLOBAL_FENCE | (writes_and_reads_an_image(module) ? IMAGE_FENCE : 0));
            else if (after(name, "atom"))
                widen_classic_atomic(*call, builtin);
        }
    }
    run_passes(module, "strip-dead-prototypes", NULL);
}
