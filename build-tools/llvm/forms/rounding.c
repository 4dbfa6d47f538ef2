// Which kernels can have fast forms, and settling every choice of rounding in them before the forms part ways. An
// optimiser that fused or folded differently in two forms would give them different bits.
#include "llvm/forms/item.h"
#include "llvm/lower/effects.h"

#include <string.h>

enum { LARGEST_KERNEL = 4000 }; // instructions as clang made them, with every call inlined

// Each gives the one right answer, on every width of vector.
static const char exact_builtins[] =
    "fabs fmin fmax fma mad floor ceil trunc rint round copysign sqrt min max clamp abs";

bool is_inexact_builtin(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    LLVMTypeKind kind = LLVMGetTypeKind(scalar_type_of(LLVMTypeOf(instruction)));
    if (!callee || (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind && kind != LLVMHalfTypeKind))
        return false;
    const char *name = source_name_of(callee);
    return !is_listed(name, exact_builtins) &&
           !is_listed(name, "llvm.fmuladd.* llvm.fma.* llvm.fabs.* convert_* select bitselect shuffle* vload* step");
}

bool is_exact_builtin(LLVMValueRef function)
{
    return is_listed(source_name_of(function), exact_builtins);
}

static obstacle check_call(LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    if (!callee)
        return (obstacle){"it has inline assembly", call};
    const char *name = source_name_of(callee);
    builtin_effect effect = effect_of_builtin(callee);
    bool plain = effect == EFFECT_NONE || effect == EFFECT_HINT || effect == EFFECT_READS_ID ||
                 (effect == EFFECT_READS_RANGE && !same(name, "get_global_linear_id")) ||
                 (effect == EFFECT_MEMORY && !strstr(name, "image") && !is_listed(name, "get_* __*"));
    return plain ? (obstacle){0} : (obstacle){format("it calls %s", name), call};
}

// Counts down `room` for each instruction, once for each call that leads to it.
static obstacle check_function(LLVMValueRef function, bool relaxed_math_allowed, long *room)
{
    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        obstacle found = {0};
        if (--*room < 0)
            found = (obstacle){"it is too long to copy for several items", NULL};
        else if (callee && !LLVMIsDeclaration(callee))
            found = check_function(callee, relaxed_math_allowed, room);
        else if (LLVMIsACallInst(instruction))
            found = check_call(instruction);
        else if (address_of(instruction) &&
                 (LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic))
            found = (obstacle){"it has a volatile access", instruction};
        if (!found.reason && !relaxed_math_allowed && is_relaxed(instruction))
            found = (obstacle){"its options let the driver round each form differently", instruction};
        if (found.reason)
            return found;
    }
    return (obstacle){0};
}

static bool has_true_attribute(LLVMValueRef function, const char *name)
{
    unsigned length = 0;
    LLVMAttributeRef found =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, (unsigned)strlen(name));
    return found && after(LLVMGetStringAttributeValue(found, &length), "true") && length;
}

static const char *const relaxing_attributes[] = {"unsafe-fp-math",  "less-precise-fpmad",      "approx-func-fp-math",
                                                  "no-infs-fp-math", "no-signed-zeros-fp-math", "no-nans-fp-math"};

obstacle check_for_forms(const kernel *subject, const form_machine *machine)
{
    if (LLVMCountParams(subject->function) + CLB_FORM_RANGE_ARGUMENTS > CLB_FORM_MOST_ARGUMENTS)
        return (obstacle){"it has too many arguments", NULL};
    if (features_of_signature(subject->function))
        return (obstacle){"it takes an image, a sampler or a pipe", NULL};
    for (size_t i = 0; !machine->rounds_as_told && i < COUNT(relaxing_attributes); i++)
        if (has_true_attribute(subject->function, relaxing_attributes[i]))
            return (obstacle){"its options let the driver round each form differently", NULL};
    obstacle found = check_function(subject->function, machine->rounds_as_told, &(long){LARGEST_KERNEL});
    const clb_facts *facts = &subject->report.entry.facts;
    if (!found.reason && (!facts->ignores_group || !facts->writes_only_arguments))
        found.reason = facts->unproved;
    return found;
}

// ---- Fusion

static LLVMValueRef build_fma(LLVMValueRef before, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
    return build_intrinsic(builder_before(before), "llvm.fma", (LLVMValueRef[]){a, b, c}, 3);
}

static bool is_fusable_product(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMFMul && may_contract(value);
}

// Of two products, takes the one that then disappears, or else the first, as the code generator would.
static void fuse(LLVMValueRef sum)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(sum);
    if ((opcode != LLVMFAdd && opcode != LLVMFSub) || !may_contract(sum))
        return;
    LLVMValueRef left = LLVMGetOperand(sum, 0), right = LLVMGetOperand(sum, 1);
    bool takes_right =
        is_fusable_product(right) && (!is_fusable_product(left) || (has_one_use(right) && !has_one_use(left)));
    LLVMValueRef product = takes_right ? right : left, addend = takes_right ? left : right;
    if (!is_fusable_product(product))
        return;
    LLVMValueRef factor = LLVMGetOperand(product, 0);
    LLVMValueRef *negated = takes_right ? &factor : &addend;
    if (opcode == LLVMFSub)
        *negated = LLVMBuildFNeg(builder_before(sum), *negated, "");
    replace_instruction(sum, build_fma(sum, factor, LLVMGetOperand(product, 1), addend));
}

// ---- Folding

// Whether unrolling could make the value a constant: it comes from constants and constant tables alone.
static bool may_become_constant(LLVMValueRef value, pointer_map *seen)
{
    if (LLVMIsAConstant(value) || map_get(seen, value))
        return true;
    map_set(seen, value, value);
    LLVMValueRef callee = LLVMIsAInstruction(value) ? callee_of(value) : NULL;
    if (!LLVMIsAInstruction(value) || (callee && effect_of_builtin(callee) != EFFECT_NONE))
        return false;
    unsigned count = LLVMIsACallInst(value) ? LLVMGetNumArgOperands(value) : (unsigned)LLVMGetNumOperands(value);
    for (unsigned i = 0; i < count; i++)
        if (!may_become_constant(LLVMGetOperand(value, i), seen))
            return false;
    return true;
}

// Whether the first `count` operands may all become constants, and are not all constants yet.
static bool may_fold_later(LLVMValueRef call, unsigned count)
{
    pointer_map *seen = map_new();
    bool may = true, already = true;
    for (unsigned i = 0; may && i < count; i++) {
        may = may_become_constant(LLVMGetOperand(call, i), seen);
        already = already && LLVMIsAConstant(LLVMGetOperand(call, i));
    }
    map_free(seen);
    return may && !already;
}

// `a * b + c` is fused, as drivers do from source; from SPIR-V, some would not. `mad` is left to the driver, unless it
// may meet two constants, whose product would be rounded in that form alone.
static bool must_be_fused(LLVMValueRef instruction)
{
    const char *name = callee_of(instruction) ? source_name_of(callee_of(instruction)) : "";
    return after(name, "llvm.fmuladd.") || (same(name, "mad") && may_fold_later(instruction, 2));
}

// A compiler evaluates a builtin of constants more exactly than the device does.
obstacle check_folding(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function)
        if (is_inexact_builtin(instruction) && may_fold_later(instruction, LLVMGetNumArgOperands(instruction)))
            return (obstacle){format("its call of %s could be evaluated at build time in one form and not in another",
                                     source_name_of(callee_of(instruction))),
                              instruction};
    return (obstacle){0};
}

void settle_rounding(LLVMValueRef function, const form_machine *machine)
{
    inline_all_calls(function);
    run_function_passes(function, "sroa,early-cse");

    FOR_INSTRUCTIONS (instruction, function)
        if (machine->rounds_as_told)
            fuse(instruction);
    FOR_INSTRUCTIONS (instruction, function)
        if (must_be_fused(instruction))
            replace_instruction(instruction, build_fma(instruction, LLVMGetOperand(instruction, 0),
                                                       LLVMGetOperand(instruction, 1), LLVMGetOperand(instruction, 2)));
    FOR_INSTRUCTIONS (instruction, function)
        make_strict(instruction);
    for (size_t i = 0; i < COUNT(relaxing_attributes); i++)
        remove_attribute(function, relaxing_attributes[i]);
}
