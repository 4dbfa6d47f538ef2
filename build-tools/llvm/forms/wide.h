// Sharing and widening the accesses to global memory in joint code.
#ifndef LLVM_FORMS_WIDE_H
#define LLVM_FORMS_WIDE_H

#include "llvm/forms/item.h"

// Loads of one address become one. Unless `multiples` is NULL, neighbours become wide accesses, and the arguments that
// this needs to be multiples are added to it. Returns the number of wide accesses. Leaves dead loads behind.
unsigned merge_accesses(const item_code *item, uint64_t *multiples);

#endif
