// Comparing results with a serial computation's.
#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct element {
    double value;
    uint64_t rank; // position among the type's values, so that a difference of ranks counts ULPs
} element;

static const struct element_type {
    size_t size;
    enum { REAL, SIGNED, UNSIGNED } family;
} types[] = {
    [CLBAKE_FLOAT] = {4, REAL},      [CLBAKE_DOUBLE] = {8, REAL},     [CLBAKE_INT8] = {1, SIGNED},
    [CLBAKE_UINT8] = {1, UNSIGNED},  [CLBAKE_INT16] = {2, SIGNED},    [CLBAKE_UINT16] = {2, UNSIGNED},
    [CLBAKE_INT32] = {4, SIGNED},    [CLBAKE_UINT32] = {4, UNSIGNED}, [CLBAKE_INT64] = {8, SIGNED},
    [CLBAKE_UINT64] = {8, UNSIGNED},
};

static element read_element(const unsigned char *bytes, struct element_type type)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
    } raw = {.u64 = 0};
    memcpy(&raw, bytes, type.size);
    uint64_t bits = type.size == 1 ? raw.u8 : type.size == 2 ? raw.u16 : type.size == 4 ? raw.u32 : raw.u64;
    uint64_t sign = (uint64_t)1 << (8 * type.size - 1), rest = bits & (sign - 1);
    if (type.family == REAL)
        return (element){type.size == 4 ? raw.f32 : raw.f64, bits & sign ? sign - rest : sign + rest};
    if (type.family == SIGNED)
        return (element){bits & sign ? -(double)(sign - rest) : (double)rest, bits ^ sign};
    return (element){(double)bits, bits};
}

static double magnitude(double value)
{
    return value < 0 ? -value : value;
}

// 0 where the pair passes; else how far apart it is, in ULPs.
static uint64_t offence(element got, element expected, struct element_type type, const clbake_tolerance *tolerance)
{
    if (!isfinite(got.value) || !isfinite(expected.value))
        return got.value == expected.value || (isnan(got.value) && isnan(expected.value)) ? 0 : UINT64_MAX;
    uint64_t ulps = got.rank > expected.rank ? got.rank - expected.rank : expected.rank - got.rank;
    double difference = type.family == REAL ? magnitude(got.value - expected.value) : (double)ulps;
    bool passes = ulps <= tolerance->ulps || difference <= tolerance->absolute ||
                  difference <= tolerance->relative * magnitude(expected.value);
    return passes ? 0 : ulps;
}

static bool type_of(struct element_type *type, const clbake_tolerance *tolerance, clbake_error *err)
{
    size_t index = tolerance ? (size_t)tolerance->type : CLBAKE_FLOAT;
    if (clb_failed(err) || index >= CLB_COUNT(types))
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "the tolerance's type is not a clbake_type");
    *type = types[index];
    return true;
}

bool clbake_compare(const void *got, const void *expected, size_t count, const clbake_tolerance *tolerance,
                    clbake_comparison *result, clbake_error *err)
{
    enum { BLOCK = 1024 };
    static const clbake_tolerance exactly;
    struct element_type type;
    if (!type_of(&type, tolerance, err) || (count && (!got || !expected)))
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "a comparison was given a null pointer");
    clbake_comparison found = {.compared = count};
    uint64_t worst = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *ours = (const unsigned char *)got + i * type.size;
        const unsigned char *theirs = (const unsigned char *)expected + i * type.size;
        if (i % BLOCK == 0 && count - i >= BLOCK && memcmp(ours, theirs, BLOCK * type.size) == 0) {
            i += BLOCK - 1;
            continue;
        }
        element a = read_element(ours, type), b = read_element(theirs, type);
        uint64_t distance = offence(a, b, type, tolerance ? tolerance : &exactly);
        if (distance && !found.mismatches++)
            found.first = (clbake_mismatch){i, a.value, b.value};
        if (distance > worst) {
            worst = distance;
            found.worst = (clbake_mismatch){i, a.value, b.value};
        }
    }
    if (result)
        *result = found;
    int digits = type.family == REAL && type.size == 4 ? 9 : 17;
    return !found.mismatches ||
           clb_fail(err, CLBAKE_MISMATCH,
                    "%zu of %zu elements differ; first at [%zu]: got %.*g, expected %.*g; worst at [%zu]: got %.*g, "
                    "expected %.*g",
                    found.mismatches, count, found.first.index, digits, found.first.got, digits, found.first.expected,
                    found.worst.index, digits, found.worst.got, digits, found.worst.expected);
}

bool clbake_verify(clbake_buffer buffer, const void *expected, const clbake_tolerance *tolerance,
                   clbake_comparison *result, clbake_error *err)
{
    struct element_type type;
    if (!type_of(&type, tolerance, err))
        return false;
    if (buffer.size % type.size)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "a buffer of %zu bytes does not hold whole elements of %zu bytes",
                        buffer.size, type.size);
    const void *got = clbake_map(buffer, CLBAKE_READ, err);
    if (!got)
        return false;
    bool same = clbake_compare(got, expected, buffer.size / type.size, tolerance, result, err);
    return clbake_unmap(buffer, same ? err : NULL) && same;
}
