#include "launch/launch.h"

#include "launch/launch_form.h"
#include "launch/order.h"
#include "launch/parts.h"
#include "launch/timings.h"
#include "launch/tuned.h"

#include <stdlib.h>

// ---- Checking

static bool refuse_argument(const clb_launch *launch, unsigned index, const char *fault, clbake_error *err)
{
    return clb_fail(err, CLBAKE_BAD_ARGUMENT, "argument %u of kernel '%s' is a buffer that %s", index,
                    launch->kernel->name, fault);
}

static inline bool check_arguments(clb_launch *launch, clbake_error *err)
{
    // So that no sum or product with a group's size can overflow.
    const size_t far_too_much = UINT32_MAX / 256;
    bool own_queue = !launch->grid->queue || launch->grid->queue == launch->device->info.queue;
    for (unsigned i = 0; i < launch->count; i++) {
        const clbake_arg *arg = &launch->args[i];
        const clbake_buffer *buffer = arg->value;
        if (arg->kind == CLBAKE_ARG_LOCAL) {
            const clbake_local *local = arg->value;
            launch->local_bytes[local->per_item] += local->bytes < far_too_much ? local->bytes : far_too_much;
            launch->any_local = true;
        } else if (clb_is_buffer(arg) && buffer->allocation) {
            clbake_allocation *allocation = buffer->allocation;
            bool plainly_sound =
                allocation->id == buffer->id && allocation->device == launch->device && !allocation->mappings;
            const char *fault = plainly_sound ? NULL : clb_buffer_fault(buffer, launch->device);
            if (fault)
                return refuse_argument(launch, i, fault, err);
            launch->any_tracked |= own_queue && clb_note_use(allocation);
            launch->any_displaced |= clb_is_displaced(buffer);
        }
    }
    launch->any_tracked |= !own_queue;
    return true;
}

static inline bool begin(clb_launch *launch, clbake_program *program, const char *name, const clbake_grid *grid,
                         const clbake_arg *args, unsigned count, clbake_error *err)
{
    if (clb_failed(err) || !program || !name || !grid || (count && !args) || (grid->wait_count && !grid->wait))
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "a launch needs a program, a kernel, a grid and arguments");
    *launch = (clb_launch){program->device, clb_kernel_acquire(program, name, count, err), grid, args, .count = count};
    if (!launch->kernel)
        return false;
    if (check_arguments(launch, err))
        return true;
    clb_unlock(launch->kernel->mutex);
    return false;
}

bool clb_launch_begin(clb_launch *launch, clbake_program *program, const char *name, const clbake_grid *grid,
                      const clbake_arg *args, unsigned count, clbake_error *err)
{
    return begin(launch, program, name, grid, args, count, err);
}

// ---- Planning

bool clb_launch_limits(clb_group_limits *limits, const clb_launch *launch, const clb_entry *entry, clbake_error *err)
{
    *limits = entry->limits;
    if (!launch->any_local)
        return true;
    limits->driver_may_choose = false;
    cl_ulong all = launch->device->profile.local_memory, taken = entry->local_arrays_size + launch->local_bytes[0];
    size_t for_each_item = launch->local_bytes[1];
    if (taken > all)
        limits->most_in_group = 0;
    else if (for_each_item && (all - taken) / for_each_item < limits->most_in_group)
        limits->most_in_group = (size_t)((all - taken) / for_each_item);
    return limits->most_in_group ||
           clb_fail(err, CLBAKE_BAD_ARGUMENT, "kernel '%s' asks for more than the %llu bytes of local memory on %s",
                    launch->kernel->name, (unsigned long long)all, launch->device->info.name);
}

static inline bool plan_is_current(const clb_launch *launch)
{
    const clb_kernel *kernel = launch->kernel;
    return kernel->planned.dimensions && clb_same_range(&kernel->planned, launch->grid) &&
           kernel->planned_local[0] == launch->local_bytes[0] && kernel->planned_local[1] == launch->local_bytes[1];
}

static bool update_plan(const clb_launch *launch, clbake_error *err)
{
    clb_kernel *kernel = launch->kernel;
    kernel->planned.dimensions = 0;
    kernel->tuned = clb_tuned_get(launch->device, kernel, launch->grid);
    const size_t *preferred =
        kernel->tuned.form == CLB_PLAIN_FORM && kernel->tuned.local[0] ? kernel->tuned.local : NULL;
    clb_group_limits limits;
    if (!clb_launch_limits(&limits, launch, &kernel->plain, err) ||
        !clb_plan_launch(&kernel->plan, launch->grid, &limits, preferred, err))
        return false;
    kernel->planned = *launch->grid;
    memcpy(kernel->planned_local, launch->local_bytes, sizeof kernel->planned_local);
    return true;
}

// ---- Submitting

static inline bool set_buffer(clb_entry *entry, cl_uint index, const clbake_buffer *buffer, clbake_error *err)
{
    // A raw handle has no identity, since its owner may have released it and got the same address for a new object.
    clb_set_arg identity = {buffer->id, buffer->id ? buffer->size : 0, buffer->offset};
    if (!buffer->offset || !buffer->allocation || buffer->sub_buffer)
        return clb_entry_set(entry, index, sizeof(cl_mem), buffer->sub_buffer ? &buffer->sub_buffer : &buffer->mem,
                             identity, err);
    if (clb_is_displaced(buffer) || clb_entry_has(entry, index, identity))
        return true;
    atomic_store(&buffer->allocation->given_by_address, true);
    cl_int code =
        entry->cl->clSetKernelArgSVMPointer(entry->handle, index, buffer->allocation->address + buffer->offset);
    return code == CL_SUCCESS || clb_entry_refused(entry, index, code, err);
}

static bool set_local(clb_entry *entry, cl_uint index, const clbake_local *local, const clb_plan *plan,
                      clbake_error *err)
{
    size_t size = local->bytes * (local->per_item ? clb_volume(plan->parts[0].local) : 1);
    return clb_entry_set(entry, index, size, NULL, (clb_set_arg){.size = size}, err);
}

// All but the displaced parts.
static inline bool set_arguments(const clb_launch *launch, clb_entry *entry, const clb_plan *plan, clbake_error *err)
{
    bool ok = true;
    for (cl_uint i = 0; ok && i < launch->count; i++) {
        const clbake_arg *arg = &launch->args[i];
        if (clb_is_buffer(arg))
            ok = set_buffer(entry, i, arg->value, err);
        else if (arg->kind == CLBAKE_ARG_VALUE)
            ok = clb_entry_set_value(entry, i, arg->size, arg->value, err);
        else if (arg->kind == CLBAKE_ARG_LOCAL)
            ok = set_local(entry, i, arg->value, plan, err);
        else // an image and a sampler each hold just their handle
            ok = clb_entry_set(entry, i, sizeof(cl_mem), arg->value, (clb_set_arg){0}, err);
    }
    return ok;
}

bool clb_launch_submit(const clb_launch *launch, clb_entry *entry, const clb_plan *plan, const clb_submission *to,
                       cl_event *last, clbake_error *err)
{
    if (!set_arguments(launch, entry, plan, err))
        return false;
    if (launch->any_displaced)
        return clb_enqueue_displaced(launch->device, entry, launch->args, launch->count, plan, to, last, err);
    if (!clb_entry_enqueue(entry, plan, to, err))
        return false;
    if (last)
        entry->cl->clRetainEvent(*last = to->events[0]);
    return true;
}

// Hands the events to the profile and the caller, or releases them.
static void pass_on_events(const clb_launch *launch, bool ok, cl_event events[2], cl_event last)
{
    const clbake_device *device = launch->device;
    for (unsigned p = 0; p < 2; p++)
        if (device->timings)
            clb_timings_add(device->timings, launch->kernel->name, p == 0, 0, events[p]);
        else if (events[p])
            device->driver.cl->clReleaseEvent(events[p]);
    if (ok && launch->grid->event)
        *launch->grid->event = last;
    else if (last)
        device->driver.cl->clReleaseEvent(last);
}

static bool run_timed(const clb_launch *launch, clb_entry *entry, const clb_plan *plan, cl_event events[2],
                      cl_event *last, double *seconds, clbake_error *err)
{
    clb_submission to = {clb_timed_queue(launch->device, err), launch->grid->wait, launch->grid->wait_count, events};
    if (!to.queue)
        return false;
    bool ok = clb_launch_submit(launch, entry, plan, &to, last, err);
    // Finishing a queue costs some drivers a command of their own.
    cl_int code = ok ? entry->cl->clWaitForEvents(1, last) : entry->cl->clFinish(to.queue);
    *seconds = 0;
    for (unsigned p = 0; ok && p < plan->part_count; p++) {
        double part = code == CL_SUCCESS ? clb_event_seconds(entry->cl, events[p]) : -1;
        ok = part >= 0 || clb_fail_driver(err, code, "the driver did not time '%s'", launch->kernel->name);
        *seconds += part;
    }
    return ok;
}

bool clb_launch_timed(const clb_launch *launch, clb_entry *entry, const clb_plan *plan, double *seconds,
                      clbake_error *err)
{
    cl_event events[3] = {NULL, NULL, NULL};
    bool ok = run_timed(launch, entry, plan, events, &events[2], seconds, err);
    for (size_t i = 0; i < 3; i++)
        if (events[i])
            entry->cl->clReleaseEvent(events[i]);
    return ok;
}

static unsigned list_uses(clb_use *uses, const clb_launch *launch)
{
    unsigned count = 0;
    for (const clbake_arg *arg = launch->args; arg && arg < launch->args + launch->count; arg++)
        if (clb_is_buffer(arg) && ((const clbake_buffer *)arg->value)->mem)
            uses[count++] = clb_use_of(arg->value, arg->kind == CLBAKE_ARG_BUFFER);
        else if (arg->kind == CLBAKE_ARG_IMAGE || arg->kind == CLBAKE_ARG_CONST_IMAGE)
            uses[count++] = (clb_use){0};
    return count;
}

static bool run_in_order(const clb_launch *launch, clb_entry *entry, const clb_plan *plan, clb_submission to,
                         cl_event *last, clbake_error *err)
{
    clb_use few[16], *uses = launch->count <= CLB_COUNT(few) ? few : clb_allocate(launch->count, sizeof *uses, err);
    clb_order order = {launch->device, to.queue, uses, .use_count = uses ? list_uses(uses, launch) : 0};
    bool ok = uses && clb_order_begin(&order, to.wait, to.wait_count, err);
    if (ok) {
        to.wait = order.wait;
        to.wait_count = order.wait_count;
        ok = clb_launch_submit(launch, entry, plan, &to, last, err);
        clb_order_end(&order, *last);
    }
    if (uses != few)
        free(uses);
    return ok;
}

// Runs the plan as the grid asks: on its queue, after its events, and giving its event or its time.
static inline bool run(const clb_launch *launch, clb_entry *entry, const clb_plan *plan, clbake_error *err)
{
    const clbake_grid *grid = launch->grid;
    clbake_device *device = launch->device;
    clb_submission to = {grid->queue ? grid->queue : device->info.queue, grid->wait, grid->wait_count, NULL};
    if (!launch->any_tracked && !grid->event && !grid->seconds && !device->timings)
        return clb_launch_submit(launch, entry, plan, &to, NULL, err);

    cl_event events[2] = {NULL, NULL}, last = NULL;
    to.events = events;
    bool ok;
    if (grid->seconds) {
        ok = clb_finish_all(device, grid->queue, err) &&
             run_timed(launch, entry, plan, events, &last, grid->seconds, err);
    } else if (launch->any_tracked) {
        ok = run_in_order(launch, entry, plan, to, &last, err);
    } else {
        ok = clb_launch_submit(launch, entry, plan, &to, &last, err);
        if (grid->event)
            entry->cl->clFlush(to.queue); // or a queue that waits for the event might wait for ever
    }
    pass_on_events(launch, ok, events, last);
    return ok;
}

bool clbake_launch(clbake_program *program, const char *name, const clbake_grid *grid, const clbake_arg *args,
                   unsigned count, clbake_error *err)
{
    clb_launch launch;
    if (!begin(&launch, program, name, grid, args, count, err))
        return false;
    clb_kernel *kernel = launch.kernel;
    bool ok = plan_is_current(&launch) || update_plan(&launch, err);
    clb_plan plan;
    bool offers = ok && kernel->forms.count &&
                  (kernel->tuned.form || clb_forms_may_pay(&kernel->forms, grid->dimensions, grid->global));
    clb_loaded_form *form = offers ? clb_choose_form(kernel, grid, args, &kernel->plan, &kernel->tuned, &plan) : NULL;
    ok = ok && run(&launch, form ? &form->entry : &kernel->plain, form ? &plan : &kernel->plan, err);
    clb_unlock(kernel->mutex);
    return ok;
}
