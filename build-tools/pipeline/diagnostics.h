// Collecting errors and warnings, each once however many compilations meet it.
#ifndef PIPELINE_DIAGNOSTICS_H
#define PIPELINE_DIAGNOSTICS_H

#include "support/json.h"

typedef struct diagnostics {
    cJSON *list; // for --json
    buffer text; // in the compiler's usual form
    strings seen;
    bool failed;
} diagnostics;

typedef struct place {
    const char *file; // empty where there is none
    unsigned line, column;
} place;

// From an object's "file", "line" and "column".
place place_of(const cJSON *object);

// `severity` is "error", "warning" or "note". Returns whether this was news.
bool diagnose(diagnostics *all, const char *severity, place where, const char *message);

// Takes libclang's list, and clang's own text of it, which also has ranges and macro expansions. With `harmless`,
// errors are recorded as warnings.
bool diagnose_from_clang(diagnostics *all, const cJSON *list, const char *log, bool harmless);

// Prints to standard error, or with `json` to standard output.
void diagnostics_print(const diagnostics *all, size_t count, bool json);

#endif
