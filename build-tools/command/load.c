// clbake load, and the step of a native build that runs the driver.
#include "command/command.h"

#include "driver/opencl.h"
#include "targets/native/driver.h"

#include <stdlib.h>

typedef struct loaded_bundle {
    const cl_icd_dispatch *cl;
    clbake_device *device;
    cl_program program;
    clbake_load_info info;
    strings kernels;
} loaded_bundle;

static loaded_bundle load_bundle(const char *path, const char *device, const char *variant)
{
    clbake_error err = {0};
    loaded_bundle loaded = {
        .cl = clb_system_opencl(&err),
        .device = clbake_open(&(clbake_options){.device = device, .bundle = &(clbake_bundle){.path = path}}, &err)};
    clbake_load_options options = {.variant = variant, .info = &loaded.info};
    if (loaded.device)
        loaded.program =
            clbake_build(clbake_info(loaded.device)->context, &(clbake_bundle){.path = path}, &options, &err);
    char *names = loaded.program ? clb_kernel_names(loaded.cl, loaded.program) : NULL;
    if (!names)
        fatal("%s", err.status ? err.message : "out of memory");
    loaded.kernels = split(names, ";");
    free(names);
    return loaded;
}

int run_load(const char *const *words)
{
    strings files = {0};
    const char *device = NULL, *variant = NULL;
    bool json = false;
    while (*words)
        if (!take_flag(&words, "--json", &json) && !take_value(&words, "--device", &device) &&
            !take_value(&words, "--variant", &variant))
            take_files(&words, &files);
    const char *path = only_file(files, "load", "bundle");
    loaded_bundle loaded = load_bundle(path, device, variant);
    double start = clbake_seconds();
    FOR_EACH (name, loaded.kernels) {
        clbake_error err = {0};
        cl_kernel kernel = clbake_create_kernel(loaded.program, &(clbake_bundle){.path = path}, *name, &err);
        if (!kernel)
            fatal("%s", err.message);
        loaded.cl->clReleaseKernel(kernel);
    }
    double milliseconds = loaded.info.milliseconds + 1e3 * (clbake_seconds() - start);
    const clbake_device_info *info = clbake_info(loaded.device);
    if (json) {
        cJSON *report = cJSON_CreateObject();
        json_set_text(report, "device", info->name);
        json_set_text(report, "platform", info->platform_name);
        json_set_text(report, "image", loaded.info.image);
        cJSON_AddBoolToObject(report, "cached", loaded.info.cached);
        json_set_strings(report, "kernels", loaded.kernels);
        json_set_number(report, "milliseconds", milliseconds);
        json_report(report);
    } else {
        printf("%s (%s): %s image%s, %zu kernel%s, %.1f ms\n", info->name, info->platform_name, loaded.info.image,
               loaded.info.cached ? " from the cache" : "", loaded.kernels.count, loaded.kernels.count == 1 ? "" : "s",
               milliseconds);
    }
    loaded.cl->clReleaseProgram(loaded.program);
    clbake_close(loaded.device);
    return EXIT_SUCCESS;
}

// DEVICE OUTPUT
int run_driver_binaries(const char *const *words)
{
    if (!words[0] || !words[1])
        usage_error(DRIVER_COMMAND " is a step of `clbake build --target native`");
    make_driver_binaries(words[0], words[1]);
    return EXIT_SUCCESS;
}
