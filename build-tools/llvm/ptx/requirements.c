// What a module needs beyond the oldest processor and PTX version. LLVM does not let assembly be read back, so the
// library's is marked by the name of the function that holds it.
#include "llvm/ptx/ptx.h"

#include "builtins/nvidia/floor.h"

#include <string.h>

static const char needs_pascal[] = "__clbake_pascal_", reads_active_lanes[] = "__clbake_active_lanes";

static bool is_assembly(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

static void add_mark(LLVMValueRef call, const char *mark)
{
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateStringAttribute(LLVMGetGlobalContext(), mark, (unsigned)strlen(mark), "", 0));
}

static bool has_mark(LLVMValueRef instruction, const char *mark)
{
    return is_assembly(instruction) &&
           LLVMGetCallSiteStringAttribute(instruction, LLVMAttributeFunctionIndex, mark, (unsigned)strlen(mark));
}

void mark_library_assembly(LLVMValueRef function)
{
    const char *name = source_name_of(function);
    FOR_INSTRUCTIONS (instruction, function) {
        if (!is_assembly(instruction))
            continue;
        if (after(name, needs_pascal))
            add_mark(instruction, needs_pascal);
        if (same(name, reads_active_lanes)) {
            add_mark(instruction, reads_active_lanes);
            LLVMAddCallSiteAttribute(instruction, LLVMAttributeFunctionIndex,
                                     LLVMCreateEnumAttribute(LLVMGetGlobalContext(), attribute_kind("nomerge"), 0));
        } else { // clang says that work-items must reach all assembly together, which stops loops from unrolling
            LLVMRemoveCallSiteEnumAttribute(instruction, LLVMAttributeFunctionIndex, attribute_kind("convergent"));
        }
    }
}

static bool computes_with_halves(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    const char *called = callee_of(instruction) ? name_of(callee_of(instruction)) : "";
    return (opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || after(called, "llvm.fm")) &&
           LLVMTypeOf(instruction) == LLVMHalfType();
}

ptx_requirements requirements_of(LLVMModuleRef module)
{
    ptx_requirements needed = {PTX_SM, PTX_ISA};
    FOR_FUNCTIONS (function, module)
        FOR_INSTRUCTIONS (instruction, function) {
            if (has_mark(instruction, needs_pascal) || computes_with_halves(instruction))
                needed.sm = PTX_PASCAL_SM;
            if (has_mark(instruction, reads_active_lanes))
                needed.isa = PTX_ACTIVE_LANES_ISA;
        }
    return needed;
}
