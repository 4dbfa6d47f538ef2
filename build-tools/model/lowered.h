// What a back end makes of one slice.
#ifndef MODEL_LOWERED_H
#define MODEL_LOWERED_H

#include "model/analysis.h"

typedef struct named_output {
    const char *name;
    clb_part bytes;
} named_output;

// Each target turns the output that it names into a module of its image.
typedef struct lowered_module {
    clb_module record; // goes into the bundle, with the target's code as its part
    LIST(named_output) outputs;
} lowered_module;

typedef struct lowered_slice {
    diagnostic_list errors;
    diagnostic_list remarks; // for -v
    LIST(kernel_report) omitted;
    LIST(lowered_module) modules; // none if every kernel is left out; else the first has the kernels as written
} lowered_slice;

// The same output of several modules, to be made into one.
typedef struct join_input {
    parts outputs;
} join_input;

extern const clb_field lowered_slice_fields[], lowered_module_fields[], join_input_fields[];

// Empty if the back end gave none of this name.
buffer output_named(const lowered_module *module, const char *name);

#endif
