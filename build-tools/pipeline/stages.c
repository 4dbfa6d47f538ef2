#include "pipeline/stages.h"

#include "base/hash.h"
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "support/jobs.h"

#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define TALLY_KEY "the bytes in this folder"
enum { ENTRY_OVERHEAD = 8 };

typedef struct known_stage {
    const char *key;
    buffer result;
    bool done;
} known_stage;

struct stages {
    pthread_mutex_t mutex;
    void *known; // a tree of known_stage
    arena *memory;
    clb_cache cache;
    const char *own_identity;
    uint64_t bytes_added;
};

clb_cache stage_cache(void)
{
    clb_cache cache = clb_cache_from_environment();
    size_t length = strlen(cache.folder), room = sizeof cache.folder - length;
    if (length && (size_t)snprintf(cache.folder + length, room, "/stages") >= room)
        *cache.folder = 0;
    return cache;
}

stages *stages_begin(void)
{
    stages *all = allocate(sizeof *all);
    pthread_mutex_init(&all->mutex, NULL);
    arena_switch(all->memory = arena_switch(NULL));
    // Whoever keeps the intermediate files wants them all to be made.
    if (!scratch_is_kept())
        all->cache = stage_cache();
    all->own_identity = file_identity("/proc/self/exe");
    return all;
}

// Listing thousands of entries takes longer than a small build, so a tally says when it is time to.
static void keep_within_limit(const clb_cache *cache, uint64_t added)
{
    int folder = open(cache->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    flock(folder, LOCK_EX);
    size_t size = 0;
    unsigned char *stored = clb_cache_get(cache, TALLY_KEY, &size), tally[sizeof(uint64_t)];
    uint64_t bytes = stored && size == sizeof tally ? clb_get_le(stored, sizeof tally) + added : UINT64_MAX;
    free(stored);
    if (bytes > cache->limit - ENTRY_OVERHEAD - sizeof tally)
        bytes = clb_cache_trim(cache, cache->limit - cache->limit / 8).bytes;
    clb_put_le(tally, sizeof tally, bytes);
    clb_cache_add(cache, TALLY_KEY, tally, sizeof tally);
    close(folder);
}

static void leave_alone(void *node)
{
    (void)node;
}

void stages_end(stages *all)
{
    if (all->bytes_added)
        keep_within_limit(&all->cache, all->bytes_added);
    tdestroy(all->known, leave_alone);
    all->known = NULL;
}

// 128 bits, since a collision would serve another kernel's code.
static const char *key_of(const stages *all, const stage *wanted)
{
    uint64_t halves[2];
    for (size_t i = 0; i < COUNT(halves); i++) {
        halves[i] = clb_hash_text(all->own_identity, i);
        FOR_EACH (setting, wanted->settings)
            halves[i] = clb_hash_text(*setting, halves[i]);
        halves[i] = clb_hash(wanted->input.data, wanted->input.size, halves[i]);
    }
    return format("%016llx%016llx", (unsigned long long)halves[0], (unsigned long long)halves[1]);
}

static buffer recall(const stages *all, const char *key)
{
    size_t size = 0;
    unsigned char *stored = clb_cache_get(&all->cache, key, &size);
    buffer result = stored ? buffer_copy(stored, size) : (buffer){0};
    free(stored);
    return result;
}

static void remember(stages *all, const char *key, buffer result)
{
    if (clb_cache_add(&all->cache, key, result.data, result.size))
        __atomic_fetch_add(&all->bytes_added, result.size + ENTRY_OVERHEAD, __ATOMIC_RELAXED);
}

buffer stage_recall(stages *all, const stage *wanted)
{
    return recall(all, key_of(all, wanted));
}

void stage_remember(stages *all, const stage *done, buffer result)
{
    remember(all, key_of(all, done), result);
}

static buffer produce(stages *all, const char *key, const stage *wanted)
{
    buffer result = recall(all, key);
    if (result.size)
        return result;
    arena own = {0}, *lasting = arena_switch(&own);
    result = wanted->work(wanted);
    arena_switch(lasting);
    result = buffer_copy(result.data, result.size);
    arena_free(&own);
    remember(all, key, result);
    return result;
}

static int by_key(const void *left, const void *right)
{
    return strcmp(((const known_stage *)left)->key, ((const known_stage *)right)->key);
}

buffer stage_result(stages *all, const stage *wanted)
{
    arena *callers = arena_switch(all->memory);
    known_stage *fresh = allocate(sizeof *fresh);
    fresh->key = key_of(all, wanted);
    pthread_mutex_lock(&all->mutex);
    known_stage **slot = tsearch(fresh, &all->known, by_key), *first = slot ? *slot : fresh;
    pthread_mutex_unlock(&all->mutex);
    if (first == fresh) {
        fresh->result = produce(all, fresh->key, wanted);
        raise_flag(&fresh->done);
    }
    arena_switch(callers);
    await_flag(&first->done);
    return first->result;
}
