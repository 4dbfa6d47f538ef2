// How a constant that is open until load travels from the source to an image. The front end makes each use a call of
// CONSTANT_FUNCTION with the constant's number. No optimiser can see through that, and at the very end a back end
// replaces it with a marker, which the pipeline finds in the finished code.
#ifndef MODEL_CONSTANTS_H
#define MODEL_CONSTANTS_H

#include <stdint.h>

#define CONSTANT_FUNCTION "__clbake_constant"
enum { MOST_CONSTANTS = 256 };

static inline uint64_t constant_marker(uint32_t number)
{
    return 0xc1bac057a117e500 | number;
}

#endif
