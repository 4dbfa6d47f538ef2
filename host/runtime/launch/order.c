#include "launch/order.h"

#include <stdlib.h>

// ---- The other queues. The static functions need the device locked.

static clb_other_queue *find_queue(clbake_device *device, cl_command_queue queue, clbake_error *err)
{
    const cl_icd_dispatch *cl = device->driver.cl;
    clb_other_queue *other = device->other_queues;
    while (other && other->queue != queue)
        other = other->next;
    if (!other) {
        cl_command_queue_properties properties = 0;
        cl_int code = cl->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
        if (code != CL_SUCCESS)
            clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "asking about a queue of %s", device->info.name);
        if (code != CL_SUCCESS || !(other = clb_allocate(1, sizeof *other, err)))
            return NULL;
        cl->clRetainCommandQueue(queue);
        *other = (clb_other_queue){.next = device->other_queues,
                                   .queue = queue,
                                   .in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
        device->other_queues = other;
    }
    other->busy = true;
    other->last_use = ++device->queue_uses;
    return other;
}

// The queue has finished. Unless it has been used since `use`, there is nothing more to remember.
static void settle_queue(clbake_device *device, cl_command_queue queue, uint64_t use)
{
    clb_other_queue **link = &device->other_queues;
    while (*link && (*link)->queue != queue)
        link = &(*link)->next;
    clb_other_queue *other = *link;
    if (!other || other->last_use != use)
        return;
    other->busy = other->has_raw_work = false;
    if (other->kept)
        return;
    *link = other->next;
    device->driver.cl->clReleaseCommandQueue(queue);
    free(other);
}

typedef enum finishing { RAW_WORK, ALL_WORK, EVERY_QUEUE } finishing;

static bool needs_finishing(const clb_other_queue *other, finishing what)
{
    return what == RAW_WORK ? other->has_raw_work : what == EVERY_QUEUE || other->busy;
}

// Other threads must be able to enqueue meanwhile, so this waits on a copy of the list.
static bool finish_other_queues(clbake_device *device, finishing what, clbake_error *err)
{
    const cl_icd_dispatch *cl = device->driver.cl;
    clb_lock(device->mutex);
    size_t count = 0, copied = 0;
    for (const clb_other_queue *each = device->other_queues; each; each = each->next)
        count += needs_finishing(each, what);
    clb_other_queue *copies = count ? clb_allocate(count, sizeof *copies, err) : NULL;
    for (const clb_other_queue *each = device->other_queues; copies && each; each = each->next)
        if (needs_finishing(each, what))
            cl->clRetainCommandQueue((copies[copied++] = *each).queue);
    clb_unlock(device->mutex);

    bool ok = copied == count;
    for (size_t i = 0; i < copied; i++) {
        cl_int code = cl->clFinish(copies[i].queue);
        if (code != CL_SUCCESS)
            ok = clb_fail_driver(err, code, "waiting for another queue of %s", device->info.name);
        clb_lock(device->mutex);
        settle_queue(device, copies[i].queue, copies[i].last_use);
        clb_unlock(device->mutex);
        cl->clReleaseCommandQueue(copies[i].queue);
    }
    free(copies);
    return ok;
}

bool clb_finish_raw_work(clbake_device *device, clbake_error *err)
{
    return finish_other_queues(device, RAW_WORK, err);
}

bool clb_finish_all(clbake_device *device, cl_command_queue also, clbake_error *err)
{
    cl_int code = device->driver.cl->clFinish(device->info.queue);
    if (code == CL_SUCCESS && also)
        code = device->driver.cl->clFinish(also);
    return code == CL_SUCCESS ? finish_other_queues(device, ALL_WORK, err)
                              : clb_fail_driver(err, code, "waiting for %s", device->info.name);
}

bool clbake_finish(clbake_device *device, clbake_error *err)
{
    if (clb_failed(err) || !device)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "clbake_finish was given no device");
    clb_lock(device->mutex);
    const char *misfreed = device->misfreed;
    device->misfreed = NULL;
    clb_unlock(device->mutex);
    return clb_finish_all(device, NULL, err) &&
           (!misfreed || clb_fail(err, CLBAKE_BAD_ARGUMENT, "clbake_free was given %s", misfreed));
}

static cl_command_queue create_queue(const clbake_device *device, bool timed, clbake_error *err)
{
    cl_int code = CL_SUCCESS;
    cl_command_queue queue = device->driver.cl->clCreateCommandQueue(device->info.context, device->info.device,
                                                                     timed ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    if (!queue)
        clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "creating a queue on %s", device->info.name);
    return queue;
}

cl_command_queue clbake_add_queue(clbake_device *device, clbake_error *err)
{
    if (clb_failed(err) || !device) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "a queue was asked of no device");
        return NULL;
    }
    cl_command_queue queue = create_queue(device, device->timings != NULL, err);
    if (!queue)
        return NULL;
    clb_lock(device->mutex);
    clb_other_queue *other = find_queue(device, queue, err);
    if (other)
        other->kept = true;
    clb_unlock(device->mutex);
    device->driver.cl->clReleaseCommandQueue(queue);
    return other ? queue : NULL;
}

cl_command_queue clb_timed_queue(clbake_device *device, clbake_error *err)
{
    clb_lock(device->mutex);
    if (!device->timed_queue)
        device->timed_queue = create_queue(device, true, err);
    cl_command_queue queue = device->timed_queue;
    clb_unlock(device->mutex);
    return queue;
}

void clb_queues_close(clbake_device *device)
{
    device->driver.cl->clFinish(device->info.queue);
    for (clb_other_queue *each = device->other_queues; each; each = each->next)
        each->kept = false;
    finish_other_queues(device, EVERY_QUEUE, NULL);
    if (device->timed_queue)
        device->driver.cl->clReleaseCommandQueue(device->timed_queue);
}

// ---- Accesses

static bool is_complete(const cl_icd_dispatch *cl, cl_event event)
{
    cl_int status = CL_QUEUED;
    cl->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status <= CL_COMPLETE;
}

// Whoever would have to wait for the old access will wait for the new one, which comes after it.
static bool supersedes(const clb_access *added, const clb_access *old)
{
    bool covers = added->offset <= old->offset && old->offset + old->size <= added->offset + added->size;
    return covers && (added->writes || (!old->writes && added->queue && added->queue == old->queue));
}

static void add_access(const cl_icd_dispatch *cl, clbake_allocation *allocation, clb_access added)
{
    enum { KEPT_UNASKED = 8 }; // asking whether an event is complete is a call to the driver
    unsigned seen = 0;
    for (clb_access **link = &allocation->accesses, *old; (old = *link);)
        if (supersedes(&added, old) || (++seen > KEPT_UNASKED && is_complete(cl, old->event))) {
            *link = old->next;
            cl->clReleaseEvent(old->event);
            free(old);
        } else {
            link = &old->next;
        }
    clb_access *access = malloc(sizeof *access);
    if (!access) {
        cl->clWaitForEvents(1, &added.event); // then there is nothing to remember
        return;
    }
    cl->clRetainEvent(added.event);
    added.next = allocation->accesses;
    *(allocation->accesses = access) = added;
}

// A marker stands for all that the device's own queue did to the buffer without leaving an access. It does not come
// after the other queues' accesses, so it must not supersede them.
static bool start_tracking(const clbake_device *device, clbake_allocation *allocation, clbake_error *err)
{
    const cl_icd_dispatch *cl = device->driver.cl;
    atomic_store(&allocation->tracked, true);
    if (!atomic_exchange(&allocation->untracked_use, false))
        return true;
    clb_access *access = clb_allocate(1, sizeof *access, err);
    cl_int code = CL_INVALID_OPERATION;
    if (access && cl->clEnqueueMarkerWithWaitList) {
        *access = (clb_access){allocation->accesses, 0, allocation->size, true, device->info.queue, NULL};
        code = cl->clEnqueueMarkerWithWaitList(device->info.queue, 0, NULL, &access->event);
    }
    if (code != CL_SUCCESS) {
        free(access);
        atomic_store(&allocation->untracked_use, true);
        return clb_fail_driver(err, code, "ordering two queues of %s", device->info.name);
    }
    allocation->accesses = access;
    cl->clFlush(device->info.queue);
    return true;
}

static bool is_tracked(const clb_use *use)
{
    return use->allocation && use->size && atomic_load(&use->allocation->tracked);
}

// Counts the events that the command must wait for, and lists them unless `events` is NULL.
static cl_uint list_conflicts(const clb_order *order, cl_event *events)
{
    cl_uint count = 0;
    for (const clb_use *use = order->uses; use && use < order->uses + order->use_count; use++)
        for (const clb_access *old = is_tracked(use) ? use->allocation->accesses : NULL; old; old = old->next)
            if ((!old->queue || old->queue != order->queue) && (old->writes || use->writes) &&
                clb_ranges_overlap(old->offset, old->size, use->offset, use->size)) {
                if (events)
                    events[count] = old->event;
                count++;
            }
    return count;
}

static bool prepare(clb_order *order, const cl_event *wait, cl_uint wait_count, clbake_error *err)
{
    clbake_device *device = order->device;
    if (order->queue != device->info.queue && !(order->other = find_queue(device, order->queue, err)))
        return false;
    for (const clb_use *use = order->uses; use && use < order->uses + order->use_count; use++)
        if (!order->other && use->allocation)
            clb_note_use(use->allocation);
        else if (order->other && use->allocation && !start_tracking(device, use->allocation, err))
            return false;
        else if (order->other && (!use->allocation || use->allocation->borrowed))
            order->other->has_raw_work = true;
    order->wait_count = wait_count + list_conflicts(order, NULL);
    if (!order->wait_count)
        return true;
    if (!(order->wait = clb_allocate(order->wait_count, sizeof(cl_event), err)))
        return false;
    for (cl_uint i = 0; i < wait_count; i++)
        order->wait[i] = wait[i];
    list_conflicts(order, order->wait + wait_count);
    return true;
}

bool clb_order_begin(clb_order *order, const cl_event *wait, cl_uint wait_count, clbake_error *err)
{
    clb_lock(order->device->mutex);
    if (prepare(order, wait, wait_count, err))
        return true;
    clb_unlock(order->device->mutex);
    return false;
}

void clb_order_end(clb_order *order, cl_event event)
{
    const cl_icd_dispatch *cl = order->device->driver.cl;
    cl_command_queue keeps_order = !order->other || order->other->in_order ? order->queue : NULL;
    for (const clb_use *use = order->uses; event && use < order->uses + order->use_count; use++)
        if (is_tracked(use))
            add_access(cl, use->allocation,
                       (clb_access){NULL, use->offset, use->size, use->writes, keeps_order, event});
    clb_unlock(order->device->mutex);
    free(order->wait);
    cl->clFlush(order->queue); // or a queue that waits for the event might wait for ever
}

bool clb_wait_for(clb_use use, clbake_error *err)
{
    clbake_device *device = use.allocation->device;
    const cl_icd_dispatch *cl = device->driver.cl;
    // As a command on no queue, which so has to wait for the accesses of all.
    clb_order order = {.device = device, .uses = &use, .use_count = 1};
    clb_lock(device->mutex);
    bool untracked = !is_tracked(&use) || atomic_load(&use.allocation->untracked_use) || use.allocation->borrowed;
    cl_uint count = list_conflicts(&order, NULL);
    cl_event *events = count ? clb_allocate(count, sizeof(cl_event), err) : NULL;
    for (cl_uint i = events ? list_conflicts(&order, events) : 0; i--;)
        cl->clRetainEvent(events[i]);
    clb_unlock(device->mutex);
    if (count && !events)
        return false;

    cl_int code = untracked ? cl->clFinish(device->info.queue) : CL_SUCCESS;
    if (code == CL_SUCCESS && count)
        code = cl->clWaitForEvents(count, events);
    while (count--)
        cl->clReleaseEvent(events[count]);
    free(events);
    return code == CL_SUCCESS ? clb_finish_raw_work(device, err)
                              : clb_fail_driver(err, code, "waiting for a buffer on %s", device->info.name);
}
