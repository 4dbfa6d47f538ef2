// An entry is one way into a kernel: a cl_kernel, the arguments that it was last given, and its limits. Nothing here
// needs a clbake_device. One thread at a time may use an entry, since a cl_kernel's arguments are shared state.
#ifndef CLB_ENTRY_H
#define CLB_ENTRY_H

#include "driver/kinds.h"
#include "launch/plan.h"

// What an argument was last set to, so that it need not be set again. A `size` of 0 is never the same as any other.
typedef struct clb_set_arg {
    uint64_t bits;
    size_t size, offset;
} clb_set_arg;

typedef struct clb_entry {
    const cl_icd_dispatch *cl;
    cl_kernel handle; // NULL until the entry is opened
    cl_uint arg_count;
    clb_set_arg *args;
    clb_group_limits limits;
    cl_ulong local_arrays_size;
} clb_entry;

// Takes over the handle, even if it fails. The limits are the driver's, with no facts: the caller adds what is proved.
bool clb_entry_open(clb_entry *entry, const clb_destination *to, cl_kernel handle, const char *name, clbake_error *err);
void clb_entry_close(clb_entry *entry);

// Returns false, for its caller to return.
bool clb_entry_refused(clb_entry *entry, cl_uint index, cl_int code, clbake_error *err);

// Notes the argument's new identity, and returns whether the driver has it already.
static inline bool clb_entry_has(clb_entry *entry, cl_uint index, clb_set_arg identity)
{
    clb_set_arg *known = &entry->args[index];
    if (identity.size && known->size == identity.size && known->bits == identity.bits &&
        known->offset == identity.offset)
        return true;
    *known = identity;
    return false;
}

static inline bool clb_entry_set(clb_entry *entry, cl_uint index, size_t size, const void *value, clb_set_arg identity,
                                 clbake_error *err)
{
    cl_int code = clb_entry_has(entry, index, identity) ? CL_SUCCESS
                                                        : entry->cl->clSetKernelArg(entry->handle, index, size, value);
    return code == CL_SUCCESS || clb_entry_refused(entry, index, code, err);
}

// Scalars of 4 and 8 bytes are remembered. Vectors and structs are set every time.
static inline bool clb_entry_set_value(clb_entry *entry, cl_uint index, size_t size, const void *value,
                                       clbake_error *err)
{
    clb_set_arg identity = {0};
    uint32_t word = 0;
    if (size == sizeof word) {
        memcpy(&word, value, sizeof word);
        identity = (clb_set_arg){.bits = word, .size = size};
    } else if (size == sizeof identity.bits) {
        memcpy(&identity.bits, value, identity.size = sizeof identity.bits);
    }
    return clb_entry_set(entry, index, size, value, identity, err);
}

// Where a plan is enqueued.
typedef struct clb_submission {
    cl_command_queue queue;
    const cl_event *wait;
    cl_uint wait_count;
    cl_event *events; // NULL, or two, of which each part receives one. The first is complete when all is
} clb_submission;

bool clb_entry_enqueue(const clb_entry *entry, const clb_plan *plan, const clb_submission *to, clbake_error *err);

#endif
