// Errors, warnings and notes, each at its place in the source.
#ifndef MODEL_DIAGNOSTIC_H
#define MODEL_DIAGNOSTIC_H

#include "model/message.h"

typedef struct place {
    const char *file; // empty where there is none
    uint32_t line, column;
} place;

typedef struct diagnostic {
    const char *severity; // "error", "warning" or "note"
    place where;
    const char *message;
    const char *symbol; // for an error that another source file could mend, what that must define; else empty
    LIST(struct diagnostic) notes;
} diagnostic;
typedef LIST(diagnostic) diagnostic_list;

extern const clb_field place_fields[], diagnostic_fields[];

#endif
