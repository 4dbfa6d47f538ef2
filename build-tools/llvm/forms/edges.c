// Tiles that the edge of a range, or of a kernel's own guard, cuts through. Running their items one by one would keep a
// whole GPU waiting. So a row or a column that is outside takes the id of one that is inside: in joint code, two lanes
// with the same ids load and store the same values at the same time.
#include "llvm/forms/joint.h"

#include "llvm/forms/polynomial.h"

// ---- What the guards look like

static void note_comparison(const shapes *all, LLVMValueRef test, polynomials *known, edges *found)
{
    shape varying = shape_of(all, test);
    found->straight &= !varying.varies[ALONG] || !varying.varies[ACROSS];
    if (!varying.varies[ALONG])
        return;
    // Only `id < bound` and its opposite change between a multiple of four and the id before it.
    LLVMIntPredicate how = LLVMIsAICmpInst(test) ? LLVMGetICmpPredicate(test) : LLVMIntEQ;
    bool id_is_left = how == LLVMIntULT || how == LLVMIntSLT || how == LLVMIntUGE || how == LLVMIntSGE;
    found->aligned &=
        how != LLVMIntEQ && how != LLVMIntNE && !shape_of(all, LLVMGetOperand(test, id_is_left)).varies[ALONG];
    for (unsigned i = 0; found->aligned && i < 2; i++) {
        const polynomial *side = polynomial_of(known, LLVMGetOperand(test, i));
        found->aligned &= side->constant % CLB_FORM_MULTIPLE == 0;
        for (const term *each = side->terms; each < side->terms + side->count; each++)
            if (LLVMIsAArgument(each->factors[0]))
                found->multiples |= (uint64_t)1 << argument_number(each->factors[0]);
            else
                found->aligned &= item_dimension(each->factors[0]) == (int)all->tile.dimension[ALONG];
    }
}

static void note_condition(const shapes *all, LLVMValueRef condition, polynomials *known, edges *found)
{
    if (is_uniform(shape_of(all, condition)))
        return;
    if (!LLVMIsABinaryOperator(condition) && !LLVMIsASelectInst(condition)) {
        note_comparison(all, condition, known, found);
        return;
    }
    for (int i = 0; i < LLVMGetNumOperands(condition); i++)
        note_condition(all, LLVMGetOperand(condition, (unsigned)i), known, found);
}

// Lanes that run alone do so one after the other, and two with the same ids would each add to a sum in memory.
static bool updates_memory(const shapes *all, const lane_fork *fork)
{
    FOR_EACH (block, fork->region)
        FOR_BLOCK (instruction, *block)
            if (footprint_of(instruction).unknown || (footprint_of(instruction).written & all->item->read))
                return true;
    return false;
}

edges find_edges(const shapes *all)
{
    edges found = {.foldable = true, .straight = true, .aligned = true};
    polynomials *known = polynomials_new();
    FOR_BLOCKS (block, all->flow) {
        const lane_fork *fork = fork_at(all, block);
        if (fork && fork->restarts)
            note_condition(all, LLVMGetCondition(LLVMGetBasicBlockTerminator(block)), known, &found);
        else if (fork)
            found.foldable &= !updates_memory(all, fork);
    }
    polynomials_free(known);
    return found;
}

// ---- Folding

typedef struct lane {
    LLVMValueRef ids[3];
    pointer_map *values;
} lane;

// NULL if it cannot be computed before the item's code runs.
static LLVMValueRef value_in_lane(const joining *job, const lane *at, LLVMValueRef value)
{
    if (item_dimension(value) >= 0)
        return at->ids[item_dimension(value)];
    LLVMValueRef known = LLVMIsAInstruction(value) ? map_get(at->values, value) : value;
    if (known || LLVMIsAPHINode(value) || LLVMIsALoadInst(value) || !is_safe_to_speculate(value))
        return known;
    LLVMValueRef *operands = allocate((size_t)LLVMGetNumOperands(value) * sizeof(LLVMValueRef));
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!(operands[i] = value_in_lane(job, at, LLVMGetOperand(value, (unsigned)i))))
            return NULL;
    map_set(at->values, value, known = build_copy(builder_at_end(job->start), value, operands));
    return known;
}

static bool only_returns(LLVMBasicBlockRef block)
{
    return LLVMIsAReturnInst(LLVMGetFirstInstruction(block)) != NULL;
}

static bool writes_memory(LLVMBasicBlockRef block)
{
    FOR_BLOCK (instruction, block)
        if (footprint_of(instruction).unknown || footprint_of(instruction).written)
            return true;
    return false;
}

// False only for an item that the guards at the kernel's start turn away.
static LLVMValueRef passes_guards(const joining *job, const lane *at)
{
    LLVMValueRef passes = LLVMConstAllOnes(LLVMInt1Type());
    for (LLVMBasicBlockRef block = block_after(job->shapes->flow, NULL); !writes_memory(block);) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) || loop_around(job->shapes->flow, block))
            break;
        unsigned onward = only_returns(LLVMGetSuccessor(branch, 0));
        LLVMValueRef test =
            only_returns(LLVMGetSuccessor(branch, !onward)) ? value_in_lane(job, at, LLVMGetCondition(branch)) : NULL;
        if (!test)
            break;
        LLVMBuilderRef builder = builder_at_end(job->start);
        passes = LLVMBuildSelect(builder, passes, onward ? LLVMBuildNot(builder, test, "") : test, passes, "");
        block = LLVMGetSuccessor(branch, onward);
    }
    return passes;
}

static void fold_side(const joining *job, LLVMValueRef *ids, const LLVMValueRef *inside, unsigned count)
{
    LLVMBuilderRef builder = builder_at_end(job->start);
    LLVMValueRef one_inside = ids[0];
    for (unsigned i = 1; i < count; i++)
        one_inside = LLVMBuildSelect(builder, inside[i], ids[i], one_inside, "");
    for (unsigned i = 0; i < count; i++)
        ids[i] = LLVMBuildSelect(builder, inside[i], ids[i], one_inside, "");
}

void fold_edges(joining *job)
{
    const tile *lanes = &job->shapes->tile;
    LLVMValueRef *inside[2];
    for (int side = ALONG; side <= ACROSS; side++)
        inside[side] = allocate(lanes->items[side] * sizeof(LLVMValueRef));
    for (unsigned i = 0; i < lanes->items[ALONG] * lanes->items[ACROSS]; i++) {
        const unsigned place[2] = {i % lanes->items[ALONG], i / lanes->items[ALONG]};
        lane at = {{job->first_ids[0], job->first_ids[1], job->first_ids[2]}, map_new()};
        for (int side = ALONG; side <= ACROSS; side++)
            at.ids[lanes->dimension[side]] = job->lane_ids[side][place[side]];
        LLVMValueRef passes = passes_guards(job, &at);
        for (int side = ALONG; side <= ACROSS; side++) {
            LLVMValueRef *any = &inside[side][place[side]];
            *any = *any ? LLVMBuildOr(builder_at_end(job->start), *any, passes, "") : passes;
        }
        map_free(at.values);
    }
    for (int side = ALONG; side <= ACROSS; side++)
        if (lanes->folds[side])
            fold_side(job, job->lane_ids[side], inside[side], lanes->items[side]);
}
