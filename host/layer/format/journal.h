// The journal: how the layer, in any number of processes, tells `clbake record` and `clbake run` what happened.
// Each line is "EVENT MICROSECONDS DRIVERS-MICROSECONDS TEXT", and is appended in one write.
#ifndef LAYER_JOURNAL_H
#define LAYER_JOURNAL_H

#define JOURNAL_VARIABLE "CLBAKE_JOURNAL"
#define PACK_VARIABLE "CLBAKE_PACK"
#define RECORDING_VARIABLE "CLBAKE_RECORDING"

#define EVENT_START "start"       // a loader took the layer
#define EVENT_RECORDED "recorded" // a build was added to the recording
#define EVENT_KNOWN "known"       // it was there already
#define EVENT_BINARY "binary"     // the program built from no source, as from a cache of its own
#define EVENT_HIT "hit"           // with the time that the driver took when it was recorded
#define EVENT_LOAD "load"         // more time spent on a hit, as in clCreateKernel
#define EVENT_MISS "miss"         // the driver built what the pack did not give
#define EVENT_ERROR "error"

#endif
