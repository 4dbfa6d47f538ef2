// All that the runtime needs from the operating system. Each platform has one file that implements it.
#ifndef CLB_PLATFORM_H
#define CLB_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define CLB_PATH_SIZE 4096

// Runs `start` once in the process's life. There is one such slot, for finding OpenCL.
void clb_start_once(void (*start)(void));

// An OpenCL entry point, from the process itself if it has OpenCL, else from the ICD loader. Call under clb_start_once.
typedef void (*clb_function)(void);
clb_function clb_find_opencl(const char *name);

typedef struct clb_mutex clb_mutex;
clb_mutex *clb_mutex_new(void);
void clb_mutex_free(clb_mutex *mutex);
// Guards the little that all devices share. It needs no making, so it serves before main.
clb_mutex *clb_process_mutex(void);
void clb_lock(clb_mutex *mutex);
void clb_unlock(clb_mutex *mutex);

// Opens a regular file for reading and gives its size; sets errno on failure.
FILE *clb_file_open(const char *path, uint64_t *size);
bool clb_file_seek(FILE *file, uint64_t offset);
// Whether the file is this user's, and nobody else can have written it.
bool clb_file_is_private(FILE *file);
void clb_file_touch(const char *path);
bool clb_file_remove(const char *path);
// Writes a private file, named `path` plus a suffix, and renames it to `path`: readers see all of it or none.
bool clb_file_replace(const char *path, const void *head, size_t head_size, const void *body, size_t body_size);

// The usual place for this user's caches, with "clbake" appended.
bool clb_user_cache_folder(char path[CLB_PATH_SIZE]);
// Makes the folder and its parents, private to the user.
void clb_folder_create(const char *path);
bool clb_folder_is_own(const char *path);

typedef struct clb_file_status {
    const char *name;
    uint64_t size;
    double age_seconds;
} clb_file_status;
void clb_folder_visit(const char *path, void (*visit)(const clb_file_status *file, void *user), void *user);

#endif
