// Addresses as polynomials in the values that they are computed from, modulo 2^32: see CLB_FORM_LIMIT.
#ifndef LLVM_FORMS_POLYNOMIAL_H
#define LLVM_FORMS_POLYNOMIAL_H

#include "llvm/forms/item.h"

enum { MOST_FACTORS = 4, MOST_TERMS = 12 };

typedef struct term {
    uint32_t coefficient;
    LLVMValueRef factors[MOST_FACTORS]; // sorted, with NULLs last
} term;

typedef struct polynomial {
    uint32_t constant;
    unsigned count;
    term terms[MOST_TERMS];
} polynomial;

// The polynomials found so far in one function.
typedef struct polynomials polynomials;
polynomials *polynomials_new(void);
void polynomials_free(polynomials *known);

const polynomial *polynomial_of(polynomials *known, LLVMValueRef value);
bool differ_by_a_constant(const polynomial *a, const polynomial *b);

// Whether it is a multiple of `power_of_two`, given that some arguments are multiples. If so, adds those to `assumed`.
bool prove_multiple(polynomials *known, const polynomial *subject, unsigned power_of_two, uint64_t *assumed);

#endif
