#include "layer/programs.h"

handle_table programs = {.mutex = PTHREAD_MUTEX_INITIALIZER};

device_list devices_of_context(cl_context context)
{
    size_t size = 0;
    if (layer.next.clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size) != CL_SUCCESS)
        return (device_list){0};
    device_list all = {allocate(size), size / sizeof(cl_device_id)};
    layer.next.clGetContextInfo(context, CL_CONTEXT_DEVICES, size, all.items, NULL);
    return all;
}

tracked_program *program_track(cl_program handle, cl_context context, device_list devices)
{
    arena memory = {0}, *before = arena_switch(&memory);
    tracked_program *program = allocate(sizeof *program);
    *program = (tracked_program){.handle = handle, .context = context, .mutex = PTHREAD_MUTEX_INITIALIZER};
    FOR_EACH (id, devices)
        PUSH(&program->devices, (program_device){.id = *id});
    arena_switch(before);
    program->memory = memory;
    handle_add(&programs, &program->entry, handle);
    return program;
}

tracked_program *program_enter(program_visit *visit, cl_program handle)
{
    *visit = (program_visit){.program = handle_find(&programs, handle)};
    visit->before = arena_switch(&visit->scratch);
    if (visit->program)
        pthread_mutex_lock(&visit->program->mutex);
    return visit->program;
}

void program_unlock(program_visit *visit)
{
    if (visit->program)
        pthread_mutex_unlock(&visit->program->mutex);
    visit->program = NULL;
}

void program_leave(program_visit *visit)
{
    program_unlock(visit);
    arena_switch(visit->before);
    arena_free(&visit->scratch);
}

program_device *program_on(const tracked_program *program, cl_device_id device)
{
    FOR_EACH (each, program->devices)
        if (each->id == device)
            return each;
    return NULL;
}

program_device *program_served_as(const tracked_program *program, cl_program_binary_type type)
{
    for (size_t i = 0; program && i < program->devices.count; i++)
        if (program->devices.items[i].type && (!type || program->devices.items[i].type == type))
            return &program->devices.items[i];
    return NULL;
}

// Only a recording needs the text of a header that is on disk.
static header_file *copy_headers(const header_file *headers, uint32_t count, bool with_text)
{
    header_file *copies = allocate(count * sizeof *copies);
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = (header_file){format("%s", headers[i].path), headers[i].text};
        copies[i].text.data = with_text ? buffer_copy(headers[i].text.data, (size_t)headers[i].text.size).data : NULL;
    }
    return copies;
}

recorded_build copy_of_build(const recorded_build *build)
{
    recorded_build copy = {.unit_count = build->unit_count,
                           .units = allocate(build->unit_count * sizeof(build_unit)),
                           .linked = build->linked,
                           .link_options = format("%s", build->linked ? build->link_options : ""),
                           .answers.microseconds = build->answers.microseconds};
    for (uint32_t i = 0; i < build->unit_count; i++) {
        const build_unit *unit = &build->units[i];
        copy.units[i] = (build_unit){.text = format("%s", unit->text),
                                     .options = format("%s", unit->options),
                                     .folder = format("%s", unit->folder),
                                     .given_count = unit->given_count,
                                     .header_count = unit->header_count,
                                     .given = copy_headers(unit->given, unit->given_count, true),
                                     .headers = copy_headers(unit->headers, unit->header_count, !layer.serving),
                                     .log = format("%s", unit->log ? unit->log : "")};
    }
    return copy;
}

void program_remember(tracked_program *program, const recorded_build *build)
{
    arena *before = arena_switch(&program->memory);
    program->made_from = copy_of_build(build);
    arena_switch(before);
}

static void release_if_set(cl_program *handle)
{
    if (*handle)
        layer.next.clReleaseProgram(*handle);
    *handle = NULL;
}

void program_set(tracked_program *program, program_device state)
{
    program_device *device = program_on(program, state.id);
    served_code *old = device->served;
    arena *before = arena_switch(&program->memory);
    state.options = state.type ? format("%s", state.options) : NULL;
    arena_switch(before);
    *device = state;
    release_if_set(&program->joined);
    release_if_set(&program->twin);
    FOR_EACH (each, program->devices)
        if (each->served == old)
            return;
    served_code_close(old);
}

void program_forget(tracked_program *program)
{
    FOR_EACH (each, program->devices)
        program_set(program, (program_device){.id = each->id});
}

strings program_kernel_names(const tracked_program *program)
{
    const served_code *served = program_served_as(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE)->served;
    const build_answers *recorded = &served->entry->answers;
    const clb_image *image = served->code.candidates[0].image;
    bool own_device = *served->entry->identity;
    strings names = {0};
    for (uint32_t k = 0; k < (own_device ? recorded->kernel_count : image->kernel_count); k++)
        PUSH(&names, own_device ? recorded->kernels[k].name : image->kernels[k].name);
    return names;
}

cl_program CL_API_CALL layer_clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                                       const size_t *lengths, cl_int *status)
{
    cl_program handle = layer.next.clCreateProgramWithSource(context, count, texts, lengths, status);
    program_visit visit;
    program_enter(&visit, NULL);
    if (handle)
        program_track(handle, context, devices_of_context(context));
    program_leave(&visit);
    return handle;
}

cl_int CL_API_CALL layer_clRetainProgram(cl_program handle)
{
    cl_int status = layer.next.clRetainProgram(handle);
    if (status == CL_SUCCESS)
        handle_retain(&programs, handle);
    return status;
}

cl_int CL_API_CALL layer_clReleaseProgram(cl_program handle)
{
    tracked_program *last = handle_release(&programs, handle);
    if (last) {
        program_forget(last);
        pthread_mutex_destroy(&last->mutex);
        arena memory = last->memory;
        arena_free(&memory);
    }
    return layer.next.clReleaseProgram(handle);
}
