// A family is the targets that share clang's settings and a back end.
#ifndef TARGETS_FAMILY_H
#define TARGETS_FAMILY_H

#include "support/features.h"

typedef struct family {
    const char *backend;
    const char *clang_arguments[8];
    const char *triple_32, *triple_64;
    feature_set never, always;
    feature_set provided;       // by its library, whatever the driver says. Unless `always`, older devices do without
    unsigned versions[8];       // the values that __OPENCL_VERSION__ can have, falling
    strings (*libraries)(void); // the paths of its builtins' bitcode; may be NULL
} family;

#endif
