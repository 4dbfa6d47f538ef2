// Building one recorded program into one bundle. It runs in a process of its own, so that a failure ends only it.
#ifndef PACKS_STEP_H
#define PACKS_STEP_H

#include "layer/format/pack.h"
#include "pipeline/request.h"

#define STEP_COMMAND "bake-step"

typedef struct step_input {
    const char *path;     // of the recorded build
    const char *targets;  // as --target has them
    uint32_t as_recorded; // for the recorded device and with its macros, rather than for any device
    uint32_t portable;    // whether to make the targets other than native
    uint32_t native;      // whether to make that one
    const char *device;   // "P:D" for it; empty where the recorded profile is enough
} step_input;

typedef struct step_output {
    clb_part bundle;
    uint32_t header_count;
    header_digest *headers; // those that clang read from this machine, since the recording lacks them
} step_output;

extern const clb_field step_input_fields[], step_output_fields[];

// Fatal unless it reads.
recorded_build read_recorded(const char *path);
const clb_profile *recorded_profile(const recorded_build *build);

// A request with only its targets and devices; it may have no target.
request request_of_step(const step_input *input, const recorded_build *build);

// `native` is NULL where the input names no device. A failure is fatal.
step_output do_step(const step_input *input, const clb_found_device *native);

#endif
