// The commands. Each takes the words after its name, which end with NULL, and returns the exit status.
#ifndef COMMAND_H
#define COMMAND_H

#include "driver/discovery.h"
#include "pipeline/request.h"

typedef int command_function(const char *const *words);
command_function run_check, run_compile, run_build, run_conformance_compiler, run_merge, run_embed, run_load,
    run_inspect, run_devices, run_cache, run_driver_binary;

// ---- Reading a command line

// Where the next word is this option, these take it and return true. A value follows as the next word or after "=".
bool take_flag(const char *const **words, const char *name, bool *flag);
bool take_value(const char *const **words, const char *name, const char **value);
// Takes a file's name; anything that starts with "-" is wrong usage. After "--", takes all that is left.
void take_files(const char *const **words, strings *files);
const char *only_file(strings files, const char *command, const char *what);

// ---- What check, compile and build share

#define DEFAULT_TARGETS "spirv,spir,ptx"

typedef struct compiling {
    request request;
    build_options options;
    const char *output, *depfile, *saved_spirv;
    bool json;
} compiling;

// `default_targets` is a list like --target's.
compiling parse_compiling(const char *const *words, const char *command, const char *default_targets);
// An invalid option is wrong usage, reported after `context`.
build_options parse_options(strings words, const char *context);
void add_targets(request *asked, const char *list);
// Sets the device for a native target, which on NVIDIA is a cubin.
void use_native_device(request *asked, const clb_found_device *device);
// Exits if the sources have errors.
program compile_or_exit(const compiling *job);
// For the portable profile, unless the request has a device.
int compile_one_image(compiling *job);
// Writes the output, with its dependency file.
int finish_compiling(const compiling *job, const program *built, const void *data, size_t size);

// The devices of this machine, and the one that `wanted` picks. A failure is fatal.
const clb_device_list *all_devices(void);
const clb_found_device *pick_device(const char *wanted);

#endif
