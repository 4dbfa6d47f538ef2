#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void clb_set_error(clbake_error *err, clbake_status status, cl_int code, const char *format, ...)
{
    if (!err || clb_failed(err))
        return;
    err->status = status;
    err->opencl = code;
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    if (code != CL_SUCCESS)
        clb_append(err->message, sizeof err->message, ": %s (%d)", clbake_opencl_error_name(code), (int)code);
}

void *clb_allocate(size_t count, size_t size, clbake_error *err)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        clb_set_error(err, CLBAKE_NO_MEMORY, CL_SUCCESS, "out of host memory for %zu items of %zu bytes", count, size);
    return memory;
}
