// Giving a recorded source the macros that its driver would have.
#ifndef PACKS_MACROS_H
#define PACKS_MACROS_H

#include "layer/format/recording.h"

// How far a build's meaning may depend on who compiles it.
typedef struct dependence {
    enum {
        ON_NOTHING,
        ON_FEATURES, // on standard macros, for which a bundle holds an image for each class of devices
        ON_DRIVER,   // on what only a driver can tell, so that it is baked for the recorded devices alone
    } level;
    const char *macro; // an example
} dependence;

dependence dependence_of(const recorded_build *build);

// The unit's -D and -U as directives. With `as_recorded`, they follow those that make clang's macros the driver's.
const char *unit_prelude(const build_unit *unit, bool as_recorded);

// What __OPENCL_C_VERSION__ was; 0 if the driver lacks it.
unsigned recorded_standard(const build_unit *unit);

#endif
