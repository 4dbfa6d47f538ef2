// Compiled kernels compute what their source says, on whichever driver this runs.
#include "../support/on_device.h"
#include "language_cl.h"
#include "modern_cl.h"

#include <limits.h>
#include <math.h>

static language_cl *language;

static int set_up(void **state)
{
    return open_device(state) || !(language = language_cl_load(device, &err));
}

static void expect_buffer(clbake_buffer buffer, const void *expected, clbake_type type)
{
    clbake_verify(buffer, expected, &(clbake_tolerance){.type = type}, NULL, &err);
    assert_ok(err);
}

typedef bool elementwise(language_cl *, clbake_grid, clbake_buffer, clbake_buffer, clbake_error *);
enum { FIRST_INPUT = 0x12345 };

static void check_elementwise(elementwise *launch, cl_uint (*reference)(cl_uint x, size_t i))
{
    enum { N = 64 };
    cl_uint in[N] = {FIRST_INPUT, (cl_uint)-5, (cl_uint)-100000}, expected[N], zeros[N] = {0};
    uint64_t seed = 1;
    for (size_t i = 0; i < N; i++) {
        in[i] = i < 3 ? in[i] : (cl_uint)next_random(&seed);
        expected[i] = reference(in[i], i);
    }
    clbake_buffer d_out = clbake_upload(device, zeros, sizeof zeros, &err);
    launch(language, clbake_range(N), clbake_upload(device, in, sizeof in, &err), d_out, &err);
    expect_buffer(d_out, expected, CLBAKE_UINT32);
}

static cl_uint selected(cl_uint x, size_t i)
{
    cl_uint y = x % 2 == 0 ? x + 10 : x % 4 == 3 ? x ^ 0xFF : x;
    return (x % 4 == 1) + (i % 8 == 1 || i % 8 == 4 || i % 8 == 6 ? y : i % 8 == 7 ? -y : 2 * y);
}

static cl_uint mixed_bytes(cl_uint x, size_t i)
{
    cl_uint r = x & 255, g = x >> 8 & 255, b = x >> 16 & 255;
    return (i & 1 ? b + 5 * r : r + 5 * b) + 4 * g + 2;
}

static cl_uint reduced(cl_uint x, size_t i)
{
    (void)i;
    return 36 * x + (x % 100) * (x % 100 - 1) / 2;
}

TEST(what_optimisers_rewrite_stays_right)
{
    check_elementwise(language_cl_narrow_selectors, selected);
    check_elementwise(language_cl_odd_widths, mixed_bytes);
    check_elementwise(language_cl_reductions, reduced);
}

static cl_uint helped(cl_uint x, size_t i)
{
    (void)i;
    return (x * 3 + 1) ^ 5;
}

static cl_uint helped_and_one(cl_uint x, size_t i)
{
    return helped(x, i) + 1;
}

TEST(inline_helpers_and_called_kernels_are_defined)
{
    check_elementwise(language_cl_inline_helpers, helped);
    check_elementwise(language_cl_calls_a_kernel, helped_and_one);
}

static int64_t clamped(int64_t x, int64_t low, int64_t high)
{
    return x < low ? low : x > high ? high : x;
}

static cl_uint converted(cl_uint bits, size_t i)
{
    (void)i;
    int x = (int)bits;
    return (cl_uint)((int8_t)x + clamped(x, -128, 127) + clamped(x, -32768, 32767) + clamped(x, 0, 255) +
                     clamped((int64_t)((float)(x % 1000) * 1e7f), INT_MIN, INT_MAX) / 1024);
}

TEST(conversions_keep_their_sign_and_saturate)
{
    check_elementwise(language_cl_signed_conversions, converted);
}

static cl_uint rotated(cl_uint x, size_t i)
{
    (void)i;
    return (x >> 8 | x << 24) ^ (cl_uint)((uint64_t)x << FIRST_INPUT % 64);
}

TEST(vendor_macros_are_off)
{
    check_elementwise(language_cl_vendor_macros, rotated);
}

TEST(feature_macros_are_the_devices)
{
    cl_int expected[] = {!driver_is("OpenCL 1.") && !driver_is("OpenCL 2."), program_may_use("cl_khr_fp16"),
                         program_may_use("__opencl_c_images")};
    clbake_buffer d_out = clbake_alloc(device, sizeof expected, &err);
    language_cl_device_macros(language, clbake_range(1), d_out, &err);
    expect_buffer(d_out, expected, CLBAKE_INT32);

    clbake_buffer d_x = clbake_upload(device, &(float){3}, sizeof(float), &err);
    language_cl_guarded_half(language, clbake_range(1), d_x, &err);
    if (program_may_use("cl_khr_fp16"))
        expect_buffer(d_x, &(float){1.5f}, CLBAKE_FLOAT);
    else
        assert_fails(err, CLBAKE_NO_KERNEL, "needs cl_khr_fp16");
}

TEST(contraction_can_be_turned_off)
{
    float x[] = {1 + 0x1p-12f, 1 + 0x1p-12f, -1, 0, 0, 0};
    clbake_buffer d_x = clbake_upload(device, x, sizeof x, &err);
    language_cl_without_contraction(language, clbake_range(1), d_x, &err);
    x[3] = x[4] = x[5] = 0x1p-11f;
    expect_buffer(d_x, x, CLBAKE_FLOAT);
}

static void check_work_items(clbake_grid grid, cl_uint d)
{
    size_t count = grid.global[0] * grid.global[1] * grid.global[2], stride = 1;
    for (cl_uint lower = 0; lower < d && lower < 3; lower++)
        stride *= grid.global[lower];
    bool used = d < grid.dimensions;
    size_t size = used ? grid.global[d] : 1, local = used ? grid.local[d] : 1, offset = used ? grid.offset[d] : 0;
    cl_ulong8 *expected = test_malloc(count * sizeof *expected);
    for (size_t i = 0; i < count; i++) {
        size_t at = i / stride % size;
        cl_ulong values[] = {at + offset, offset, size, at / local, size / local, at % local, local, grid.dimensions};
        memcpy((char *)expected + i * sizeof values, values, sizeof values);
    }
    clbake_buffer d_out = clbake_alloc(device, count * sizeof *expected, &err);
    language_cl_work_items(language, grid, d_out, d, &err);
    expect_buffer(d_out, expected, CLBAKE_UINT64);
    test_free(expected);
    clbake_free(d_out);
}

TEST(work_item_functions_know_offsets_and_tall_grids)
{
    for (cl_uint d = 0; d < 3; d++) {
        check_work_items((clbake_grid){.dimensions = 3, .global = {8, 6, 4}, .offset = {100, 7, 1}, .local = {4, 3, 2}},
                         d);
        check_work_items((clbake_grid){.dimensions = 1, .global = {12, 1, 1}, .offset = {5}, .local = {4}}, d);
    }
    if (driver_is("Oclgrind"))
        return; // too slow for the rest, and it does not know a fourth dimension
    check_work_items((clbake_grid){.dimensions = 2, .global = {1, 200000, 1}, .offset = {0, 5}, .local = {1, 1}}, 1);
    check_work_items((clbake_grid){.dimensions = 3, .global = {1, 1, 140000}, .offset = {0, 0, 9}, .local = {1, 1, 2}},
                     2);
    if (driver_is("NVIDIA"))
        check_work_items((clbake_grid){.dimensions = 1, .global = {12, 1, 1}, .local = {4}}, 3);
}

TEST(branches_read_their_own_images)
{
    enum { N = 9 };
    float pixels[3][N][4] = {0}, expected[N];
    clbake_image images[3];
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < N; i++)
            pixels[k][i][0] = (float)(100 * k + i * i);
        images[k] = clbake_raw_image(make_image(CL_MEM_OBJECT_IMAGE2D, (cl_image_format){CL_RGBA, CL_FLOAT},
                                                (size_t[3]){N, 1}, CL_MEM_READ_ONLY, pixels[k]));
    }
    for (int i = 0; i < N; i++)
        expected[i] = pixels[i % 3][i][0];
    cl_sampler sampler =
        clCreateSampler(clbake_info(device)->context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    clbake_buffer d_out = clbake_alloc(device, sizeof expected, &err);
    language_cl_three_images(language, clbake_range(N), images[0], images[1], images[2], clbake_raw_sampler(sampler),
                             d_out, &err);
    expect_buffer(d_out, expected, CLBAKE_FLOAT);
    clReleaseSampler(sampler);
    for (int k = 0; k < 3; k++)
        clReleaseMemObject(images[k].mem);
}

TEST(constant_and_local_arguments_work)
{
    cl_int in[8] = {1, 2, 3, 4, 5, 6, 7, 8}, factors[2] = {10, -3}, table[4] = {2, 3, 5, 7};
    cl_long expected = 0;
    clbake_buffer d_out = clbake_upload(device, &expected, sizeof expected, &err);
    for (int i = 0; i < 8; i++)
        expected += (cl_long)in[7 - (i + 1) % 8] * factors[(i + 1) % 2] * table[i % 4] * 0x100000000;
    language_cl_memory_spaces(language, (clbake_grid){.dimensions = 1, .global = {8}, .local = {8}},
                              clbake_upload(device, factors, sizeof factors, &err),
                              clbake_local_per_item(sizeof(cl_int)), clbake_upload(device, in, sizeof in, &err), d_out,
                              &err);
    expect_buffer(d_out, &expected, CLBAKE_INT64);
}

TEST(wide_vectors_and_old_spellings_reach_their_builtins)
{
    double x[32] = {0};
    for (int i = 0; i < 16; i++)
        x[i] = i;
    clbake_buffer d_x = clbake_upload(device, x, sizeof x, &err),
                  d_count = clbake_upload(device, &(cl_int){4}, sizeof(cl_int), &err);
    language_cl_wide_builtins(language, clbake_range(1), d_x, d_count, &err);
    for (int i = 0; i < 16; i++)
        x[16 + i] = sin(i) + cos(i) + cbrt(i) + 4;
    clbake_verify(d_x, x, &(clbake_tolerance){CLBAKE_DOUBLE, .absolute = 0.01}, NULL, &err);
    expect_buffer(d_count, &(cl_int){5}, CLBAKE_INT32);
}

static modern_cl *load_modern(void)
{
    static modern_cl *modern;
    if (driver_is("OpenCL 1."))
        skip();
    modern = modern ? modern : modern_cl_load(device, &err);
    assert_ok(err);
    return modern;
}

TEST(ordered_atomics_count_every_item)
{
    modern_cl *modern = load_modern();
    enum { N = 32 * 12 };
    cl_uint expected[4] = {0};
    cl_long lowest = 0;
    clbake_buffer d_counts = clbake_upload(device, expected, sizeof expected, &err),
                  d_wide = clbake_upload(device, &lowest, sizeof lowest, &err);
    modern_cl_ordered_atomics(modern, (clbake_grid){.dimensions = 2, .global = {32, 12}, .local = {16, 4}}, d_counts,
                              d_wide, &err);
    for (unsigned i = 1; i <= N; i++)
        expected[0] += (cl_uint)__builtin_ctz(i);
    expect_buffer(d_counts, (cl_uint[]){expected[0], N - 1, 2 * N, N}, CLBAKE_UINT32);
    expect_buffer(d_wide, &(cl_long){-(N - 1) * 0x100000000}, CLBAKE_INT64);
}

TEST(collectives_span_partial_warps)
{
    modern_cl *modern = load_modern();
    enum { GROUP = 75, N = 3 * GROUP };
    cl_int in[N];
    cl_long expected[N][8];
    uint64_t seed = 3;
    for (int first = 0; first < N; first += GROUP) {
        cl_long sum = 0, highest = INT_MIN, lowest = INT_MAX;
        for (int i = first; i < first + GROUP; i++) {
            in[i] = (cl_int)(next_random(&seed) % 1000) / (first ? 1 : 4) - (first ? 500 : 100);
            expected[i][2] = highest;
            expected[i][7] = sum;
            expected[i][1] = sum += in[i];
            highest = in[i] > highest ? in[i] : highest;
            lowest = in[i] < lowest ? in[i] : lowest;
        }
        for (int i = first; i < first + GROUP; i++) {
            expected[i][0] = sum;
            memcpy(&expected[i][3], (cl_long[]){lowest, in[first + 3], lowest > -400, highest > 400},
                   4 * sizeof(cl_long));
        }
    }
    clbake_buffer d_out = clbake_alloc(device, sizeof expected, &err);
    modern_cl_collectives(modern, (clbake_grid){.dimensions = 1, .global = {N}, .local = {GROUP}},
                          clbake_upload(device, in, sizeof in, &err), d_out, &err);
    if (program_may_use("__opencl_c_work_group_collective_functions"))
        expect_buffer(d_out, expected, CLBAKE_INT64);
    else
        assert_fails(err, CLBAKE_NO_KERNEL, "needs __opencl_c_work_group_collective_functions");
}

TEST(a_kernel_that_needs_more_spares_the_others)
{
    modern_cl *modern = load_modern();
    clbake_buffer d_x = clbake_upload(device, (float[]){0, 20, 30}, 3 * sizeof(float), &err);
    modern_cl_generic_pointers(modern, clbake_range(1), d_x, &err);
    if (program_may_use("__opencl_c_generic_address_space"))
        expect_buffer(d_x, (float[]){23, 20, 30}, CLBAKE_FLOAT);
    else
        assert_fails(err, CLBAKE_NO_KERNEL, "__opencl_c_generic_address_space");
    modern_cl_unguarded_subgroups(modern, clbake_range(1), d_x, &err);
    if (!program_may_use("__opencl_c_subgroups"))
        assert_fails(err, CLBAKE_NO_KERNEL, "needs __opencl_c_subgroups");
    assert_ok(err);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(what_optimisers_rewrite_stays_right),
        DEVICE_TEST(inline_helpers_and_called_kernels_are_defined),
        DEVICE_TEST(conversions_keep_their_sign_and_saturate),
        DEVICE_TEST(vendor_macros_are_off),
        DEVICE_TEST(feature_macros_are_the_devices),
        DEVICE_TEST(contraction_can_be_turned_off),
        DEVICE_TEST(work_item_functions_know_offsets_and_tall_grids),
        DEVICE_TEST(branches_read_their_own_images),
        DEVICE_TEST(constant_and_local_arguments_work),
        DEVICE_TEST(wide_vectors_and_old_spellings_reach_their_builtins),
        DEVICE_TEST(ordered_atomics_count_every_item),
        DEVICE_TEST(collectives_span_partial_warps),
        DEVICE_TEST(a_kernel_that_needs_more_spares_the_others),
    };
    return cmocka_run_group_tests(tests, set_up, close_device);
}
