// Collecting errors and warnings, each once however many compilations meet it.
#ifndef PIPELINE_DIAGNOSTICS_H
#define PIPELINE_DIAGNOSTICS_H

#include "model/diagnostic.h"

typedef struct diagnostics {
    diagnostic_list list;
    buffer text; // the same, in the compiler's usual form
    strings seen;
    bool failed;
} diagnostics;

// `severity` is "error", "warning" or "note". Returns whether this was news.
bool diagnose(diagnostics *all, const char *severity, place where, const char *message);

// Takes libclang's list, and clang's own text of it, which also has ranges and macro expansions. With `harmless`,
// errors are recorded as warnings.
bool diagnose_from_clang(diagnostics *all, diagnostic_list list, const char *log, bool harmless);

// Adds a copy of all that `more` holds, in the caller's arena.
void diagnostics_append(diagnostics *all, const diagnostics *more);

#endif
