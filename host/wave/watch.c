#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "watch.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PAUSE_NANOSECONDS = 20 * 1000 * 1000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static const clbake_device *devices[MOST_DEVICES];
static size_t device_count;
static double longest_silence, last_progress;

// Not exit, whose handlers would wait for the driver too.
static void check(void)
{
    for (size_t i = 0; i < device_count; i++)
        if (!clbake_available(devices[i])) {
            const clbake_device_info *lost = clbake_info(devices[i]);
            fprintf(stderr, "\nFAIL: device %u:%u (%s) is gone: is its server still running?\n", lost->platform_number,
                    lost->device_number, lost->name);
            _Exit(EXIT_FAILURE);
        }
    if (longest_silence > 0 && clbake_seconds() - last_progress > longest_silence) {
        fprintf(stderr,
                "\nFAIL: a device has not answered for %g s: is its server reachable? WAVE_PATIENCE sets the limit.\n",
                longest_silence);
        _Exit(EXIT_FAILURE);
    }
}

static void *keep_checking(void *unused)
{
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
        pthread_mutex_lock(&mutex);
        check();
        pthread_mutex_unlock(&mutex);
    }
    return unused;
}

void watch_start(double patience)
{
    signal(SIGPIPE, SIG_IGN); // the driver's write to a dead server would end the program without a word
    longest_silence = patience;
    last_progress = clbake_seconds();
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, keep_checking, NULL) != 0 || pthread_detach(watcher) != 0) {
        fputs("FAIL: cannot start a thread\n", stderr);
        exit(EXIT_FAILURE);
    }
}

void watch_device(const clbake_device *device)
{
    pthread_mutex_lock(&mutex);
    if (device && device_count < MOST_DEVICES)
        devices[device_count++] = device;
    pthread_mutex_unlock(&mutex);
}

void watch_progress(void)
{
    pthread_mutex_lock(&mutex);
    last_progress = clbake_seconds();
    pthread_mutex_unlock(&mutex);
}

void watch_no_devices(void)
{
    pthread_mutex_lock(&mutex);
    last_progress = clbake_seconds();
    check();
    device_count = 0;
    pthread_mutex_unlock(&mutex);
}
