// A fast form of a kernel: another kernel that gives the same bits, under conditions that a launch can check.
//
// One thread of a form runs a tile of the range's items. It takes the kernel's own arguments, then the range's three
// offsets and three sizes as uints, and it leaves out the items of its tile that are outside that range.
#ifndef CLB_FORMAT_FORM_H
#define CLB_FORMAT_FORM_H

#include "format/record.h"

enum {
    CLB_FORM_RANGE_ARGUMENTS = 6,
    CLB_FORM_MOST_ARGUMENTS = 64, // with those six: one for each bit of a mask
    CLB_FORM_MULTIPLE = 4,        // of an integer argument in `multiples`
    CLB_FORM_ALIGNMENT = 16,      // in bytes, of a buffer in `multiples`
};

// Every form needs each item's id to be under this, and no buffer to have more bytes. Addresses in one buffer that
// agree in their low 32 bits are then equal, however the kernel's index arithmetic wraps.
#define CLB_FORM_LIMIT ((uint64_t)1 << 31)

typedef struct clb_form {
    const char *kernel; // empty in a module that is no form
    const char *label;  // for people

    // Threads' dimension 0 runs along the items' dimension `along`, and their dimension 1 across it. The threads'
    // dimension 2 takes the one that remains. A tile starts where the id is a multiple of its side, a power of two.
    uint32_t along, across;
    uint32_t items_along, items_across;

    // Conditions, as a bit for each argument.
    uint64_t written;   // buffers that must overlap no other argument
    uint64_t multiples; // integers that must be multiples, and buffers that must be aligned

    // Hints, which decide only whether the form pays.
    uint32_t group_along, group_across; // threads; a CPU's form is compiled for exactly this size
    uint32_t fewest_threads;            // for each compute unit
    uint32_t most_threads;              // for each compute unit; 0 for any number
    uint32_t shortest_row;              // items along
    uint32_t work;                      // instructions for one item, to be multiplied by the arguments in:
    uint64_t trips;                     // integers that count the trips of its deepest loops
    uint32_t driver_rounds;             // 1 if it calls mad or inexact math
    uint32_t sums_rows;                 // 1 if each item only sums integers along a row of its own
} clb_form;

extern const clb_field clb_form_fields[];

// Whether a launch can be planned from the record.
bool clb_form_is_sound(const clb_form *form);

#endif
