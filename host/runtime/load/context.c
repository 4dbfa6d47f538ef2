#include "load/context.h"

#include "load/choice.h"
#include "load/code.h"

#include <stdlib.h>
#include <string.h>

typedef struct device_set {
    cl_device_id *ids;
    clb_profile *profiles;
    cl_uint count;
} device_set;

static bool find_devices(device_set *set, const cl_icd_dispatch *cl, cl_context context, const cl_device_id *given,
                         cl_uint given_count, clbake_error *err)
{
    size_t size = given_count * sizeof(cl_device_id);
    cl_int code = given_count ? CL_SUCCESS : cl->clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size);
    size_t count = size / sizeof(cl_device_id);
    if (code != CL_SUCCESS || !count)
        return clb_fail_driver(err, code, "asking for the context's devices");
    if (!(set->ids = clb_allocate(count, sizeof(cl_device_id), err)) ||
        !(set->profiles = clb_allocate(count, sizeof *set->profiles, err)))
        return false;
    set->count = (cl_uint)count;
    if (given_count)
        memcpy(set->ids, given, size);
    else if ((code = cl->clGetContextInfo(context, CL_CONTEXT_DEVICES, size, set->ids, NULL)) != CL_SUCCESS)
        return clb_fail_driver(err, code, "asking for the context's devices");
    for (size_t i = 0; i < count; i++)
        if (!clb_profile_query(&set->profiles[i], cl, set->ids[i], err))
            return false;
    return true;
}

static void free_devices(device_set *set)
{
    for (cl_uint i = 0; i < set->count; i++)
        clb_profile_free(&set->profiles[i]);
    free(set->profiles);
    free(set->ids);
}

static bool all_alike(const device_set *set)
{
    for (cl_uint i = 1; i < set->count; i++)
        if (strcmp(set->profiles[i].identity, set->profiles[0].identity) != 0)
            return false;
    return true;
}

typedef struct loaded {
    cl_program program;
    clbake_load_info info;
    char *binary_options;
} loaded;

// The caller releases the program, and frees the options.
static loaded load_whole(const clb_destination *to, const clbake_bundle *where, const clbake_load_options *options,
                         clbake_error *err)
{
    clb_code code;
    const clb_candidate *from = NULL;
    loaded whole = {0};
    cl_program program = clb_code_open(&code, to, where, options, err) ? clb_code_whole(&code, &from, err) : NULL;
    if (program && (whole.binary_options = clb_binary_options(from->options, err))) {
        to->driver->cl->clRetainProgram(whole.program = program);
        whole.info = code.info;
    }
    clb_code_close(&code);
    return whole;
}

// One program cannot hold SPIR-V for one device and a binary for another. So each device loads its own best image,
// and the drivers' binaries of those make the program.
static loaded load_for_each(const clb_destination *all, const device_set *set, const clbake_bundle *where,
                            const clbake_load_options *options, clbake_error *err)
{
    const cl_icd_dispatch *cl = all->driver->cl;
    double start = clbake_seconds();
    unsigned char **binaries = clb_allocate(set->count, sizeof *binaries, err);
    size_t *sizes = clb_allocate(set->count, sizeof *sizes, err);
    loaded last = {0};
    bool ok = binaries && sizes;
    for (cl_uint i = 0; ok && i < set->count; i++) {
        free(last.binary_options);
        last = load_whole(&(clb_destination){all->driver, all->context, &set->ids[i], 1, &set->profiles[i]}, where,
                          options, err);
        ok = last.program && (binaries[i] = clb_program_binary(cl, last.program, set->ids[i], &sizes[i], err));
        if (last.program)
            cl->clReleaseProgram(last.program);
    }
    last.program =
        ok ? clb_load_binaries(all, (const unsigned char **)binaries, sizes, last.binary_options, err) : NULL;
    last.info.milliseconds = 1e3 * (clbake_seconds() - start);
    for (cl_uint i = 0; binaries && i < set->count; i++)
        free(binaries[i]);
    free(binaries);
    free(sizes);
    return last;
}

cl_program clb_build(const clb_driver *driver, cl_context context, const cl_device_id *devices, cl_uint count,
                     const clbake_bundle *where, const clbake_load_options *options, clbake_error *err)
{
    device_set set = {0};
    loaded whole = {0};
    if (find_devices(&set, driver->cl, context, devices, count, err)) {
        clb_destination to = {driver, context, set.ids, set.count, &set.profiles[0]};
        whole = all_alike(&set) ? load_whole(&to, where, options, err) : load_for_each(&to, &set, where, options, err);
    }
    if (whole.program && options->info)
        *options->info = whole.info;
    free(whole.binary_options);
    free_devices(&set);
    return whole.program;
}

cl_program clbake_build(cl_context context, const clbake_bundle *where, const clbake_load_options *options,
                        clbake_error *err)
{
    clb_driver driver;
    if (clb_failed(err) || !clb_driver_open(&driver, err))
        return NULL;
    clbake_load_options chosen = options ? *options : (clbake_load_options){0};
    return clb_build(&driver, context, &chosen.device, chosen.device != NULL, where, &chosen, err);
}

cl_kernel clbake_create_kernel(cl_program program, const clbake_bundle *where, const char *name, clbake_error *err)
{
    const cl_icd_dispatch *cl = clb_failed(err) ? NULL : clb_system_opencl(err);
    if (!cl)
        return NULL;
    if (!name) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "clbake_create_kernel was given no name");
        return NULL;
    }
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = cl->clCreateKernel(program, name, &code);
    if (code == CL_INVALID_KERNEL_NAME) {
        size_t count = 0;
        cl_device_id *devices = clb_program_devices(cl, program, &count, err);
        clb_profile profile = {0};
        clb_bundle bundle;
        if (clb_bundle_open(&bundle, where, err) && devices && clb_profile_query(&profile, cl, devices[0], err))
            clb_explain_missing_kernel(&bundle, &profile, name, err);
        clb_bundle_close(&bundle);
        clb_profile_free(&profile);
        free(devices);
    }
    if (!kernel)
        clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "creating kernel '%s'", name);
    return kernel;
}
