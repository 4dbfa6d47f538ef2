// From a driver's handle to what the layer knows of it. Any thread may call these.
#ifndef LAYER_HANDLES_H
#define LAYER_HANDLES_H

#include <pthread.h>
#include <stdbool.h>

enum { HANDLE_BUCKET_BITS = 12 };

// The first member of whatever is kept in a table.
typedef struct handle_entry {
    const void *handle;
    unsigned references;
    struct handle_entry *next;
} handle_entry;

typedef struct handle_table {
    pthread_mutex_t mutex;
    handle_entry *buckets[1 << HANDLE_BUCKET_BITS];
} handle_table;

// The entry starts with one reference.
void handle_add(handle_table *table, handle_entry *entry, const void *handle);
// NULL if it is not there. The entry lasts as long as the program's reference to the handle.
void *handle_find(handle_table *table, const void *handle);
void handle_retain(handle_table *table, const void *handle);
// Where that was the last reference, takes the entry out and returns it. Do this before the driver can reuse the
// handle.
void *handle_release(handle_table *table, const void *handle);
// Calls `visit` for each entry, with the table locked.
void handles_visit(handle_table *table, void (*visit)(void *entry, void *user), void *user);

#endif
