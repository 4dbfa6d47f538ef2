#include "format/constants.h"

#include <string.h>

const clb_field clb_constant_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_constant, name),
    CLB_FIELD(CLB_TEXT, clb_constant, type),
    CLB_FIELD(CLB_U64, clb_constant, bits),
    {0},
};

const clb_field clb_site_fields[] = {
    CLB_FIELD(CLB_U32, clb_site, constant),
    CLB_FIELD(CLB_U32, clb_site, module),
    CLB_FIELD(CLB_U64, clb_site, offset),
    CLB_FIELD(CLB_U32, clb_site, is_text),
    {0},
};

const clb_field clb_recipe_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_recipe, variant),
    CLB_FIELD(CLB_TEXT, clb_recipe, options),
    {0},
};

size_t clb_scalar_size(const char *type)
{
    static const struct {
        const char *name;
        size_t size;
    } scalars[] = {{"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"int", 4},
                   {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"double", 8}};
    for (size_t i = 0; i < CLB_COUNT(scalars); i++)
        if (strcmp(scalars[i].name, type) == 0)
            return scalars[i].size;
    return 0;
}

typedef union scalar {
    uint8_t of_1;
    uint16_t of_2;
    uint32_t of_4;
    uint64_t of_8;
} scalar;

uint64_t clb_scalar_bits(const void *value, size_t size)
{
    scalar stored = {.of_8 = 0};
    memcpy(&stored, value, size);
    return size == 1 ? stored.of_1 : size == 2 ? stored.of_2 : size == 4 ? stored.of_4 : stored.of_8;
}

void clb_scalar_from_bits(void *value, size_t size, uint64_t bits)
{
    scalar stored = size == 1   ? (scalar){.of_1 = (uint8_t)bits}
                    : size == 2 ? (scalar){.of_2 = (uint16_t)bits}
                    : size == 4 ? (scalar){.of_4 = (uint32_t)bits}
                                : (scalar){.of_8 = bits};
    memcpy(value, &stored, size);
}

bool clb_fill_site(const clb_site *site, uint64_t bits, unsigned char *code, size_t size)
{
    enum { BITS = 64, DIGITS = 16 };
    uint64_t length = site->is_text ? 8 * DIGITS : BITS, room = 8 * (uint64_t)size;
    if (site->offset > room || length > room - site->offset)
        return false;
    for (unsigned i = 0; site->is_text && i < DIGITS; i++)
        code[site->offset / 8 + i] = (unsigned char)"0123456789abcdef"[bits >> 4 * (DIGITS - 1 - i) & 15];
    for (unsigned i = 0; !site->is_text && i < BITS; i++) {
        unsigned char *byte = &code[(site->offset + i) / 8], mask = (unsigned char)(1U << (site->offset + i) % 8);
        *byte = (unsigned char)(bits >> i & 1 ? *byte | mask : *byte & ~mask);
    }
    return true;
}
