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
                              .splittable = bits & 512,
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
        assert_true(plan.part_count == 1 || (plan.part_count == 2 && limits.splittable && !grid.guarded));
        splits += plan.part_count == 2;
        size_t next = grid.offset[0];
        for (const struct clb_plan_part *part = plan.parts; part < plan.parts + plan.part_count; part++) {
            check_part(part, &limits);
            assert_int_equal(part->offset[0], next);
            next += part->global[0];
            for (unsigned d = 1; d < grid.dimensions; d++)
                assert_true(part->offset[d] == grid.offset[d] &&
                            part->global[d] - grid.global[d] < (grid.guarded ? part->local[d] : 1));
        }
        assert_true(next - grid.offset[0] - grid.global[0] < (grid.guarded ? plan.parts[0].local[0] : 1));
    }
    assert_true(splits > 1000);
}

TEST(a_prime_count_gets_full_groups_where_it_may_be_split)
{
    clb_group_limits limits = {
        "k", {1024, 1024, 64}, 1024, .largest_offset = INT32_MAX, .compute_units = 100, .splittable = true};
    clb_plan plan;
    assert_true(clb_plan_launch(&plan, &(clbake_grid){.dimensions = 1, .global = {10000019}}, &limits, NULL, NULL));
    assert_int_equal(plan.parts[0].local[0], 256);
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
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_plan_covers_exactly_the_range_within_the_limits),
                                       cmocka_unit_test(a_prime_count_gets_full_groups_where_it_may_be_split),
                                       cmocka_unit_test(impossible_ranges_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
