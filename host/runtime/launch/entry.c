#include "launch/entry.h"

#include <stdlib.h>

bool clb_entry_open(clb_entry *entry, const clb_destination *to, cl_kernel handle, const char *name, clbake_error *err)
{
    const cl_icd_dispatch *cl = to->driver->cl;
    const clb_profile *profile = to->profile;
    *entry = (clb_entry){.cl = cl,
                         .handle = handle,
                         .limits = {.kernel = name,
                                    .largest_offset = profile->quirks.signed_offsets ? INT32_MAX : SIZE_MAX,
                                    .compute_units = profile->compute_units,
                                    .cpu = profile->type & CL_DEVICE_TYPE_CPU}};
    clb_group_limits *limits = &entry->limits;
    memcpy(limits->most_items, profile->most_items, sizeof limits->most_items);
    const struct {
        cl_kernel_work_group_info query;
        size_t size;
        void *value;
    } queries[] = {
        {CL_KERNEL_WORK_GROUP_SIZE, sizeof limits->most_in_group, &limits->most_in_group},
        {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof limits->required, limits->required},
        {CL_KERNEL_LOCAL_MEM_SIZE, sizeof entry->local_arrays_size, &entry->local_arrays_size},
    };
    cl_int code = cl->clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof entry->arg_count, &entry->arg_count, NULL);
    for (size_t i = 0; code == CL_SUCCESS && i < CLB_COUNT(queries); i++)
        code = cl->clGetKernelWorkGroupInfo(handle, to->devices[0], queries[i].query, queries[i].size, queries[i].value,
                                            NULL);
    if (code == CL_SUCCESS && (entry->args = clb_allocate(entry->arg_count, sizeof *entry->args, err)))
        return true;
    clb_entry_close(entry);
    return clb_fail_driver(err, code, "asking about kernel '%s' on %s", name, profile->name);
}

void clb_entry_close(clb_entry *entry)
{
    if (entry->handle)
        entry->cl->clReleaseKernel(entry->handle);
    free(entry->args);
    *entry = (clb_entry){0};
}

bool clb_entry_refused(clb_entry *entry, cl_uint index, cl_int code, clbake_error *err)
{
    entry->args[index].size = 0;
    return clb_fail_driver(err, code, "setting argument %u of kernel '%s'", (unsigned)index, entry->limits.kernel);
}

bool clb_entry_enqueue(const clb_entry *entry, const clb_plan *plan, const clb_submission *to, clbake_error *err)
{
    const cl_icd_dispatch *cl = entry->cl;
    const cl_event *wait = to->wait_count ? to->wait : NULL;
    cl_uint wait_count = to->wait_count;
    // An empty range runs nothing, but a caller who chains events still needs the link.
    if (!plan->part_count && (to->events || wait)) {
        cl_int code = cl->clEnqueueMarkerWithWaitList
                          ? cl->clEnqueueMarkerWithWaitList(to->queue, wait_count, wait, to->events)
                          : CL_INVALID_OPERATION;
        return code == CL_SUCCESS || clb_fail_driver(err, code, "enqueueing the event of an empty range");
    }
    // The tail goes first and the bulk waits for it, so the bulk's event stands for both, on any queue.
    for (unsigned p = plan->part_count; p--;) {
        const struct clb_plan_part *part = &plan->parts[p];
        const size_t *offset = part->offset[0] | part->offset[1] | part->offset[2] ? part->offset : NULL;
        cl_int code = cl->clEnqueueNDRangeKernel(to->queue, entry->handle, plan->dimensions, offset, part->global,
                                                 part->local[0] ? part->local : NULL, wait_count, wait,
                                                 to->events ? &to->events[p] : NULL);
        if (code != CL_SUCCESS && !part->local[0])
            return clb_fail_driver(err, code, "launching kernel '%s'", entry->limits.kernel);
        if (code != CL_SUCCESS)
            return clb_fail_driver(err, code, "launching kernel '%s' in groups of %zu x %zu x %zu",
                                   entry->limits.kernel, part->local[0], part->local[1], part->local[2]);
        if (to->events) {
            wait = &to->events[p];
            wait_count = 1;
        }
    }
    return true;
}
