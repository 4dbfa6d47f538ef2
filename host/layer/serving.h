// Making a program an object or an executable from the pack, and going back to the driver where that is not enough.
#ifndef LAYER_SERVING_H
#define LAYER_SERVING_H

#include "layer/programs.h"

// Each returns NULL, or why it is a miss.
const char *serve_object(tracked_program *program, const build_unit *unit, device_list devices);
const char *serve_executable(tracked_program *program, const recorded_build *build, device_list devices);

// Before the driver builds or compiles for these devices: has it build what the others were served, and forgets all.
void hand_back(tracked_program *program, device_list devices);

// The driver's own build of what the layer says that the program is. It is made once, borrowed, and NULL on failure.
cl_program program_twin(tracked_program *program, const char *why);
// A program of the driver's with all the code that is served. It is borrowed, and NULL on failure.
cl_program program_whole(tracked_program *program);

#endif
