#include "layer/fast.h"

#include "launch/forms.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_VALUE = sizeof(cl_double16) };

typedef struct argument {
    size_t size; // 0 while it is not known
    union {
        cl_mem mem;
        unsigned char bytes[LARGEST_VALUE];
    };
} argument;

struct fast_kernel {
    const clb_signature *signature;
    size_t most_in_group; // of the plain form
    bool stays_plain;
    // Threads may launch one kernel at once, though none may set its arguments meanwhile.
    pthread_mutex_t mutex;
    clb_forms forms;
    argument arguments[];
};

static unsigned kernel_count;
static bool stopped;

bool fast_kernels_exist(void)
{
    return __atomic_load_n(&kernel_count, __ATOMIC_RELAXED) && !__atomic_load_n(&stopped, __ATOMIC_RELAXED);
}

void fast_kernels_stop(const char *function)
{
    if (!__atomic_exchange_n(&stopped, true, __ATOMIC_RELAXED) && layer.driver.settings.log)
        fprintf(stderr, "clbake: no fast forms from now on: the program can call %s, which no layer sees\n", function);
}

static size_t largest_group(const clb_code *code, cl_kernel handle)
{
    size_t most = 0;
    layer.next.clGetKernelWorkGroupInfo(handle, code->to.devices[0], CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most,
                                        NULL);
    return most;
}

fast_kernel *fast_kernel_new(clb_code *code, const clb_found_kernel *plain, const clb_signature *signature)
{
    clb_forms forms;
    clb_forms_open(&forms, code, plain->from, signature->name);
    // The driver checks a launch against a required size, and a form would not be checked.
    bool wanted = forms.count && !(plain->entry && plain->entry->hints.required_size[0]);
    fast_kernel *kernel = wanted ? calloc(1, sizeof *kernel + signature->argument_count * sizeof(argument)) : NULL;
    if (!kernel) {
        clb_forms_close(&forms);
        return NULL;
    }
    *kernel = (fast_kernel){signature, largest_group(code, plain->handle), .mutex = PTHREAD_MUTEX_INITIALIZER,
                            .forms = forms};
    __atomic_fetch_add(&kernel_count, 1, __ATOMIC_RELAXED);
    return kernel;
}

fast_kernel *fast_kernel_copy(fast_kernel *original, cl_kernel clone)
{
    if (!original)
        return NULL;
    const clb_found_kernel plain = {.handle = clone, .from = original->forms.from};
    fast_kernel *copy = fast_kernel_new(original->forms.code, &plain, original->signature);
    if (copy) {
        copy->stays_plain = original->stays_plain;
        memcpy(copy->arguments, original->arguments, original->signature->argument_count * sizeof(argument));
    }
    return copy;
}

void fast_kernel_free(fast_kernel *kernel)
{
    if (!kernel)
        return;
    __atomic_fetch_sub(&kernel_count, 1, __ATOMIC_RELAXED);
    clb_forms_close(&kernel->forms);
    pthread_mutex_destroy(&kernel->mutex);
    free(kernel);
}

void fast_kernel_keep_plain(fast_kernel *kernel)
{
    if (kernel)
        kernel->stays_plain = true;
}

void fast_kernel_set(fast_kernel *kernel, cl_uint index, size_t size, const void *value)
{
    if (!kernel || index >= kernel->signature->argument_count)
        return;
    argument *kept = &kernel->arguments[index];
    uint32_t kind = kernel->signature->arguments[index].kind;
    kept->size =
        (kind == CLB_BUFFER ? size == sizeof(cl_mem) : kind == CLB_VALUE && value && size <= LARGEST_VALUE) ? size : 0;
    if (value)
        memcpy(kept->bytes, value, kept->size);
    else
        kept->mem = NULL;
}

static clb_operand describe(const void *user, unsigned index)
{
    const fast_kernel *kernel = user;
    const argument *kept = &kernel->arguments[index];
    if (!kept->size)
        return (clb_operand){.kind = CLB_UNKNOWN_MEMORY};
    return kernel->signature->arguments[index].kind == CLB_BUFFER ? clb_memory_operand(&layer.next, kept->mem)
                                                                  : clb_value_operand(kept->bytes, kept->size);
}

// False for a range that the driver may refuse: the program must get that error, and not a form's success.
static bool read_range_of(const fast_kernel *kernel, const launch *asked, clb_items *items)
{
    if (asked->dimensions < 1 || asked->dimensions > 3 || !asked->global)
        return false;
    const size_t *most_items = kernel->forms.code->to.profile->most_items;
    size_t in_group = 1;
    for (cl_uint d = 0; d < asked->dimensions; d++) {
        size_t side = asked->local ? asked->local[d] : 1;
        if (!asked->global[d] || !side || side > most_items[d] || asked->global[d] % side)
            return false;
        items->offset[d] = asked->offset ? asked->offset[d] : 0;
        items->size[d] = asked->global[d];
        in_group *= side;
    }
    return in_group <= kernel->most_in_group;
}

// A buffer is set every time, since a new one may have the handle of one that was released.
static bool pass_arguments(const fast_kernel *kernel, clb_entry *form)
{
    bool ok = true;
    for (cl_uint i = 0; ok && i < kernel->signature->argument_count; i++) {
        const argument *kept = &kernel->arguments[i];
        ok = kernel->signature->arguments[i].kind == CLB_BUFFER
                 ? clb_entry_set(form, i, kept->size, kept->bytes, (clb_set_arg){0}, NULL)
                 : clb_entry_set_value(form, i, kept->size, kept->bytes, NULL);
    }
    return ok;
}

bool fast_kernel_enqueue(fast_kernel *kernel, const launch *asked)
{
    clb_form_request request = {{{0, 0, 0}, {1, 1, 1}}, kernel->signature->argument_count, describe, .user = kernel};
    if (kernel->stays_plain || !asked->wait_count != !asked->wait || !read_range_of(kernel, asked, &request.items) ||
        !clb_forms_may_pay(&kernel->forms, asked->dimensions, asked->global))
        return false;
    clb_plan plan;
    cl_event events[2] = {NULL, NULL};
    clb_submission to = {asked->queue, asked->wait, asked->wait_count, asked->event ? events : NULL};
    pthread_mutex_lock(&kernel->mutex);
    clb_loaded_form *form = clb_forms_choose(&kernel->forms, &request, &plan);
    bool enqueued = form && plan.part_count == 1 && pass_arguments(kernel, &form->entry) &&
                    clb_entry_enqueue(&form->entry, &plan, &to, NULL);
    pthread_mutex_unlock(&kernel->mutex);
    if (enqueued && asked->event)
        *asked->event = events[0];
    return enqueued;
}
