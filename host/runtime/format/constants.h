// Constants that are left open until load (`--constant`). In each portable image, the compiler has left a place for the
// value, so that the driver's optimiser sees a literal.
#ifndef CLB_FORMAT_CONSTANTS_H
#define CLB_FORMAT_CONSTANTS_H

#include "format/record.h"

typedef struct clb_constant {
    const char *name;
    const char *type; // a scalar of OpenCL C, such as "uint"
    uint64_t bits;    // of its default, with zeros above the type's size
} clb_constant;

// Where 64 bits of a constant stand in an image.
typedef struct clb_site {
    uint32_t constant; // counts from 0 in the bundle's
    uint32_t module;   // counts from 1; 0 is the whole program
    uint64_t offset;   // in bits, each byte's lowest first
    uint32_t is_text;  // then they are 16 hexadecimal digits, and otherwise little-endian
} clb_site;

// The options that a variant was built with, for people. Folders are left out.
typedef struct clb_recipe {
    const char *variant, *options;
} clb_recipe;

extern const clb_field clb_constant_fields[], clb_site_fields[], clb_recipe_fields[];

// 0 if the name is no scalar type's.
size_t clb_scalar_size(const char *type);
// Between a scalar as the host stores it, and its bits.
uint64_t clb_scalar_bits(const void *value, size_t size);
void clb_scalar_from_bits(void *value, size_t size, uint64_t bits);

// False if the site is not within the code.
bool clb_fill_site(const clb_site *site, uint64_t bits, unsigned char *code, size_t size);

#endif
