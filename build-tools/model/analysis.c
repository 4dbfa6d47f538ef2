#include "model/analysis.h"

static const clb_field source_fields[] = {
    CLB_FIELD(CLB_PART, compiled_source, bitcode),
    LIST_FIELD(compiled_source, declared, text_fields),
    LIST_FIELD(compiled_source, inlined, text_fields),
    {0},
};

const clb_field analysis_input_fields[] = {
    LIST_FIELD(analysis_input, sources, source_fields),
    CLB_FIELD(CLB_U64, analysis_input, lacks),
    CLB_FIELD(CLB_U32, analysis_input, one_slice),
    CLB_FIELD(CLB_U32, analysis_input, keeps_lines),
    {0},
};

const clb_field kernel_report_fields[] = {
    CLB_RECORD_FIELD(kernel_report, entry, clb_kernel_fields),
    CLB_RECORD_FIELD(kernel_report, omitted_at, place_fields),
    CLB_FIELD(CLB_U64, kernel_report, uses),
    CLB_FIELD(CLB_U64, kernel_report, missing),
    {0},
};

const clb_field analysis_fields[] = {
    LIST_FIELD(analysis, errors, diagnostic_fields),
    LIST_FIELD(analysis, kernels, kernel_report_fields),
    LIST_FIELD(analysis, slices, part_fields),
    {0},
};
