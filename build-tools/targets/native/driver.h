// The step of a native build that runs the driver. It is a process of its own, so that a driver's crash is reported
// and its settings are ours to choose.
#ifndef TARGETS_NATIVE_DRIVER_H
#define TARGETS_NATIVE_DRIVER_H

#include "model/message.h"

#define DRIVER_COMMAND "driver-binaries"

typedef struct driver_input {
    parts bundles; // each of one image
} driver_input;

typedef struct driver_binary {
    clb_part bytes;
    const char *kernels; // separated by ";"
} driver_binary;

typedef struct driver_output {
    LIST(driver_binary) binaries;
} driver_output;

extern const clb_field driver_input_fields[], driver_binary_fields[], driver_output_fields[];

// Reads standard input. The output goes to a file, since drivers print.
void make_driver_binaries(const char *device, const char *output_path);

#endif
