#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "base/platform.h"

#include "base/error.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

// Linux's and the BSDs', Android's, and macOS's.
static const char *const loaders[] = {"libOpenCL.so.1", "libOpenCL.so",
                                      "/System/Library/Frameworks/OpenCL.framework/OpenCL"};

void clb_start_once(void (*start)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

clb_function clb_find_opencl(const char *name)
{
    // The process comes first: Oclgrind and tracers work by preloading.
    void *symbol = dlsym(RTLD_DEFAULT, name);
    if (!dlsym(RTLD_DEFAULT, "clGetPlatformIDs")) {
        static void *loader;
        for (size_t i = 0; !loader && i < CLB_COUNT(loaders); i++)
            loader = dlopen(loaders[i], RTLD_NOW | RTLD_LOCAL);
        symbol = loader ? dlsym(loader, name) : NULL;
    }
    clb_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

struct clb_mutex {
    pthread_mutex_t mutex;
};

clb_mutex *clb_mutex_new(void)
{
    clb_mutex *mutex = malloc(sizeof *mutex);
    if (mutex)
        pthread_mutex_init(&mutex->mutex, NULL);
    return mutex;
}

void clb_mutex_free(clb_mutex *mutex)
{
    if (mutex)
        pthread_mutex_destroy(&mutex->mutex);
    free(mutex);
}

clb_mutex *clb_process_mutex(void)
{
    static clb_mutex mutex = {PTHREAD_MUTEX_INITIALIZER};
    return &mutex;
}

void clb_lock(clb_mutex *mutex)
{
    pthread_mutex_lock(&mutex->mutex);
}

void clb_unlock(clb_mutex *mutex)
{
    pthread_mutex_unlock(&mutex->mutex);
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double clbake_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return seconds_of(now);
}

FILE *clb_file_open(const char *path, uint64_t *size)
{
    // O_NONBLOCK: opening a FIFO must not wait for a writer.
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return NULL;
    struct stat status = {0};
    FILE *file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? fdopen(descriptor, "rb") : NULL;
    if (!file) {
        close(descriptor);
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    }
    *size = (uint64_t)status.st_size;
    return file;
}

bool clb_file_seek(FILE *file, uint64_t offset)
{
    return fseeko(file, (off_t)offset, SEEK_SET) == 0;
}

bool clb_file_is_private(FILE *file)
{
    struct stat status;
    return fstat(fileno(file), &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

void clb_file_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

bool clb_file_remove(const char *path)
{
    return unlink(path) == 0;
}

bool clb_file_replace(const char *path, const void *head, size_t head_size, const void *body, size_t body_size)
{
    // Writing past this limit raises a signal that would end the caller's process.
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < head_size + body_size)
        return false;
    char temporary[CLB_PATH_SIZE + 8];
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool written = write(descriptor, head, head_size) == (ssize_t)head_size &&
                   write(descriptor, body, body_size) == (ssize_t)body_size;
    if (close(descriptor) == 0 && written && rename(temporary, path) == 0)
        return true;
    unlink(temporary);
    return false;
}

bool clb_user_cache_folder(char path[CLB_PATH_SIZE])
{
    const char *caches = clb_setting("XDG_CACHE_HOME"), *home = clb_setting("HOME");
    if (caches && caches[0] == '/')
        return snprintf(path, CLB_PATH_SIZE, "%s/clbake", caches) < CLB_PATH_SIZE;
    return home && snprintf(path, CLB_PATH_SIZE, "%s/.cache/clbake", home) < CLB_PATH_SIZE;
}

void clb_folder_create(const char *path)
{
    char parent[CLB_PATH_SIZE];
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, 0700);
    }
    mkdir(path, 0700);
}

bool clb_folder_is_own(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

void clb_folder_visit(const char *path, void (*visit)(const clb_file_status *file, void *user), void *user)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode))
            visit(&(clb_file_status){entry->d_name, (uint64_t)status.st_size,
                                     seconds_of(now) - seconds_of(status.st_mtim)},
                  user);
    }
    closedir(folder);
}
