#include "support/progress.h"

#include "support/text.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_MILLISECONDS = 1000, MILLISECONDS_BETWEEN = 100 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
    unsigned depth;
    const char *units;
    size_t done, expected;
    long long next_showing;
} progress;

static long long milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

void progress_begin(const char *units)
{
    pthread_mutex_lock(&mutex);
    if (!progress.depth++) {
        progress.units = units;
        progress.done = progress.expected = 0;
        progress.next_showing = milliseconds() + QUIET_MILLISECONDS;
    }
    pthread_mutex_unlock(&mutex);
}

void progress_expect(size_t more_steps)
{
    pthread_mutex_lock(&mutex);
    progress.expected += more_steps;
    pthread_mutex_unlock(&mutex);
}

void progress_advance(void)
{
    pthread_mutex_lock(&mutex);
    progress.done++;
    if (progress.depth && milliseconds() >= progress.next_showing && isatty(STDERR_FILENO)) {
        char line[80];
        snprintf(line, sizeof line, "clbake: %zu of %zu %s", progress.done, progress.expected, progress.units);
        show_status(line);
        progress.next_showing = milliseconds() + MILLISECONDS_BETWEEN;
    }
    pthread_mutex_unlock(&mutex);
}

void progress_end(void)
{
    pthread_mutex_lock(&mutex);
    if (!--progress.depth)
        show_status("");
    pthread_mutex_unlock(&mutex);
}
