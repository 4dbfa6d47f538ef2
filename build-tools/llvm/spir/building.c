// Building blocks for the rewrites of this folder.
#include "llvm/spir/spir.h"

#include <stdlib.h>
#include <string.h>

struct numbered {
    uintptr_t address;
    size_t position;
};

static int by_address(const void *left, const void *right)
{
    uintptr_t a = ((const struct numbered *)left)->address, b = ((const struct numbered *)right)->address;
    return (a > b) - (a < b);
}

numbering number_instructions(LLVMValueRef function)
{
    numbering order = {0};
    FOR_INSTRUCTIONS (instruction, function)
        PUSH(&order.instructions, instruction);
    order.by_address = allocate(order.instructions.count * sizeof *order.by_address);
    for (size_t i = 0; i < order.instructions.count; i++)
        order.by_address[i] = (struct numbered){(uintptr_t)order.instructions.items[i], i};
    qsort(order.by_address, order.instructions.count, sizeof *order.by_address, by_address);
    return order;
}

size_t position_of(const numbering *order, LLVMValueRef instruction)
{
    const struct numbered key = {.address = (uintptr_t)instruction};
    const struct numbered *found = bsearch(&key, order->by_address, order->instructions.count, sizeof key, by_address);
    return found ? found->position : 0;
}

size_t position_of_block(const numbering *order, LLVMBasicBlockRef block)
{
    return position_of(order, LLVMGetFirstInstruction(block));
}

LLVMValueRef call_builtin(LLVMBuilderRef builder, const char *symbol, LLVMTypeRef result, LLVMValueRef *arguments,
                          unsigned count)
{
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMTypeRef *types = allocate(count * sizeof(LLVMTypeRef));
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef builtin = LLVMGetNamedFunction(module, symbol);
    if (!builtin) {
        LLVMSetFunctionCallConv(builtin = LLVMAddFunction(module, symbol, type), LLVMSPIRFUNCCallConv);
        add_attribute(builtin, "convergent");
        add_attribute(builtin, "nounwind");
    }
    LLVMValueRef call = LLVMBuildCall2(builder, type, builtin, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

LLVMValueRef call_integer_builtin(LLVMBuilderRef builder, const char *name, bool is_signed, LLVMValueRef x,
                                  LLVMValueRef y)
{
    LLVMTypeRef type = LLVMTypeOf(x), scalar = scalar_type_of(type);
    unsigned bits = LLVMGetIntTypeWidth(scalar);
    const char *letters = bits == 8 ? "hc" : bits == 16 ? "ts" : bits == 32 ? "ji" : "ml";
    char letter = letters[is_signed];
    const char *parameters =
        type == scalar ? format("%c%c", letter, letter) : format("Dv%u_%cS_", LLVMGetVectorSize(type), letter);
    return call_builtin(builder, format("_Z%zu%s%s", strlen(name), name, parameters), type, (LLVMValueRef[]){x, y}, 2);
}

LLVMValueRef copy_of(LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMValueRef always = splat(builder, LLVMConstAllOnes(LLVMInt1Type()), LLVMTypeOf(value));
    LLVMValueRef stand_in = LLVMBuildFreeze(builder, value, "");
    LLVMValueRef copy = LLVMBuildSelect(builder, always, stand_in, stand_in, "");
    replace_instruction(stand_in, value);
    return copy;
}

bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

unsigned loop_metadata_kind(void)
{
    return LLVMGetMDKindID("llvm.loop", strlen("llvm.loop"));
}

static values operands_of_node(LLVMValueRef node)
{
    values operands = {.count = LLVMIsAMDNode(node) ? LLVMGetMDNodeNumOperands(node) : 0};
    operands.items = allocate(operands.count * sizeof(LLVMValueRef));
    if (operands.count)
        LLVMGetMDNodeOperands(node, operands.items);
    return operands;
}

strings loop_hints_of(LLVMValueRef branch)
{
    strings names = {0};
    LLVMValueRef loop = LLVMIsABranchInst(branch) ? LLVMGetMetadata(branch, loop_metadata_kind()) : NULL;
    values hints = loop ? operands_of_node(loop) : (values){0};
    FOR_EACH (hint, hints) {
        values parts = *hint && *hint != loop ? operands_of_node(*hint) : (values){0};
        if (parts.count && parts.items[0])
            PUSH(&names, metadata_text(parts.items[0]));
    }
    return names;
}

// The C API cannot change a phi's predecessor, so the phi is made again.
static void reroute_phi(LLVMValueRef phi, LLVMBasicBlockRef from, LLVMBasicBlockRef through)
{
    LLVMValueRef rerouted = LLVMBuildPhi(builder_before(phi), LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        if (block == from) {
            block = through;
            from = NULL;
        }
        LLVMAddIncoming(rerouted, &value, &block, 1);
    }
    replace_instruction(phi, rerouted);
}

LLVMValueRef split_edge(LLVMValueRef branch, unsigned successor)
{
    LLVMBasicBlockRef from = LLVMGetInstructionParent(branch), to = LLVMGetSuccessor(branch, successor);
    LLVMBasicBlockRef through = LLVMAppendBasicBlock(function_of(branch), "");
    LLVMMoveBasicBlockAfter(through, from);
    LLVMBuilderRef builder = builder_before(branch);
    LLVMPositionBuilderAtEnd(builder, through);
    LLVMValueRef onward = LLVMBuildBr(builder, to);
    LLVMSetSuccessor(branch, successor, through);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to), next; LLVMIsAPHINode(phi); phi = next) {
        next = LLVMGetNextInstruction(phi);
        reroute_phi(phi, from, through);
    }
    return onward;
}

LLVMValueRef rewritten(LLVMValueRef constant, constant_rewrite *rewrite, const void *context)
{
    if (!LLVMIsAConstantExpr(constant) && !LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant))
        return rewrite(constant, context);
    LLVMTypeRef type = LLVMTypeOf(constant);
    unsigned count = (unsigned)LLVMGetNumOperands(constant);
    LLVMValueRef *parts = allocate(count * sizeof(LLVMValueRef));
    bool changed = false;
    for (unsigned i = 0; i < count; i++) {
        parts[i] = rewritten(LLVMGetOperand(constant, i), rewrite, context);
        changed |= parts[i] != LLVMGetOperand(constant, i);
    }
    if (!changed)
        return rewrite(constant, context);
    if (LLVMIsAConstantStruct(constant))
        constant = LLVMConstNamedStruct(type, parts, count);
    else if (LLVMIsAConstantArray(constant))
        constant = LLVMConstArray(LLVMGetElementType(type), parts, count);
    else if (LLVMGetConstOpcode(constant) == LLVMGetElementPtr)
        constant = LLVMConstGEP2(LLVMGetGEPSourceElementType(constant), parts[0], parts + 1, count - 1);
    else if (count == 1 && is_pointer(parts[0]))
        constant = LLVMConstPointerCast(parts[0], type);
    return rewrite(constant, context);
}
