#include "llvm/forms/polynomial.h"

#include <string.h>

struct polynomials {
    pointer_map *of_values;
};

polynomials *polynomials_new(void)
{
    polynomials *known = allocate(sizeof *known);
    known->of_values = map_new();
    return known;
}

void polynomials_free(polynomials *known)
{
    map_free(known->of_values);
}

static int find_term(const polynomial *sum, const term *like)
{
    for (unsigned i = 0; i < sum->count; i++)
        if (memcmp((const void *)sum->terms[i].factors, (const void *)like->factors, sizeof like->factors) == 0)
            return (int)i;
    return -1;
}

// This and the next two return false where the result would not fit.
static bool add_term(polynomial *sum, term added)
{
    int at = find_term(sum, &added);
    if (!added.factors[0] || !added.coefficient)
        sum->constant += added.coefficient;
    else if (at < 0 && sum->count == MOST_TERMS)
        return false;
    else if (at < 0)
        sum->terms[sum->count++] = added;
    else if (!(sum->terms[at].coefficient += added.coefficient))
        sum->terms[at] = sum->terms[--sum->count];
    return true;
}

static bool add_product_of_terms(polynomial *sum, term a, term b)
{
    a.coefficient *= b.coefficient;
    for (unsigned i = 0; i < MOST_FACTORS && b.factors[i]; i++) {
        if (a.factors[MOST_FACTORS - 1])
            return false;
        unsigned at = MOST_FACTORS - 1;
        for (; at && (uintptr_t)a.factors[at - 1] < (uintptr_t)b.factors[i]; at--)
            a.factors[at] = a.factors[at - 1];
        a.factors[at] = b.factors[i];
    }
    return add_term(sum, a);
}

static term term_or_constant(const polynomial *sum, unsigned index)
{
    return index < sum->count ? sum->terms[index] : (term){.coefficient = sum->constant};
}

static bool add_product(polynomial *sum, const polynomial *a, const polynomial *b)
{
    for (unsigned i = 0; i <= a->count; i++)
        for (unsigned k = 0; k <= b->count; k++)
            if (!add_product_of_terms(sum, term_or_constant(a, i), term_or_constant(b, k)))
                return false;
    return true;
}

static bool is_product(LLVMValueRef value)
{
    return LLVMIsABinaryOperator(value) && LLVMGetInstructionOpcode(value) == LLVMMul;
}

static bool expand(polynomials *known, LLVMValueRef value, polynomial *sum)
{
    linear_parts linear = linear_parts_of(value);
    if (!linear.known)
        return is_product(value) && add_product(sum, polynomial_of(known, LLVMGetOperand(value, 0)),
                                                polynomial_of(known, LLVMGetOperand(value, 1)));
    sum->constant = linear.constant;
    FOR_EACH (part, linear.parts)
        if (!add_product(sum, polynomial_of(known, part->value), &(polynomial){.constant = part->scale}))
            return false;
    return true;
}

const polynomial *polynomial_of(polynomials *known, LLVMValueRef value)
{
    polynomial *sum = map_get(known->of_values, value);
    if (sum)
        return sum;
    map_set(known->of_values, value, sum = allocate(sizeof *sum));
    if (LLVMIsAConstantInt(value))
        sum->constant = (uint32_t)LLVMConstIntGetZExtValue(value);
    else if (!expand(known, value, sum))
        *sum = (polynomial){.count = 1, .terms = {{1, {value}}}};
    return sum;
}

bool differ_by_a_constant(const polynomial *a, const polynomial *b)
{
    for (unsigned i = 0; a->count == b->count && i < a->count; i++) {
        int at = find_term(b, &a->terms[i]);
        if (at < 0 || b->terms[at].coefficient != a->terms[i].coefficient)
            return false;
    }
    return a->count == b->count;
}

// ---- Trailing zeros

enum { ALL_ZEROS = 32 };

typedef struct proof {
    polynomials *known;
    uint64_t assumed;
    values open_phis; // each is taken to be a multiple while its incoming values are looked at
    unsigned steps_left;
} proof;

static unsigned trailing_zeros(uint32_t value)
{
    return value ? (unsigned)__builtin_ctz(value) : ALL_ZEROS;
}

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

// An argument that is multiplied, or is a loop's step, is the length of something. Others are seldom multiples.
static bool is_a_length(LLVMValueRef value)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_step = (LLVMIsABinaryOperator(user) || LLVMIsAGetElementPtrInst(user)) &&
                       LLVMIsAPHINode(LLVMGetOperand(user, 0)) && LLVMGetFirstUse(user) &&
                       LLVMGetUser(LLVMGetFirstUse(user)) == LLVMGetOperand(user, 0);
        if (is_product(user) || is_step || (LLVMIsACastInst(user) && is_a_length(user)))
            return true;
    }
    return false;
}

static unsigned zeros_of(proof *work, const polynomial *sum, unsigned wanted);

static unsigned zeros_of_phi(proof *work, LLVMValueRef phi, unsigned wanted)
{
    if (values_have(work->open_phis, phi))
        return ALL_ZEROS;
    values outer = work->open_phis;
    work->open_phis = (values){0};
    FOR_EACH (open, outer)
        PUSH(&work->open_phis, *open);
    PUSH(&work->open_phis, phi);
    unsigned zeros = ALL_ZEROS;
    for (unsigned i = 0; zeros && i < LLVMCountIncoming(phi); i++)
        zeros = least(zeros, zeros_of(work, polynomial_of(work->known, LLVMGetIncomingValue(phi, i)), wanted));
    work->open_phis = outer;
    return zeros;
}

static unsigned zeros_of_factor(proof *work, LLVMValueRef factor, unsigned wanted)
{
    bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(factor)) == LLVMPointerTypeKind;
    if (!work->steps_left || !--work->steps_left)
        return 0;
    if (LLVMIsAPHINode(factor))
        return zeros_of_phi(work, factor, wanted);
    if (!LLVMIsAArgument(factor) || (!is_pointer && !is_a_length(factor)))
        return 0;
    work->assumed |= (uint64_t)1 << argument_number(factor);
    return trailing_zeros(is_pointer ? CLB_FORM_ALIGNMENT : CLB_FORM_MULTIPLE);
}

// Assumes no more than it takes to reach `wanted`.
static unsigned zeros_of(proof *work, const polynomial *sum, unsigned wanted)
{
    unsigned fewest = trailing_zeros(sum->constant);
    for (const term *each = sum->terms; fewest && each < sum->terms + sum->count; each++) {
        unsigned zeros = trailing_zeros(each->coefficient);
        for (int i = 0; zeros < wanted && i < MOST_FACTORS && each->factors[i]; i++)
            zeros += zeros_of_factor(work, each->factors[i], wanted - zeros);
        fewest = least(fewest, zeros);
    }
    return fewest;
}

bool prove_multiple(polynomials *known, const polynomial *subject, unsigned power_of_two, uint64_t *assumed)
{
    enum { MOST_STEPS = 200 };
    proof work = {known, *assumed, .steps_left = MOST_STEPS};
    if (zeros_of(&work, subject, trailing_zeros(power_of_two)) < trailing_zeros(power_of_two))
        return false;
    *assumed = work.assumed;
    return true;
}
