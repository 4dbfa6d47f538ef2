// Running clang so that the source sees the macros of a class of devices.
#ifndef PIPELINE_FRONT_END_H
#define PIPELINE_FRONT_END_H

#include "pipeline/compilation.h"
#include "support/process.h"

// Runs clang and clbake-describe on each source, and sets the state, the sources' results and what was tested. This is
// never cached: only the preprocessor knows which headers a source reads today.
void run_front_end(compilation *subject);

// Only preprocesses, and leaves out clang's own header.
outcome expand_source(const compilation *subject, const char *source);

#endif
