// Finding a build in the pack, and loading its code for devices of one identity.
#ifndef LAYER_CODE_H
#define LAYER_CODE_H

#include "layer/layer.h"
#include "load/code.h"

typedef ARRAY(cl_device_id) device_list;

typedef struct served_code {
    const pack_entry *entry;
    clb_profile profile;
    clb_code code;
    clb_signatures signatures;
    arena memory;
} served_code;

// Whether the pack has any build of this key, or any link of a unit of this key. If not, headers need not be read.
bool pack_mentions(program_key key);

// Each returns NULL, with `why` set, on a miss.
served_code *served_code_open(const recorded_build *build, cl_context context, device_list alike, const char **why);
const pack_unit *served_unit(const build_unit *unit, cl_device_id device, const char **why);

void served_code_close(served_code *served);

// Empty if the driver does not answer.
const char *identity_of(cl_device_id device);

#endif
