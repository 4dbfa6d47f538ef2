// What a tile would gain on an item's code, and making the form for a tile. The machines choose with these.
#ifndef LLVM_FORMS_SURVEY_H
#define LLVM_FORMS_SURVEY_H

#include "llvm/forms/shapes.h"

// Each count is of the deepest loops' instructions, or of all where there is no loop.
typedef struct survey {
    obstacle obstacle;
    edges edges;
    bool has_loops, has_inexact_math;
    bool driver_rounds; // it has inexact math or mad, also outside those loops
    bool has_branches;  // within a trip of those loops
    unsigned instructions, loads;
    unsigned contiguous, scattered; // accesses that vary along, by whether neighbours touch neighbouring elements
    unsigned shared[2];             // loads that all lanes on that side share
    unsigned unshared;              // accesses that differ for every lane
    unsigned sums;                  // values that each item carries around a loop
    unsigned real_sums;             // of those, the ones that are no integers, and so cannot be reordered
    unsigned along_rows;            // scattered loads that take the next element on each trip
    unsigned widest;                // bytes of the widest number that varies along
    LLVMValueRef scalar_only;       // an operation that varies along and has no vector form; or NULL
} survey;

survey survey_tile(const item_code *item, tile lanes);

// The tile with the dimensions that put the most neighbouring accesses along it. Its sides are the wanted ones, but
// 1 where the kernel does not use the dimension or its items cannot run together; `why` then gets the obstacle.
tile fit_tile(const item_code *item, tile wanted, obstacle *why);

// The joint code, in a module of its own, with the record's geometry, conditions and work filled in.
typedef struct draft {
    item_code code;
    clb_form record;
} draft;
draft draft_form(const item_code *item, tile lanes);

#endif
