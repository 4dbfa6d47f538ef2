// Leaving nothing behind, however the process ends: no tool, no scratch file, and no slot of make's.
#ifndef SUPPORT_LIFETIME_H
#define SUPPORT_LIFETIME_H

#include <spawn.h>

// From now on, an exit or a fatal signal stops all tools and removes temporary files.
void lifetime_start(void);

// Starts a tool that ends when this process does, even by SIGKILL. A failure is fatal.
pid_t start_child(const char *const *argv, const posix_spawn_file_actions_t *actions, const char *const *environment);

// Returns unless the process is ending, when its tools die by no fault of their own.
void stop_if_ending(void);

#endif
