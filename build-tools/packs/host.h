// Running someone's program under the layer, for `clbake record` and `clbake run`.
#ifndef PACKS_HOST_H
#define PACKS_HOST_H

#include "support/text.h"

// What the journal holds of one kind of event.
typedef struct tally {
    size_t count;
    double seconds, drivers_seconds;
    strings texts; // each once
} tally;

typedef struct hosted {
    int status; // from wait()
    tally start, recorded, known, binary, hit, load, miss, error;
} hosted;

// Runs it with `variable` set to the absolute `path`, passes signals on to it, and waits. No signal may have been
// blocked or ignored by clbake, since the program would inherit that.
hosted host_program(const char *const *argv, const char *variable, const char *path);

// The same without the layer. Returns the status from wait().
int run_and_relay(const char *const *argv);

// Why a program may never have loaded the layer.
extern const char why_no_layer[];

// Ends as the program did, by its signal or with its status. With `failed`, a status of 0 becomes 1.
_Noreturn void end_like(const hosted *run, bool failed);

#endif
