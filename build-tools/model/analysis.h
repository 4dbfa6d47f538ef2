// What clbake-lower is given to analyse, and what it reports.
#ifndef MODEL_ANALYSIS_H
#define MODEL_ANALYSIS_H

#include "format/bundle.h"
#include "model/diagnostic.h"
#include "support/features.h"

typedef struct compiled_source {
    clb_part bitcode;
    texts declared, inlined; // as in its description
} compiled_source;

typedef struct analysis_input {
    LIST(compiled_source) sources;
    feature_set lacks;
    uint32_t one_slice;   // for all the kernels together
    uint32_t keeps_lines; // which makes a slice change whenever the lines above it do
} analysis_input;

typedef struct kernel_report {
    clb_kernel_entry entry; // its `module` counts in the slices
    place omitted_at;
    feature_set uses, missing;
} kernel_report;

typedef struct analysis {
    diagnostic_list errors;
    LIST(kernel_report) kernels;
    parts slices; // bitcode: each has the kernels of one module, and all that they reach
} analysis;

extern const clb_field analysis_input_fields[], kernel_report_fields[], analysis_fields[];

#endif
