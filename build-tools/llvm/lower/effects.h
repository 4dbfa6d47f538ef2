// What each builtin can see and touch. A builtin that is not listed may do anything.
#ifndef LLVM_LOWER_EFFECTS_H
#define LLVM_LOWER_EFFECTS_H

#include "llvm/lower/ir.h"

typedef enum builtin_effect {
    EFFECT_UNKNOWN,
    EFFECT_NONE,           // a function of its operands alone
    EFFECT_HINT,           // for optimisers and debuggers; may be dropped
    EFFECT_MEMORY,         // also reads or writes through its pointers and images
    EFFECT_SYNCHRONISES,   // an atomic or a fence
    EFFECT_READS_ID,       // get_global_id
    EFFECT_READS_RANGE,    // sees the range's size or offset
    EFFECT_OUTSIDE_MEMORY, // printf
} builtin_effect;

// `function` is a declaration, so the source has not defined it.
builtin_effect effect_of_builtin(LLVMValueRef function);

// Whether `name` is a word of `list`, in which a word that ends in * stands for all that begin so.
bool is_listed(const char *name, const char *list);

#endif
