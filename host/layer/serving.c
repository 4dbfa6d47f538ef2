#include "layer/serving.h"

#include "layer/format/journal.h"

#include <stdlib.h>

const char *serve_object(tracked_program *program, const build_unit *unit, device_list devices)
{
    const char *why = NULL;
    FOR_EACH (id, devices) {
        const pack_unit *baked = served_unit(unit, *id, &why);
        if (!baked)
            return why;
        program_set(program,
                    (program_device){*id, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, unit->options, .log = baked->log});
    }
    return NULL;
}

static device_list served_devices(const tracked_program *program)
{
    device_list served = {0};
    FOR_EACH (each, program->devices)
        if (each->type)
            PUSH(&served, each->id);
    return served;
}

// One program cannot hold SPIR-V for one device and a binary for another, but it can hold the driver's binary of each.
static const char *join_unlike_code(tracked_program *program)
{
    device_list devices = served_devices(program);
    served_code *first = program_on(program, devices.items[0])->served;
    bool alike = true;
    FOR_EACH (id, devices)
        alike &= program_on(program, *id)->served == first;
    if (alike)
        return NULL;
    clbake_error err = {0};
    const unsigned char **binaries = allocate(devices.count * sizeof *binaries);
    size_t *sizes = allocate(devices.count * sizeof *sizes);
    const char *options = "";
    for (size_t i = 0; i < devices.count; i++) {
        served_code *served = program_on(program, devices.items[i])->served;
        const clb_candidate *from = NULL;
        cl_program whole = served ? clb_code_whole(&served->code, &from, &err) : NULL;
        unsigned char *binary =
            whole ? clb_program_binary(&layer.next, whole, devices.items[i], &sizes[i], &err) : NULL;
        if (!binary)
            return format("its devices' code cannot be joined: %s", err.message);
        binaries[i] = (unsigned char *)buffer_copy(binary, sizes[i]).data;
        free(binary);
        options = adopt_text(clb_binary_options(from->options, NULL));
    }
    clb_destination to = {&layer.driver, program->context, devices.items, (cl_uint)devices.count, &first->profile};
    program->joined = clb_load_binaries(&to, binaries, sizes, options, &err);
    return program->joined ? NULL : format("%s", err.message);
}

const char *serve_executable(tracked_program *program, const recorded_build *build, device_list devices)
{
    strings identities = {0}, done = {0};
    FOR_EACH (id, devices)
        PUSH(&identities, devices.count > 1 ? identity_of(*id) : "");
    FOR_EACH (identity, identities) {
        if (!strings_add_once(&done, *identity))
            continue;
        device_list alike = {0};
        for (size_t i = 0; i < devices.count; i++)
            if (same(identities.items[i], *identity))
                PUSH(&alike, devices.items[i]);
        const char *why = NULL, *options = build->linked ? build->link_options : build->units[0].options;
        served_code *served = served_code_open(build, program->context, alike, &why);
        if (!served)
            return why;
        FOR_EACH (id, alike)
            program_set(program, (program_device){*id, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, options,
                                                  served->entry->answers.log, .served = served});
    }
    return join_unlike_code(program);
}

static cl_program from_text(const tracked_program *program, const char *text)
{
    return layer.next.clCreateProgramWithSource(program->context, 1, &text, NULL, NULL);
}

static bool compile_unit(const tracked_program *program, cl_program handle, const build_unit *unit, device_list devices,
                         const char *options)
{
    cl_program *headers = allocate(unit->given_count * sizeof(cl_program));
    strings names = {0};
    for (uint32_t i = 0; i < unit->given_count; i++) {
        headers[i] = from_text(program, unit->given[i].text.data);
        PUSH(&names, unit->given[i].path);
    }
    cl_int status =
        layer.next.clCompileProgram(handle, (cl_uint)devices.count, devices.items, options, unit->given_count,
                                    names.count ? headers : NULL, names.items, NULL, NULL);
    for (uint32_t i = 0; i < unit->given_count; i++)
        layer.next.clReleaseProgram(headers[i]);
    return status == CL_SUCCESS;
}

// Does on `handle` what was served, in one call for each run of devices that were asked for the same.
static bool replay(const tracked_program *program, cl_program handle)
{
    device_list all = served_devices(program);
    bool built = true;
    for (size_t start = 0, end = 0; start < all.count; start = end) {
        const program_device *first = program_on(program, all.items[start]);
        while (end < all.count && program_on(program, all.items[end])->type == first->type &&
               same(program_on(program, all.items[end])->options, first->options))
            end++;
        device_list run = {all.items + start, end - start};
        built &= first->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE
                     ? !layer.next.clBuildProgram(handle, (cl_uint)run.count, run.items, first->options, NULL, NULL)
                     : compile_unit(program, handle, program->made_from.units, run, first->options);
    }
    return built;
}

void hand_back(tracked_program *program, device_list devices)
{
    FOR_EACH (id, devices)
        program_set(program, (program_device){.id = *id});
    replay(program, program->handle);
    program_forget(program);
}

static cl_program link_afresh(const tracked_program *program, cl_int *status)
{
    const recorded_build *build = &program->made_from;
    device_list devices = served_devices(program);
    cl_program *objects = allocate(build->unit_count * sizeof(cl_program));
    for (uint32_t i = 0; i < build->unit_count; i++) {
        objects[i] = from_text(program, build->units[i].text);
        compile_unit(program, objects[i], &build->units[i], devices, build->units[i].options);
    }
    cl_program linked = layer.next.clLinkProgram(program->context, (cl_uint)devices.count, devices.items,
                                                 build->link_options, build->unit_count, objects, NULL, NULL, status);
    for (uint32_t i = 0; i < build->unit_count; i++)
        layer.next.clReleaseProgram(objects[i]);
    return linked;
}

cl_program program_twin(tracked_program *program, const char *why)
{
    if (program->twin)
        return program->twin;
    double start = clbake_seconds();
    cl_int status = CL_SUCCESS;
    const recorded_build *build = &program->made_from;
    cl_program twin = program->stand_in ? link_afresh(program, &status) : from_text(program, build->units[0].text);
    if (twin && (program->stand_in ? status == CL_SUCCESS : replay(program, twin)))
        program->twin = twin;
    else if (twin)
        layer.next.clReleaseProgram(twin);
    const served_code *served = program_served_as(program, 0)->served;
    const char *name = program_name(served ? &served->entry->answers : &build->answers, build_key(build));
    note(why ? EVENT_MISS : EVENT_LOAD, clbake_seconds() - start, 0, why ? format("%s: %s", name, why) : "");
    return program->twin;
}

cl_program program_whole(tracked_program *program)
{
    served_code *served = program_served_as(program, 0)->served;
    if (program->joined || !served)
        return program->joined ? program->joined : program_twin(program, "only the driver can make an object's binary");
    double start = clbake_seconds();
    clbake_error err = {0};
    cl_program whole = clb_code_whole(&served->code, NULL, &err);
    note(EVENT_LOAD, clbake_seconds() - start, 0, "");
    return whole ? whole : program_twin(program, strings_join(split(err.message, "\n "), " "));
}
