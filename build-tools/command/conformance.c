// The offline-compiler interface of the Khronos conformance suite.
#include "command/command.h"

#include "pipeline/profile_file.h"

static const clb_found_device *device_named(const char *name)
{
    const clb_device_list *list = all_devices();
    for (size_t i = 0; i < list->count; i++)
        if (same(list->devices[i].profile.name, name))
            return &list->devices[i];
    fatal("--mode=binary needs the device itself, and this machine has none named '%s'", name);
}

int run_conformance_compiler(const char *const *words)
{
    compile_options job = {0};
    const char *mode = NULL, *source = NULL, *info = NULL;
    while (*words && !same(*words, "--"))
        if (!take_value(&words, "--mode", &mode) && !take_value(&words, "--source", &source) &&
            !take_value(&words, "--output", &job.paths.output) && !take_value(&words, "--cl-device-info", &info))
            usage_error("unknown option '%s'", *words);
    if (!mode || !source || !job.paths.output || !info)
        usage_error("the conformance suite's interface needs --mode, --source, --output and --cl-device-info");
    if (!same(mode, "spir-v") && !same(mode, "binary"))
        usage_error("--mode is spir-v or binary, not '%s'", mode);
    strings options = {0};
    strings_add(&options, *words ? words + 1 : words);

    request *asked = &job.request;
    take_files(&(const char *const *){(const char *[]){"--", source, NULL}}, &asked->sources);
    PUSH(&asked->variants, (variant){"", parse_options(options, "")});
    asked->device = profile_read(info);
    request_add_targets(asked, same(mode, "binary") ? "native" : "spirv");
    if (same(mode, "binary"))
        request_use_native_device(asked, device_named(asked->device->name));
    request_one_image(asked);
    return build_and_write(&job);
}
