// xxHash, compiled in, so that programs need no library for it; and the byte order of everything stored.
#ifndef CLB_HASH_H
#define CLB_HASH_H

#include <stddef.h>
#include <stdint.h>

// Pass one hash as the next one's seed to cover several pieces.
uint64_t clb_hash(const void *data, size_t size, uint64_t seed);
uint64_t clb_hash_text(const char *text, uint64_t seed);

static inline uint64_t clb_get_le(const unsigned char *bytes, unsigned size)
{
    uint64_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

static inline void clb_put_le(unsigned char *bytes, unsigned size, uint64_t value)
{
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
}

#endif
