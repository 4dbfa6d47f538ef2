// Writing what has been built.
#ifndef PIPELINE_OUTPUTS_H
#define PIPELINE_OUTPUTS_H

#include "pipeline/program.h"

// NULL for one that is not wanted.
typedef struct output_paths {
    const char *output; // the bundle, or the one image
    const char *depfile;
    const char *spirv;
} output_paths;

// All of them appear, or none.
void write_outputs(const program *built, const output_paths *paths);

#endif
