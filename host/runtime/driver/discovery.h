// Listing the machine's devices, and picking one from what a user typed.
#ifndef CLB_DISCOVERY_H
#define CLB_DISCOVERY_H

#include "driver/driver.h"
#include "driver/profile.h"

typedef struct clb_found_device {
    cl_device_id id;
    unsigned platform_number, device_number;
    clb_profile profile;
    bool judged;         // by the program's bundles; else it is by the images that `clbake build` makes unasked
    unsigned unloadable; // how many of those bundles have no image for it
} clb_found_device;

typedef struct clb_device_list {
    clb_driver driver;
    clb_found_device *devices;
    size_t count;
} clb_device_list;

// Fails if there is no device. Free the list either way.
bool clb_devices_list(clb_device_list *list, clbake_error *err);
void clb_devices_free(clb_device_list *list);

// The best device that matches `wanted` (see clbake_options). The error lists those present.
const clb_found_device *clb_devices_select(const clb_device_list *list, const char *wanted, clbake_error *err);

#endif
