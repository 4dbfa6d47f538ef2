// The OpenCL loader layer (docs/layer.md). It records a program's builds, or serves them from a pack.
//
// The program only ever holds the driver's own handles, so calls that the layer does not know still work. A served
// program's handle is never built: its kernels come from other programs, which the layer loads from the pack.
#ifndef LAYER_LAYER_H
#define LAYER_LAYER_H

#include "driver/driver.h"
#include "layer/calls.h"
#include "layer/format/pack.h"

// Set once, before the first call.
typedef struct layer_state {
    cl_icd_dispatch next; // the next layer down, or the loader
    clb_driver driver;    // the same, for the runtime
    const char *recording, *journal;
    bool serving;
    pack pack; // empty if it did not open
} layer_state;

extern layer_state layer;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are a type and a list of parameters
#define DECLARE_CALL(result, name, parameters, arguments) result CL_API_CALL layer_##name parameters;
LAYER_CALLS(DECLARE_CALL)

// Adds a line to the journal (format/journal.h), if `clbake record` or `clbake run` keeps one, and to CLBAKE_LOG's.
void note(const char *event, double seconds, double drivers_seconds, const char *text);

// The three last parameters of a clGet*Info.
typedef struct reply {
    size_t capacity;
    void *value;
    size_t *size;
} reply;

cl_int reply_bytes(reply to, const void *bytes, size_t size);
cl_int reply_text(reply to, const char *text);
#define REPLY(to, type, number) reply_bytes(to, &(type){number}, sizeof(type))

// Moves a string of the runtime's into the thread's arena.
const char *adopt_text(char *text);

#endif
