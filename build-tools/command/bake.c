// clbake bake, and its step.
#include "command/command.h"

#include "model/message.h"
#include "packs/bake.h"
#include "packs/step.h"
#include "support/files.h"
#include "targets/target.h"

#include <stdlib.h>

// A native image is for each recorded device that is here. If none is, it is for the default device.
static void choose_devices(bake_request *asked, const char *named)
{
    static clb_device_list present;
    request wanted = {0};
    request_add_targets(&wanted, asked->targets);
    if (!request_has_target(&wanted, &native_target)) {
        if (named)
            usage_error("bake takes --device only with the native target");
        return;
    }
    clb_devices_list(&present, NULL);
    asked->present = &present;
    bool any_served = false;
    FOR_EACH (path, asked->recorded) {
        arena memory = {0}, *before = arena_switch(&memory);
        recorded_build build = read_recorded(*path);
        any_served |= recorded_profile(&build)->compute_capability != 0;
        for (size_t i = 0; i < present.count; i++)
            any_served |= same(present.devices[i].profile.identity, build.identity);
        arena_switch(before);
        arena_free(&memory);
    }
    clbake_error err = {0};
    if ((named || !any_served) && !(asked->chosen = clb_devices_select(&present, named, &err)))
        fatal("%s", err.message);
}

int run_bake(const char *const *words)
{
    strings folders = {0};
    const char *output = NULL, *device = NULL, *more = NULL;
    bake_request asked = {0};
    while (*words)
        if (take_value(&words, "--target", &more))
            asked.targets = asked.targets ? format("%s,%s", asked.targets, more) : more;
        else if (!take_value(&words, "-o", &output) && !take_value(&words, "--device", &device))
            take_files(&words, &folders);
    if (!folders.count || !output)
        usage_error("bake needs a recording and -o PACK");
    asked.targets = asked.targets ? asked.targets : DEFAULT_TARGETS;
    const char *folder = only_file(folders, "bake", "recording");
    asked.recorded = recording_files(folder);
    if (!asked.recorded.count)
        fatal("the recording %s holds no build", folder);
    output_protect(output, asked.recorded);
    choose_devices(&asked, device);
    baked_pack result = bake(&asked);
    FOR_EACH (note, result.notes)
        fprintf(stderr, "clbake: note: %s\n", *note);
    FOR_EACH (warning, result.warnings)
        fprintf(stderr, "clbake: warning: %s\n", *warning);
    buffer bytes = container_bytes(&pack_format, &result.pack);
    output_stage(output, bytes.data, bytes.size);
    outputs_commit();
    fprintf(stderr, "clbake: baked %zu of %zu build%s into %s\n", result.baked, result.baked + result.left,
            result.baked + result.left == 1 ? "" : "s", output);
    return EXIT_SUCCESS;
}

// OUTPUT: reads a step_input from standard input. Drivers write to standard output, so the result goes to a file.
int run_bake_step(const char *const *words)
{
    if (!*words)
        usage_error(STEP_COMMAND " is a step of `clbake bake`");
    step_input input = {0};
    message_receive(step_input_fields, &input);
    step_output output = do_step(&input, *input.device ? pick_device(input.device) : NULL);
    buffer bytes = message_encode(step_output_fields, &output);
    write_file(*words, bytes.data, bytes.size);
    return EXIT_SUCCESS;
}
