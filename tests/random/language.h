// Random types and expressions of OpenCL C, for any kind of random program. Each expression is free of side effects,
// and has one value on every conforming device, given FP_CONTRACT OFF and that reals are only seen through `fold`.
#ifndef RANDOM_LANGUAGE_H
#define RANDOM_LANGUAGE_H

#include "support/text.h"

#include <stdint.h>

// ---- Choices. C leaves the order of arguments open, so make at most one choice among those of a call.

typedef struct dice {
    uint64_t state;
} dice;
uint64_t roll(dice *chance);
unsigned below(dice *chance, size_t limit);
bool one_in(dice *chance, unsigned n);
#define ANY_OF(chance, array) ((array)[below(chance, COUNT(array))])

// ---- Types

typedef enum scalar { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE, SCALARS } scalar;

typedef struct type {
    enum { NUMBER, ARRAY_OF, STRUCT } kind; // a number is a scalar or a vector
    const char *name;                       // none for an array
    scalar scalar;
    unsigned length; // a number's width, an array's elements, a struct's members
    const struct type *element, **members;
    size_t size, alignment;
} type;
typedef ARRAY(const type *) types;

const type *number_type(scalar element, unsigned width);
const type *array_type(const type *element, unsigned length);
bool is_real(const type *number);
const type *random_number_type(dice *chance);
// A number, one of the structs, or an array of such, of at most `largest` bytes.
const type *random_type(dice *chance, types structs, size_t largest);
// Prints the definition of a struct that may hold earlier ones, and may be packed or aligned.
const type *define_random_struct(dice *chance, types earlier, const char *name, buffer *out);
// Such as "float2 name[3][4]".
const char *declaration(const type *declared, const char *name);

// ---- Expressions

typedef struct variable {
    const char *name; // or any other lvalue, such as "in[i]"
    const type *type;
    bool writable;
} variable;

// A function without side effects.
typedef struct helper {
    const char *name;
    const type *result;
    types parameters;
} helper;

// What expressions can be made of. A copy of a scope is an inner scope, which ends when the copy is dropped.
typedef struct scope {
    dice *chance;
    ARRAY(variable) variables;
    ARRAY(helper) helpers;
    bool without_builtins; // then only operators and casts are used, and conversions of vectors
} scope;

const char *literal(dice *chance, const type *number);
const char *expression(const scope *within, const type *number, int depth);
const char *condition(const scope *within, int depth);
// An expression from 0 to limit - 1.
const char *index_below(const scope *within, unsigned limit, int depth);
// A member or element of the variable, or itself, that is a number.
variable number_within(const scope *within, variable whole, int depth);
// A constant one has only literals. Another is often partly constant, and may leave elements out.
const char *initialiser(const scope *within, const type *initialised, bool constant);

// Defines `ulong fold(T)` for every type of number: a hash in which all NaNs are equal, and so are both zeros.
extern const char program_prelude[];

#endif
