#include "base/cache.h"

#include "base/error.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

// An entry is a checksum of the key and the value, then the value. Its name is a second hash of the key.
#define SUFFIX ".clbake"
enum { CHECKSUM_SIZE = 8, NAME_DIGITS = 16, NAME_SIZE = 48, DEFAULT_MEGABYTES = 256, ABANDONED_AFTER_SECONDS = 600 };
enum { NAME_SEED = 1, CHECKSUM_SEED = 2 };

clb_cache clb_cache_from_environment(void)
{
    clb_cache cache;
    const char *folder = clb_setting("CLBAKE_CACHE"), *limit = clb_setting("CLBAKE_CACHE_MB");
    bool on = folder ? strcmp(folder, "off") != 0 && snprintf(cache.folder, CLB_PATH_SIZE, "%s", folder) < CLB_PATH_SIZE
                     : clb_user_cache_folder(cache.folder);
    if (!on)
        cache.folder[0] = 0;
    uint64_t megabytes = limit ? strtoull(limit, NULL, 10) : 0;
    cache.limit = (megabytes && megabytes < UINT32_MAX ? megabytes : DEFAULT_MEGABYTES) << 20;
    return cache;
}

static bool entry_path(char path[CLB_PATH_SIZE], const clb_cache *cache, const char *key, bool create_folder)
{
    size_t length = strlen(cache->folder);
    if (!length || length + NAME_SIZE >= CLB_PATH_SIZE)
        return false;
    memcpy(path, cache->folder, length + 1);
    if (create_folder)
        clb_folder_create(path);
    if (!clb_folder_is_own(path))
        return false;
    clb_append(path, CLB_PATH_SIZE, "/%016llx" SUFFIX, (unsigned long long)clb_hash_text(key, NAME_SEED));
    return true;
}

static uint64_t entry_checksum(const char *key, const void *value, size_t size)
{
    return clb_hash(value, size, clb_hash_text(key, CHECKSUM_SEED));
}

unsigned char *clb_cache_get(const clb_cache *cache, const char *key, size_t *size)
{
    char path[CLB_PATH_SIZE];
    uint64_t file_size = 0;
    FILE *file = entry_path(path, cache, key, false) ? clb_file_open(path, &file_size) : NULL;
    if (!file)
        return NULL;
    unsigned char checksum[CHECKSUM_SIZE], *value = NULL;
    *size = (size_t)(file_size - CHECKSUM_SIZE);
    bool sound = file_size > CHECKSUM_SIZE && file_size <= cache->limit && clb_file_is_private(file) &&
                 (value = malloc(*size + 1)) && fread(checksum, 1, sizeof checksum, file) == sizeof checksum &&
                 fread(value, 1, *size, file) == *size &&
                 entry_checksum(key, value, *size) == clb_get_le(checksum, CHECKSUM_SIZE);
    fclose(file);
    if (!sound) {
        free(value);
        return NULL;
    }
    value[*size] = 0;
    clb_file_touch(path);
    return value;
}

bool clb_cache_add(const clb_cache *cache, const char *key, const void *value, size_t size)
{
    char path[CLB_PATH_SIZE];
    unsigned char checksum[CHECKSUM_SIZE];
    clb_put_le(checksum, CHECKSUM_SIZE, entry_checksum(key, value, size));
    // Racing writers each rename a complete file into place, so there is no lock to go stale.
    return size + CHECKSUM_SIZE <= cache->limit && entry_path(path, cache, key, true) &&
           clb_file_replace(path, checksum, sizeof checksum, value, size);
}

bool clb_cache_put(const clb_cache *cache, const char *key, const void *value, size_t size)
{
    if (!clb_cache_add(cache, key, value, size))
        return false;
    clb_cache_trim(cache, cache->limit);
    return true;
}

typedef struct entry {
    char name[NAME_SIZE];
    uint64_t size;
    double age_seconds;
    bool abandoned;
} entry;

typedef struct listing {
    entry *entries;
    size_t count, capacity;
} listing;

// The folder may be one that the user keeps other files in: only our own names count.
static void note_entry(const clb_file_status *file, void *user)
{
    listing *list = user;
    if (strspn(file->name, "0123456789abcdef") != NAME_DIGITS || strlen(file->name) >= NAME_SIZE ||
        strncmp(file->name + NAME_DIGITS, SUFFIX, strlen(SUFFIX)) != 0)
        return;
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 64;
        entry *entries = realloc(list->entries, capacity * sizeof *entries);
        if (!entries)
            return;
        list->entries = entries;
        list->capacity = capacity;
    }
    bool unfinished = file->name[NAME_DIGITS + strlen(SUFFIX)] != 0;
    entry *noted = &list->entries[list->count++];
    *noted = (entry){"", file->size, file->age_seconds, unfinished && file->age_seconds > ABANDONED_AFTER_SECONDS};
    clb_append(noted->name, sizeof noted->name, "%s", file->name);
}

static int newest_first(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return (a->age_seconds > b->age_seconds) - (a->age_seconds < b->age_seconds);
}

clb_cache_usage clb_cache_trim(const clb_cache *cache, uint64_t limit)
{
    clb_cache_usage kept = {0};
    const char *folder = cache->folder;
    char path[CLB_PATH_SIZE + NAME_SIZE];
    if (!*folder || !clb_folder_is_own(folder))
        return kept;
    listing list = {0};
    clb_folder_visit(folder, note_entry, &list);
    if (list.count)
        qsort(list.entries, list.count, sizeof *list.entries, newest_first);
    for (size_t i = 0; i < list.count; i++) {
        const entry *file = &list.entries[i];
        snprintf(path, sizeof path, "%s/%s", folder, file->name);
        if ((file->abandoned || !limit || kept.bytes + file->size > limit) && clb_file_remove(path))
            continue;
        kept.entries++;
        kept.bytes += file->size;
    }
    free(list.entries);
    return kept;
}
