// Taking instructions out of a SPIR-V module.
#ifndef CLB_SPIRV_H
#define CLB_SPIRV_H

#include <stdbool.h>
#include <stddef.h>

// A wrap hint says that an integer operation does not overflow. A bundle's modules have them, since a driver cannot
// vectorise `a[i + k]` without. They need this extension.
#define CLB_WRAP_EXTENSION "SPV_KHR_no_integer_wrap_decoration"

typedef struct clb_spirv_instruction {
    unsigned opcode;
    const unsigned char *operands;
    size_t operands_size;
} clb_spirv_instruction;

typedef bool clb_spirv_test(clb_spirv_instruction instruction, void *user);
// The extension's own instruction counts as one.
clb_spirv_test clb_is_wrap_hint;

// Copies all but the instructions that pass the test, and returns the copy's size. `copy` has room for `size` bytes.
size_t clb_spirv_without(void *copy, const void *module, size_t size, clb_spirv_test *unwanted, void *user);

#endif
