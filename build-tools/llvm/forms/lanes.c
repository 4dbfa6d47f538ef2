// Getting at the lanes of a joint value, as scalars or as vectors.
#include "llvm/forms/joint.h"

unsigned vectors_in_a_row(const joining *job, const joint_value *value)
{
    return value->lanes[ALONG] > 1 ? value->lanes[ALONG] / job->shapes->tile.width : 1;
}

joint_value *new_joint_value(const joining *job, shape varying)
{
    joint_value *fresh = allocate(sizeof *fresh);
    for (int side = ALONG; side <= ACROSS; side++)
        fresh->lanes[side] = varying.varies[side] ? job->shapes->tile.items[side] : 1;
    size_t count = (size_t)fresh->lanes[ALONG] * fresh->lanes[ACROSS];
    fresh->scalars = allocate(count * sizeof(LLVMValueRef));
    fresh->vectors = allocate(count * sizeof(LLVMValueRef));
    fresh->block = job->block;
    return fresh;
}

joint_value *joint_value_of(const joining *job, LLVMValueRef value)
{
    joint_value *known = map_get(job->values, value);
    if (known)
        return known;
    // An argument or a constant.
    map_set(job->values, value, known = new_joint_value(job, (shape){0}));
    known->scalars[0] = value;
    known->block = job->start;
    return known;
}

bool has_vectors(const joining *job, LLVMValueRef value)
{
    return job->shapes->tile.width > 1 && shape_of(job->shapes, value).varies[ALONG] && is_number(LLVMTypeOf(value));
}

LLVMValueRef scalar_in(const joining *job, joint_value *value, unsigned along, unsigned across)
{
    along %= value->lanes[ALONG];
    across %= value->lanes[ACROSS];
    LLVMValueRef *scalar = &value->scalars[across * value->lanes[ALONG] + along];
    unsigned width = job->shapes->tile.width;
    if (!*scalar)
        *scalar = LLVMBuildExtractElement(builder_at_end(value->block),
                                          value->vectors[across * vectors_in_a_row(job, value) + along / width],
                                          constant_32(along % width), "");
    return *scalar;
}

LLVMValueRef build_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned width)
{
    return splat(builder, scalar, LLVMVectorType(LLVMTypeOf(scalar), width));
}

LLVMValueRef vector_in(const joining *job, joint_value *value, unsigned number, unsigned across)
{
    unsigned width = job->shapes->tile.width, in_a_row = vectors_in_a_row(job, value);
    number %= in_a_row;
    across %= value->lanes[ACROSS];
    LLVMValueRef *vector = &value->vectors[across * in_a_row + number];
    if (*vector)
        return *vector;
    const LLVMValueRef *scalars = &value->scalars[across * value->lanes[ALONG] + number * width];
    LLVMBuilderRef builder = builder_at_end(value->block);
    if (value->lanes[ALONG] == 1)
        return *vector = build_splat(builder, scalars[0], width);
    *vector = LLVMGetUndef(LLVMVectorType(LLVMTypeOf(scalars[0]), width));
    for (unsigned i = 0; i < width; i++)
        *vector = LLVMBuildInsertElement(builder, *vector, scalars[i], constant_32(i), "");
    return *vector;
}

// Folds halves together, which compilers know as a reduction.
static LLVMValueRef reduce_vector(LLVMBuilderRef builder, LLVMValueRef vector, LLVMOpcode how)
{
    enum { WIDEST = 16 };
    unsigned width = LLVMGetVectorSize(LLVMTypeOf(vector));
    for (unsigned half = width / 2; half; half /= 2) {
        LLVMValueRef upper[WIDEST];
        for (unsigned i = 0; i < width; i++)
            upper[i] = i < half ? constant_32(half + i) : LLVMGetUndef(LLVMInt32Type());
        LLVMValueRef moved = LLVMBuildShuffleVector(builder, vector, LLVMGetUndef(LLVMTypeOf(vector)),
                                                    LLVMConstVector(upper, width), "");
        vector = LLVMBuildBinOp(builder, how, vector, moved, "");
    }
    return LLVMBuildExtractElement(builder, vector, constant_32(0), "");
}

LLVMValueRef build_vote(const joining *job, joint_value *condition, LLVMOpcode how)
{
    bool by_vectors = job->shapes->tile.width > 1 && condition->lanes[ALONG] > 1;
    LLVMValueRef result = NULL;
    for (unsigned across = 0; across < condition->lanes[ACROSS]; across++)
        for (unsigned i = 0; i < (by_vectors ? vectors_in_a_row(job, condition) : condition->lanes[ALONG]); i++) {
            LLVMValueRef vote = (by_vectors ? vector_in : scalar_in)(job, condition, i, across);
            result = result ? LLVMBuildBinOp(builder_at_end(job->block), how, result, vote, "") : vote;
        }
    return by_vectors ? reduce_vector(builder_at_end(job->block), result, how) : result;
}
