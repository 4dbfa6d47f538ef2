// Buffers and their parts, transfers, other queues, and images, on whichever driver this runs.
#include "../support/on_device.h"
#include "buffers_cl.h"
#include "launch/device.h"

#include <pthread.h>
#include <time.h>

enum { WORD = sizeof(cl_uint) };
static const clbake_tolerance words = {.type = CLBAKE_UINT32};
static buffers_cl *kernels;

static int set_up(void **state)
{
    return open_device(state) || !(kernels = buffers_cl_load(device, &err));
}

static clbake_buffer words_of(clbake_buffer buffer, size_t first, size_t count)
{
    return clbake_part(buffer, first * WORD, count * WORD, &err);
}

TEST(a_freed_buffer_is_refused_everywhere)
{
    cl_uint host[4] = {0};
    clbake_buffer d_freed = zeroed(4), d_part = words_of(d_freed, 1, 2);
    assert_true(clbake_free(d_freed));
    clbake_buffer d_new = zeroed(4); // in the same record, and perhaps with the same handle
    clbake_write(d_freed, host, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "clbake_write was given a buffer that was freed");
    clbake_download(d_part, host, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "was freed");
    clbake_map(d_freed, CLBAKE_READ, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "was freed");
    clbake_unmap(d_freed, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "was freed");
    clbake_verify(d_freed, host, NULL, NULL, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "was freed");
    clbake_copy(d_new, d_freed, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "was freed");
    words_of(d_freed, 0, 1);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "was freed");
    buffers_cl_add(kernels, clbake_range(4), d_freed, 1, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "argument 0 of kernel 'add' is a buffer that was freed");
    buffers_cl_tune_add(kernels, clbake_range(4), d_freed, 1, NULL, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "was freed");

    assert_false(clbake_free(d_freed));
    clbake_finish(device, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "already freed");
    assert_false(clbake_free(words_of(d_new, 1, 1)));
    clbake_finish(device, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "only a part");
    expect_run(d_new, 0, 0, 0);

    clbake_device *closed = clbake_open(NULL, &err);
    clbake_buffer d_orphan = clbake_alloc(closed, sizeof host, &err);
    clbake_close(closed);
    assert_false(clbake_free(d_orphan));
    clbake_download(d_orphan, host, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "was freed");
}

TEST(bounds_are_checked)
{
    clbake_buffer d_x = zeroed(8), d_half = words_of(d_x, 4, 4);
    const size_t outside[][2] = {{0, 33}, {33, 0}, {32, 1}, {1, SIZE_MAX}, {SIZE_MAX, 2}};
    for (size_t i = 0; i < LENGTH(outside); i++) {
        clbake_part(d_x, outside[i][0], outside[i][1], &err);
        assert_fails(err, CLBAKE_BAD_RANGE, "does not fit in a buffer of 32");
    }
    words_of(d_half, 1, 4);
    assert_fails(err, CLBAKE_BAD_RANGE, "does not fit in a buffer of 16");
    clbake_copy(d_half, zeroed(5), &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "cannot copy 20 bytes to 16");
    clbake_copy(d_half, words_of(d_x, 1, 4), &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "overlap");
    clbake_fill(d_half, "abc", 3, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "whole patterns");
    assert_true(clbake_write(words_of(d_x, 8, 0), NULL, &err));
}

enum { BYTES = 1500, PIECE = 200, STEPS = 150 };

// One random command on two random parts, and the same on the host. Offsets are often such as a sub-buffer can have.
static void random_step(clbake_buffer d_all, cl_uchar *all, const cl_command_queue queues[3], uint64_t *seed)
{
    static cl_uchar sources[STEPS][PIECE];
    static size_t step;
    size_t unit = 1 + next_random(seed) % 6, size = unit * (1 + next_random(seed) % (PIECE / unit)), at[2];
    do
        for (int i = 0; i < 2; i++)
            at[i] = next_random(seed) % 3 ? next_random(seed) % (BYTES - size) : next_random(seed) % 3 * 512;
    while (at[0] < at[1] + size && at[1] < at[0] + size);
    clbake_buffer d_to = clbake_part(d_all, at[0], size, &err), d_from = clbake_part(d_all, at[1], size, &err);
    cl_uchar *to = all + at[0], *from = all + at[1], *data = sources[step++ % STEPS];
    for (size_t i = 0; i < size; i++)
        data[i] = (cl_uchar)next_random(seed);
    clbake_grid grid = clbake_in_groups(clbake_range(size), 1, 1, 1);
    grid.queue = queues[next_random(seed) % 3];
    cl_uchar *mapped = NULL;
    switch (next_random(seed) % 8) {
    case 0: clbake_write(d_to, memcpy(to, data, size), &err); break;
    case 1: clbake_start_write(d_to, data, grid.queue, &err), memcpy(to, data, size); break;
    case 2: clbake_copy(d_to, d_from, &err), memcpy(to, from, size); break;
    case 3:
        clbake_fill(d_to, data, unit, &err);
        for (size_t i = 0; i < size; i++)
            to[i] = data[i % unit];
        break;
    case 4:
        clbake_start_download(d_from, data, grid.queue, &err);
        clbake_wait(d_from, &err);
        assert_memory_equal(data, from, size);
        break;
    case 5:
        if ((mapped = clbake_map(d_to, CLBAKE_READ_WRITE, &err))) {
            assert_memory_equal(mapped, to, size);
            memcpy(mapped, memcpy(to, data, size), size);
        }
        clbake_unmap(d_to, &err);
        break;
    default:
        buffers_cl_add_bytes(kernels, grid, d_to, d_from, &err);
        for (size_t i = 0; i < size; i++)
            to[i] += from[i];
    }
    assert_ok(err);
}

// Whatever the device is, it is also run as one with no virtual memory, and as one with memory of its own.
TEST(random_commands_on_parts_and_queues_act_in_the_order_of_their_calls)
{
    bool virtual = device->buffers_are_virtual, shares = device->info.shares_memory;
    cl_command_queue queues[3] = {NULL, clbake_add_queue(device, &err), clbake_add_queue(device, &err)};
    for (uint64_t round = 0; round < 3; round++) {
        device->buffers_are_virtual = virtual && round == 0;
        device->info.shares_memory = shares && round < 2;
        cl_uchar all[BYTES] = {0};
        clbake_buffer d_all = clbake_upload(device, all, sizeof all, &err);
        uint64_t seed = round;
        for (int step = 0; step < STEPS; step++)
            random_step(d_all, all, queues, &seed);
        clbake_verify(d_all, all, &(clbake_tolerance){.type = CLBAKE_UINT8}, NULL, &err);
        clbake_finish(device, &err);
        clbake_free(d_all);
    }
    device->buffers_are_virtual = virtual;
    device->info.shares_memory = shares;
    assert_ok(err);
}

TEST(overlapping_parts_are_one_memory_or_are_refused)
{
    bool virtual = device->buffers_are_virtual;
    for (int round = 0; round < 2; round++) {
        device->buffers_are_virtual = virtual && round == 0;
        clbake_buffer d_x = zeroed(8), d_same = words_of(d_x, 5, 3);
        bool launched =
            buffers_cl_count_on(kernels, clbake_range(1), words_of(d_x, 1, 3), words_of(d_x, 2, 3), 3, &err);
        assert_int_equal(launched, device->buffers_are_virtual || device->profile.quirks.loose_sub_buffers);
        if (!launched)
            assert_fails(err, CLBAKE_BAD_ARGUMENT, "overlap and one is written");
        buffers_cl_count_on(kernels, clbake_range(1), d_same, d_same, 3, &err);
        clbake_verify(d_x, (cl_uint[]){0, 0, launched, 2 * launched, 3 * launched, 1, 1, 1}, &words, NULL, &err);
    }
    device->buffers_are_virtual = virtual;
    assert_ok(err);
}

TEST(a_window_slides_over_more_parts_than_are_kept)
{
    enum { STEPS = 300, STRIDE = 128 };
    bool virtual = device->buffers_are_virtual;
    device->buffers_are_virtual = false;
    clbake_buffer d_x = zeroed((size_t)STEPS * STRIDE);
    device->buffers_are_virtual = virtual;
    for (size_t step = 1; step < STEPS; step++)
        buffers_cl_add(kernels, clbake_range(STRIDE), words_of(d_x, step * STRIDE, STRIDE), 2, &err);
    expect_run(d_x, STRIDE, (size_t)STEPS * STRIDE, 2);
}

TEST(parts_are_mapped_apart_and_tuned)
{
    clbake_buffer d_x = zeroed(131), d_low = words_of(d_x, 0, 3), d_high = words_of(d_x, 3, 128);
    assert_true(clbake_map(d_low, CLBAKE_READ, &err) && clbake_map(d_high, CLBAKE_READ, &err));
    clbake_map(words_of(d_x, 2, 1), CLBAKE_READ, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "still mapped");
    clbake_unmap(d_x, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "not mapped");
    assert_true(clbake_unmap(d_low, &err) && clbake_unmap(d_high, &err));
    buffers_cl_tune_add(kernels, clbake_range(128), d_high, 1, &(clbake_tuning){.budget_seconds = 0.1}, &err);
    buffers_cl_add(kernels, clbake_range(128), d_high, 4, &err);
    expect_run(d_x, 3, 131, 4);
}

static void *open_gate_later(void *gate)
{
    nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

static bool is_complete(cl_event event)
{
    cl_int status = CL_QUEUED;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status == CL_COMPLETE;
}

// The launch is held back for a while, on a queue that the caller made.
TEST(each_way_to_the_data_waits_for_another_queue)
{
    enum { FINISH, DOWNLOAD, MAP, WAIT, LAUNCH, WAYS };
    if (driver_is("Oclgrind"))
        skip(); // its queues are not thread-safe
    const clbake_device_info *info = clbake_info(device);
    for (int round = 0; round < 2 * WAYS - 1; round++) {
        int way = round % WAYS;
        clbake_buffer d_x = zeroed(64), d_apart = zeroed(64);
        cl_event gate = clCreateUserEvent(info->context, NULL), done = NULL;
        clbake_grid grid = {.dimensions = 1, .global = {64}, .wait = &gate, .wait_count = 1, .event = &done};
        grid.queue = clCreateCommandQueue(info->context, info->device, 0, NULL);
        buffers_cl_add(kernels, grid, round < WAYS ? d_x : clbake_raw_buffer(d_x.mem), 7, &err);
        if (round < WAYS) { // other buffers are not held up
            buffers_cl_add(kernels, clbake_range(64), d_apart, 1, &err);
            expect_run(d_apart, 0, 64, 1);
        }
        pthread_t opener;
        assert_int_equal(pthread_create(&opener, NULL, open_gate_later, gate), 0);
        cl_uint host[64] = {0};
        if (way == LAUNCH)
            buffers_cl_sum(kernels, clbake_range(64), d_x, d_x, d_apart, &err);
        if (way == FINISH)
            clbake_finish(device, &err);
        else if (way == WAIT)
            clbake_wait(d_x, &err);
        else if (way == DOWNLOAD)
            assert_true(clbake_download(d_x, host, &err) && host[63] == 7);
        else
            expect_run(way == MAP ? d_x : d_apart, 0, 64, way == MAP ? 7 : 14);
        assert_ok(err);
        assert_true(is_complete(done));
        pthread_join(opener, NULL);
        clReleaseEvent(gate);
        clReleaseEvent(done);
        clReleaseCommandQueue(grid.queue);
    }
}

TEST(a_transfer_returns_at_once_and_passes_work_on_other_bytes)
{
    if (driver_is("Oclgrind"))
        skip(); // it runs a queue only when that is waited for, and has no time for user events
    cl_command_queue side = clbake_add_queue(device, &err);
    cl_uint *host = clbake_alloc_host(device, sizeof(cl_uint[128]), &err);
    clbake_buffer d_x = clbake_alloc(device, sizeof(cl_uint[128]), &err), d_low = words_of(d_x, 0, 64);
    assert_non_null(host);
    for (int i = 0; host && i < 128; i++)
        host[i] = 5;
    clbake_start_write(d_x, host, side, &err);
    cl_event gate = clCreateUserEvent(clbake_info(device)->context, NULL);
    buffers_cl_add(kernels, (clbake_grid){.dimensions = 1, .global = {64}, .wait = &gate, .wait_count = 1}, d_low, 1,
                   &err);
    clbake_start_download(d_low, host, side, &err); // this would never return if it waited
    clSetUserEventStatus(gate, CL_COMPLETE);
    clbake_wait(d_low, &err);
    assert_true(host && host[63] == 6 && host[64] == 5);
    clReleaseEvent(gate);
    assert_true(clbake_free_host(device, host, &err));
    clbake_free_host(device, host, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "not yet freed");
}

TEST(a_raw_handle_is_borrowed_to_be_read)
{
    cl_uint host[4] = {1, 2, 3, 4};
    cl_mem mem = clCreateBuffer(clbake_info(device)->context, CL_MEM_COPY_HOST_PTR, sizeof host, host, NULL);
    clbake_download(clbake_raw_buffer(mem), host, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "clbake_borrow");
    clbake_buffer d_x = clbake_borrow(device, mem, &err);
    buffers_cl_add(kernels, clbake_range(4), clbake_raw_buffer(mem), 10, &err);
    clReleaseMemObject(mem);
    buffers_cl_add(kernels, clbake_range(2), words_of(d_x, 1, 2), 100, &err);
    clbake_verify(d_x, (cl_uint[]){11, 112, 113, 14}, &words, NULL, &err);
    assert_ok(err);
    assert_true(clbake_free(d_x));
}

TEST(a_launch_tells_its_time_on_the_device)
{
    clbake_buffer d_x = zeroed(1);
    double seconds = -1, start = clbake_seconds();
    clbake_grid grid = clbake_range(1);
    grid.seconds = &seconds;
    buffers_cl_spin(kernels, grid, d_x, 100000, &err);
    assert_ok(err);
    // No processor does these dependent multiplications at over 5 GHz.
    assert_true(seconds > 2e-5 && seconds < clbake_seconds() - start);
    buffers_cl_add(kernels, grid, d_x = zeroed(1), 3, &err);
    expect_run(d_x, 0, 1, 3);
}

TEST(images_and_samplers_are_made_written_and_read)
{
    float pixels[2][3][4], got[2][3][4] = {0};
    for (size_t i = 0; i < 24; i++)
        pixels[i / 12][i / 4 % 3][i % 4] = (float)i;
    clbake_image_shape shape = {.width = 3, .height = 2};
    clbake_image d_in = clbake_alloc_image(device, &shape, &err), d_out = clbake_alloc_image(device, &shape, &err);
    clbake_sampler sampler = clbake_create_sampler(device, false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &err);
    clbake_write_image(device, d_in, pixels, sizeof pixels, &err);
    clbake_grid grid = clbake_range2(3, 2);
    grid.queue = clbake_add_queue(device, &err);
    buffers_cl_halve(kernels, grid, d_in, sampler, d_out, &err);
    clbake_download_image(device, d_out, got, sizeof got, &err);
    assert_ok(err);
    assert_true(got[0][0][1] == 2.5f && got[1][1][3] == 11.5f && got[1][2][3] == 11.5f);
    clbake_download_image(device, d_out, got, sizeof got - 1, &err);
    assert_fails(err, CLBAKE_BAD_RANGE, "an image of 96 bytes");
    assert_true(clbake_free_image(device, d_in, &err));
    clbake_free_image(device, d_in, &err);
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "not yet freed");

    const clbake_image_shape shapes[] = {
        {.width = 6}, {.width = 3, .layers = 2}, {1, 2, .depth = 3}, {1, 3, .layers = 2}};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        clbake_image d_image = clbake_alloc_image(device, &shapes[i], &err);
        clbake_write_image(device, d_image, pixels, sizeof pixels, &err);
        clbake_download_image(device, d_image, memset(got, 0, sizeof got), sizeof got, &err);
        assert_ok(err);
        assert_memory_equal(got, pixels, sizeof got);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(a_freed_buffer_is_refused_everywhere),
        DEVICE_TEST(bounds_are_checked),
        DEVICE_TEST(random_commands_on_parts_and_queues_act_in_the_order_of_their_calls),
        DEVICE_TEST(overlapping_parts_are_one_memory_or_are_refused),
        DEVICE_TEST(a_window_slides_over_more_parts_than_are_kept),
        DEVICE_TEST(parts_are_mapped_apart_and_tuned),
        DEVICE_TEST(each_way_to_the_data_waits_for_another_queue),
        DEVICE_TEST(a_transfer_returns_at_once_and_passes_work_on_other_bytes),
        DEVICE_TEST(a_raw_handle_is_borrowed_to_be_read),
        DEVICE_TEST(a_launch_tells_its_time_on_the_device),
        DEVICE_TEST(images_and_samplers_are_made_written_and_read),
    };
    return cmocka_run_group_tests(tests, set_up, close_device);
}
