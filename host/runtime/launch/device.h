// An open device, which owns the programs, buffers and queues made on it.
#ifndef CLB_DEVICE_H
#define CLB_DEVICE_H

#include "driver/kinds.h"

// The first field of each object that the device owns.
typedef struct clb_owned {
    struct clb_owned *previous, *next;
    void (*release)(struct clb_owned *self);
} clb_owned;

// A queue other than the device's own, which work has been sent to. The device holds a reference to it.
typedef struct clb_other_queue {
    struct clb_other_queue *next;
    cl_command_queue queue;
    bool in_order;
    bool kept;         // made by clbake_add_queue, so it lasts until the device is closed
    bool busy;         // it has been used since it last finished
    bool has_raw_work; // some of its work is on memory that no clbake_buffer tracks
    uint64_t last_use; // the device's `queue_uses` at that time
} clb_other_queue;

struct clbake_device {
    clbake_device_info info;
    clb_driver driver;
    clb_profile profile;
    clb_destination destination;
    struct clb_timings *timings; // NULL unless CLBAKE_PROFILE is set
    size_t sub_buffer_alignment; // in bytes; 0 where none is to be made
    bool buffers_are_virtual;    // they lie in shared virtual memory, so a kernel can be given any address in one

    clb_mutex *mutex; // guards the fields below, and each allocation's accesses and sub-buffers
    clb_owned *owned;
    struct clbake_allocation *spare; // records of freed buffers
    struct clb_backing *backings;
    const char *misfreed; // what clbake_free was wrongly given, for clbake_finish to report
    clb_other_queue *other_queues;
    uint64_t queue_uses;
    cl_command_queue timed_queue; // made at first use
};

void clb_device_adopt(clbake_device *device, clb_owned *object, void (*release)(clb_owned *));
void clb_device_release(clbake_device *device, clb_owned *object);
// Releases the first object of this kind that matches the key. False if there is none.
bool clb_device_release_match(clbake_device *device, void (*release)(clb_owned *),
                              bool (*matches)(const clb_owned *object, const void *key), const void *key);

#endif
