#include "layer/kernels.h"

#include "layer/format/journal.h"
#include "layer/serving.h"

#include <stdlib.h>
#include <string.h>

handle_table kernels = {.mutex = PTHREAD_MUTEX_INITIALIZER};

// The program is locked. Without memory, releases the handle and returns NULL.
static cl_kernel track(cl_kernel handle, tracked_kernel known, cl_int *status)
{
    tracked_kernel *kernel = malloc(sizeof *kernel);
    *status = kernel ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    if (!kernel) {
        fast_kernel_free(known.fast);
        layer.next.clReleaseKernel(handle);
        return NULL;
    }
    *kernel = known;
    kernel->program->kernel_count++;
    layer_clRetainProgram(kernel->program->handle);
    handle_add(&kernels, &kernel->entry, handle);
    return handle;
}

// The layer holds one reference to the kernel's real program, so any more are its kernels'.
static bool counts_in_its_program(cl_kernel handle)
{
    cl_program real = NULL;
    cl_uint references = 0;
    layer.next.clGetKernelInfo(handle, CL_KERNEL_PROGRAM, sizeof(cl_program), &real, NULL);
    layer.next.clGetProgramInfo(real, CL_PROGRAM_REFERENCE_COUNT, sizeof references, &references, NULL);
    return references > 1;
}

static bool needs_even_groups(const char *options)
{
    const char *standard = strstr(options, "-cl-std=");
    return !standard || strncasecmp(standard, "-cl-std=CL1", strlen("-cl-std=CL1")) == 0 ||
           strstr(options, "-cl-uniform-work-group-size");
}

static tracked_kernel describe(tracked_program *program, const served_code *served, const char *name)
{
    tracked_kernel known = {.program = program, .needs_even_groups = true};
    for (uint32_t i = 0; i < program->made_from.unit_count; i++)
        known.needs_even_groups &= needs_even_groups(program->made_from.units[i].options);
    const build_answers *recorded = &served->entry->answers;
    if (served->signatures.variant_count)
        known.signature = clb_signature_named(served->signatures.variants, name);
    for (uint32_t k = 0; *served->entry->identity && k < recorded->kernel_count; k++)
        if (same(recorded->kernels[k].name, name))
            known.recorded = &recorded->kernels[k];
    return known;
}

static cl_kernel create_kernel(tracked_program *program, const char *name, cl_int *status)
{
    double start = clbake_seconds();
    served_code *served = program_served_as(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE)->served;
    tracked_kernel known = describe(program, served, name);
    clbake_error err = {0};
    clb_found_kernel found = {0};
    if (program->joined)
        found.handle = layer.next.clCreateKernel(program->joined, name, NULL);
    else
        clb_code_kernel(&served->code, name, &found, &err);
    if (found.from && found.handle && known.signature)
        known.fast = fast_kernel_new(&served->code, &found, known.signature);
    note(EVENT_LOAD, clbake_seconds() - start, 0, "");
    if (!found.handle) {
        const char *why = strings_join(split(err.message, "\n "), " ");
        cl_program twin = program_twin(program, format("kernel '%s' did not load: %s", name, why));
        *status = CL_INVALID_PROGRAM_EXECUTABLE;
        if (!twin || !(found.handle = layer.next.clCreateKernel(twin, name, status)))
            return NULL;
        known = (tracked_kernel){.program = program};
    }
    program->driver_counts_kernels = counts_in_its_program(found.handle);
    return track(found.handle, known, status);
}

cl_kernel CL_API_CALL layer_clCreateKernel(cl_program handle, const char *name, cl_int *status_out)
{
    program_visit visit;
    tracked_program *program = program_enter(&visit, handle);
    cl_kernel kernel = NULL;
    cl_int status = CL_SUCCESS;
    if (!program_served_as(program, 0))
        kernel = (program_unlock(&visit), layer.next.clCreateKernel(handle, name, &status));
    else if (!name)
        status = CL_INVALID_VALUE;
    else if (!program_served_as(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE))
        status = CL_INVALID_PROGRAM_EXECUTABLE;
    else if (!strings_have(program_kernel_names(program), name))
        status = CL_INVALID_KERNEL_NAME;
    else
        kernel = create_kernel(program, name, &status);
    program_leave(&visit);
    if (status_out)
        *status_out = status;
    return kernel;
}

cl_int CL_API_CALL layer_clCreateKernelsInProgram(cl_program handle, cl_uint capacity, cl_kernel *made, cl_uint *count)
{
    program_visit visit;
    tracked_program *program = program_enter(&visit, handle);
    bool served = program_served_as(program, 0);
    bool executable = program_served_as(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    strings names = executable ? program_kernel_names(program) : (strings){0};
    cl_int status = !executable                      ? CL_INVALID_PROGRAM_EXECUTABLE
                    : made && capacity < names.count ? CL_INVALID_VALUE
                                                     : CL_SUCCESS;
    // One build of the whole costs less than one of each module.
    if (made && status == CL_SUCCESS)
        program_whole(program);
    size_t done = 0;
    while (made && status == CL_SUCCESS && done < names.count &&
           (made[done] = create_kernel(program, names.items[done], &status)))
        done++;
    program_leave(&visit);
    while (status != CL_SUCCESS && done)
        layer_clReleaseKernel(made[--done]);
    if (status == CL_SUCCESS && count)
        *count = (cl_uint)names.count;
    return served ? status : layer.next.clCreateKernelsInProgram(handle, capacity, made, count);
}

cl_kernel CL_API_CALL layer_clCloneKernel(cl_kernel handle, cl_int *status_out)
{
    cl_int status = CL_SUCCESS;
    cl_kernel clone = layer.next.clCloneKernel(handle, &status);
    const tracked_kernel *original = clone ? handle_find(&kernels, handle) : NULL;
    if (original) {
        pthread_mutex_lock(&original->program->mutex);
        tracked_kernel known = *original;
        known.fast = fast_kernel_copy(original->fast, clone);
        clone = track(clone, known, &status);
        pthread_mutex_unlock(&original->program->mutex);
    }
    if (status_out)
        *status_out = status;
    return clone;
}

cl_int CL_API_CALL layer_clRetainKernel(cl_kernel handle)
{
    cl_int status = layer.next.clRetainKernel(handle);
    if (status == CL_SUCCESS)
        handle_retain(&kernels, handle);
    return status;
}

cl_int CL_API_CALL layer_clReleaseKernel(cl_kernel handle)
{
    tracked_kernel *last = handle_release(&kernels, handle);
    cl_int status = layer.next.clReleaseKernel(handle);
    if (last) {
        fast_kernel_free(last->fast);
        pthread_mutex_lock(&last->program->mutex);
        last->program->kernel_count--;
        pthread_mutex_unlock(&last->program->mutex);
        layer_clReleaseProgram(last->program->handle);
        free(last);
    }
    return status;
}

cl_int CL_API_CALL layer_clGetKernelInfo(cl_kernel handle, cl_kernel_info query, size_t capacity, void *value,
                                         size_t *size)
{
    const tracked_kernel *kernel = handle_find(&kernels, handle);
    reply to = {capacity, value, size};
    if (kernel && query == CL_KERNEL_PROGRAM)
        return REPLY(to, cl_program, kernel->program->handle);
    if (kernel && kernel->recorded && query == CL_KERNEL_ATTRIBUTES)
        return reply_text(to, kernel->recorded->attributes);
    return layer.next.clGetKernelInfo(handle, query, capacity, value, size);
}

cl_int CL_API_CALL layer_clGetKernelArgInfo(cl_kernel handle, cl_uint index, cl_kernel_arg_info query, size_t capacity,
                                            void *value, size_t *size)
{
    const tracked_kernel *kernel = handle_find(&kernels, handle);
    if (!kernel || !kernel->signature)
        return layer.next.clGetKernelArgInfo(handle, index, query, capacity, value, size);
    if (index >= kernel->signature->argument_count)
        return kernel->recorded && kernel->recorded->error_past_last
                   ? -(cl_int)(kernel->recorded->error_past_last & INT32_MAX)
                   : CL_INVALID_ARG_INDEX;
    if (kernel->recorded && kernel->recorded->withholds_arguments)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    const clb_argument *argument = &kernel->signature->arguments[index];
    reply to = {capacity, value, size};
    switch (query) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return REPLY(to, cl_kernel_arg_address_qualifier, argument->address_space);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return REPLY(to, cl_kernel_arg_access_qualifier, argument->access);
    case CL_KERNEL_ARG_TYPE_QUALIFIER: return REPLY(to, cl_kernel_arg_type_qualifier, argument->qualifiers);
    case CL_KERNEL_ARG_TYPE_NAME: return reply_text(to, argument->type_name);
    case CL_KERNEL_ARG_NAME: return reply_text(to, argument->name);
    default: return CL_INVALID_VALUE;
    }
}

// ---- Arguments and launches

static fast_kernel *fast_of(cl_kernel handle)
{
    const tracked_kernel *kernel = fast_kernels_exist() ? handle_find(&kernels, handle) : NULL;
    return kernel ? kernel->fast : NULL;
}

cl_int CL_API_CALL layer_clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    cl_int status = layer.next.clSetKernelArg(handle, index, size, value);
    fast_kernel_set(fast_of(handle), index, status == CL_SUCCESS ? size : 0, value);
    return status;
}

cl_int CL_API_CALL layer_clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void *address)
{
    fast_kernel_set(fast_of(handle), index, 0, NULL);
    return layer.next.clSetKernelArgSVMPointer(handle, index, address);
}

cl_int CL_API_CALL layer_clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info setting, size_t size,
                                             const void *value)
{
    fast_kernel_keep_plain(fast_of(handle));
    return layer.next.clSetKernelExecInfo(handle, setting, size, value);
}

// An extension's functions are called past every layer, so with one that sets arguments the layer knows none.
static void *watch_extension(const char *name, void *function)
{
    if (function && after(name, "clSetKernel"))
        fast_kernels_stop(name);
    return function;
}

void *CL_API_CALL layer_clGetExtensionFunctionAddress(const char *name)
{
    return watch_extension(name, layer.next.clGetExtensionFunctionAddress(name));
}

void *CL_API_CALL layer_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return watch_extension(name, layer.next.clGetExtensionFunctionAddressForPlatform(platform, name));
}

cl_int CL_API_CALL layer_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                                                const size_t *offset, const size_t *global, const size_t *local,
                                                cl_uint wait_count, const cl_event *wait, cl_event *event)
{
    bool uneven = false;
    for (cl_uint d = 0; local && global && dimensions <= 3 && d < dimensions; d++)
        uneven |= local[d] && global[d] % local[d];
    const tracked_kernel *kernel = uneven ? handle_find(&kernels, handle) : NULL;
    if (kernel && kernel->needs_even_groups)
        return CL_INVALID_WORK_GROUP_SIZE;
    fast_kernel *fast = fast_of(handle);
    if (fast && fast_kernel_enqueue(fast, &(launch){queue, dimensions, offset, global, local, wait_count, wait, event}))
        return CL_SUCCESS;
    return layer.next.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, wait_count, wait, event);
}
