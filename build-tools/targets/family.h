// A family is the targets that share clang's settings and a back end.
#ifndef TARGETS_FAMILY_H
#define TARGETS_FAMILY_H

#include "support/features.h"

typedef struct family {
    const char *backend;
    const char *name; // for messages; NULL if that is the back end's
    const char *clang_arguments[8];
    const char *prelude; // its devices' own macros and declarations; may be NULL
    const char *triple_32, *triple_64;
    feature_set never, always;
    feature_set provided;        // by its library, whatever the driver says. Unless `always`, older devices do without
    feature_set not_in_hardware; // of `never`: a kernel that needs one is left out even if the target was named
    unsigned versions[8];        // the values that __OPENCL_VERSION__ can have, falling
    strings (*libraries)(void);  // the paths of its builtins' bitcode; may be NULL
} family;

static inline const char *family_name(const family *of)
{
    return of->name ? of->name : of->backend;
}

#endif
