// Turning a range into the one or two launches that run exactly its items. No driver is called here.
#ifndef CLB_PLAN_H
#define CLB_PLAN_H

#include "base/error.h"
#include "driver/quirks.h"

typedef struct clb_group_limits {
    const char *kernel;
    size_t most_items[3], most_in_group;
    size_t required[3]; // zero unless the kernel has reqd_work_group_size
    size_t largest_offset;
    unsigned compute_units;
    bool cpu;
    bool ignores_group, ignores_range; // as proved (format/facts.h)
    const char *unproved;              // why not, for the error; may be NULL
    bool driver_may_choose;            // nothing is proved, but the driver built the source and saw no local memory
    bool precompiled;                  // any local size but CLB_CPU_GROUP and 1 would have to be compiled first
} clb_group_limits;

typedef struct clb_plan {
    unsigned dimensions;
    unsigned part_count; // 0 for an empty range
    struct clb_plan_part {
        size_t offset[3], global[3];
        size_t local[3]; // zero where the driver chooses
    } parts[2];          // the bulk, then the tail
} clb_plan;

// No choice that it makes can change the result: where it would have to guess a local size, it fails.
// `preferred`, where not NULL, replaces the default shape; unlike the grid's own local size, it is adjusted to fit.
bool clb_plan_launch(clb_plan *plan, const clbake_grid *grid, const clb_group_limits *limits, const size_t *preferred,
                     clbake_error *err);

// Whether the launch leaves a choice of local size.
bool clb_plan_has_choice(const clbake_grid *grid, const clb_group_limits *limits);

// Whether the grids have the same plan. They are compared without branches, since every launch asks.
static inline bool clb_same_range(const clbake_grid *a, const clbake_grid *b)
{
    size_t differences = (a->dimensions != b->dimensions) | (a->guarded != b->guarded) |
                         (a->sizes.powers_of_two != b->sizes.powers_of_two) | (a->sizes.least ^ b->sizes.least) |
                         (a->sizes.most ^ b->sizes.most);
    for (int d = 0; d < 3; d++)
        differences |= (a->global[d] ^ b->global[d]) | (a->offset[d] ^ b->offset[d]) | (a->local[d] ^ b->local[d]) |
                       (a->sizes.most_side[d] ^ b->sizes.most_side[d]);
    return !differences;
}

static inline size_t clb_volume(const size_t size[3])
{
    return size[0] * size[1] * size[2];
}

#endif
