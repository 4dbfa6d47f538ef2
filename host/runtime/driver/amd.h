// AMD's target ids, such as "gfx90a:sramecc+:xnack-": a processor, and then settings. A device's name is one.
#ifndef CLB_AMD_H
#define CLB_AMD_H

#include <stdbool.h>

// Whether code made for the target id runs on the device. A setting that it leaves out matches either way.
bool clb_amd_runs_on(const char *target_id, const char *device_name);

#endif
