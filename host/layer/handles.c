#include "layer/handles.h"

#include <stdint.h>

// Where the handle's entry is linked from, or would be. Leaves the table locked.
static handle_entry **lock_link(handle_table *table, const void *handle)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    pthread_mutex_lock(&table->mutex);
    handle_entry **link = &table->buckets[(uint64_t)(uintptr_t)handle * golden_ratio >> (64 - HANDLE_BUCKET_BITS)];
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

void handle_add(handle_table *table, handle_entry *entry, const void *handle)
{
    handle_entry **link = lock_link(table, handle);
    *entry = (handle_entry){handle, 1, *link ? (*link)->next : NULL};
    *link = entry;
    pthread_mutex_unlock(&table->mutex);
}

void *handle_find(handle_table *table, const void *handle)
{
    handle_entry *entry = *lock_link(table, handle);
    pthread_mutex_unlock(&table->mutex);
    return entry;
}

void handle_retain(handle_table *table, const void *handle)
{
    handle_entry *entry = *lock_link(table, handle);
    if (entry)
        entry->references++;
    pthread_mutex_unlock(&table->mutex);
}

void *handle_release(handle_table *table, const void *handle)
{
    handle_entry **link = lock_link(table, handle), *entry = *link;
    bool last = entry && !--entry->references;
    if (last)
        *link = entry->next;
    pthread_mutex_unlock(&table->mutex);
    return last ? entry : NULL;
}

void handles_visit(handle_table *table, void (*visit)(void *entry, void *user), void *user)
{
    pthread_mutex_lock(&table->mutex);
    for (size_t i = 0; i < (size_t)1 << HANDLE_BUCKET_BITS; i++)
        for (handle_entry *entry = table->buckets[i]; entry; entry = entry->next)
            visit(entry, user);
    pthread_mutex_unlock(&table->mutex);
}
