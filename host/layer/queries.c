// What a program says of itself, where the layer serves it.
#include "layer/serving.h"

#include <stdlib.h>
#include <string.h>

static buffer binary_on(tracked_program *program, program_device *device)
{
    cl_program whole = device->type && !device->binary.data ? program_whole(program) : NULL;
    size_t size = 0;
    unsigned char *binary = whole ? clb_program_binary(&layer.next, whole, device->id, &size, NULL) : NULL;
    if (binary) {
        arena *before = arena_switch(&program->memory);
        device->binary = buffer_copy(binary, size);
        arena_switch(before);
    }
    free(binary);
    return device->binary;
}

static cl_int reply_binary_sizes(tracked_program *program, reply to)
{
    size_t count = program->devices.count, *sizes = allocate(count * sizeof *sizes);
    for (size_t i = 0; to.value && i < count; i++)
        sizes[i] = binary_on(program, &program->devices.items[i]).size;
    return reply_bytes(to, sizes, count * sizeof *sizes);
}

static cl_int reply_binaries(tracked_program *program, reply to)
{
    unsigned char **places = to.value;
    size_t size = program->devices.count * sizeof *places;
    if (places && to.capacity < size)
        return CL_INVALID_VALUE;
    for (size_t i = 0; places && i < program->devices.count; i++) {
        buffer binary = places[i] ? binary_on(program, &program->devices.items[i]) : (buffer){0};
        if (binary.size)
            memcpy(places[i], binary.data, binary.size);
    }
    return reply_bytes((reply){.size = to.size}, NULL, size);
}

static cl_int reply_reference_count(const tracked_program *program, reply to)
{
    cl_uint count = 0;
    layer.next.clGetProgramInfo(program->handle, CL_PROGRAM_REFERENCE_COUNT, sizeof count, &count, NULL);
    return REPLY(to, cl_uint, count - (program->driver_counts_kernels ? 0 : program->kernel_count));
}

static cl_int reply_devices(const tracked_program *program, reply to)
{
    device_list ids = {0};
    FOR_EACH (each, program->devices)
        PUSH(&ids, each->id);
    return reply_bytes(to, ids.items, ids.count * sizeof(cl_device_id));
}

static cl_int ask_about_program(tracked_program *program, cl_program_info query, reply to)
{
    bool executable = program_served_as(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    cl_program asked = program->handle;
    switch (query) {
    case CL_PROGRAM_REFERENCE_COUNT: return reply_reference_count(program, to);
    case CL_PROGRAM_NUM_DEVICES: return REPLY(to, cl_uint, (cl_uint)program->devices.count);
    case CL_PROGRAM_DEVICES: return reply_devices(program, to);
    case CL_PROGRAM_BINARY_SIZES: return reply_binary_sizes(program, to);
    case CL_PROGRAM_BINARIES: return reply_binaries(program, to);
    case CL_PROGRAM_SOURCE:
        if (program->stand_in)
            return reply_text(to, "");
        break;
    case CL_PROGRAM_NUM_KERNELS:
        return executable ? REPLY(to, size_t, program_kernel_names(program).count) : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_KERNEL_NAMES:
        return executable ? reply_text(to, strings_join(program_kernel_names(program), ";"))
                          : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: asked = executable ? program_whole(program) : asked; break;
    default: break;
    }
    return layer.next.clGetProgramInfo(asked, query, to.capacity, to.value, to.size);
}

cl_int CL_API_CALL layer_clGetProgramInfo(cl_program handle, cl_program_info query, size_t capacity, void *value,
                                          size_t *size)
{
    program_visit visit;
    tracked_program *program = program_enter(&visit, handle);
    bool served = program_served_as(program, 0);
    cl_int status = served ? ask_about_program(program, query, (reply){capacity, value, size}) : CL_SUCCESS;
    program_leave(&visit);
    return served ? status : layer.next.clGetProgramInfo(handle, query, capacity, value, size);
}

static cl_int ask_about_build(tracked_program *program, const program_device *device, cl_program_build_info query,
                              reply to)
{
    switch (query) {
    case CL_PROGRAM_BUILD_STATUS: return REPLY(to, cl_build_status, CL_BUILD_SUCCESS);
    case CL_PROGRAM_BUILD_OPTIONS: return reply_text(to, device->options);
    case CL_PROGRAM_BUILD_LOG: return reply_text(to, device->log);
    case CL_PROGRAM_BINARY_TYPE: return REPLY(to, cl_program_binary_type, device->type);
    default:
        return layer.next.clGetProgramBuildInfo(device->served ? program_whole(program) : program->handle, device->id,
                                                query, to.capacity, to.value, to.size);
    }
}

cl_int CL_API_CALL layer_clGetProgramBuildInfo(cl_program handle, cl_device_id device, cl_program_build_info query,
                                               size_t capacity, void *value, size_t *size)
{
    program_visit visit;
    tracked_program *program = program_enter(&visit, handle);
    const program_device *state = program ? program_on(program, device) : NULL;
    bool served = state && state->type;
    cl_int status = served ? ask_about_build(program, state, query, (reply){capacity, value, size}) : CL_SUCCESS;
    program_leave(&visit);
    return served ? status : layer.next.clGetProgramBuildInfo(handle, device, query, capacity, value, size);
}

// ---- A context's reference count, in which some drivers count the programs that the layer loaded

typedef struct hidden_programs {
    cl_context context;
    cl_uint count;
} hidden_programs;

static cl_uint loaded_pieces(const clb_code *code)
{
    cl_uint count = 0;
    for (uint32_t c = 0; c < code->candidate_count; c++)
        for (size_t p = 0; p <= code->candidates[c].image->module_count; p++)
            count += code->candidates[c].pieces[p].program != NULL;
    return count;
}

static void count_hidden(void *entry, void *user)
{
    tracked_program *program = entry;
    hidden_programs *hidden = user;
    // While another thread is at work on a program, the count is out of date however it is taken.
    if (program->context != hidden->context || pthread_mutex_trylock(&program->mutex) != 0)
        return;
    hidden->count += (program->joined != NULL) + (program->twin != NULL);
    FOR_EACH (each, program->devices) {
        const program_device *first = program->devices.items;
        while (first->served != each->served)
            first++;
        hidden->count += each->served && first == each ? loaded_pieces(&each->served->code) : 0;
    }
    pthread_mutex_unlock(&program->mutex);
}

static bool counts_programs(cl_context context, cl_uint before)
{
    const char *nothing = " ";
    cl_uint with_one_more = before;
    cl_program trial = layer.next.clCreateProgramWithSource(context, 1, &nothing, NULL, NULL);
    layer.next.clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof with_one_more, &with_one_more, NULL);
    if (trial)
        layer.next.clReleaseProgram(trial);
    return with_one_more > before;
}

cl_int CL_API_CALL layer_clGetContextInfo(cl_context context, cl_context_info query, size_t capacity, void *value,
                                          size_t *size)
{
    cl_int status = layer.next.clGetContextInfo(context, query, capacity, value, size);
    if (status != CL_SUCCESS || query != CL_CONTEXT_REFERENCE_COUNT || !value)
        return status;
    cl_uint *count = value;
    hidden_programs hidden = {context, 0};
    handles_visit(&programs, count_hidden, &hidden);
    if (hidden.count && hidden.count < *count && counts_programs(context, *count))
        *count -= hidden.count;
    return status;
}
