// The stages that clbake-lower does.
#ifndef PIPELINE_LOWERING_H
#define PIPELINE_LOWERING_H

#include "pipeline/compilation.h"

// Links the compilation's sources, finds what each kernel needs, and cuts the slices.
analysis run_analysis(const compilation *subject, bool keep_lines);
lowered_slice run_back_end(const compilation *subject, clb_part slice);
// A target's `join`, for outputs that are bitcode.
buffer join_bitcode(const compilation *subject, parts outputs);

#endif
