// A kernel that can observe its work-group runs only at a size that its author or its caller has stated.
#include "../support/on_device.h"
#include "groups_cl.h"

static groups_cl *kernels;

static int set_up(void **state)
{
    return open_device(state) || !(kernels = groups_cl_load(device, &err));
}

static clbake_buffer filled(size_t count, cl_uint value)
{
    clbake_buffer buffer = clbake_alloc(device, count * sizeof value, &err);
    clbake_fill(buffer, &value, sizeof value, &err);
    return buffer;
}

static cl_uint first_of(clbake_buffer buffer)
{
    cl_uint value = 0;
    clbake_download(clbake_part(buffer, 0, sizeof value, &err), &value, &err);
    assert_ok(err);
    return value;
}

TEST(with_no_size_stated_each_is_refused)
{
    static const char *const names[] = {"tile",        "tree",           "leaders",    "relative",   "by_helper",
                                        "by_group_id", "by_group_count", "by_barrier", "by_counter", "by_copy"};
    clbake_buffer d_in = filled(1024, 1), d_out = zeroed(1024);
    const clbake_arg args[] = {{CLBAKE_ARG_BUFFER, &d_in, 0}, {CLBAKE_ARG_BUFFER, &d_out, 0}};
    const clbake_grid grids[] = {clbake_range(1000), clbake_range2(32, 32), clbake_guarded(clbake_range(512))};
    for (size_t k = 0; k < LENGTH(names); k++)
        for (size_t g = 0; g < LENGTH(grids); g++) {
            clbake_launch((clbake_program *)kernels, names[k], &grids[g], args, 2, &err);
            assert_fails(err, CLBAKE_BAD_RANGE, "clbake_powers_of_two(grid, most)");
            clbake_tune((clbake_program *)kernels, names[k], &grids[g], args, 2, NULL, &err);
            assert_fails(err, CLBAKE_BAD_RANGE, "may depend on its work-group size");
        }
    expect_run(d_out, 0, 0, 0);
}

TEST(a_tile_is_right_at_its_size_and_within_its_sides)
{
    enum { SIDE = 48, ITEMS = SIDE * SIDE };
    static cl_uint values[ITEMS];
    for (cl_uint i = 0; i < ITEMS; i++)
        values[i] = i + 1;
    clbake_grid grids[] = {clbake_in_groups(clbake_range2(SIDE, SIDE), 16, 16, 1), clbake_range2(SIDE, SIDE)};
    grids[1].sizes = (clbake_sizes){.most_side = {16, 16}};
    for (size_t g = 0; g < LENGTH(grids); g++) {
        clbake_buffer d_out = zeroed(ITEMS);
        groups_cl_tile(kernels, grids[g], clbake_upload(device, values, sizeof values, &err), d_out, &err);
        clbake_verify(d_out, values, &(clbake_tolerance){.type = CLBAKE_UINT32}, NULL, &err);
        assert_ok(err);
    }
}

TEST(a_tree_is_right_at_powers_of_two)
{
    static const size_t counts[] = {1000, 1009, 4096};
    for (size_t c = 0; c < LENGTH(counts); c++) {
        clbake_buffer d_total = zeroed(1);
        groups_cl_tree(kernels, clbake_powers_of_two(clbake_range(counts[c]), 256), filled(counts[c], 1), d_total,
                       &err);
        assert_int_equal(first_of(d_total), counts[c]);
    }
    clbake_grid grid = clbake_powers_of_two(clbake_range(1000), 256);
    grid.sizes.least = 16;
    groups_cl_tree(kernels, grid, filled(1000, 1), zeroed(1), &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "none of the work-group sizes stated");
}

TEST(tuning_has_nothing_to_try_at_one_size)
{
    clbake_tuning tuning = {0};
    groups_cl_tune_leaders(kernels, clbake_in_groups(clbake_range(1024), 64, 1, 1), filled(1024, 1), zeroed(16),
                           &tuning, &err);
    assert_ok(err);
    assert_true(tuning.tried == 0 && tuning.local[0] == 64);
}

TEST(tuning_finds_the_quick_size_and_it_holds_for_that_set_alone)
{
    enum { N = 4096 };
    if (driver_is("Oclgrind"))
        skip(); // it would take minutes
    clbake_grid range = clbake_range(N), grid = clbake_powers_of_two(range, 128);
    grid.sizes.least = 32;
    clbake_buffer d_out = zeroed(N + 1);
    clbake_tuning tuning = {.budget_seconds = 20};
    groups_cl_tune_quick_at_64(kernels, grid, d_out, &tuning, &err);
    assert_ok(err);
    assert_true(tuning.tried == 3 && tuning.local[0] == 64);

    clbake_fill(d_out, &(cl_uint){1}, sizeof(cl_uint), &err); // now it reports its size
    groups_cl_quick_at_64(kernels, grid, d_out, &err);
    assert_int_equal(first_of(d_out), 64);
    groups_cl_quick_at_64(kernels, clbake_powers_of_two(range, 32), d_out, &err);
    assert_int_equal(first_of(d_out), 32);
    groups_cl_quick_at_64(kernels, range, d_out, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "may depend on its work-group size");
}

TEST(a_guarded_range_is_rounded_to_a_stated_size)
{
    clbake_buffer d_out = zeroed(200);
    clbake_grid grid = clbake_guarded(clbake_range(101));
    grid.sizes = (clbake_sizes){.least = 33, .most = 100, .powers_of_two = true};
    groups_cl_note_size(kernels, grid, d_out, &err);
    expect_run(d_out, 0, 128, 64);
}

TEST(source_is_left_to_the_driver_unless_it_has_local_memory)
{
    clbake_program *program =
        clbake_load_source(device,
                           "kernel void plain(global uint *out) { out[get_global_id(0)] = 5; }\n"
                           "kernel void given(global uint *out, local uint *held) { out[0] = held[0] = 1; }\n"
                           "kernel void own(global uint *out) { local uint held[64]; held[get_local_id(0)] = 6;\n"
                           "    barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(0)] = held[get_local_id(0) ^ 1]; }\n",
                           NULL, &err);
    clbake_buffer d_out = zeroed(256);
    clbake_local held = clbake_local_bytes(64);
    const clbake_arg args[] = {{CLBAKE_ARG_BUFFER, &d_out, 0}, {CLBAKE_ARG_LOCAL, &held, 0}};
    clbake_grid grid = clbake_range(192), stated = clbake_powers_of_two(grid, 64);
    clbake_launch(program, "plain", &grid, args, 1, &err);
    expect_run(d_out, 0, 192, 5);
    clbake_launch(program, "given", &grid, args, 2, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "it has local memory");
    clbake_launch(program, "own", &grid, args, 1, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "it has local memory");
    clbake_launch(program, "own", &stated, args, 1, &err);
    expect_run(d_out, 0, 192, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(with_no_size_stated_each_is_refused),
        DEVICE_TEST(a_tile_is_right_at_its_size_and_within_its_sides),
        DEVICE_TEST(a_tree_is_right_at_powers_of_two),
        DEVICE_TEST(tuning_has_nothing_to_try_at_one_size),
        DEVICE_TEST(tuning_finds_the_quick_size_and_it_holds_for_that_set_alone),
        DEVICE_TEST(a_guarded_range_is_rounded_to_a_stated_size),
        DEVICE_TEST(source_is_left_to_the_driver_unless_it_has_local_memory),
    };
    return cmocka_run_group_tests(tests, set_up, close_device);
}
