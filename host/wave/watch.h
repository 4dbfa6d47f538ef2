// When a remote device's server dies, the driver waits for it for ever, and no call returns. So a thread watches, and
// ends the program with an error.
#ifndef WAVE_WATCH_H
#define WAVE_WATCH_H

#include <clbake.h>

enum { MOST_DEVICES = 256 };

// Also fails after `patience` seconds without progress, unless that is 0: a machine that is cut off closes nothing.
void watch_start(double patience);
// Takes NULL.
void watch_device(const clbake_device *device);
void watch_progress(void);
// Before the devices are closed.
void watch_no_devices(void);

#endif
