#include "support/slots.h"

#include "support/text.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, next_in_line = PTHREAD_MUTEX_INITIALIZER;
static int jobserver = -1, slot_freed = -1;
static size_t running;
// The first tool runs on the slot that make gave the command itself, and each other on one of these.
static char tokens[CPU_SETSIZE];
static size_t token_count;

size_t processor_count(void)
{
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof processors, &processors) == 0 ? (size_t)CPU_COUNT(&processors) : 1;
}

// MAKEFLAGS has "--jobserver-auth=fifo:PATH", or before make 4.4 "--jobserver-auth=READ,WRITE". The last counts.
static int open_jobserver(const char *flags)
{
    const char *named = NULL;
    strings words = split(flags ? flags : "", " ");
    FOR_EACH (word, words)
        if (after(*word, "--jobserver-auth="))
            named = after(*word, "--jobserver-auth=");
    if (!named)
        return -1;
    const char *path = after(named, "fifo:"), *comma = strchr(named, ',');
    struct stat status, other_end;
    if (!path && (!comma || fstat((int)strtol(comma + 1, NULL, 10), &other_end) != 0))
        return -1;
    // Opened afresh, so that reads do not block here, and still do in make.
    const char *fifo = path ? path : format("/proc/self/fd/%ld", strtol(named, NULL, 10));
    bool is_makes = stat(fifo, &status) == 0 && S_ISFIFO(status.st_mode) && (path || status.st_ino == other_end.st_ino);
    return is_makes ? open(fifo, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
}

void slots_start(void)
{
    jobserver = open_jobserver(getenv("MAKEFLAGS"));
    slot_freed = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
}

void slots_share(const char *path)
{
    if (jobserver >= 0 || strchr(path, ' ') || mkfifo(path, S_IRUSR | S_IWUSR) != 0)
        return;
    const char *flags = format("--jobserver-auth=fifo:%s", path);
    jobserver = open_jobserver(flags);
    if (jobserver >= 0 && write(jobserver, tokens, processor_count() - 1) >= 0)
        setenv("MAKEFLAGS", flags, true);
}

static bool try_to_take(bool *make_is_asked)
{
    pthread_mutex_lock(&mutex);
    bool room = running < processor_count();
    *make_is_asked = room && running && jobserver >= 0;
    bool taken = *make_is_asked ? read(jobserver, &tokens[token_count], 1) == 1 : room;
    token_count += taken && *make_is_asked;
    running += taken;
    pthread_mutex_unlock(&mutex);
    return taken;
}

void slot_take(void)
{
    pthread_mutex_lock(&next_in_line);
    for (bool make_is_asked; !try_to_take(&make_is_asked);) {
        struct pollfd news[] = {{slot_freed, POLLIN, 0}, {make_is_asked ? jobserver : -1, POLLIN, 0}};
        poll(news, COUNT(news), -1);
        eventfd_read(slot_freed, &(eventfd_t){0});
    }
    pthread_mutex_unlock(&next_in_line);
}

void slot_give_back(void)
{
    pthread_mutex_lock(&mutex);
    running--;
    if (token_count && write(jobserver, &tokens[token_count - 1], 1) == 1)
        token_count--;
    eventfd_write(slot_freed, 1);
    pthread_mutex_unlock(&mutex);
}

void slots_end(void)
{
    // The mutex stays held, so that nothing is borrowed afterwards.
    pthread_mutex_lock(&mutex);
    if (token_count && write(jobserver, tokens, token_count) > 0)
        token_count = 0;
}
