#include "llvm/forms/predicates.h"

enum { LONGEST_ARM = 48 };

// PTX's name for the loaded type, and LLVM's for a register of it; NULL for a load that stays as it is.
static const char *const *register_for(const item_code *item, LLVMValueRef instruction)
{
    static const char *const kinds[][2] = {{"f32", "f"}, {"f64", "d"}, {"b32", "r"}, {"b64", "l"}};
    const LLVMTypeRef types[] = {LLVMFloatType(), LLVMDoubleType(), LLVMInt32Type(), LLVMInt64Type()};
    footprint touched = footprint_of(instruction);
    if (!LLVMIsALoadInst(instruction) || touched.unknown || (touched.read & item->written) ||
        LLVMGetPointerAddressSpace(LLVMTypeOf(address_of(instruction))) != GLOBAL_SPACE ||
        LLVMGetAlignment(instruction) < size_of(item->function, LLVMTypeOf(instruction)))
        return NULL;
    for (size_t i = 0; i < COUNT(types); i++)
        if (LLVMTypeOf(instruction) == types[i])
            return kinds[i];
    return NULL;
}

// The only assembly in a kernel with forms is its divisions, which cannot fault.
static bool can_always_run(const item_code *item, LLVMValueRef instruction)
{
    return is_safe_to_speculate(instruction) || register_for(item, instruction) || is_assembly(instruction);
}

static void predicate(const item_code *item, LLVMValueRef load, LLVMValueRef condition, bool when)
{
    const char *const *kind = register_for(item, load);
    LLVMValueRef inputs[] = {LLVMBuildZExt(builder_before(load), condition, LLVMInt32Type(), ""), address_of(load),
                             LLVMConstNull(LLVMTypeOf(load))};
    const char *text =
        format("{ .reg .pred p; setp.%s.b32 p, $1, 0; @p ld.global.%s $0, [$2]; }", when ? "ne" : "eq", kind[0]);
    replace_instruction(load, assembly_before(load, LLVMTypeOf(load), text, format("=%s,r,l,0", kind[1]), inputs,
                                              COUNT(inputs), false));
}

static bool flatten_arm(const item_code *item, LLVMValueRef branch, unsigned successor)
{
    LLVMBasicBlockRef arm = LLVMGetSuccessor(branch, successor);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(arm);
    unsigned length = 0, loads = 0;
    if (!is_plain_arm(arm))
        return false;
    FOR_BLOCK (instruction, arm) {
        loads += LLVMIsALoadInst(instruction) != NULL;
        // A load that is predicated already would need both conditions.
        bool is_predicated = is_assembly(instruction) && LLVMGetNumArgOperands(instruction) > 2;
        if (instruction != end && (!can_always_run(item, instruction) || is_predicated || ++length > LONGEST_ARM))
            return false;
    }
    for (LLVMValueRef next = LLVMGetFirstInstruction(arm), each; loads && (each = next) != end;) {
        next = LLVMGetNextInstruction(each);
        LLVMInstructionRemoveFromParent(each);
        LLVMInsertIntoBuilder(builder_before(branch), each);
        if (!is_safe_to_speculate(each) && LLVMIsALoadInst(each))
            predicate(item, each, LLVMGetCondition(branch), successor == 0);
    }
    return loads > 0;
}

bool predicate_loads(const item_code *item, bool only_in_loops)
{
    control_flow *flow = control_flow_of(item->function);
    bool any = false;
    FOR_BLOCKS (block, flow) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; LLVMIsABranchInst(branch) && LLVMIsConditional(branch) && i < 2; i++)
            if ((!only_in_loops || loop_around(flow, block)) &&
                loop_around(flow, block) == loop_around(flow, LLVMGetSuccessor(branch, i)))
                any |= flatten_arm(item, branch, i);
    }
    control_flow_free(flow);
    if (any)
        run_function_passes(item->function, "simplifycfg," LOWER_SWITCH_PASS ",loop-simplify,lcssa");
    return any;
}
