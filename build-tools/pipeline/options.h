// The options of clBuildProgram, and what each means offline.
#ifndef PIPELINE_OPTIONS_H
#define PIPELINE_OPTIONS_H

#include "support/text.h"

typedef struct build_options {
    strings front_end; // for clang
    strings lowering;  // for clbake-lower
    strings driver;    // recorded in the bundle, and passed at load
    strings source;    // for a driver that compiles the source itself
    strings recorded;  // for people: all but folders and warnings
    strings include_folders;
    unsigned standard; // as in __OPENCL_C_VERSION__; 0 until it is given
    bool debug, warnings_are_errors, no_warnings;
    bool promotes_warnings; // some at least are errors
} build_options;

// Takes one option from `words`, and returns how many words that was: 0, with `problem` set, if it is no valid option.
size_t options_take(build_options *options, const char *const *words, const char **problem);

// Splits at white space, as a driver does; quotes group, and a backslash keeps a quote or a space. False if a quote
// is left open.
bool options_split(strings *words, const char *text);

// The text that options_split would take apart again.
const char *options_join(strings words);

// Like "-cl-std=CL1.2" for 120.
const char *standard_option(unsigned standard);

static inline unsigned options_standard(const build_options *options)
{
    return options->standard ? options->standard : 120;
}

#endif
