// Adding a build to the recording.
#ifndef LAYER_RECORDER_H
#define LAYER_RECORDER_H

#include "layer/code.h"

// `built` is the driver's program, which it has just built for these devices unless `build` has a trouble.
void record_build(recorded_build *build, cl_program built, device_list devices);

#endif
