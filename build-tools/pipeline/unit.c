#include "pipeline/unit.h"

#include "base/hash.h"
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "support/process.h"

#include <stdint.h>

static command lowering_command(unit *subject)
{
    const setting *shared = subject->setting;
    command lower = {0};
    ADD(&lower.argv, tool_path(&lower_tool), "--backend", shared->family->backend);
    strings_extend(&lower.argv, shared->options->lowering);
    if (shared->family->add_libraries)
        shared->family->add_libraries(&lower.argv);
    strings lacking = feature_names(unit_lacks(subject));
    FOR_EACH (name, lacking)
        PUSH(&lower.argv, format("--lacks=%s", *name));
    if (!shared->check_only) {
        subject->output = scratch_path("lowered");
        ADD(&lower.argv, "--output", subject->output);
        if (shared->options->debug)
            PUSH(&lower.argv, "--debug");
    }
    for (size_t i = 0; i < shared->sources.count; i++) {
        strings declared = json_strings(subject->results[i].description, "declared");
        strings inlined = json_strings(subject->results[i].description, "inline");
        FOR_EACH (symbol, declared)
            PUSH(&lower.argv, format("--declared=%s", *symbol));
        FOR_EACH (symbol, inlined)
            PUSH(&lower.argv, format("--inline=%zu:%s", i, *symbol));
        PUSH(&lower.argv, subject->results[i].module);
    }
    return lower;
}

const char *unit_output(const unit *subject, const char *name)
{
    return format("%s.%s", subject->output, name);
}

void unit_compile(unit *subject)
{
    run_front_end(subject);
    if (subject->state != BUILT)
        return;
    command lower = lowering_command(subject);
    outcome result = run_or_die(lower);
    if (!(subject->report = cJSON_Parse(result.output.data)))
        die_of_tool(lower, "gave no report", result.errors.data);
    if (cJSON_GetArraySize(json_get(subject->report, "errors"))) {
        subject->state = FAILED;
        return;
    }
    buffer output =
        subject->output ? read_file(unit_output(subject, subject->setting->family->backend), SIZE_MAX) : (buffer){0};
    subject->hash = clb_hash(output.data, output.size, 0);
    const cJSON *kernels = json_get(subject->report, "kernels"), *kernel;
    cJSON_ArrayForEach (kernel, kernels)
        subject->hash =
            clb_hash_text(json_text(kernel, "name"), subject->hash + (uint64_t)json_number(kernel, "flags"));
}
