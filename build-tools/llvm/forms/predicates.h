// Removing short branches on NVIDIA, so that the loads of many trips or items can be under way at once.
#ifndef LLVM_FORMS_PREDICATES_H
#define LLVM_FORMS_PREDICATES_H

#include "llvm/forms/item.h"

// An arm that only computes, and reads buffers that the kernel does not write, then always runs. Its loads become
// PTX that does nothing unless the condition holds. Returns whether any arm went.
bool predicate_loads(const item_code *item, bool only_in_loops);

#endif
