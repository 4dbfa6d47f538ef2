#include "launch/timings.h"

#include "base/platform.h"

#include <stdlib.h>
#include <string.h>

typedef struct total {
    struct total *next;
    unsigned long long calls, bytes;
    double seconds;
    bool untimed;
    char name[];
} total;

typedef struct pending {
    cl_event event;
    total *total;
} pending;

// Events are read long after they finish, so that timing does not hold up the queue.
enum { PENDING_EVENTS = 4096 };

struct clb_timings {
    const cl_icd_dispatch *cl;
    clb_mutex *mutex;
    total *totals;
    pending ring[PENDING_EVENTS];
    size_t added;
};

double clb_event_seconds(const cl_icd_dispatch *cl, cl_event event)
{
    cl_ulong start = 0, end = 0;
    if (cl->clWaitForEvents(1, &event) != CL_SUCCESS ||
        cl->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) != CL_SUCCESS ||
        cl->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) != CL_SUCCESS)
        return -1;
    return 1e-9 * (double)(end - start);
}

clb_timings *clb_timings_new(const cl_icd_dispatch *cl)
{
    clb_timings *timings = calloc(1, sizeof *timings);
    if (timings && (timings->mutex = clb_mutex_new())) {
        timings->cl = cl;
        return timings;
    }
    free(timings);
    return NULL;
}

static void settle(const cl_icd_dispatch *cl, pending *slot)
{
    if (!slot->event)
        return;
    double seconds = clb_event_seconds(cl, slot->event);
    if (slot->total) {
        slot->total->untimed |= seconds < 0;
        slot->total->seconds += seconds;
    }
    cl->clReleaseEvent(slot->event);
    slot->event = NULL;
}

static total *total_named(clb_timings *timings, const char *name)
{
    total **link = &timings->totals;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    size_t size = strlen(name) + 1;
    if (!*link && (*link = calloc(1, sizeof **link + size)))
        memcpy((*link)->name, name, size);
    return *link;
}

void clb_timings_add(clb_timings *timings, const char *name, unsigned calls, size_t bytes, cl_event event)
{
    if (!timings || !event)
        return;
    clb_lock(timings->mutex);
    total *sum = total_named(timings, name);
    if (sum) {
        sum->calls += calls;
        sum->bytes += bytes;
    }
    pending *slot = &timings->ring[timings->added++ % PENDING_EVENTS];
    settle(timings->cl, slot);
    *slot = (pending){event, sum};
    clb_unlock(timings->mutex);
}

void clb_timings_print(clb_timings *timings, const char *device)
{
    if (!timings)
        return;
    for (size_t i = 0; i < PENDING_EVENTS; i++)
        settle(timings->cl, &timings->ring[i]);
    fprintf(stderr, "clbake profile of %s\n  %-28s %10s %12s %14s\n", device, "", "calls", "device ms", "bytes");
    for (const total *sum = timings->totals; sum; sum = sum->next) {
        char time[32] = "not timed", bytes[32] = "";
        if (!sum->untimed)
            snprintf(time, sizeof time, "%.3f", 1e3 * sum->seconds);
        if (sum->bytes)
            snprintf(bytes, sizeof bytes, " %14llu", sum->bytes);
        fprintf(stderr, "  %-28s %10llu %12s%s\n", sum->name, sum->calls, time, bytes);
    }
}

void clb_timings_free(clb_timings *timings)
{
    if (!timings)
        return;
    for (total *sum = timings->totals, *next; sum; sum = next) {
        next = sum->next;
        free(sum);
    }
    clb_mutex_free(timings->mutex);
    free(timings);
}
