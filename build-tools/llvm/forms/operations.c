// One operation of an item's code, for all the lanes of a tile. Integer arithmetic is written both as vectors and as
// scalars, and whichever is not used is deleted later.
#include "llvm/forms/joint.h"

enum { WIDEST = 16, MOST_VECTOR_OPERANDS = 3 };

static LLVMValueRef scalar_of(const joining *job, LLVMValueRef value, unsigned along, unsigned across)
{
    return scalar_in(job, joint_value_of(job, value), along, across);
}

static LLVMValueRef vector_of(const joining *job, LLVMValueRef value, unsigned number, unsigned across)
{
    return vector_in(job, joint_value_of(job, value), number, across);
}

static void join_id(const joining *job, LLVMValueRef id, joint_value *made)
{
    unsigned width = job->shapes->tile.width;
    shape found = shape_of(job->shapes, id);
    LLVMValueRef first = job->first_ids[item_dimension(id)], steps[WIDEST];
    LLVMBuilderRef builder = builder_at_end(job->block);
    for (unsigned i = 0; i < made->lanes[ALONG] * made->lanes[ACROSS]; i++)
        made->scalars[i] = is_uniform(found) ? first : job->lane_ids[found.varies[ACROSS]][i];
    for (unsigned number = 0; has_vectors(job, id) && number < vectors_in_a_row(job, made); number++) {
        for (unsigned i = 0; i < width; i++)
            steps[i] = constant_32(number * width + i);
        made->vectors[number] =
            LLVMBuildAdd(builder, build_splat(builder, first, width), LLVMConstVector(steps, width), "");
    }
}

// The lane's address, as a fixed distance from that of the first in its row.
static LLVMValueRef neighbouring_address(const joining *job, LLVMValueRef access, unsigned along, unsigned across,
                                         LLVMTypeRef type)
{
    LLVMValueRef first = scalar_of(job, address_of(access), 0, across);
    int64_t bytes = (int64_t)(along * size_of(job->function, accessed_type(access)));
    return build_offset(builder_at_end(job->block), first, bytes, type);
}

static void join_as_scalars(const joining *job, LLVMValueRef instruction, joint_value *made)
{
    unsigned count = (unsigned)LLVMGetNumOperands(instruction);
    LLVMValueRef *operands = allocate(count * sizeof(LLVMValueRef));
    bool contiguous = address_of(instruction) && is_contiguous(job->shapes, instruction);
    for (unsigned across = 0; across < made->lanes[ACROSS]; across++)
        for (unsigned along = 0; along < made->lanes[ALONG]; along++) {
            for (unsigned i = 0; i < count; i++)
                operands[i] = scalar_of(job, LLVMGetOperand(instruction, i), along, across);
            if (contiguous)
                operands[count - 1] = neighbouring_address(job, instruction, along, across, accessed_type(instruction));
            made->scalars[across * made->lanes[ALONG] + along] =
                build_copy(builder_at_end(job->block), instruction, operands);
        }
}

static LLVMValueRef vector_access(const joining *job, LLVMValueRef access, unsigned number, unsigned across)
{
    unsigned width = job->shapes->tile.width;
    LLVMTypeRef type = LLVMVectorType(accessed_type(access), width);
    LLVMValueRef stored = LLVMIsAStoreInst(access) ? vector_of(job, LLVMGetOperand(access, 0), number, across) : NULL;
    LLVMValueRef address = neighbouring_address(job, access, number * width, across, type);
    LLVMBuilderRef builder = builder_at_end(job->block);
    LLVMValueRef made = stored ? LLVMBuildStore(builder, stored, address) : LLVMBuildLoad2(builder, type, address, "");
    LLVMSetAlignment(made, LLVMGetAlignment(access));
    return made;
}

static LLVMValueRef vector_operation(const joining *job, LLVMValueRef instruction, unsigned number, unsigned across)
{
    LLVMValueRef operands[MOST_VECTOR_OPERANDS] = {0};
    for (int i = 0; i < LLVMGetNumOperands(instruction) - (LLVMIsACallInst(instruction) != NULL); i++)
        operands[i] = vector_of(job, LLVMGetOperand(instruction, (unsigned)i), number, across);
    return build_vector_form(builder_at_end(job->block), instruction, operands);
}

static void join_as_vectors(const joining *job, LLVMValueRef instruction, joint_value *made)
{
    unsigned in_a_row = vectors_in_a_row(job, made);
    for (unsigned i = 0; i < in_a_row * made->lanes[ACROSS]; i++)
        made->vectors[i] =
            (address_of(instruction) ? vector_access : vector_operation)(job, instruction, i % in_a_row, i / in_a_row);
}

// ---- Guesses. Each fills in the value that was guessed, and a condition that holds in the lanes where it is right.

static void guess_clamp(const joining *job, LLVMValueRef clamp, joint_value *made, joint_value *right)
{
    LLVMValueRef index = shape_of(job->shapes, clamp).follows;
    unsigned in_a_row = vectors_in_a_row(job, right);
    for (unsigned i = 0; i < made->lanes[ALONG] * made->lanes[ACROSS]; i++)
        made->scalars[i] = scalar_of(job, index, i % made->lanes[ALONG], i / made->lanes[ALONG]);
    for (unsigned i = 0; i < in_a_row * right->lanes[ACROSS]; i++) {
        LLVMValueRef truth = vector_operation(job, clamp, i % in_a_row, i / in_a_row);
        made->vectors[i] = vector_of(job, index, i % in_a_row, i / in_a_row);
        right->vectors[i] = LLVMBuildICmp(builder_at_end(job->block), LLVMIntEQ, truth, made->vectors[i], "");
    }
}

// Where nothing is negative, a dividend d has the first lane's quotient q exactly if d - q * divisor < divisor.
static void guess_division(const joining *job, LLVMValueRef division, joint_value *made, joint_value *right)
{
    LLVMValueRef dividend = LLVMGetOperand(division, 0), zero = LLVMConstNull(LLVMTypeOf(division));
    unsigned width = job->shapes->tile.width, in_a_row = vectors_in_a_row(job, right);
    bool is_remainder = made->lanes[ALONG] > 1;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    for (unsigned across = 0; across < right->lanes[ACROSS]; across++) {
        LLVMValueRef first = scalar_of(job, dividend, 0, across);
        LLVMValueRef divisor = scalar_of(job, LLVMGetOperand(division, 1), 0, across);
        LLVMBuilderRef builder = builder_at_end(job->block);
        LLVMValueRef quotient =
            LLVMBuildBinOp(builder, opcode == LLVMSDiv || opcode == LLVMSRem ? LLVMSDiv : LLVMUDiv, first, divisor, "");
        LLVMValueRef row_start = LLVMBuildMul(builder, quotient, divisor, "");
        LLVMValueRef signs = build_splat(builder, LLVMBuildOr(builder, first, divisor, ""), width);
        made->scalars[(size_t)across * made->lanes[ALONG]] = quotient;
        for (unsigned along = 0; is_remainder && along < made->lanes[ALONG]; along++) {
            LLVMValueRef index = scalar_of(job, dividend, along, across);
            made->scalars[across * made->lanes[ALONG] + along] =
                LLVMBuildSub(builder_at_end(job->block), index, row_start, "");
        }
        for (unsigned number = 0; number < in_a_row; number++) {
            LLVMValueRef indices = vector_of(job, dividend, number, across);
            builder = builder_at_end(job->block);
            LLVMValueRef remainders = LLVMBuildSub(builder, indices, build_splat(builder, row_start, width), "");
            LLVMValueRef in_row =
                LLVMBuildICmp(builder, LLVMIntULT, remainders, build_splat(builder, divisor, width), "");
            LLVMValueRef positive = LLVMBuildICmp(builder, LLVMIntSGE, LLVMBuildOr(builder, signs, indices, ""),
                                                  build_splat(builder, zero, width), "");
            right->vectors[across * in_a_row + number] = LLVMBuildAnd(builder, in_row, positive, "");
            if (is_remainder)
                made->vectors[across * in_a_row + number] = remainders;
        }
    }
}

static void join_guess(joining *job, LLVMValueRef instruction, joint_value *made)
{
    joint_value *right = new_joint_value(job, (shape){.varies = {true, made->lanes[ACROSS] > 1}});
    (is_division(instruction) ? guess_division : guess_clamp)(job, instruction, made, right);
    LLVMValueRef all_right = build_vote(job, right, LLVMAnd);
    LLVMBasicBlockRef onward = LLVMAppendBasicBlock(job->function, ""), restart = restart_block(job);
    LLVMBuildCondBr(builder_at_end(job->block), all_right, onward, restart);
    job->block = onward;
}

void join_operation(joining *job, LLVMValueRef instruction)
{
    shape found = shape_of(job->shapes, instruction);
    joint_value *made = new_joint_value(job, found);
    map_set(job->values, instruction, made);
    bool as_vectors = address_of(instruction) ? job->shapes->tile.width > 1 && is_number(accessed_type(instruction)) &&
                                                    is_contiguous(job->shapes, instruction)
                                              : has_vectors(job, instruction) && has_vector_form(instruction);
    if (item_dimension(instruction) >= 0) {
        join_id(job, instruction, made);
    } else if (found.guessed) {
        join_guess(job, instruction, made);
    } else {
        if (as_vectors)
            join_as_vectors(job, instruction, made);
        if (!as_vectors || found.cheap)
            join_as_scalars(job, instruction, made);
    }
}
