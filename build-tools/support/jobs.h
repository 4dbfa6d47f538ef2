// Doing jobs side by side. All the jobs of a process, however deeply nested, share one pool of threads.
#ifndef SUPPORT_JOBS_H
#define SUPPORT_JOBS_H

#include <stdbool.h>
#include <stddef.h>

// Calls `job` for each item, and waits for all. Each allocates from the caller's arena.
void side_by_side(void (*job)(void *item), void *items, size_t count, size_t item_size);

// Lets one job wait for what another is making. Its thread's place in the pool goes to other work meanwhile.
void await_flag(const bool *flag);
void raise_flag(bool *flag);

#endif
