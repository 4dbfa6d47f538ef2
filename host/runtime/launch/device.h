// An open device, which owns the programs and buffers made on it.
#ifndef CLB_DEVICE_H
#define CLB_DEVICE_H

#include "base/platform.h"
#include "driver/profile.h"

// The first field of each object that the device owns.
typedef struct clb_owned {
    struct clb_owned *previous, *next;
    void (*release)(struct clb_owned *self);
} clb_owned;

struct clbake_device {
    clbake_device_info info;
    clb_profile profile;
    size_t most_items[3];
    struct clb_timings *timings; // NULL unless CLBAKE_PROFILE is set
    clb_mutex *mutex;            // guards the fields below
    clb_owned *owned;
    uint64_t adopted;
};

// Returns a number that no other object on this device has had.
uint64_t clb_device_adopt(clbake_device *device, clb_owned *object, void (*release)(clb_owned *));
void clb_device_release(clbake_device *device, clb_owned *object);

typedef struct clbake_allocation {
    clb_owned owned;
    clbake_device *device;
    cl_mem mem, pinned;
    void *pinned_bytes;
    void *mapped; // NULL unless lent to the host
    clbake_access access;
} clbake_allocation;

#endif
