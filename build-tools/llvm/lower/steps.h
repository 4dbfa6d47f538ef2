// The steps of clbake-lower, which is a program of its own because a process that has loaded LLVM cannot load some
// OpenCL drivers. Back ends need only lower.h.
#ifndef LOWER_STEPS_H
#define LOWER_STEPS_H

#include "llvm/lower/lower.h"

// Links clang's modules into job->module.
void link_sources(lowering *job, const analysis_input *input);

// Fills in job->kernels, and reports recursion and undefined symbols.
void analyse(lowering *job);
feature_set features_of_instruction(const lowering *job, LLVMValueRef instruction);

// Puts each kernel that remains in a slice, and notes which in its report.
parts cut_slices(lowering *job, const analysis_input *input);

// Runs the back end on the slice, and on its fast forms.
lowered_slice lower_slice(const lowering *job, buffer bitcode);

// For the process that stays resident: names the libraries, and reads ahead those that jobs have needed so far.
void add_library(const char *path);
void read_libraries_ahead(const backend *user);

#endif
