#include "llvm/forms/item.h"

#include "llvm/lower/effects.h"
#include "llvm/lower/lower.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define ITEM_ID "__clbake_item_id"

enum { MOST_SPECULATED = 32, DEEPEST_UNROLLED = 3 };

// None of these makes a type or an intrinsic that SPIR lacks, or changes a rounding.
static const char cleaning[] = "function(sroa,early-cse,instsimplify,simplifycfg,mldst-motion,"
                               "loop-mssa(licm,loop-rotate,licm),gvn,loop-mssa(licm),dse,adce,simplifycfg,"
                               "loop-simplify,lcssa)";
static const char finishing[] = "function(early-cse,adce,simplifycfg," LOWER_SWITCH_PASS ",loop-simplify,lcssa)";

int item_dimension(LLVMValueRef value)
{
    LLVMValueRef callee = LLVMIsAInstruction(value) ? callee_of(value) : NULL;
    return callee && same(name_of(callee), ITEM_ID) ? (int)LLVMConstIntGetZExtValue(LLVMGetOperand(value, 0)) : -1;
}

// ---- The signature

static void copy_attributes(LLVMValueRef to, LLVMValueRef from, LLVMAttributeIndex index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    LLVMAttributeRef *attributes = allocate(count * sizeof(LLVMAttributeRef));
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

static void describe_range_arguments(LLVMValueRef function, LLVMValueRef kernel_function)
{
    static const struct {
        const char *kind, *text; // without a text, the number 0
    } lists[] = {{"kernel_arg_addr_space", NULL},  {"kernel_arg_access_qual", "none"}, {"kernel_arg_type", "uint"},
                 {"kernel_arg_base_type", "uint"}, {"kernel_arg_type_qual", ""},       {"kernel_arg_name", "range"}};
    for (size_t i = 0; i < COUNT(lists); i++) {
        values own = metadata_of(kernel_function, lists[i].kind), all = {0};
        FOR_EACH (entry, own)
            PUSH(&all, *entry);
        const char *text = lists[i].text;
        for (int added = 0; own.count && added < CLB_FORM_RANGE_ARGUMENTS; added++)
            PUSH(&all, text ? LLVMMDString(text, (unsigned)strlen(text)) : constant_32(0));
        if (own.count)
            set_metadata(function, lists[i].kind, all);
    }
}

// Moves the kernel's body to a function that takes the range too, and gives it the kernel's place.
static LLVMValueRef add_range_arguments(LLVMValueRef kernel_function)
{
    unsigned own = LLVMCountParams(kernel_function), count = own + CLB_FORM_RANGE_ARGUMENTS;
    LLVMTypeRef *types = allocate(count * sizeof(LLVMTypeRef));
    for (unsigned i = 0; i < count; i++)
        types[i] = i < own ? LLVMTypeOf(LLVMGetParam(kernel_function, i)) : LLVMInt32Type();
    LLVMValueRef function = LLVMAddFunction(LLVMGetGlobalParent(kernel_function), "",
                                            LLVMFunctionType(LLVMVoidType(), types, count, false));
    LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(kernel_function));
    copy_attributes(function, kernel_function, LLVMAttributeFunctionIndex);
    for (unsigned i = 0; i < own; i++) {
        copy_attributes(function, kernel_function, i + 1);
        LLVMReplaceAllUsesWith(LLVMGetParam(kernel_function, i), LLVMGetParam(function, i));
    }
    describe_range_arguments(function, kernel_function);
    if (LLVMGetSubprogram(kernel_function))
        LLVMSetSubprogram(function, LLVMGetSubprogram(kernel_function));
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(kernel_function));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
    }
    const char *name = format("%s", name_of(kernel_function));
    LLVMDeleteFunction(kernel_function);
    LLVMSetValueName2(function, name, strlen(name));
    return function;
}

// ---- The range

static LLVMValueRef build_item_id(LLVMBuilderRef builder, LLVMModuleRef module, unsigned dimension)
{
    LLVMTypeRef word = LLVMInt32Type(), type = LLVMFunctionType(word, &word, 1, false);
    LLVMValueRef declared = LLVMGetNamedFunction(module, ITEM_ID), argument = constant_32(dimension);
    if (!declared)
        mark_pure(declared = LLVMAddFunction(module, ITEM_ID, type));
    return LLVMBuildCall2(builder, type, declared, &argument, 1, "");
}

// `answers` has one for each dimension.
static void answer_query(item_code *made, LLVMValueRef call, const LLVMValueRef answers[3], unsigned past_them)
{
    LLVMBuilderRef builder = builder_before(call);
    LLVMValueRef asked = LLVMGetOperand(call, 0), answer = constant_32(past_them);
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef is_asked = LLVMBuildICmp(builder, LLVMIntEQ, asked, constant_32(d), "");
        if (LLVMIsNull(is_asked))
            continue;
        answer = LLVMIsAConstant(is_asked) ? answers[d] : LLVMBuildSelect(builder, is_asked, answers[d], answer, "");
        made->uses_dimension[d] |= item_dimension(answers[d]) >= 0;
    }
    replace_instruction(call, LLVMBuildZExtOrBitCast(builder, answer, LLVMTypeOf(call), ""));
}

static void test_against_range(item_code *made)
{
    LLVMValueRef function = made->function, ids[3], offsets[3], sizes[3], inside = NULL;
    LLVMBasicBlockRef body = LLVMGetFirstBasicBlock(function), test = LLVMInsertBasicBlock(body, ""),
                      end = LLVMAppendBasicBlock(function, "");
    FOR_INSTRUCTIONS (instruction, function)
        if (LLVMIsAAllocaInst(instruction)) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(builder_at_end(test), instruction);
        }
    LLVMBuilderRef builder = builder_at_end(test);
    for (unsigned d = 0; d < 3; d++) {
        ids[d] = build_item_id(builder, LLVMGetGlobalParent(function), d);
        offsets[d] = LLVMGetParam(function, made->own_arguments + d);
        sizes[d] = LLVMGetParam(function, made->own_arguments + 3 + d);
        LLVMValueRef within =
            LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildSub(builder, ids[d], offsets[d], ""), sizes[d], "");
        inside = inside ? LLVMBuildAnd(builder, inside, within, "") : within;
    }
    LLVMBuildCondBr(builder, inside, body, end);
    LLVMValueRef only_return = LLVMBuildRetVoid(builder_at_end(end));

    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        const char *name = callee ? source_name_of(callee) : "";
        if (LLVMIsAReturnInst(instruction) && instruction != only_return) {
            LLVMBuildBr(builder_before(instruction), end);
            replace_instruction(instruction, NULL);
        } else if (same(name, "get_global_id")) {
            answer_query(made, instruction, ids, 0);
        } else if (same(name, "get_global_offset")) {
            answer_query(made, instruction, offsets, 0);
        } else if (same(name, "get_global_size")) {
            answer_query(made, instruction, sizes, 1);
        }
    }
}

// ---- Optimising

// clang marks every call as convergent, which would pin it where it stands.
static void free_the_builtins(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        if (!callee)
            continue;
        LLVMRemoveCallSiteEnumAttribute(instruction, LLVMAttributeFunctionIndex, attribute_kind("convergent"));
        remove_attribute(callee, "convergent");
        if (effect_of_builtin(callee) == EFFECT_HINT)
            replace_instruction(instruction, NULL);
        else if (effect_of_builtin(callee) == EFFECT_NONE)
            mark_pure(callee);
    }
}

static bool is_by_value(LLVMValueRef function, unsigned argument)
{
    return LLVMGetEnumAttributeAtIndex(function, argument + 1, attribute_kind("byval")) != NULL;
}

static obstacle separate_buffers(item_code *made)
{
    LLVMValueRef function = made->function;
    FOR_INSTRUCTIONS (instruction, function) {
        footprint touched = footprint_of(instruction);
        if (touched.unknown)
            return (obstacle){"it uses a pointer that cannot be traced to an argument", instruction};
        for (unsigned i = 0; i < made->own_arguments; i++)
            if ((touched.written >> i & 1) && is_by_value(function, i))
                return (obstacle){"it writes to a struct that it takes by value", instruction};
        made->written |= touched.written;
    }
    for (unsigned i = 0; i < made->own_arguments; i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(function, i))) == LLVMPointerTypeKind && !is_by_value(function, i))
            LLVMAddAttributeAtIndex(function, i + 1,
                                    LLVMCreateEnumAttribute(LLVMGetGlobalContext(), attribute_kind("noalias"), 0));
    return (obstacle){0};
}

static unsigned depth_of_stores(LLVMValueRef function)
{
    control_flow *flow = control_flow_of(function);
    unsigned sum = 0;
    FOR_INSTRUCTIONS (instruction, function)
        sum += footprint_of(instruction).written ? loop_depth(flow, LLVMGetInstructionParent(instruction)) : 0;
    control_flow_free(flow);
    return sum;
}

// Moves a short block that only computes into the one before it, so that its branch can become a select.
static bool speculate(LLVMValueRef branch, LLVMBasicBlockRef arm)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(arm);
    unsigned count = 0;
    if (!is_plain_arm(arm))
        return false;
    FOR_BLOCK (instruction, arm)
        if (instruction != end &&
            (!is_safe_to_speculate(instruction) || is_inexact_builtin(instruction) || ++count > MOST_SPECULATED))
            return false;
    for (LLVMValueRef first; (first = LLVMGetFirstInstruction(arm)) != end;) {
        LLVMInstructionRemoveFromParent(first);
        LLVMInsertIntoBuilder(builder_before(branch), first);
    }
    return count > 0;
}

static bool speculate_short_arms(LLVMValueRef function)
{
    bool any = false;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; LLVMIsABranchInst(branch) && LLVMIsConditional(branch) && i < 2; i++)
            any |= speculate(branch, LLVMGetSuccessor(branch, i));
    }
    return any;
}

obstacle make_item_code(item_code *made, LLVMValueRef kernel_function, unsigned unroll_budget)
{
    LLVMModuleRef module = LLVMGetGlobalParent(kernel_function);
    *made = (item_code){.own_arguments = LLVMCountParams(kernel_function)};
    free_the_builtins(kernel_function);
    LLVMValueRef function = made->function = add_range_arguments(kernel_function);
    test_against_range(made);
    obstacle found = separate_buffers(made);
    if (found.reason)
        return found;
    unsigned depth_before = depth_of_stores(function);
    run_passes(module, cleaning, NULL);
    made->keeps_sums = depth_of_stores(function) < depth_before;
    for (int depth = 0; depth < DEEPEST_UNROLLED && unroll_constant_loops(function, unroll_budget); depth++)
        run_passes(module, cleaning, NULL);
    while (speculate_short_arms(function))
        run_passes(module, "function(simplifycfg)", NULL);
    narrow_arithmetic(function);
    run_passes(module, finishing, NULL);
    FOR_INSTRUCTIONS (instruction, function) {
        footprint touched = footprint_of(instruction);
        made->read |= touched.unknown ? UINT64_MAX : touched.read;
    }
    return found;
}

item_code copy_item_code(const item_code *original)
{
    item_code copy = *original;
    copy.function =
        LLVMGetNamedFunction(LLVMCloneModule(LLVMGetGlobalParent(original->function)), name_of(original->function));
    return copy;
}
