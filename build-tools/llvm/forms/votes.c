// Deciding whether all the lanes of a tile go one way. Most branches that they may differ on compare an id with a
// bound, and there the two ends of each row speak for it, at far less cost than a vote among vectors.
#include "llvm/forms/joint.h"

static bool varies_along(const joining *job, LLVMValueRef value)
{
    return shape_of(job->shapes, value).varies[ALONG];
}

static LLVMOpcode opcode_of(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMUnreachable;
}

// Whether it grows by one from each lane to the next, but where it wraps. An id itself never does.
static bool counts_lanes(const joining *job, LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMZExt || opcode == LLVMSExt)
        return item_dimension(LLVMGetOperand(value, 0)) >= 0;
    if (opcode == LLVMAdd || opcode == LLVMSub)
        return !varies_along(job, LLVMGetOperand(value, 1)) && counts_lanes(job, LLVMGetOperand(value, 0));
    return item_dimension(value) >= 0;
}

// Writes the two sides of `a && b` or `a || b`, and returns LLVMAnd or LLVMOr; or else LLVMUnreachable.
static LLVMOpcode split_condition(LLVMValueRef condition, LLVMValueRef sides[2])
{
    LLVMOpcode opcode = opcode_of(condition);
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMSelect)
        return LLVMUnreachable;
    sides[0] = LLVMGetOperand(condition, 0);
    sides[1] = LLVMGetOperand(condition, 1);
    if (opcode != LLVMSelect)
        return opcode;
    if (LLVMGetOperand(condition, 2) == LLVMConstNull(LLVMInt1Type()))
        return LLVMAnd;
    bool is_or = sides[1] == LLVMConstAllOnes(LLVMInt1Type());
    sides[1] = LLVMGetOperand(condition, 2);
    return is_or ? LLVMOr : LLVMUnreachable;
}

// The operand of an inequality that counts lanes, if the other is the same along; or NULL.
static LLVMValueRef counter_in(const joining *job, LLVMValueRef test)
{
    if (!LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) == LLVMIntEQ || LLVMGetICmpPredicate(test) == LLVMIntNE)
        return NULL;
    unsigned side = varies_along(job, LLVMGetOperand(test, 1));
    LLVMValueRef counter = LLVMGetOperand(test, side);
    return !varies_along(job, LLVMGetOperand(test, !side)) && counts_lanes(job, counter) ? counter : NULL;
}

static bool ends_decide(const joining *job, LLVMValueRef condition)
{
    LLVMValueRef sides[2];
    if (!varies_along(job, condition))
        return true;
    if (split_condition(condition, sides) != LLVMUnreachable)
        return ends_decide(job, sides[0]) && ends_decide(job, sides[1]);
    return counter_in(job, condition) != NULL;
}

static LLVMValueRef at_end_of_row(const joining *job, LLVMValueRef value, bool last, unsigned across)
{
    return scalar_in(job, joint_value_of(job, value), last ? job->shapes->tile.items[ALONG] - 1 : 0, across);
}

// A select, so that the second may be poison where the first decides.
static LLVMValueRef combine(const joining *job, bool both, LLVMValueRef first, LLVMValueRef second)
{
    return LLVMBuildSelect(builder_at_end(job->block), first, both ? second : first, both ? first : second, "");
}

static LLVMValueRef end_is(const joining *job, LLVMValueRef condition, bool wanted, bool last, unsigned across)
{
    LLVMValueRef value = at_end_of_row(job, condition, last, across);
    return wanted ? value : LLVMBuildNot(builder_at_end(job->block), value, "");
}

static LLVMValueRef row_is(const joining *job, LLVMValueRef condition, bool wanted, unsigned across)
{
    if (!varies_along(job, condition))
        return end_is(job, condition, wanted, false, across);
    LLVMValueRef sides[2];
    LLVMOpcode how = split_condition(condition, sides);
    if (how != LLVMUnreachable) {
        LLVMValueRef first = row_is(job, sides[0], wanted, across);
        return combine(job, (how == LLVMAnd) == wanted, first, row_is(job, sides[1], wanted, across));
    }
    LLVMValueRef counter = counter_in(job, condition), low = at_end_of_row(job, counter, false, across);
    LLVMValueRef high = at_end_of_row(job, counter, true, across);
    LLVMIntPredicate rising = LLVMGetICmpPredicate(condition) >= LLVMIntSGT ? LLVMIntSLT : LLVMIntULT;
    LLVMValueRef sure = LLVMBuildICmp(builder_at_end(job->block), rising, low, high, "");
    for (int last = 0; last < 2; last++)
        sure = combine(job, true, sure, end_is(job, condition, wanted, last, across));
    return sure;
}

LLVMValueRef build_agreement(const joining *job, LLVMValueRef condition, bool wanted)
{
    joint_value *lanes = joint_value_of(job, condition);
    if (job->shapes->tile.width == 1 || !ends_decide(job, condition)) {
        LLVMValueRef vote = build_vote(job, lanes, wanted ? LLVMAnd : LLVMOr);
        return wanted ? vote : LLVMBuildNot(builder_at_end(job->block), vote, "");
    }
    LLVMValueRef sure = row_is(job, condition, wanted, 0);
    for (unsigned across = 1; across < lanes->lanes[ACROSS]; across++)
        sure = combine(job, true, sure, row_is(job, condition, wanted, across));
    return sure;
}
