// Whether a fast form is right for a launch, whether it pays, and the threads that it takes. No driver is called here.
#ifndef CLB_FORM_PLAN_H
#define CLB_FORM_PLAN_H

#include "format/form.h"
#include "launch/plan.h"

// The items that a launch must run. A dimension that it lacks has one item, from 0.
typedef struct clb_items {
    size_t offset[3], size[3];
} clb_items;

// What is known of an argument.
typedef struct clb_operand {
    enum { CLB_NO_MEMORY, CLB_KNOWN_MEMORY, CLB_UNKNOWN_MEMORY } kind;
    uint64_t value;    // an integer's bits, or where memory starts in its owner; 1 for any other value
    uint64_t size;     // of memory, in bytes
    const void *owner; // memory overlaps only that of the same owner; NULL for the host's addresses
} clb_operand;

// From an argument's bytes, if it is no memory.
clb_operand clb_value_operand(const void *bytes, size_t size);

// Each of these takes an operand for each of the kernel's own arguments.
// NULL if the form gives this launch the kernel's result; else the condition that fails, in words.
const char *clb_form_objection(const clb_form *form, const clb_items *items, const clb_operand *operands,
                               unsigned count);

// Whether the range is of a size that the form was made for.
bool clb_form_suits(const clb_form *form, const clb_items *items, unsigned compute_units);

// `group`, unless NULL, replaces the form's own shape of group; both are adjusted to fit.
void clb_form_plan(clb_plan *plan, const clb_form *form, const clb_items *items, const clb_group_limits *limits,
                   const size_t *group);

#endif
