#include "launch/plan.h"

#include <string.h>

enum {
    GPU_GROUP = 256,
    WARP = 32,
    SMALLEST_SHARED_GROUP = 64, // groups shrink to give every compute unit work, but no further than this
    LONG_LAUNCH_ITEMS = 1 << 22,
    CHEAP_TAIL_ITEMS = 4096, // a CPU runs this many groups of one item in microseconds
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

// The largest divisor up to `most`, preferring whole warps to a size less than twice as large.
static size_t best_divisor(size_t size, size_t most)
{
    size_t largest = least(size, most);
    while (size % largest)
        largest--;
    for (size_t warps = largest - largest % WARP; 2 * warps > largest; warps -= WARP)
        if (size % warps == 0)
            return warps;
    return largest;
}

static size_t default_budget(const size_t global[3], const clb_group_limits *limits)
{
    size_t budget = limits->cpu ? CLB_CPU_GROUP : GPU_GROUP;
    double items = (double)global[0] * (double)global[1] * (double)global[2];
    while (budget > limits->most_in_group ||
           (!limits->precompiled && budget > SMALLEST_SHARED_GROUP && items < (double)budget * limits->compute_units))
        budget /= 2;
    return budget ? budget : 1;
}

static bool may_split(const struct clb_plan_part *whole, const clb_group_limits *limits)
{
    return limits->ignores_group && limits->ignores_range && !limits->required[0] &&
           whole->offset[0] + whole->global[0] <= limits->largest_offset;
}

static bool is_stated(const clbake_sizes *sizes)
{
    return sizes->most || sizes->least || sizes->powers_of_two || sizes->most_side[0] || sizes->most_side[1] ||
           sizes->most_side[2];
}

static bool has_local(const clbake_grid *grid)
{
    bool given = false;
    for (unsigned d = 0; d < grid->dimensions && d < 3; d++)
        given = given || grid->local[d];
    return given;
}

// A kernel that can see its range would see how far it was rounded. So the caller must have had a say in the size.
static bool may_round(const clbake_grid *grid, const clb_group_limits *limits)
{
    return grid->guarded &&
           (limits->ignores_range || is_stated(&grid->sizes) || has_local(grid) || limits->required[0]);
}

static bool tail_is_cheap(const struct clb_plan_part *whole, size_t width, const clb_group_limits *limits)
{
    return limits->cpu &&
           (double)(whole->global[0] % width) * (double)whole->global[1] * (double)whole->global[2] <= CHEAP_TAIL_ITEMS;
}

static size_t choose_side(const struct clb_plan_part *whole, unsigned d, size_t wanted, const clbake_grid *grid,
                          const clb_group_limits *limits)
{
    size_t size = whole->global[d];
    if (may_round(grid, limits)) {
        // Halve while over an eighth of the items would be padding, unless that size is the one already compiled.
        size_t narrowest = limits->precompiled ? wanted : size < WARP ? 1 : WARP;
        while (wanted > narrowest && (wanted - size % wanted) % wanted > size / 8)
            wanted /= 2;
        return wanted;
    }
    size_t divisor = best_divisor(size, wanted);
    if (d > 0 || !may_split(whole, limits))
        return divisor;
    if (limits->precompiled && tail_is_cheap(whole, wanted, limits))
        return wanted;
    // A second launch costs microseconds, which only a long first one wins back with a better size.
    bool long_launch = (double)size * (double)whole->global[1] * (double)whole->global[2] > LONG_LAUNCH_ITEMS;
    bool good = long_launch && !limits->cpu ? divisor == wanted : 2 * divisor >= wanted;
    return good || size <= wanted ? divisor : wanted;
}

static void choose_local(struct clb_plan_part *whole, const clbake_grid *grid, const clb_group_limits *limits,
                         const size_t *preferred)
{
    size_t budget = preferred ? limits->most_in_group : default_budget(whole->global, limits);
    for (unsigned d = 0; d < grid->dimensions; d++) {
        size_t wanted = least(budget, limits->most_items[d]);
        if (preferred)
            wanted = least(wanted, preferred[d]);
        else if (!limits->cpu && d + 1 < grid->dimensions && whole->global[1] * whole->global[2] > 1)
            wanted = least(wanted, d == 0 ? WARP : 4);
        whole->local[d] = choose_side(whole, d, wanted ? wanted : 1, grid, limits);
        budget /= whole->local[d];
    }
    // Where the other sides have no good divisor, the first takes their room: small groups leave a GPU half idle.
    if (!preferred && !limits->cpu && budget > 2 && grid->dimensions > 1) {
        size_t room = default_budget(whole->global, limits) / whole->local[1] / whole->local[2];
        size_t wanted = least(room < WARP ? room : room - room % WARP, limits->most_items[0]);
        whole->local[0] = choose_side(whole, 0, wanted, grid, limits);
    }
}

// ---- A stated set of sizes

static size_t longest_side(unsigned d, const clbake_grid *grid, const clb_group_limits *limits)
{
    size_t stated = grid->sizes.most_side[d];
    return d >= grid->dimensions
               ? 1
               : least(least(limits->most_items[d], limits->most_in_group), stated ? stated : SIZE_MAX);
}

static bool side_is_allowed(size_t side, unsigned d, const struct clb_plan_part *whole, const clbake_grid *grid)
{
    return (!grid->sizes.powers_of_two || !(side & (side - 1))) && (grid->guarded || whole->global[d] % side == 0);
}

static double ratio(double a, double b)
{
    return a > b ? a / b : b / a;
}

// How far a size is from the ideal one: most of all in its volume, then in its shape.
static double distance(const size_t local[3], const size_t ideal[3])
{
    double volume = ratio((double)clb_volume(local), (double)clb_volume(ideal)), all = volume * volume;
    for (int d = 0; d < 3; d++)
        all *= ratio((double)local[d], (double)ideal[d]);
    return all;
}

// Moves the part's local size to the nearest that is in the set, fits the device, and needs no tail.
static bool choose_stated(struct clb_plan_part *whole, const clbake_grid *grid, const clb_group_limits *limits,
                          clbake_error *err)
{
    const clbake_sizes *sizes = &grid->sizes;
    size_t most = least(limits->most_in_group, sizes->most ? sizes->most : SIZE_MAX), longest[3], ideal[3], at[3];
    for (unsigned d = 0; d < 3; d++) {
        longest[d] = longest_side(d, grid, limits);
        ideal[d] = whole->local[d];
    }
    double nearest = 0;
    for (at[2] = 1; at[2] <= least(longest[2], most); at[2]++)
        for (at[1] = 1; side_is_allowed(at[2], 2, whole, grid) && at[1] <= least(longest[1], most / at[2]); at[1]++)
            for (at[0] = least(longest[0], most / at[2] / at[1]); side_is_allowed(at[1], 1, whole, grid) && at[0];
                 at[0]--)
                if (clb_volume(at) >= sizes->least && side_is_allowed(at[0], 0, whole, grid) &&
                    (nearest == 0 || distance(at, ideal) < nearest)) {
                    nearest = distance(at, ideal);
                    memcpy(whole->local, at, sizeof at);
                }
    return nearest != 0 ||
           clb_fail(err, CLBAKE_BAD_RANGE,
                    "none of the work-group sizes stated for kernel '%s' %s, where its groups can have %zu items%s",
                    limits->kernel, grid->guarded ? "fits this device" : "both divides its range and fits this device",
                    limits->most_in_group,
                    grid->guarded ? "" : ". Use clbake_guarded if the kernel ignores items past its range");
}

static bool is_in_set(const struct clb_plan_part *whole, const clbake_grid *grid, const clb_group_limits *limits)
{
    size_t volume = clb_volume(whole->local);
    bool in = volume >= grid->sizes.least && (!grid->sizes.most || volume <= grid->sizes.most);
    for (unsigned d = 0; d < 3; d++)
        in = in && whole->local[d] <= longest_side(d, grid, limits) && side_is_allowed(whole->local[d], d, whole, grid);
    return in;
}

// ---- The plan

static bool ask_for_size(const clb_group_limits *limits, clbake_error *err)
{
    bool known = limits->unproved && *limits->unproved;
    return clb_fail(
        err, CLBAKE_BAD_RANGE,
        "the result of kernel '%s' may depend on its work-group size%s%.300s%s, so clbake does not choose "
        "one. State the size with clbake_in_groups(grid, x, y, z) or reqd_work_group_size, or the sizes that "
        "are right with clbake_powers_of_two(grid, most) or clbake_any_size(grid, most)",
        limits->kernel, known ? " (" : "", known ? limits->unproved : "", known ? ")" : "");
}

static bool take_local(struct clb_plan_part *whole, const clbake_grid *grid, const clb_group_limits *limits, bool given,
                       clbake_error *err)
{
    const size_t *required = limits->required;
    size_t *local = whole->local;
    bool fits = true;
    for (unsigned d = 0; d < 3; d++) {
        local[d] = d >= grid->dimensions ? 1 : given ? grid->local[d] : required[d];
        fits = fits && local[d] && local[d] <= limits->most_items[d];
    }
    if (required[0] && memcmp(local, required, sizeof whole->local) != 0)
        return clb_fail(err, CLBAKE_BAD_RANGE,
                        "kernel '%s' requires work-groups of %zu x %zu x %zu, not %zu x %zu x %zu", limits->kernel,
                        required[0], required[1], required[2], local[0], local[1], local[2]);
    return (fits && clb_volume(local) <= limits->most_in_group) ||
           clb_fail(err, CLBAKE_BAD_RANGE,
                    "local size %zu x %zu x %zu does not fit kernel '%s' on this device: each side must be at least 1 "
                    "and at most %zu x %zu x %zu, with at most %zu items in all",
                    local[0], local[1], local[2], limits->kernel, limits->most_items[0], limits->most_items[1],
                    limits->most_items[2], limits->most_in_group);
}

static void split(clb_plan *plan, const clb_group_limits *limits)
{
    struct clb_plan_part *bulk = &plan->parts[0], tail = *bulk;
    tail.global[0] %= bulk->local[0];
    tail.offset[0] += bulk->global[0] - tail.global[0];
    tail.local[0] = tail.global[0];
    if (tail_is_cheap(bulk, bulk->local[0], limits)) // one local size for all tails, so it is compiled once
        tail.local[0] = tail.local[1] = tail.local[2] = 1;
    bulk->global[0] -= tail.global[0];
    plan->part_count = bulk->global[0] ? 2 : 1;
    plan->parts[plan->part_count - 1] = tail;
}

bool clb_plan_has_choice(const clbake_grid *grid, const clb_group_limits *limits)
{
    return !has_local(grid) && !limits->required[0] && (limits->ignores_group || is_stated(&grid->sizes));
}

static bool set_local(struct clb_plan_part *whole, const clbake_grid *grid, const clb_group_limits *limits,
                      const size_t *preferred, clbake_error *err)
{
    if (has_local(grid) || limits->required[0])
        return take_local(whole, grid, limits, has_local(grid), err);
    if (clb_plan_has_choice(grid, limits)) {
        choose_local(whole, grid, limits, preferred);
        return !is_stated(&grid->sizes) || is_in_set(whole, grid, limits) || choose_stated(whole, grid, limits, err);
    }
    if (whole->global[0] == 1 && whole->global[1] == 1 && whole->global[2] == 1)
        return true; // one item makes only one group
    memset(whole->local, 0, sizeof whole->local);
    return limits->driver_may_choose || ask_for_size(limits, err);
}

bool clb_plan_launch(clb_plan *plan, const clbake_grid *grid, const clb_group_limits *limits, const size_t *preferred,
                     clbake_error *err)
{
    if (grid->dimensions < 1 || grid->dimensions > 3)
        return clb_fail(err, CLBAKE_BAD_RANGE, "the range of kernel '%s' has %u dimensions; it needs 1 to 3",
                        limits->kernel, grid->dimensions);
    *plan = (clb_plan){grid->dimensions, 1, {{{0, 0, 0}, {1, 1, 1}, {1, 1, 1}}}};
    struct clb_plan_part *whole = &plan->parts[0];
    for (unsigned d = 0; d < grid->dimensions; d++) {
        whole->global[d] = grid->global[d];
        whole->offset[d] = grid->offset[d];
        if (!grid->global[d])
            plan->part_count = 0;
        if (grid->global[d] > SIZE_MAX / 2 || grid->offset[d] > least(limits->largest_offset, SIZE_MAX / 2))
            return clb_fail(err, CLBAKE_BAD_RANGE,
                            "the range of kernel '%s' is too large for this device: %zu items from %zu", limits->kernel,
                            grid->global[d], grid->offset[d]);
    }
    if (!plan->part_count)
        return true;
    if (!set_local(whole, grid, limits, preferred, err))
        return false;

    for (unsigned d = whole->local[0] ? grid->dimensions : 0; d--;) {
        size_t over = whole->global[d] % whole->local[d];
        if (!over)
            continue;
        if (may_round(grid, limits))
            whole->global[d] += whole->local[d] - over;
        else if (d == 0 && may_split(whole, limits))
            split(plan, limits);
        else
            return clb_fail(err, CLBAKE_BAD_RANGE,
                            "kernel '%s' cannot run %zu items in groups of %zu (dimension %u): make the range a "
                            "multiple, or use clbake_guarded if the kernel ignores items past its range",
                            limits->kernel, whole->global[d], whole->local[d], d);
    }
    return true;
}
