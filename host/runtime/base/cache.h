// A disk cache, such as that of drivers' binaries and tuned local sizes. Any failure here means only a miss.
#ifndef CLB_CACHE_H
#define CLB_CACHE_H

#include "base/platform.h"

typedef struct clb_cache {
    char folder[CLB_PATH_SIZE]; // empty if the cache is off
    uint64_t limit;             // in bytes
} clb_cache;

// The cache that CLBAKE_CACHE and CLBAKE_CACHE_MB describe.
clb_cache clb_cache_from_environment(void);

// `key` is text that spells out all that the value depends on. The caller frees the value, which ends with a zero byte.
unsigned char *clb_cache_get(const clb_cache *cache, const char *key, size_t *size);
// Adds the entry and trims the cache to its limit. For many entries, add each and then trim once.
bool clb_cache_put(const clb_cache *cache, const char *key, const void *value, size_t size);
bool clb_cache_add(const clb_cache *cache, const char *key, const void *value, size_t size);

typedef struct clb_cache_usage {
    uint64_t entries, bytes;
} clb_cache_usage;

// Removes the entries used longest ago until at most `limit` bytes remain, and returns what remains.
clb_cache_usage clb_cache_trim(const clb_cache *cache, uint64_t limit);

#endif
