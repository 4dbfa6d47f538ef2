#include "llvm/lower/ir.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

LLVMValueRef first_instruction(LLVMValueRef function)
{
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

LLVMValueRef next_instruction(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    LLVMBasicBlockRef block = next ? NULL : LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : next;
}

LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

const char *name_of(LLVMValueRef value)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

const char *source_name_of(LLVMValueRef function)
{
    const char *symbol = name_of(function), *mangled = after(symbol, "_Z");
    if (!mangled)
        return symbol;
    char *name = NULL;
    long length = strtol(mangled + (*mangled == 'L'), &name, 10);
    return length > 0 ? format("%.*s", (int)length, name) : symbol;
}

bool is_kernel(LLVMValueRef function)
{
    unsigned convention = LLVMGetFunctionCallConv(function);
    return !LLVMIsDeclaration(function) &&
           (convention == LLVMSPIRKERNELCallConv || convention == LLVMPTXKernelCallConv ||
            convention == LLVMAMDGPUKERNELCallConv);
}

bool is_enqueued(LLVMValueRef function)
{
    for (LLVMUseRef use = is_kernel(function) ? LLVMGetFirstUse(function) : NULL; use; use = LLVMGetNextUse(use))
        if (callee_of(LLVMGetUser(use)) != function)
            return true;
    return false;
}

LLVMValueRef callee_of(LLVMValueRef instruction)
{
    LLVMValueRef called = LLVMIsACallInst(instruction) ? global_behind(LLVMGetCalledValue(instruction)) : NULL;
    return called ? LLVMIsAFunction(called) : NULL;
}

values calls_of(LLVMValueRef function)
{
    values calls = {0};
    for (LLVMUseRef use = function ? LLVMGetFirstUse(function) : NULL; use; use = LLVMGetNextUse(use))
        if (callee_of(LLVMGetUser(use)) == function)
            PUSH(&calls, LLVMGetUser(use));
    return calls;
}

LLVMValueRef global_behind(LLVMValueRef pointer)
{
    while (LLVMIsAConstantExpr(pointer)) {
        for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
            if (!LLVMIsNull(LLVMGetOperand(pointer, (unsigned)i)))
                return NULL;
        pointer = LLVMGetOperand(pointer, 0);
    }
    return LLVMIsAGlobalValue(pointer);
}

static bool leads_to(LLVMValueRef constant, LLVMValueRef goal, values *seen)
{
    if (constant == goal)
        return true;
    if (LLVMIsAGlobalValue(constant)) {
        FOR_EACH (known, *seen)
            if (*known == constant)
                return false;
        PUSH(seen, constant);
    }
    for (int i = 0; i < LLVMGetNumOperands(constant); i++) // a variable's operand is its initialiser
        if (leads_to(LLVMGetOperand(constant, (unsigned)i), goal, seen))
            return true;
    return false;
}

bool points_to_itself(LLVMValueRef variable)
{
    return LLVMGetInitializer(variable) && leads_to(LLVMGetInitializer(variable), variable, &(values){0});
}

values metadata_of(LLVMValueRef function, const char *kind)
{
    values operands = {0};
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == LLVMGetMDKindID(kind, (unsigned)strlen(kind))) {
            LLVMValueRef node =
                LLVMMetadataAsValue(LLVMGetGlobalContext(), LLVMValueMetadataEntriesGetMetadata(entries, i));
            operands.count = LLVMGetMDNodeNumOperands(node);
            operands.items = allocate(operands.count * sizeof(LLVMValueRef));
            LLVMGetMDNodeOperands(node, operands.items);
        }
    LLVMDisposeValueMetadataEntries(entries);
    return operands;
}

const char *metadata_text(LLVMValueRef operand)
{
    unsigned length = 0;
    const char *text = LLVMGetMDString(operand, &length);
    return text ? format("%.*s", (int)length, text) : "";
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void remove_attribute(LLVMValueRef function, const char *name)
{
    unsigned kind = attribute_kind(name);
    if (kind)
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
    else
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, (unsigned)strlen(name));
}

void add_attribute(LLVMValueRef function, const char *name)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(LLVMGetGlobalContext(), attribute_kind(name), 0));
}

void force_inline(LLVMValueRef function)
{
    remove_attribute(function, "noinline");
    remove_attribute(function, "optnone");
    add_attribute(function, "alwaysinline");
}

LLVMBuilderRef builder_before(LLVMValueRef instruction)
{
    static LLVMBuilderRef builder;
    if (!builder)
        builder = LLVMCreateBuilder();
    LLVMPositionBuilderBefore(builder, instruction);
    return builder;
}

LLVMValueRef assembly_before(LLVMValueRef instruction, LLVMTypeRef result, const char *text, const char *constraints,
                             LLVMValueRef *inputs, unsigned count, bool has_effects)
{
    LLVMTypeRef *types = allocate(count * sizeof(LLVMTypeRef));
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(inputs[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef code = LLVMGetInlineAsm(type, (char *)text, strlen(text), (char *)constraints, strlen(constraints),
                                         has_effects, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(builder_before(instruction), type, code, inputs, count, "");
    const char *const attributes[] = {"nounwind", "willreturn", NO_MEMORY_ATTRIBUTE};
    for (size_t i = 0; i < (has_effects ? 2 : COUNT(attributes)); i++)
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                                 LLVMCreateEnumAttribute(LLVMGetGlobalContext(), attribute_kind(attributes[i]), 0));
    return call;
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef with)
{
    if (with)
        LLVMReplaceAllUsesWith(instruction, with);
    LLVMInstructionEraseFromParent(instruction);
}

LLVMTypeRef scalar_type_of(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

LLVMValueRef base_of(LLVMValueRef pointer)
{
    for (;; pointer = LLVMGetOperand(pointer, 0)) {
        LLVMOpcode opcode =
            LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : LLVMGetInstructionOpcode(pointer);
        if (opcode != LLVMGetElementPtr && opcode != LLVMBitCast && opcode != LLVMAddrSpaceCast)
            return pointer;
    }
}

LLVMValueRef splat(LLVMBuilderRef builder, LLVMValueRef scalar, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return scalar;
    unsigned size = LLVMGetVectorSize(type);
    LLVMValueRef blank = LLVMGetUndef(LLVMVectorType(LLVMTypeOf(scalar), size));
    LLVMValueRef first = LLVMBuildInsertElement(builder, blank, scalar, LLVMConstNull(LLVMInt32Type()), "");
    return LLVMBuildShuffleVector(builder, first, blank, LLVMConstNull(LLVMVectorType(LLVMInt32Type(), size)), "");
}

LLVMModuleRef parse_module(buffer bitcode)
{
    LLVMMemoryBufferRef contents = LLVMCreateMemoryBufferWithMemoryRange(bitcode.data, bitcode.size, "", false);
    LLVMModuleRef module = NULL;
    if (LLVMParseBitcode2(contents, &module))
        fatal("the input is not bitcode that LLVM %d reads", LLVM_VERSION_MAJOR);
    LLVMDisposeMemoryBuffer(contents);
    return module;
}

buffer bitcode_of(LLVMModuleRef module)
{
    LLVMMemoryBufferRef written = LLVMWriteBitcodeToMemoryBuffer(module);
    buffer bitcode = buffer_copy(LLVMGetBufferStart(written), LLVMGetBufferSize(written));
    LLVMDisposeMemoryBuffer(written);
    return bitcode;
}

void run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, false);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
    LLVMPassBuilderOptionsSetSLPVectorization(options, false);
    LLVMErrorRef error = LLVMRunPasses(module, passes, machine, options);
    if (error)
        fatal("LLVM refused the passes %s: %s", passes, LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}
