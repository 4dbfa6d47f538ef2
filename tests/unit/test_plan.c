// Properties of launch plans, over seeded random ranges and devices.
#include "../support/testing.h"
#include "launch/plan.h"

static clb_group_limits random_limits(uint64_t *seed)
{
    static const size_t groups[] = {1, 24, 256, 640, 1024, 8192};
    uint64_t bits = next_random(seed);
    return (clb_group_limits){"k",
                              {8192, 1024, 64},
                              groups[next_random(seed) % LENGTH(groups)],
                              .largest_offset = SIZE_MAX,
                              .compute_units = 1 + bits % 200,
                              .cpu = bits & 256,
                              .ignores_group = true,
                              .ignores_range = bits & 512,
                              .precompiled = bits & 1024};
}

static void check_part(const struct clb_plan_part *part, const clb_group_limits *limits)
{
    assert_true(clb_volume(part->local) <= limits->most_in_group);
    for (int d = 0; d < 3; d++)
        assert_true(part->local[d] && part->local[d] <= limits->most_items[d] && part->global[d] &&
                    part->global[d] % part->local[d] == 0);
}

TEST(a_plan_covers_exactly_the_range_within_the_limits)
{
    uint64_t seed = 1;
    unsigned splits = 0;
    for (int round = 0; round < 20000; round++) {
        clb_group_limits limits = random_limits(&seed);
        clbake_grid grid = {.dimensions = 1 + next_random(&seed) % 3, .guarded = next_random(&seed) % 3 == 0};
        size_t tuned[3];
        for (unsigned d = 0; d < 3; d++) {
            grid.global[d] = 1 + next_random(&seed) % ((size_t)1 << next_random(&seed) % 24);
            grid.offset[d] = next_random(&seed) % 5;
            tuned[d] = (size_t)1 << next_random(&seed) % 12;
        }
        clb_plan plan;
        assert_true(clb_plan_launch(&plan, &grid, &limits, round % 4 ? NULL : tuned, NULL));
        assert_true(plan.part_count == 1 || (plan.part_count == 2 && limits.ignores_range && !grid.guarded));
        bool rounds = grid.guarded && limits.ignores_range;
        splits += plan.part_count == 2;
        size_t next = grid.offset[0];
        for (const struct clb_plan_part *part = plan.parts; part < plan.parts + plan.part_count; part++) {
            check_part(part, &limits);
            assert_int_equal(part->offset[0], next);
            next += part->global[0];
            for (unsigned d = 1; d < grid.dimensions; d++)
                assert_true(part->offset[d] == grid.offset[d] &&
                            part->global[d] - grid.global[d] < (rounds ? part->local[d] : 1));
        }
        assert_true(next - grid.offset[0] - grid.global[0] < (rounds ? plan.parts[0].local[0] : 1));
    }
    assert_true(splits > 1000);
}

static bool is_in(const clbake_sizes *set, const size_t local[3], const clbake_grid *grid,
                  const clb_group_limits *limits)
{
    size_t volume = clb_volume(local);
    bool in = volume >= set->least && volume <= set->most && volume <= limits->most_in_group;
    for (unsigned d = 0; d < 3; d++)
        in = in && local[d] <= limits->most_items[d] && (!set->most_side[d] || local[d] <= set->most_side[d]) &&
             (!set->powers_of_two || __builtin_popcountll(local[d]) == 1) &&
             (d < grid->dimensions ? grid->guarded || grid->global[d] % local[d] == 0 : local[d] == 1);
    return in;
}

static bool any_size_serves(const clbake_grid *grid, const clb_group_limits *limits)
{
    size_t most = grid->sizes.most;
    for (size_t x = 1; x <= most; x++)
        for (size_t y = 1; x * y <= most; y++)
            for (size_t z = 1; x * y * z <= most; z++)
                if (is_in(&grid->sizes, (size_t[]){x, y, z}, grid, limits))
                    return true;
    return false;
}

TEST(a_stated_set_is_kept_to_and_is_refused_only_if_none_of_it_serves)
{
    uint64_t seed = 2;
    unsigned refusals = 0;
    for (int round = 0; round < 5000; round++) {
        clb_group_limits limits = random_limits(&seed);
        limits.ignores_group = round % 8 == 0;
        clbake_grid grid = {.dimensions = 1 + next_random(&seed) % 3, .guarded = next_random(&seed) % 3 == 0};
        grid.sizes = (clbake_sizes){.least = round % 3 ? 0 : next_random(&seed) % 70,
                                    .most = 1 + next_random(&seed) % 300,
                                    .powers_of_two = next_random(&seed) % 2};
        size_t tuned[3];
        for (unsigned d = 0; d < 3; d++) {
            grid.global[d] = (1 + next_random(&seed) % 1000) << next_random(&seed) % 6;
            grid.sizes.most_side[d] = next_random(&seed) % 2 ? 0 : next_random(&seed) % 40;
            tuned[d] = (size_t)1 << next_random(&seed) % 12;
        }
        clb_plan plan;
        bool planned = clb_plan_launch(&plan, &grid, &limits, round % 4 ? NULL : tuned, NULL);
        assert_int_equal(planned, any_size_serves(&grid, &limits));
        refusals += !planned;
        if (planned) {
            assert_true(plan.part_count == 1 && is_in(&grid.sizes, plan.parts[0].local, &grid, &limits));
            check_part(&plan.parts[0], &limits);
        }
    }
    assert_in_range(refusals, 100, 2000);
}

TEST(nothing_is_chosen_for_a_kernel_that_may_see_its_group)
{
    uint64_t seed = 3;
    for (int round = 0; round < 1000; round++) {
        clb_group_limits limits = random_limits(&seed);
        limits.ignores_group = false;
        limits.unproved = "it calls barrier";
        clbake_grid grid = clbake_range2(2 + next_random(&seed) % 5000, 1 + next_random(&seed) % 3);
        grid.guarded = round % 2;
        clb_plan plan;
        clbake_error err = {0};
        clb_plan_launch(&plan, &grid, &limits, round % 3 ? NULL : (size_t[]){2, 1, 1}, &err);
        assert_fails(err, CLBAKE_BAD_RANGE, "(it calls barrier), so clbake does not choose");
        limits.driver_may_choose = true;
        assert_true(clb_plan_launch(&plan, &grid, &limits, NULL, NULL));
        assert_true(plan.part_count == 1 && !plan.parts[0].local[0] && plan.parts[0].global[0] == grid.global[0]);
    }
}

TEST(a_prime_count_gets_full_groups_where_it_may_be_split)
{
    clb_group_limits limits = {"k",
                               {1024, 1024, 64},
                               1024,
                               .largest_offset = INT32_MAX,
                               .compute_units = 100,
                               .ignores_group = true,
                               .ignores_range = true};
    clb_plan plan;
    assert_true(clb_plan_launch(&plan, &(clbake_grid){.dimensions = 1, .global = {10000019}}, &limits, NULL, NULL));
    assert_int_equal(plan.parts[0].local[0], 256);
    assert_true(clb_plan_launch(&plan, &(clbake_grid){.dimensions = 2, .global = {4001, 4001}}, &limits, NULL, NULL));
    assert_int_equal(clb_volume(plan.parts[0].local), 256);
    // The tail's offset would not fit the device's registers.
    assert_true(clb_plan_launch(&plan, &(clbake_grid){.dimensions = 1, .global = {3000000019}}, &limits, NULL, NULL));
    assert_int_equal(plan.part_count, 1);
}

TEST(impossible_ranges_are_refused)
{
    clb_group_limits limits = {"k", {1024, 1024, 64}, 256, .largest_offset = INT32_MAX};
    clb_plan plan;
    clbake_error err = {0};
    clb_plan_launch(&plan, &(clbake_grid){0}, &limits, NULL, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "0 dimensions");
    clb_plan_launch(&plan, &(clbake_grid){.dimensions = 1, .global = {(size_t)-1}}, &limits, NULL, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "too large");
    clb_plan_launch(&plan, &(clbake_grid){.dimensions = 2, .global = {64, 64}, .local = {32, 32}}, &limits, NULL, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "at most 256 items");
    clb_plan_launch(&plan, &(clbake_grid){.dimensions = 2, .global = {64, 64}, .local = {32}}, &limits, NULL, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "at least 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_covers_exactly_the_range_within_the_limits),
        cmocka_unit_test(a_prime_count_gets_full_groups_where_it_may_be_split),
        cmocka_unit_test(impossible_ranges_are_refused),
        cmocka_unit_test(a_stated_set_is_kept_to_and_is_refused_only_if_none_of_it_serves),
        cmocka_unit_test(nothing_is_chosen_for_a_kernel_that_may_see_its_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
