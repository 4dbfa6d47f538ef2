// The disk cache of drivers' binaries and tuned local sizes. Any failure here means only a miss.
#ifndef CLB_CACHE_H
#define CLB_CACHE_H

#include "base/platform.h"

// The folder that the settings name; false if the cache is off.
bool clb_cache_folder(char path[CLB_PATH_SIZE]);
uint64_t clb_cache_limit(void);

// `key` is text that spells out all that the value depends on. The caller frees the value, which ends with a zero byte.
unsigned char *clb_cache_get(const char *key, size_t *size);
bool clb_cache_put(const char *key, const void *value, size_t size);

typedef struct clb_cache_usage {
    uint64_t entries, bytes;
} clb_cache_usage;

// Removes the entries used longest ago until at most `limit` bytes remain, and returns what remains.
clb_cache_usage clb_cache_trim(uint64_t limit);

#endif
