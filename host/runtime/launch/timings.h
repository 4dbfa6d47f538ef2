// CLBAKE_PROFILE: device time and transfer totals. Every function takes NULL, and then does nothing.
#ifndef CLB_TIMINGS_H
#define CLB_TIMINGS_H

#include "driver/opencl.h"

typedef struct clb_timings clb_timings;

clb_timings *clb_timings_new(const cl_icd_dispatch *cl);
void clb_timings_free(clb_timings *timings);

// Takes over the event. `calls` is 0 for the second part of a launch that was split.
void clb_timings_add(clb_timings *timings, const char *name, unsigned calls, size_t bytes, cl_event event);
void clb_timings_print(clb_timings *timings, const char *device);

// Waits for the event. Negative where its queue does not keep times.
double clb_event_seconds(const cl_icd_dispatch *cl, cl_event event);

#endif
