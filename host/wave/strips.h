// The grid, cut into strips of rows: one for each device. A strip also holds the row above it and the row below,
// which its neighbours send it after each step.
#ifndef WAVE_STRIPS_H
#define WAVE_STRIPS_H

#include "wave_cl.h"

typedef struct strip {
    clbake_device *device;
    wave_cl *kernels;
    clbake_load_info loaded;
    size_t first_row, rows;    // those that it computes
    clbake_buffer d_fields[2]; // steps write them in turn
    float *edges;              // its first and last row, for each field
} strip;

typedef struct strips {
    wave_cl_medium medium;
    strip *items; // the caller opens and closes their devices
    size_t count; // at most the number of inner rows
    size_t steps; // done so far
} strips;

// Gives each device its share of a calm field.
void strips_start(strips *all, clbake_error *err);
// Enqueues one step on every device.
void strips_compute(strips *all, float drive, clbake_error *err);
// Passes the newest edges to the neighbours. It waits for the step, unless there is only one strip.
void strips_exchange(strips *all, clbake_error *err);
void strips_finish(strips *all, clbake_error *err);
// Copies the newest inner rows into a whole field.
void strips_gather(strips *all, float *field, clbake_error *err);

#endif
