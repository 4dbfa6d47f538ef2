// clBuildProgram, clCompileProgram and clLinkProgram. A call with bad arguments goes to the driver, for its error.
#include "base/hash.h"
#include "layer/format/journal.h"
#include "layer/recorder.h"
#include "layer/serving.h"
#include "layer/source/headers.h"

#include <string.h>

// What the three calls have in common.
typedef struct build_call {
    cl_uint count;
    const cl_device_id *ids;
    const char *options;
    build_callback callback;
    void *user;

    device_list devices;
    recorded_build build;
    const char *why_missed;
    double start;
    bool must_call_back; // the driver was not given the callback
} build_call;

static bool resolve_devices(build_call *call, device_list all)
{
    if (!call->count != !call->ids || (call->user && !call->callback))
        return false;
    for (cl_uint i = 0; i < call->count; i++) {
        bool belongs = false;
        FOR_EACH (id, all)
            belongs |= *id == call->ids[i];
        if (!belongs)
            return false;
    }
    call->devices = call->count ? (device_list){(cl_device_id *)call->ids, call->count} : all;
    return call->devices.count != 0;
}

// NULL if a zero byte is inside it, which drivers do not agree about.
static const char *source_of(cl_program handle)
{
    size_t size = 0;
    if (layer.next.clGetProgramInfo(handle, CL_PROGRAM_SOURCE, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    char *text = allocate(size + 1);
    layer.next.clGetProgramInfo(handle, CL_PROGRAM_SOURCE, size, text, NULL);
    for (size_t i = strlen(text); i < size; i++)
        if (text[i])
            return NULL;
    // PyOpenCL appends an unused constant with a random name, so that no text is ever the same twice.
    static const char marker[] = "\n\n__constant int pyopencl_defeat_cache_";
    char *added = strstr(text, marker);
    const char *digits = added ? added + strlen(marker) : NULL;
    if (added && same(digits + strspn(digits, "0123456789abcdef"), " = 0;"))
        *added = 0;
    return text;
}

static bool describe_source(build_call *call, const tracked_program *program, cl_uint header_count,
                            const cl_program *headers, const char **names)
{
    if (!program || !resolve_devices(call, devices_of_context(program->context)) || !header_count != !headers ||
        !header_count != !names)
        return false;
    build_unit *unit = allocate(sizeof *unit);
    *unit = (build_unit){source_of(program->handle), call->options ? call->options : "", .folder = "",
                         .given_count = header_count, .given = allocate(header_count * sizeof(header_file))};
    call->build = (recorded_build){.unit_count = 1, .units = unit};
    for (cl_uint i = 0; i < header_count; i++) {
        const char *text = names[i] ? source_of(headers[i]) : NULL;
        if (!text)
            return false;
        unit->given[i] = (header_file){names[i], {strlen(text), clb_hash(text, strlen(text), 0), .data = text}};
    }
    return unit->text != NULL;
}

// The layer must know how a build ended to record or count it, so then the driver builds before it returns.
static build_callback callback_for_driver(build_call *call)
{
    call->must_call_back = layer.recording || layer.journal;
    call->user = call->must_call_back ? NULL : call->user;
    call->start = clbake_seconds();
    return call->must_call_back ? NULL : call->callback;
}

static bool is_verdict(cl_int status)
{
    return status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
           status == CL_LINK_PROGRAM_FAILURE;
}

// After the driver has built. What it refuses is no miss, since no pack could hold it.
static void account_for_driver(build_call *call, cl_program handle, cl_int status, bool is_executable)
{
    double seconds = clbake_seconds() - call->start;
    build_answers *answers = &call->build.answers;
    answers->microseconds += (uint64_t)(1e6 * seconds);
    call->build.trouble = status == CL_SUCCESS ? NULL : "its driver refused it";
    if (layer.recording && handle && is_verdict(status) && (is_executable || call->build.trouble))
        record_build(&call->build, handle, call->devices);
    if (!layer.serving || status != CL_SUCCESS || !call->why_missed)
        return;
    bool has_kernels = is_executable && (call->must_call_back || !call->callback);
    strings names = split(has_kernels ? adopt_text(clb_kernel_names(&layer.next, handle)) : "", ";");
    answers->kernels = allocate(names.count * sizeof *answers->kernels);
    FOR_EACH (name, names)
        answers->kernels[answers->kernel_count++].name = *name;
    note(EVENT_MISS, seconds, 0, format("%s: %s", program_name(answers, build_key(&call->build)), call->why_missed));
}

static void account_for_hit(build_call *call, tracked_program *program)
{
    const served_code *served = program_on(program, call->devices.items[0])->served;
    program_remember(program, &call->build);
    call->must_call_back = true;
    if (served)
        note(EVENT_HIT, clbake_seconds() - call->start, 1e-6 * (double)served->entry->answers.microseconds,
             program_name(&served->entry->answers, served->entry->key));
    else
        note(EVENT_LOAD, clbake_seconds() - call->start, 0, "");
}

// Whether the driver holds a build for a device that this call leaves alone. One program cannot be of both makers.
static bool driver_has_others(const tracked_program *program, const build_call *call)
{
    FOR_EACH (each, program->devices) {
        bool asked = false;
        FOR_EACH (id, call->devices)
            asked |= *id == each->id;
        cl_build_status status = CL_BUILD_NONE;
        if (!asked && !each->type)
            layer.next.clGetProgramBuildInfo(program->handle, each->id, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                                             NULL);
        if (status == CL_BUILD_SUCCESS)
            return true;
    }
    return false;
}

// Returns whether it is a hit. If not, the program is ready for the driver.
static bool try_to_serve(build_call *call, tracked_program *program, bool as_object)
{
    build_unit *unit = call->build.units;
    if (layer.recording || pack_mentions(as_object ? unit_key(unit) : build_key(&call->build)))
        find_headers(unit);
    if (!layer.serving)
        return false;
    call->why_missed = driver_has_others(program, call) ? "the driver has built it for another of its devices"
                       : as_object                      ? serve_object(program, unit, call->devices)
                                                        : serve_executable(program, &call->build, call->devices);
    if (call->why_missed)
        hand_back(program, call->devices);
    else
        account_for_hit(call, program);
    return !call->why_missed;
}

// The driver cannot refuse these, since it does not know what was served.
static bool is_forbidden(const tracked_program *program)
{
    return program && (program->kernel_count || program->stand_in);
}

// Not while the program is locked, since a callback may ask about it.
static void call_back(const build_call *call, cl_program handle, void *user, cl_int status)
{
    if (call->must_call_back && call->callback && handle && is_verdict(status))
        call->callback(handle, user);
}

cl_int CL_API_CALL layer_clBuildProgram(cl_program handle, cl_uint count, const cl_device_id *devices,
                                        const char *options, build_callback callback, void *user)
{
    build_call call = {count, devices, options, callback, user, .start = clbake_seconds()};
    program_visit visit;
    tracked_program *program = program_enter(&visit, handle);
    bool understood = describe_source(&call, program, 0, NULL, NULL), forbidden = understood && is_forbidden(program);
    bool for_driver = !forbidden && !(understood && try_to_serve(&call, program, false));
    if (understood && for_driver)
        program->made_from = (recorded_build){0};
    program_unlock(&visit);
    cl_int status = forbidden ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (for_driver) {
        build_callback passed = understood ? callback_for_driver(&call) : callback;
        status = layer.next.clBuildProgram(handle, count, devices, options, passed, call.user);
        if (understood)
            account_for_driver(&call, handle, status, true);
        else if (status == CL_SUCCESS && program)
            note(layer.serving ? EVENT_MISS : EVENT_ERROR, 0, 0, "a program's source has a zero byte inside it");
        else if (status == CL_SUCCESS)
            note(EVENT_BINARY, clbake_seconds() - call.start, 0, "");
    }
    program_leave(&visit);
    call_back(&call, handle, user, status);
    return status;
}

cl_int CL_API_CALL layer_clCompileProgram(cl_program handle, cl_uint count, const cl_device_id *devices,
                                          const char *options, cl_uint header_count, const cl_program *headers,
                                          const char **names, build_callback callback, void *user)
{
    build_call call = {count, devices, options, callback, user, .start = clbake_seconds()};
    program_visit visit;
    tracked_program *program = program_enter(&visit, handle);
    bool understood = describe_source(&call, program, header_count, headers, names);
    bool forbidden = understood && is_forbidden(program);
    bool for_driver = !forbidden && !(understood && try_to_serve(&call, program, true));
    program_unlock(&visit);
    cl_int status = forbidden ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (for_driver) {
        build_callback passed = understood ? callback_for_driver(&call) : callback;
        status = layer.next.clCompileProgram(handle, count, devices, options, header_count, headers, names, passed,
                                             call.user);
        if (understood)
            account_for_driver(&call, handle, status, false);
        if (understood && layer.recording && status == CL_SUCCESS) {
            call.build.units->log = adopt_text(clb_build_log(&layer.next, handle, call.devices.items[0]));
            program_remember(program, &call.build);
        }
    }
    program_leave(&visit);
    call_back(&call, handle, user, status);
    return status;
}

// ---- Linking

static bool is_served_input(const tracked_program *input, device_list devices)
{
    FOR_EACH (id, devices) {
        const program_device *device = program_on(input, *id);
        if (!device || !device->type || device->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
            return false;
    }
    return true;
}

// Gathers the inputs' units, those of libraries too. False if one is not known, or when serving, was the driver's.
static bool describe_link(build_call *call, cl_uint input_count, const cl_program *inputs)
{
    ARRAY(build_unit) units = {0};
    bool known = true;
    call->build = (recorded_build){.linked = true, .link_options = call->options ? call->options : ""};
    for (cl_uint i = 0; known && i < input_count; i++) {
        tracked_program *input = handle_find(&programs, inputs[i]);
        if (!input)
            return false;
        pthread_mutex_lock(&input->mutex);
        recorded_build part = copy_of_build(&input->made_from);
        known = part.unit_count && (!layer.serving || is_served_input(input, call->devices));
        pthread_mutex_unlock(&input->mutex);
        for (uint32_t u = 0; u < part.unit_count; u++)
            PUSH(&units, part.units[u]);
        call->build.answers.microseconds += part.answers.microseconds;
    }
    call->build.units = units.items;
    call->build.unit_count = (uint32_t)units.count;
    return known;
}

static cl_program serve_link(build_call *call, cl_context context, bool is_library)
{
    const char *nothing = " ";
    cl_program handle = layer.next.clCreateProgramWithSource(context, 1, &nothing, NULL, NULL);
    if (!handle)
        return NULL;
    tracked_program *program = program_track(handle, context, call->devices);
    program->stand_in = true;
    for (size_t i = 0; is_library && i < call->devices.count; i++)
        program_set(program, (program_device){call->devices.items[i], CL_PROGRAM_BINARY_TYPE_LIBRARY,
                                              call->build.link_options, .log = ""});
    if (!is_library && (call->why_missed = serve_executable(program, &call->build, call->devices))) {
        layer_clReleaseProgram(handle);
        return NULL;
    }
    account_for_hit(call, program);
    return handle;
}

// The inputs as the driver must have them.
static const cl_program *drivers_inputs(build_call *call, cl_uint input_count, const cl_program *inputs)
{
    cl_program *real = inputs ? allocate(input_count * sizeof(cl_program)) : NULL;
    for (cl_uint i = 0; real && i < input_count; i++) {
        program_visit visit;
        tracked_program *input = program_enter(&visit, inputs[i]);
        const program_device *served = program_served_as(input, 0);
        cl_program twin = served && !served->served ? program_twin(input, NULL) : NULL;
        program_leave(&visit);
        real[i] = twin ? twin : inputs[i];
        if (twin && !call->why_missed)
            call->why_missed = "it is linked with something that the pack does not hold";
    }
    return real;
}

cl_program CL_API_CALL layer_clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
                                           const char *options, cl_uint input_count, const cl_program *inputs,
                                           build_callback callback, void *user, cl_int *status_out)
{
    build_call call = {count, devices, options, callback, user, .start = clbake_seconds()};
    program_visit visit;
    program_enter(&visit, NULL);
    bool valid = input_count && inputs && resolve_devices(&call, devices_of_context(context));
    bool understood = valid && describe_link(&call, input_count, inputs);
    bool is_library = options && clb_has_word(options, "-create-library", strlen("-create-library"));
    cl_int status = CL_SUCCESS;
    cl_program handle = understood && layer.serving ? serve_link(&call, context, is_library) : NULL;
    if (!handle) {
        const cl_program *real = drivers_inputs(&call, input_count, inputs);
        build_callback passed = valid ? callback_for_driver(&call) : callback;
        handle =
            layer.next.clLinkProgram(context, count, devices, options, input_count, real, passed, call.user, &status);
        if (understood || (valid && layer.serving))
            account_for_driver(&call, handle, status, !is_library);
        if (understood && layer.recording && is_library && status == CL_SUCCESS)
            program_remember(program_track(handle, context, call.devices), &call.build);
    }
    program_leave(&visit);
    if (status_out)
        *status_out = status;
    call_back(&call, handle, user, status);
    return handle;
}
