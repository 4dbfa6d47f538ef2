// Each fast form against serial results, where buffers overlap and ranges cut its tiles.
#include "../support/on_device.h"
#include "forms_cl.h"
#include "forms_loops.h"

static const char *const settings[] = {"off", "on", "1", "2", "3", "4", "5", "6"};
static forms_cl *programs[LENGTH(settings)];
static const clbake_tolerance exact = {.type = CLBAKE_UINT32};

static int set_up(void **state)
{
    if (open_device(state))
        return 1;
    for (size_t s = 0; s < LENGTH(settings); s++)
        programs[s] = forms_cl_load_with(device, &(clbake_load_options){.forms = settings[s]}, &err);
    return err.status != CLBAKE_OK;
}

static void count_up(cl_uint *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (cl_uint)i * 2654435761u + 1;
}

enum { ITEMS = 1000, TRIPS = 9, SHIFT = 1024, ELEMENTS = 2 * SHIFT + ITEMS };

static clbake_buffer raw_part(clbake_buffer whole, size_t first)
{
    cl_buffer_region region = {first * sizeof(cl_uint), whole.size - first * sizeof(cl_uint)};
    cl_mem mem = clCreateSubBuffer(whole.mem, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    assert_non_null(mem);
    return (clbake_buffer){.mem = mem, .size = region.size};
}

TEST(overlapping_buffers_get_a_form_that_is_right_for_them)
{
    enum { SAME, PART, RAW_TWICE, RAW_PART, APART, WAYS };
    static cl_uint start[ELEMENTS], expected[ELEMENTS];
    count_up(start, ELEMENTS);
    for (size_t s = 0; s < LENGTH(settings); s++)
        for (int way = SAME; way < WAYS; way++) {
            clbake_buffer out = clbake_upload(device, start, sizeof start, &err), whole = out, in = out;
            int shift = way == PART || way == RAW_PART ? SHIFT : 0;
            if (way == PART)
                in = clbake_part(whole, SHIFT * sizeof *start, ITEMS * sizeof *start, &err);
            else if (way == RAW_TWICE)
                in = out = (clbake_buffer){.mem = whole.mem};
            else if (way == RAW_PART)
                in = raw_part(whole, SHIFT);
            else if (way == APART)
                in = clbake_upload(device, start, sizeof start, &err);
            forms_cl_accumulate(programs[s], clbake_range(ITEMS), out, in, shift, TRIPS, &err);
            memcpy(expected, start, sizeof start);
            for (int i = shift; i < shift + ITEMS; i++)
                expected[i] *= way == APART ? 1 + TRIPS : 1 << TRIPS;
            clbake_verify(whole, expected, &exact, NULL, &err);
            assert_ok(err);
            if (way == RAW_PART)
                clReleaseMemObject(in.mem);
            else if (way == APART)
                clbake_free(in);
            clbake_free(whole);
        }
}

enum { SIDE = 68, CELLS = SIDE * SIDE };

TEST(each_form_runs_exactly_its_range)
{
    static const size_t ranges[][4] = {{0, 0, SIDE, SIDE}, {0, 0, 67, 33}, {5, 3, 61, 2}, {33, 1, 3, 66}};
    static cl_uint a[CELLS], expected[CELLS];
    count_up(a, CELLS);
    clbake_buffer d_a = clbake_upload(device, a, sizeof a, &err);
    for (size_t r = 0; r < LENGTH(ranges); r++) {
        clbake_grid grid = clbake_range2(ranges[r][2], ranges[r][3]);
        memcpy(grid.offset, ranges[r], 2 * sizeof *grid.offset);
        memset(expected, 0, sizeof expected);
        for (size_t i = grid.offset[1]; i < grid.offset[1] + grid.global[1]; i++)
            for (size_t j = grid.offset[0]; j < grid.offset[0] + grid.global[0]; j++)
                for (size_t k = 0; k < SIDE; k++)
                    expected[i * SIDE + j] += a[i * SIDE + k] * a[k * SIDE + j];
        for (size_t s = 0; s < LENGTH(settings); s++) {
            clbake_buffer d_c = zeroed(CELLS);
            forms_cl_product(programs[s], grid, d_c, d_a, d_a, SIDE, &err);
            clbake_verify(d_c, expected, &exact, NULL, &err);
            assert_ok(err);
            clbake_free(d_c);
        }
    }
}

TEST(loops_that_end_by_wrapping_end)
{
    enum { MOST_TRIPS = 150 };
    cl_uint in[MOST_TRIPS], expected[MOST_TRIPS][LOOP_KINDS] = {{0}};
    count_up(in, MOST_TRIPS);
    for (int n = 0; n < MOST_TRIPS; n++) {
        cl_uint *own = expected[n];
        RUN_LOOPS
    }
    clbake_buffer d_in = clbake_upload(device, in, sizeof in, &err);
    for (size_t s = 0; s < LENGTH(settings); s++) {
        clbake_buffer d_out = zeroed((size_t)MOST_TRIPS * LOOP_KINDS);
        forms_cl_loops(programs[s], clbake_range(MOST_TRIPS), d_out, d_in, &err);
        clbake_verify(d_out, expected, &exact, NULL, &err);
        assert_ok(err);
        clbake_free(d_out);
    }
}

TEST(tuning_starts_from_a_form_unless_they_are_off)
{
    enum { LONG_SIDE = 256 };
    if (driver_is("Oclgrind") || driver_is("rusticl"))
        skip();
    clbake_buffer d_a = zeroed((size_t)LONG_SIDE * LONG_SIDE), d_c = zeroed((size_t)LONG_SIDE * LONG_SIDE);
    for (size_t s = 0; s < 2; s++) {
        clbake_tuning tuning = {.budget_seconds = 0.2};
        forms_cl_tune_product(programs[s], clbake_range2(LONG_SIDE, LONG_SIDE), d_c, d_a, d_a, LONG_SIDE, &tuning,
                              &err);
        assert_ok(err);
        assert_int_equal(tuning.default_form != 0, s == 1);
        assert_true(s == 1 || tuning.form == 0);
        assert_int_equal(tuning.rejected, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(overlapping_buffers_get_a_form_that_is_right_for_them),
        DEVICE_TEST(each_form_runs_exactly_its_range),
        DEVICE_TEST(loops_that_end_by_wrapping_end),
        DEVICE_TEST(tuning_starts_from_a_form_unless_they_are_off),
    };
    return cmocka_run_group_tests(tests, set_up, close_device);
}
