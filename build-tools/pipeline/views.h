// Showing people and editors a source as the compiler sees it: the first variant, for the first target's first class.
#ifndef PIPELINE_VIEWS_H
#define PIPELINE_VIEWS_H

#include "pipeline/request.h"

// False, with clang's messages on standard error, if a source does not preprocess.
bool write_preprocessed(const request *asked, const char *output);

// Adds or replaces each source's entry in a compilation database, and keeps all others.
void update_compile_commands(const request *asked, const char *database);

#endif
