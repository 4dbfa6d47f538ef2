// Filling in a clbake_error.
#ifndef CLB_ERROR_H
#define CLB_ERROR_H

#include "base/words.h"
#include "clbake.h"

#define CLB_COUNT(array) (sizeof(array) / sizeof *(array))

static inline bool clb_failed(const clbake_error *err)
{
    return err && err->status != CLBAKE_OK;
}

// Keeps the first failure. A non-zero `code` is appended by name.
void clb_set_error(clbake_error *err, clbake_status status, cl_int code, const char *format, ...) CLB_PRINTF(4, 5);

// Macros, so that a reader and the analyzer both see that the value is false.
#define clb_fail(err, status, ...) (clb_set_error(err, status, CL_SUCCESS, __VA_ARGS__), false)
#define clb_fail_driver(err, code, ...) (clb_set_error(err, CLBAKE_DRIVER_ERROR, code, __VA_ARGS__), false)

// calloc that reports its failure.
void *clb_allocate(size_t count, size_t size, clbake_error *err);

#endif
