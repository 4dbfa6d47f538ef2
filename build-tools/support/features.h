// The optional parts of OpenCL C that a bundle holds variants for.
#ifndef SUPPORT_FEATURES_H
#define SUPPORT_FEATURES_H

#include "support/text.h"

#include <stdint.h>

typedef enum feature {
    FP64,
    FP16,
    IMAGES,
    IMAGE_3D_WRITES,
    READ_WRITE_IMAGES,
    DEPTH_IMAGES,
    MSAA_IMAGES,
    MIPMAP_IMAGES,
    MIPMAP_WRITES,
    INT64_ATOMICS,
    INT64_EXTENDED_ATOMICS,
    GENERIC_POINTERS,
    PROGRAM_VARIABLES,
    ACQUIRE_RELEASE,
    SEQUENTIAL_ORDER,
    DEVICE_SCOPE,
    ALL_DEVICES_SCOPE,
    FLOAT_ATOMICS, // the extension, each of whose parts is optional:
    FP16_GLOBAL_ADD,
    FP16_LOCAL_ADD,
    FP16_GLOBAL_MIN_MAX,
    FP16_LOCAL_MIN_MAX,
    FP16_GLOBAL_LOAD_STORE,
    FP16_LOCAL_LOAD_STORE,
    FP32_GLOBAL_ADD,
    FP32_LOCAL_ADD,
    FP32_GLOBAL_MIN_MAX,
    FP32_LOCAL_MIN_MAX,
    FP64_GLOBAL_ADD,
    FP64_LOCAL_ADD,
    FP64_GLOBAL_MIN_MAX,
    FP64_LOCAL_MIN_MAX,
    COLLECTIVES,
    PIPES,
    DEVICE_ENQUEUE,
    SUB_GROUPS,
    SUB_GROUP_TYPES,
    SUB_GROUP_VOTE,
    SUB_GROUP_BALLOT,
    SUB_GROUP_ARITHMETIC,
    SUB_GROUP_SHUFFLE,
    SUB_GROUP_RELATIVE,
    SUB_GROUP_CLUSTERS,
    SUB_GROUP_ROTATE,
    BIT_OPERATIONS,
    DOT_PRODUCT,
    FEATURE_COUNT
} feature;

typedef uint64_t feature_set;
#define ONLY(feature) ((feature_set)1 << (feature))
#define ALL_FEATURES (ONLY(FEATURE_COUNT) - 1)

// What PoCL, Intel's CPU runtime and NVIDIA's driver all have.
#define COMMON_FEATURES                                                                                                \
    (ONLY(FP64) | ONLY(IMAGES) | ONLY(IMAGE_3D_WRITES) | ONLY(INT64_ATOMICS) | ONLY(INT64_EXTENDED_ATOMICS))
// What OpenCL C 2.0 has, and 3.0 made optional.
#define OPENCL_2_FEATURES                                                                                              \
    (ONLY(READ_WRITE_IMAGES) | ONLY(GENERIC_POINTERS) | ONLY(PROGRAM_VARIABLES) | ONLY(ACQUIRE_RELEASE) |              \
     ONLY(SEQUENTIAL_ORDER) | ONLY(DEVICE_SCOPE) | ONLY(ALL_DEVICES_SCOPE) | ONLY(COLLECTIVES) | ONLY(PIPES) |         \
     ONLY(DEVICE_ENQUEUE))

typedef struct feature_info {
    const char *macros[4];   // the first is its name in a device's list
    const char *builtins[6]; // how the names of its functions begin
    feature_set needs;
} feature_info;
extern const feature_info feature_table[FEATURE_COUNT];

// Empty if the macro is no feature's.
feature_set feature_of_macro(const char *macro);
feature_set feature_of_builtin(const char *name);
// Adds every feature that needs one of these.
feature_set with_dependents(feature_set features);
strings feature_names(feature_set features);

#endif
