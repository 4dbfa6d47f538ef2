// Cache entries. The fuzzer does learn to forge a checksum, but then one changed bit must be a miss.
#include "base/cache.h"
#include "fuzz.h"

#include <glob.h>

static clb_cache cache;

static bool gives_a_value(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    size_t value_size = 0;
    unsigned char *value = clb_cache_get(&cache, "key", &value_size);
    if (value && (value_size >= size || memcmp(value, bytes + size - value_size, value_size) != 0))
        abort();
    bool given = value != NULL;
    free(value);
    return given;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static glob_t entry;
    cache = clb_cache_from_environment();
    char *bytes = copy_of_input(data, size);
    if (!entry.gl_pathc &&
        !(clb_cache_put(&cache, "key", "value", 5) && glob(format("%s/*", cache.folder), 0, NULL, &entry) == 0))
        abort();
    if (gives_a_value(entry.gl_pathv[0], bytes, size)) {
        bytes[size / 2] ^= 1;
        if (gives_a_value(entry.gl_pathv[0], bytes, size))
            abort();
    }
    release_all_memory();
    return 0;
}
