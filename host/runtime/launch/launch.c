// Setting a kernel's arguments and enqueueing it.
#include "driver/opencl.h"
#include "launch/program.h"
#include "launch/timings.h"

#include <string.h>

// Sets sizes[0] to the bytes of fixed local arguments, and sizes[1] to the bytes for each item.
static void measure_local_arguments(size_t sizes[2], const clbake_arg *args, unsigned count)
{
    sizes[0] = sizes[1] = 0;
    for (unsigned i = 0; i < count; i++)
        if (args[i].kind == CLBAKE_ARG_LOCAL) {
            const clbake_local *local = args[i].value;
            sizes[local->per_item] += local->bytes < UINT32_MAX / 256 ? local->bytes : UINT32_MAX / 256;
        }
}

clb_group_limits clb_kernel_limits(const clbake_program *program, const clb_kernel *kernel, const clbake_arg *args)
{
    clb_group_limits limits = kernel->limits;
    size_t sizes[2];
    measure_local_arguments(sizes, args, kernel->arg_count);
    cl_ulong all = program->device->profile.local_memory, taken = kernel->local_arrays_size + sizes[0];
    if ((sizes[0] || sizes[1]) && taken > all)
        limits.most_in_group = 0;
    else if (sizes[1] && (all - taken) / sizes[1] < limits.most_in_group)
        limits.most_in_group = (size_t)((all - taken) / sizes[1]);
    return limits;
}

// `identity` decides whether the driver already has this value; a size of 0 means that it never does.
static inline bool set_argument(clb_kernel *kernel, cl_uint index, size_t size, const void *value, clb_set_arg identity,
                                clbake_error *err)
{
    clb_set_arg *known = &kernel->args[index];
    if (identity.size && known->size == identity.size && known->bits == identity.bits)
        return true;
    *known = identity;
    cl_int code = clb_cl.clSetKernelArg(kernel->handle, index, size, value);
    if (code == CL_SUCCESS)
        return true;
    known->size = 0;
    return clb_fail_driver(err, code, "setting argument %u of kernel '%s'", (unsigned)index, kernel->name);
}

// All but the local ones, whose sizes wait for the plan. Sets `any_local` if there are such.
static inline bool set_arguments(const clbake_program *program, clb_kernel *kernel, const clbake_arg *args,
                                 bool *any_local, clbake_error *err)
{
    for (cl_uint i = 0, count = kernel->arg_count; i < count; i++) {
        const clbake_arg *arg = &args[i];
        size_t size = sizeof(cl_mem);
        // A raw handle has no identity, since its owner may have released it and got the same address for a new object.
        clb_set_arg identity = {0};
        if (arg->kind == CLBAKE_ARG_BUFFER || arg->kind == CLBAKE_ARG_CONST_BUFFER) {
            const clbake_buffer *buffer = arg->value;
            const clbake_allocation *allocation = buffer->allocation;
            if (allocation && (allocation->mapped || allocation->device != program->device))
                return clb_fail(err, CLBAKE_BAD_ARGUMENT, "argument %u of kernel '%s' is a buffer that %s", (unsigned)i,
                                kernel->name,
                                allocation->mapped ? "is still mapped: call clbake_unmap first"
                                                   : "belongs to another device");
            identity = (clb_set_arg){buffer->id, buffer->id ? size : 0};
        } else if (arg->kind == CLBAKE_ARG_VALUE) {
            size = arg->size;
            uint32_t word = 0;
            if (size == sizeof word) {
                memcpy(&word, arg->value, sizeof word);
                identity = (clb_set_arg){word, size};
            } else if (size == sizeof(uint64_t)) {
                memcpy(&identity.bits, arg->value, identity.size = sizeof(uint64_t));
            }
        } else if (arg->kind == CLBAKE_ARG_LOCAL) {
            *any_local = true;
            continue;
        }
        // A buffer, an image and a sampler each begin with their handle.
        if (!set_argument(kernel, i, size, arg->value, identity, err))
            return false;
    }
    return true;
}

static bool set_local_arguments(clb_kernel *kernel, const clb_plan *plan, const clbake_arg *args, clbake_error *err)
{
    for (cl_uint i = 0; i < kernel->arg_count; i++) {
        if (args[i].kind != CLBAKE_ARG_LOCAL)
            continue;
        const clbake_local *local = args[i].value;
        size_t size = local->bytes * (local->per_item ? clb_volume(plan->parts[0].local) : 1);
        if (!set_argument(kernel, i, size, NULL, (clb_set_arg){0, size}, err))
            return false;
    }
    return true;
}

static inline bool enqueue(const clbake_program *program, const clb_kernel *kernel, const clb_plan *plan,
                           const clbake_grid *grid, cl_event *events, clbake_error *err)
{
    const clbake_device_info *device = &program->device->info;
    // The tail goes first and the bulk waits for it, so the bulk's event stands for both, on any queue.
    const cl_event *wait = grid->wait_count ? grid->wait : NULL;
    cl_uint wait_count = grid->wait_count;
    for (unsigned p = plan->part_count; p--;) {
        const struct clb_plan_part *part = &plan->parts[p];
        const size_t *offset = part->offset[0] | part->offset[1] | part->offset[2] ? part->offset : NULL;
        cl_int code = clb_cl.clEnqueueNDRangeKernel(grid->queue ? grid->queue : device->queue, kernel->handle,
                                                    grid->dimensions, offset, part->global, part->local, wait_count,
                                                    wait, events ? &events[p] : NULL);
        if (code != CL_SUCCESS)
            return clb_fail_driver(err, code, "launching kernel '%s' on %s, in groups of %zu x %zu x %zu", kernel->name,
                                   device->name, part->local[0], part->local[1], part->local[2]);
        if (events) {
            wait = &events[p];
            wait_count = 1;
        }
    }
    return true;
}

bool clb_kernel_set(const clbake_program *program, clb_kernel *kernel, const clbake_arg *args, clbake_error *err)
{
    return set_arguments(program, kernel, args, &(bool){false}, err);
}

bool clb_kernel_enqueue(const clbake_program *program, clb_kernel *kernel, const clb_plan *plan,
                        const clbake_grid *grid, const clbake_arg *args, cl_event *events, clbake_error *err)
{
    return clb_kernel_set(program, kernel, args, err) && set_local_arguments(kernel, plan, args, err) &&
           enqueue(program, kernel, plan, grid, events, err);
}

static bool update_plan(const clbake_program *program, clb_kernel *kernel, const clbake_grid *grid,
                        const clbake_arg *args, bool any_local, clbake_error *err)
{
    const clbake_grid *old = &kernel->planned;
    size_t local[2] = {0, 0};
    if (any_local)
        measure_local_arguments(local, args, kernel->arg_count);
    size_t changes = (old->dimensions ^ grid->dimensions) | (old->guarded ^ grid->guarded) |
                     (kernel->planned_local[0] ^ local[0]) | (kernel->planned_local[1] ^ local[1]);
    for (int d = 0; d < 3; d++)
        changes |=
            (old->global[d] ^ grid->global[d]) | (old->offset[d] ^ grid->offset[d]) | (old->local[d] ^ grid->local[d]);
    if (old->dimensions && !changes)
        return true;
    kernel->planned.dimensions = 0;
    clb_group_limits limits = clb_kernel_limits(program, kernel, args);
    if (!limits.most_in_group)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "kernel '%s' asks for more than the %llu bytes of local memory on %s",
                        kernel->name, (unsigned long long)program->device->profile.local_memory,
                        program->device->info.name);
    if (!clb_plan_launch(&kernel->plan, grid, &limits, clb_tuned_get(program, kernel, grid), err))
        return false;
    kernel->planned = *grid;
    memcpy(kernel->planned_local, local, sizeof local);
    return true;
}

// An empty range runs nothing, but a caller who chains events still needs the link.
static bool enqueue_nothing(const clbake_device *device, const clbake_grid *grid, clbake_error *err)
{
    if (!grid->event && !grid->wait_count)
        return true;
    cl_int code = CL_INVALID_OPERATION;
    if (clb_cl.clEnqueueMarkerWithWaitList)
        code = clb_cl.clEnqueueMarkerWithWaitList(grid->queue ? grid->queue : device->info.queue, grid->wait_count,
                                                  grid->wait_count ? grid->wait : NULL, grid->event);
    return code == CL_SUCCESS || clb_fail_driver(err, code, "enqueueing the event of an empty range");
}

static bool enqueue_with_events(const clbake_program *program, clb_kernel *kernel, const clbake_grid *grid,
                                clbake_error *err)
{
    cl_event events[2] = {NULL, NULL};
    bool ok = enqueue(program, kernel, &kernel->plan, grid, events, err);
    if (ok && grid->event)
        clb_cl.clRetainEvent(*grid->event = events[0]);
    for (unsigned p = 0; p < 2; p++)
        if (program->device->timings)
            clb_timings_add(program->device->timings, kernel->name, p == 0, 0, events[p]);
        else if (events[p])
            clb_cl.clReleaseEvent(events[p]);
    return ok;
}

bool clbake_launch(clbake_program *program, const char *name, const clbake_grid *grid, const clbake_arg *args,
                   unsigned count, clbake_error *err)
{
    clb_kernel *kernel = clb_kernel_acquire(program, name, grid, args, count, err);
    if (!kernel)
        return false;
    bool any_local = false;
    bool ok = set_arguments(program, kernel, args, &any_local, err) &&
              update_plan(program, kernel, grid, args, any_local, err) &&
              (!any_local || set_local_arguments(kernel, &kernel->plan, args, err));
    if (ok && !kernel->plan.part_count)
        ok = enqueue_nothing(program->device, grid, err);
    else if (ok && (grid->event || program->device->timings))
        ok = enqueue_with_events(program, kernel, grid, err);
    else if (ok)
        ok = enqueue(program, kernel, &kernel->plan, grid, NULL, err);
    clb_unlock(kernel->mutex);
    return ok;
}
