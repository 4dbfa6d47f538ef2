#include "launch/parts.h"

#include <stdlib.h>

typedef struct stand_in {
    clbake_buffer part; // zero unless this argument is the first that is this displaced part
    cl_mem mem;
    bool copied, written;
} stand_in;

// Each command waits for the one before, since the queue may keep no order.
typedef struct chain {
    const cl_icd_dispatch *cl;
    clb_submission next;
    cl_event last;
} chain;

static void chain_on(chain *commands, cl_event event)
{
    if (commands->last)
        commands->cl->clReleaseEvent(commands->last);
    commands->last = event;
    commands->next.wait = &commands->last;
    commands->next.wait_count = 1;
}

static cl_int chain_copy(chain *commands, const stand_in *copy, bool back)
{
    const clbake_buffer *part = &copy->part;
    const clb_submission *to = &commands->next;
    cl_event event = NULL;
    cl_int code = commands->cl->clEnqueueCopyBuffer(
        to->queue, back ? copy->mem : part->mem, back ? part->mem : copy->mem, back ? 0 : part->offset,
        back ? part->offset : 0, part->size, to->wait_count, to->wait_count ? to->wait : NULL, &event);
    if (code == CL_SUCCESS)
        chain_on(commands, event);
    return code;
}

static bool same_part(const clbake_buffer *a, const clbake_buffer *b)
{
    return a->mem == b->mem && a->offset == b->offset && a->size == b->size;
}

// A kernel that has a copy would not see its own writes through another argument, nor the reverse.
static bool check_apart(const clbake_device *device, const char *kernel, const clbake_arg *args, unsigned count,
                        unsigned copied, clbake_error *err)
{
    const clbake_buffer *part = args[copied].value;
    for (unsigned i = 0; i < count; i++) {
        const clbake_buffer *other = clb_is_buffer(&args[i]) ? args[i].value : NULL;
        if (other && other->mem == part->mem && !same_part(other, part) &&
            (!other->allocation || clb_ranges_overlap(other->offset, other->size, part->offset, part->size)) &&
            (args[i].kind == CLBAKE_ARG_BUFFER || args[copied].kind == CLBAKE_ARG_BUFFER))
            return clb_fail(err, CLBAKE_BAD_ARGUMENT,
                            "arguments %u and %u of kernel '%s' overlap and one is written, and %s cannot start a "
                            "kernel's pointer at byte %zu of that buffer: pass the whole buffer and an index",
                            copied, i, kernel, device->info.name, part->offset);
    }
    return true;
}

static bool make_stand_in(const clbake_device *device, stand_in *made, const clbake_buffer *part, clbake_error *err)
{
    const cl_icd_dispatch *cl = device->driver.cl;
    cl_int code = CL_SUCCESS;
    made->part = *part;
    made->mem = clb_create_sub_buffer(device, part);
    made->copied = !made->mem;
    if (made->copied)
        made->mem = cl->clCreateBuffer(device->info.context, CL_MEM_READ_WRITE, part->size, NULL, &code);
    return made->mem ||
           clb_fail_driver(err, code, "allocating %zu bytes for a part on %s", part->size, device->info.name);
}

static bool set_stand_ins(const clbake_device *device, clb_entry *entry, const clbake_arg *args, unsigned count,
                          stand_in *all, clbake_error *err)
{
    for (unsigned i = 0; i < count; i++) {
        const clbake_buffer *part = args[i].value;
        if (!clb_is_buffer(&args[i]) || !clb_is_displaced(part))
            continue;
        stand_in *own = all;
        while (own < &all[i] && !same_part(&own->part, part))
            own++;
        own->written |= args[i].kind == CLBAKE_ARG_BUFFER;
        if ((!own->mem && !make_stand_in(device, own, part, err)) ||
            (own->copied && !check_apart(device, entry->limits.kernel, args, count, i, err)) ||
            !clb_entry_set(entry, i, sizeof(cl_mem), &own->mem, (clb_set_arg){0}, err))
            return false;
    }
    return true;
}

static bool copy_all(chain *commands, const stand_in *all, unsigned count, bool back, clbake_error *err)
{
    cl_int code = CL_SUCCESS;
    for (unsigned i = 0; code == CL_SUCCESS && i < count; i++)
        if (all[i].copied && (!back || all[i].written))
            code = chain_copy(commands, &all[i], back);
    return code == CL_SUCCESS || clb_fail_driver(err, code, "copying a part of a buffer for a launch");
}

bool clb_enqueue_displaced(const clbake_device *device, clb_entry *entry, const clbake_arg *args, unsigned count,
                           const clb_plan *plan, const clb_submission *to, cl_event *last, clbake_error *err)
{
    const cl_icd_dispatch *cl = device->driver.cl;
    cl_event unwanted[2] = {NULL, NULL};
    chain commands = {cl, *to, NULL};
    commands.next.events = to->events ? to->events : unwanted;
    stand_in *all = clb_allocate(count, sizeof *all, err);
    bool ok = all && set_stand_ins(device, entry, args, count, all, err) &&
              copy_all(&commands, all, count, false, err) && clb_entry_enqueue(entry, plan, &commands.next, err);
    if (ok) {
        cl->clRetainEvent(commands.next.events[0]);
        chain_on(&commands, commands.next.events[0]);
        ok = copy_all(&commands, all, count, true, err);
    }
    if (last)
        *last = commands.last;
    else
        chain_on(&commands, NULL);
    for (int p = 0; p < 2; p++)
        if (unwanted[p])
            cl->clReleaseEvent(unwanted[p]);
    for (unsigned i = 0; all && i < count; i++)
        if (all[i].mem)
            cl->clReleaseMemObject(all[i].mem); // the commands hold it
    free(all);
    return ok;
}
