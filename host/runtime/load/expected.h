// The bundles that the program holds (clbake_expect), so that its default device can be one on which they load.
#ifndef CLB_EXPECTED_H
#define CLB_EXPECTED_H

#include "driver/discovery.h"

// Sets each device's `unloadable`: by `bundle`, or where that is NULL by the expected ones, if there are any.
bool clb_judge_devices(clb_device_list *list, const clbake_bundle *bundle, clbake_error *err);

#endif
