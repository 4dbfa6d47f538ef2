#include "launch/launch_form.h"

#include "launch/parts.h"

typedef struct arguments {
    const cl_icd_dispatch *cl;
    const clbake_arg *all;
} arguments;

static clb_operand describe(const void *user, unsigned index)
{
    const arguments *given = user;
    const clbake_arg *arg = &given->all[index];
    if (!clb_is_buffer(arg))
        return clb_value_operand(arg->kind == CLBAKE_ARG_VALUE ? arg->value : NULL, arg->size);
    const clbake_buffer *buffer = arg->value;
    const clbake_allocation *allocation = buffer->allocation;
    if (!allocation || !buffer->mem)
        return clb_memory_operand(given->cl, buffer->mem);
    if (clb_is_displaced(buffer)) // the kernel may be given a copy of it, which lies elsewhere
        return (clb_operand){.kind = CLB_UNKNOWN_MEMORY};
    clb_operand part = {CLB_KNOWN_MEMORY, (uintptr_t)allocation->address, 0, allocation->address ? NULL : buffer->mem};
    if (allocation->borrowed)
        part = clb_memory_operand(given->cl, buffer->mem);
    part.value += buffer->offset;
    part.size = buffer->size;
    return part;
}

clb_loaded_form *clb_choose_form(clb_kernel *kernel, const clbake_grid *grid, const clbake_arg *args,
                                 const clb_plan *plain, const clb_preference *wanted, clb_plan *plan)
{
    if (!plain->part_count || (wanted && wanted->form == CLB_PLAIN_FORM))
        return NULL;
    arguments given = {kernel->plain.cl, args};
    clb_form_request request = {{{0, 0, 0}, {1, 1, 1}},
                                kernel->plain.arg_count,
                                describe,
                                &given,
                                .wanted = wanted ? wanted->form : 0,
                                .group = wanted && wanted->form ? wanted->local : NULL};
    // A kernel that can see its range must see it rounded up as the plain form would.
    const size_t *size = kernel->facts.ignores_range ? grid->global : plain->parts[0].global;
    for (unsigned d = 0; d < grid->dimensions; d++) {
        request.items.offset[d] = grid->offset[d];
        request.items.size[d] = size[d];
    }
    return clb_forms_choose(&kernel->forms, &request, plan);
}
