// From a recording to a pack.
#ifndef PACKS_BAKE_H
#define PACKS_BAKE_H

#include "driver/discovery.h"
#include "layer/format/pack.h"

typedef struct bake_request {
    strings recorded;               // the files of the recording
    const char *targets;            // as --target has them
    const clb_device_list *present; // this machine's devices; NULL unless the native target is asked for
    const clb_found_device *chosen; // for native images of programs that any device may run, beside the recorded ones
} bake_request;

typedef struct baked_pack {
    pack pack;
    strings warnings, notes;
    size_t baked, left; // of the recorded builds
} baked_pack;

// The files of a recording, sorted. Fatal if it is no folder.
strings recording_files(const char *folder);

baked_pack bake(const bake_request *asked);

#endif
