// Which loops of a plain form are unrolled before a driver sees them, and which it must leave rolled.
#include "llvm/spir/spir.h"

#include "llvm/forms/item.h"

// An array that stayed in memory would have each of its loads protected (loaded_values.c), at up to 15 times the cost.
void unroll_over_private_arrays(LLVMValueRef function)
{
    enum { DEEPEST = 3, LARGEST_UNROLLED = 400 };
    for (int depth = 0; depth < DEEPEST && unroll_loops_over_arrays(function, LARGEST_UNROLLED); depth++)
        run_function_passes(function, "instsimplify,simplifycfg,sroa,early-cse,adce");
}

// PoCL 3.1 unrolls no loop of a source, but all short ones of SPIR. It then lifts each trip's addresses over the
// barriers and keeps them in memory for every item, and it no longer vectorises an integer sum.
void keep_long_loops_rolled(LLVMValueRef function)
{
    enum { LONGEST_UNROLLED = 9 }; // times that the loop's test runs
    control_flow *flow = control_flow_of(function);
    FOR_BLOCKS (block, flow)
        if (loop_around(flow, block) == block && constant_trips(flow, block) > LONGEST_UNROLLED)
            forbid_unrolling(flow, block);
    control_flow_free(flow);
}
