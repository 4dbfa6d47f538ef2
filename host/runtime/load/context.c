// Level 1: programs and kernels for a context that the caller made.
#include "driver/opencl.h"
#include "load/choice.h"

#include <stdlib.h>
#include <string.h>

typedef struct device_set {
    cl_device_id *ids;
    clb_profile *profiles;
    cl_uint count;
} device_set;

static bool find_devices(device_set *set, cl_context context, cl_device_id only, clbake_error *err)
{
    size_t size = sizeof(cl_device_id);
    cl_int code = only ? CL_SUCCESS : clb_cl.clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size);
    size_t count = size / sizeof(cl_device_id);
    if (code != CL_SUCCESS || !count)
        return clb_fail_driver(err, code, "asking for the context's devices");
    if (!(set->ids = clb_allocate(count, sizeof(cl_device_id), err)) ||
        !(set->profiles = clb_allocate(count, sizeof *set->profiles, err)))
        return false;
    set->count = (cl_uint)count;
    set->ids[0] = only;
    if (!only && (code = clb_cl.clGetContextInfo(context, CL_CONTEXT_DEVICES, size, set->ids, NULL)) != CL_SUCCESS)
        return clb_fail_driver(err, code, "asking for the context's devices");
    for (size_t i = 0; i < count; i++)
        if (!clb_profile_query(&set->profiles[i], set->ids[i], err))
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

// One program cannot hold SPIR-V for one device and a binary for another. So each device loads its own best image,
// and the drivers' binaries of those make the program.
static bool load_for_each(clb_loaded *loaded, const clb_destination *all, const device_set *set,
                          const clb_bundle *bundle, const clbake_load_options *options, clbake_error *err)
{
    double start = clbake_seconds();
    unsigned char **binaries = clb_allocate(set->count, sizeof *binaries, err);
    size_t *sizes = clb_allocate(set->count, sizeof *sizes, err);
    bool ok = binaries && sizes;
    for (cl_uint i = 0; ok && i < set->count; i++) {
        clb_destination one = {all->context, &set->ids[i], 1, &set->profiles[i]};
        ok = clb_load_best(loaded, NULL, &one, bundle, options, err);
        if (ok) {
            ok = (binaries[i] = clb_program_binary(loaded->program, set->ids[i], &sizes[i], err)) != NULL;
            clb_cl.clReleaseProgram(loaded->program);
        }
    }
    loaded->program = ok ? clb_load_binaries(all, (const unsigned char **)binaries, sizes, "", err) : NULL;
    loaded->info.milliseconds = 1e3 * (clbake_seconds() - start);
    for (cl_uint i = 0; binaries && i < set->count; i++)
        free(binaries[i]);
    free(binaries);
    free(sizes);
    return loaded->program != NULL;
}

cl_program clbake_build(cl_context context, const clbake_bundle *where, const clbake_load_options *options,
                        clbake_error *err)
{
    if (clb_failed(err) || !clb_opencl_start(err))
        return NULL;
    clbake_load_options chosen = options ? *options : (clbake_load_options){0};
    clb_bundle bundle;
    device_set set = {0};
    clb_loaded loaded = {0};
    if (clb_bundle_open(&bundle, where, err) && find_devices(&set, context, chosen.device, err)) {
        clb_destination to = {context, set.ids, set.count, &set.profiles[0]};
        bool ok = all_alike(&set) ? clb_load_best(&loaded, NULL, &to, &bundle, &chosen, err)
                                  : load_for_each(&loaded, &to, &set, &bundle, &chosen, err);
        if (ok && chosen.info)
            *chosen.info = loaded.info;
    }
    free_devices(&set);
    clb_bundle_close(&bundle);
    return loaded.program;
}

cl_kernel clbake_create_kernel(cl_program program, const clbake_bundle *where, const char *name, clbake_error *err)
{
    if (clb_failed(err) || !clb_opencl_start(err))
        return NULL;
    if (!name) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "clbake_create_kernel was given no name");
        return NULL;
    }
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = clb_cl.clCreateKernel(program, name, &code);
    if (code == CL_INVALID_KERNEL_NAME) {
        size_t count = 0;
        cl_device_id *devices = clb_program_devices(program, &count, err);
        clb_profile profile = {0};
        clb_bundle bundle;
        if (clb_bundle_open(&bundle, where, err) && devices && clb_profile_query(&profile, devices[0], err))
            clb_explain_missing_kernel(&bundle, &profile, name, err);
        clb_bundle_close(&bundle);
        clb_profile_free(&profile);
        free(devices);
    }
    if (!kernel)
        clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "creating kernel '%s'", name);
    return kernel;
}
