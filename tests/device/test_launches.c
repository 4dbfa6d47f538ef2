// Generated launchers, ranges, buffers and tuning, on whichever driver this runs.
#include "../support/on_device.h"
#include "launches_cl.h"

#include <pthread.h>

static launches_cl *kernels;

static int set_up(void **state)
{
    return open_device(state) || !(kernels = launches_cl_load(device, &err));
}

static const launches_cl_padded sample = {.tag = 1, .gain = {{2, 3, 4}}, .count = 5, .flag = 6};

TEST(structs_have_the_devices_layout)
{
    launches_cl_tight tight = {.tag = 2, .value = 70000, .pair = {{3, -4}}};
    launches_cl_nested nested[2] = {
        {.small = tight, .height = launches_cl_HIGH, .bits.bytes[4] = 30, .on = 1, .grid[1][2] = 99}};
    nested[0].inner[1] = nested[1].inner[1] = sample;
    clbake_buffer d_out = clbake_alloc(device, 8 * sizeof(cl_long), &err);
    launches_cl_by_value(kernels, clbake_range(1), sample, tight, nested[0], d_out, &err);
    clbake_verify(d_out, (cl_long[]){21, 48, 69998, 9, 70021, 38, 99, sizeof nested[0]},
                  &(clbake_tolerance){.type = CLBAKE_INT64}, NULL, &err);
    clbake_buffer d_all = clbake_upload(device, nested, sizeof nested, &err);
    launches_cl_in_buffers(kernels, clbake_range(1), d_all, &err);
    clbake_download(d_all, nested, &err);
    assert_ok(err);
    assert_int_equal(nested[1].small.value, 70021);
}

TEST(scalars_vectors_and_enums_arrive)
{
    clbake_buffer d_out = clbake_alloc(device, 8 * sizeof(cl_long), &err);
    launches_cl_scalars(kernels, clbake_range(1), -3, 65000, -(1ll << 40), 1e12, (cl_uchar3){{1, 2, 250}},
                        (cl_float3){{0, 0, 17}}, (cl_int16){.s[15] = -9}, launches_cl_LOW, d_out, &err);
    clbake_verify(d_out, (cl_long[]){-3, 65000, -(1ll << 40), 1000000000000, 250, 17, -9, -1},
                  &(clbake_tolerance){.type = CLBAKE_INT64}, NULL, &err);
    assert_ok(err);
}

TEST(a_launch_runs_exactly_its_items)
{
    static const size_t shapes[][3] = {{1, 1, 1}, {10007, 1, 1}, {1031, 7, 1}, {67, 5, 3}};
    for (size_t s = 0; s < LENGTH(shapes); s++) {
        const size_t *side = shapes[s];
        size_t items = side[0] * side[1] * side[2], skipped = side[0] * side[1];
        clbake_grid grid = clbake_range3(side[0], side[1], side[2]);
        grid.dimensions = side[2] > 1 ? 3 : side[1] > 1 ? 2 : 1;
        grid.offset[grid.dimensions - 1] = side[2] > 1 ? 1 : side[grid.dimensions - 1];
        clbake_buffer d_hits = zeroed(skipped + items + 4096);
        launches_cl_count(kernels, grid, d_hits, (cl_uint)side[0], (cl_uint)side[1], &err);
        expect_run(d_hits, skipped, skipped + items, 1);
        clbake_free(d_hits);
    }
}

TEST(only_a_kernel_that_cannot_tell_is_split)
{
    enum { PRIME = 1009 };
    clbake_grid grid = clbake_range(PRIME);
    clbake_buffer d_out = zeroed(2 * (size_t)PRIME);
    launches_cl_note_sizes(kernels, clbake_guarded(grid), d_out, &err); // it would see a range that was rounded up
    expect_run(d_out, 0, PRIME, PRIME);
    grid.local[0] = 64;
    launches_cl_count_with_barrier(kernels, grid, d_out, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "cannot run 1009 items in groups of 64");
    launches_cl_add(kernels, grid, d_out, 1, &err);
    expect_run(d_out, 0, PRIME, PRIME + 1);
    launches_cl_note_sizes(kernels, clbake_guarded(grid), d_out, &err);
    expect_run(d_out, 0, 1024, 1024);
}

TEST(a_required_size_is_honoured)
{
    clbake_buffer d_out = zeroed(200);
    launches_cl_required(kernels, clbake_range2(16, 6), d_out, &err);
    expect_run(d_out, 0, 96, 802);
    launches_cl_required(kernels, clbake_range2(17, 6), d_out, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "clbake_guarded");
    launches_cl_required(kernels, (clbake_grid){.dimensions = 2, .global = {16, 4}, .local = {4, 4}}, d_out, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "requires work-groups of 8 x 2 x 1");
}

TEST(empty_ranges_and_buffers_do_nothing)
{
    clbake_buffer d_x = zeroed(4), d_none = clbake_upload(device, NULL, 0, &err);
    cl_event done = NULL;
    clbake_grid grid = clbake_range2(4, 0);
    grid.event = &done;
    launches_cl_add(kernels, grid, d_x, 1, &err);
    assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
    clReleaseEvent(done);
    expect_run(d_x, 0, 0, 0);
    launches_cl_is_null(kernels, clbake_range(1), d_none, d_x, &err);
    expect_run(d_x, 0, 1, 1);
}

TEST(raw_buffers_queues_and_events_work)
{
    enum { N = 1031 };
    const clbake_device_info *info = clbake_info(device);
    static cl_uint x[N];
    cl_mem mem = clCreateBuffer(info->context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
    cl_event first = NULL, second = NULL;
    clbake_grid grid = clbake_range(N);
    grid.event = &first;
    launches_cl_add(kernels, grid, clbake_raw_buffer(mem), 2, &err);
    clFlush(info->queue);
    grid = (clbake_grid){.dimensions = 1, .global = {N}, .wait = &first, .wait_count = 1, .event = &second};
    grid.queue = clCreateCommandQueue(info->context, info->device, 0, NULL);
    launches_cl_add(kernels, grid, clbake_raw_buffer(mem), 3, &err);
    assert_ok(err);
    clFlush(grid.queue);
    assert_int_equal(clEnqueueReadBuffer(info->queue, mem, CL_TRUE, 0, sizeof x, x, 1, &second, NULL), CL_SUCCESS);
    assert_true(x[0] == 5 && x[N - 1] == 5);

    clbake_device *adopted = clbake_open(&(clbake_options){.queue = grid.queue}, &err);
    assert_ok(err);
    assert_ptr_equal(clbake_info(adopted)->context, info->context);
    clbake_close(adopted);
    clReleaseCommandQueue(grid.queue);
    clReleaseEvent(first);
    clReleaseEvent(second);
    clReleaseMemObject(mem);
}

TEST(a_new_buffer_is_not_taken_for_a_freed_one)
{
    for (int round = 0; round < 8; round++) {
        clbake_buffer d_x = zeroed(64);
        launches_cl_add(kernels, clbake_range(64), d_x, 1, &err);
        expect_run(d_x, 0, 64, 1);
        clbake_free(d_x);
    }
}

TEST(an_upload_copies_and_a_mapped_buffer_is_not_launched)
{
    cl_uint x[4] = {7, 7, 7, 7};
    clbake_buffer d_x = clbake_upload(device, x, sizeof x, &err);
    x[0] = 0;
    cl_uint *mapped = clbake_map(d_x, CLBAKE_READ_WRITE, &err);
    assert_non_null(mapped);
    for (int i = 0; mapped && i < 4; i++)
        mapped[i]++;
    launches_cl_add(kernels, clbake_range(4), d_x, 1, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "still mapped");
    clbake_unmap(d_x, &err);
    expect_run(d_x, 0, 4, 8);
}

enum { THREADS = 8, ROUNDS = 100, THREAD_ITEMS = 64 };

static void *launch_many(void *buffer)
{
    const clbake_buffer *d_x = buffer;
    bool ok = true;
    for (int round = 0; round < ROUNDS; round++)
        ok &= launches_cl_add(kernels, clbake_range(THREAD_ITEMS), *d_x, (cl_uint)d_x->id, NULL);
    return ok ? buffer : NULL;
}

TEST(threads_share_a_kernel)
{
    if (driver_is("Oclgrind"))
        skip(); // its queues are not thread-safe
    pthread_t threads[THREADS];
    clbake_buffer buffers[THREADS];
    for (int t = 0; t < THREADS; t++)
        buffers[t] = zeroed(THREAD_ITEMS);
    for (int t = 0; t < THREADS; t++)
        assert_int_equal(pthread_create(&threads[t], NULL, launch_many, &buffers[t]), 0);
    for (int t = 0; t < THREADS; t++) {
        void *result = NULL;
        pthread_join(threads[t], &result);
        assert_non_null(result);
        expect_run(buffers[t], 0, THREAD_ITEMS, ROUNDS * (cl_uint)buffers[t].id);
    }
}

TEST(tuning_leaves_live_data_alone)
{
    enum { N = 2048, SIDE = 16 };
    clbake_buffer d_x = zeroed(N);
    clbake_tuning tuning = {.budget_seconds = 30};
    launches_cl_tune_add(kernels, clbake_range(driver_is("Oclgrind") ? 64 : N), d_x, 1, &tuning, &err);
    expect_run(d_x, 0, 0, 0);
    assert_true(tuning.tried > 1 && tuning.rejected == 0);
    launches_cl_add(kernels, clbake_range(N), d_x, 1, &err);
    expect_run(d_x, 0, N, 1);

    static float pixels[SIDE * SIDE * 4], after[SIDE * SIDE * 4];
    cl_mem image = make_image(CL_MEM_OBJECT_IMAGE2D, (cl_image_format){CL_RGBA, CL_FLOAT}, (size_t[3]){SIDE, SIDE},
                              CL_MEM_READ_WRITE, pixels);
    tuning = (clbake_tuning){.budget_seconds = 0.3};
    launches_cl_tune_paint(kernels, clbake_range2(SIDE, SIDE), clbake_raw_image(image), &tuning, &err);
    assert_ok(err);
    assert_true(tuning.tried > 0); // or the image would be untouched for want of a launch
    read_image(image, (size_t[3]){SIDE, SIDE}, after);
    assert_memory_equal(after, pixels, sizeof pixels);
    clReleaseMemObject(image);
}

TEST(tuning_rejects_stated_sizes_that_change_the_result)
{
    clbake_tuning tuning = {.budget_seconds = 30};
    launches_cl_tune_note_group_size(kernels, clbake_any_size(clbake_range(128), 0), zeroed(128), &tuning, &err);
    assert_ok(err);
    assert_true(tuning.tried > 1);
    assert_int_equal(tuning.rejected, tuning.tried - 1);
    assert_int_equal(tuning.local[0], tuning.default_local[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(structs_have_the_devices_layout),
        DEVICE_TEST(scalars_vectors_and_enums_arrive),
        DEVICE_TEST(a_launch_runs_exactly_its_items),
        DEVICE_TEST(only_a_kernel_that_cannot_tell_is_split),
        DEVICE_TEST(a_required_size_is_honoured),
        DEVICE_TEST(empty_ranges_and_buffers_do_nothing),
        DEVICE_TEST(raw_buffers_queues_and_events_work),
        DEVICE_TEST(a_new_buffer_is_not_taken_for_a_freed_one),
        DEVICE_TEST(an_upload_copies_and_a_mapped_buffer_is_not_launched),
        DEVICE_TEST(threads_share_a_kernel),
        DEVICE_TEST(tuning_leaves_live_data_alone),
        DEVICE_TEST(tuning_rejects_stated_sizes_that_change_the_result),
    };
    return cmocka_run_group_tests(tests, set_up, close_device);
}
