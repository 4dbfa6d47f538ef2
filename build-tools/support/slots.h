// How many tools may run at once: one for each processor, and under `make -j` no more than make's jobserver allows.
#ifndef SUPPORT_SLOTS_H
#define SUPPORT_SLOTS_H

#include <stddef.h>

size_t processor_count(void);

// Call before any file is opened, since make names its jobserver by descriptors that it may have closed.
void slots_start(void);
// Unless make has a jobserver, starts one at this path, so that copies of clbake that this one runs share its slots.
void slots_share(const char *path);
void slot_take(void);
void slot_give_back(void);
// Returns all that was borrowed from make, for a process that is about to end.
void slots_end(void);

#endif
