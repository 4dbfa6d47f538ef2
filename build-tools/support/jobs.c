#include "support/jobs.h"

#include "support/slots.h"
#include "support/text.h"

#include <pthread.h>

enum { MOST_THREADS = 256 };

// One call of side_by_side. It is listed while some of its items have not been started.
typedef struct batch {
    void (*job)(void *item);
    char *items;
    size_t count, item_size, started, finished;
    arena *memory;
    bool done;
    struct batch *older;
} batch;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_waits = PTHREAD_COND_INITIALIZER, flag_raised = PTHREAD_COND_INITIALIZER;
static batch *newest;
static size_t threads, sleeping, working = 1;

// One more than the processors, since a job mostly waits for a tool, and can prepare the next meanwhile.
static bool can_start_more(void)
{
    return newest && working <= processor_count();
}

static void *serve(void *unused);

static void recruit(void)
{
    pthread_t thread;
    if (!can_start_more())
        return;
    if (sleeping) {
        pthread_cond_signal(&work_waits);
    } else if (threads < MOST_THREADS && pthread_create(&thread, NULL, serve, NULL) == 0) {
        pthread_detach(thread);
        threads++;
    }
}

// Called with the mutex held, which it lets go while the job runs.
static void do_next_item(batch *from)
{
    char *item = from->items + from->started++ * from->item_size;
    for (batch **link = &newest; from->started == from->count && *link; link = &(*link)->older)
        if (*link == from) {
            *link = from->older;
            break;
        }
    recruit();
    pthread_mutex_unlock(&mutex);
    arena *own = arena_switch(from->memory);
    from->job(item);
    arena_switch(own);
    pthread_mutex_lock(&mutex);
    if (++from->finished == from->count) {
        from->done = true;
        pthread_cond_broadcast(&flag_raised);
    }
}

static void *serve(void *unused)
{
    pthread_mutex_lock(&mutex);
    for (;;) {
        // The newest batch comes first, so that work that has begun ends, and frees its memory, before more begins.
        while (can_start_more()) {
            working++;
            do_next_item(newest);
            working--;
        }
        sleeping++;
        pthread_cond_wait(&work_waits, &mutex);
        sleeping--;
    }
    return unused;
}

static void wait_aside(const bool *flag)
{
    if (*flag)
        return;
    working--;
    recruit();
    while (!*flag)
        pthread_cond_wait(&flag_raised, &mutex);
    working++;
}

void side_by_side(void (*job)(void *item), void *items, size_t count, size_t item_size)
{
    if (!count)
        return;
    batch own = {job, items, count, item_size, .memory = arena_switch(NULL)};
    arena_switch(own.memory);
    pthread_mutex_lock(&mutex);
    own.older = newest;
    newest = &own;
    while (own.started < count)
        do_next_item(&own);
    wait_aside(&own.done);
    pthread_mutex_unlock(&mutex); // NOLINT(clang-analyzer-core.StackAddressEscape): its last item took it off the list
}

void await_flag(const bool *flag)
{
    pthread_mutex_lock(&mutex);
    wait_aside(flag);
    pthread_mutex_unlock(&mutex);
}

void raise_flag(bool *flag)
{
    pthread_mutex_lock(&mutex);
    *flag = true;
    pthread_cond_broadcast(&flag_raised);
    pthread_mutex_unlock(&mutex);
}
