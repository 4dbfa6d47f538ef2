// Turning a range into the one or two launches that run exactly its items. No driver is called here.
#ifndef CLB_PLAN_H
#define CLB_PLAN_H

#include "base/error.h"

// The width of work-groups on a CPU. Native images for drivers that compile each local size hold this one, and 1.
enum { CLB_CPU_GROUP = 1024 };

typedef struct clb_group_limits {
    const char *kernel;
    size_t most_items[3], most_in_group;
    size_t required[3];     // zero unless the kernel has reqd_work_group_size
    size_t largest_default; // 0: no bound
    size_t largest_offset;
    unsigned compute_units;
    bool cpu, splittable;
    bool precompiled; // any local size but CLB_CPU_GROUP and 1 would have to be compiled first
} clb_group_limits;

typedef struct clb_plan {
    unsigned part_count; // 0 for an empty range
    struct clb_plan_part {
        size_t offset[3], global[3], local[3];
    } parts[2]; // the bulk, then the tail
} clb_plan;

// `preferred`, where not NULL, replaces the default shape; unlike the grid's own local size, it is adjusted to fit.
bool clb_plan_launch(clb_plan *plan, const clbake_grid *grid, const clb_group_limits *limits, const size_t *preferred,
                     clbake_error *err);

static inline size_t clb_volume(const size_t size[3])
{
    return size[0] * size[1] * size[2];
}

#endif
