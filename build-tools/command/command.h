// The commands. Each takes the words after its name, which end with NULL, and returns the exit status.
#ifndef COMMAND_H
#define COMMAND_H

#include "driver/discovery.h"
#include "pipeline/outputs.h"
#include "support/json.h"

typedef int command_function(const char *const *words);
command_function run_check, run_compile, run_build, run_compile_commands, run_disassemble, run_conformance_compiler,
    run_merge, run_embed, run_load, run_inspect, run_devices, run_cache, run_driver_binaries, run_record, run_bake,
    run_bake_step, run_run, run_debug;

// ---- Reading a command line

// Where the next word is this option, these take it and return true. A value follows as the next word or after "=".
bool take_flag(const char *const **words, const char *name, bool *flag);
bool take_value(const char *const **words, const char *name, const char **value);
// Takes a file's name; anything that starts with "-" is wrong usage. After "--", takes all that is left.
void take_files(const char *const **words, strings *files);
const char *only_file(strings files, const char *command, const char *what);

// ---- What check, compile and build share

typedef struct compile_options {
    request request;
    output_paths paths;
    bool json, only_preprocess;
} compile_options;

compile_options parse_compile_options(const char *const *words, const char *command);
// An invalid option is wrong usage, reported after `context`.
build_options parse_options(strings words, const char *context);
// Returns the exit status.
int build_and_write(const compile_options *given);
// To standard error, or with `json` to standard output.
void print_diagnostics(const diagnostics *all, bool json);

// The devices of this machine, and the one that `wanted` picks. A failure is fatal.
const clb_device_list *all_devices(void);
const clb_found_device *pick_device(const char *wanted);

#endif
