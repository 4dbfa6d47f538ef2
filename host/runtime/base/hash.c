#include "base/hash.h"

#include <string.h>

// The analyzer is shown the library's declarations only: its findings there are not ours to mend.
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t clb_hash(const void *data, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(data, size, seed);
}

uint64_t clb_hash_text(const char *text, uint64_t seed)
{
    return clb_hash(text, strlen(text) + 1, seed);
}
