// In an unrolled loop that steps by the range's size, LLVM's strength reduction keeps a register for each load's index.
// The assembler then has none left to start the loads together. So such a loop's counter is hidden from it.
#include "llvm/ptx/ptx.h"

#include "llvm/forms/item.h"

static bool is_strided(control_flow *flow, LLVMBasicBlockRef loop)
{
    enum { FEWEST_LOADS = 4 };
    FOR_PHIS (phi, loop)
        if (LLVMGetTypeKind(LLVMTypeOf(phi)) == LLVMIntegerTypeKind && step_in_loop(flow, loop, phi))
            return false;
    loop_size size = measure_loop(flow, loop);
    return is_innermost(flow, loop) && size.loads >= FEWEST_LOADS && !size.calls;
}

void hide_strided_counters(LLVMValueRef function)
{
    values counters = {0};
    control_flow *flow = control_flow_of(function);
    FOR_BLOCKS (block, flow)
        if (loop_around(flow, block) == block && is_strided(flow, block))
            FOR_PHIS (phi, block)
                if (LLVMTypeOf(phi) == LLVMInt32Type())
                    PUSH(&counters, phi);
    control_flow_free(flow);
    FOR_EACH (counter, counters) {
        LLVMValueRef first = *counter;
        while (LLVMIsAPHINode(first))
            first = LLVMGetNextInstruction(first);
        LLVMValueRef copy = assembly_before(first, LLVMInt32Type(), "mov.b32 $0, $1;", "=r,r", counter, 1, false);
        LLVMReplaceAllUsesWith(*counter, copy);
        LLVMSetOperand(copy, 0, *counter);
    }
}
