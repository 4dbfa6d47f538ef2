// What clbake-describe reports of one source file.
#ifndef MODEL_DESCRIPTION_H
#define MODEL_DESCRIPTION_H

#include "format/signature.h"
#include "model/diagnostic.h"
#include "support/features.h"

// One #include that was reached.
typedef struct inclusion {
    const char *from, *file;
    uint32_t start, end; // of the directive, in bytes
    uint32_t line;       // on which it ends
    uint32_t once;       // the header has a guard, or #pragma once
} inclusion;

typedef struct description {
    clb_variant functions; // those that may be kernels: the analysis has the last word
    LIST(place) places;    // one for each of them
    LIST(inclusion) inclusions;
    texts headers;
    texts defined;  // symbols that other files can use
    texts declared; // overloaded functions that are not defined, and would pass for builtins
    texts inlined;  // plain `inline` functions
    feature_set tested;
    uint32_t tests_version;       // __OPENCL_VERSION__
    uint32_t tests_drivers_macro; // a driver that compiles the source itself may see other code than any class did
} description;

// What clang has against the file.
typedef struct complaints {
    diagnostic_list diagnostics;
    uint32_t refuses; // by #error
    uint32_t warned;  // of something that counts as an error
} complaints;

extern const clb_field description_fields[], complaints_fields[];

#endif
