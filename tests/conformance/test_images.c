// Usage: test_images images.cl images.clb
#include "both_ways.h"

enum { PLACES = 256, READS = 32, MOST_VALUES = 4 * 7 * 5 * 4 };

static clbake_program *programs[2];

static const struct shape {
    const char *name;
    cl_mem_object_type type;
    size_t sides[3];
} shapes[] = {
    {"image1d", CL_MEM_OBJECT_IMAGE1D, {7}},       {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, {7, 5}},
    {"image2d", CL_MEM_OBJECT_IMAGE2D, {7, 5}},    {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, {7, 5, 4}},
    {"image3d", CL_MEM_OBJECT_IMAGE3D, {7, 5, 4}}, {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, {7}},
};

static const struct pixel_format {
    cl_image_format format;
    cl_int kind; // 0 for read_imagef, 1 for read_imagei, 2 for read_imageui
} formats[] = {
    {{CL_RGBA, CL_FLOAT}, 0},
    {{CL_RGBA, CL_UNORM_INT8}, 0},
    {{CL_BGRA, CL_UNORM_INT8}, 0},
    {{CL_ARGB, CL_UNORM_INT8}, 0},
    {{CL_R, CL_FLOAT}, 0},
    {{CL_A, CL_UNORM_INT16}, 0},
    {{CL_RA, CL_UNORM_INT8}, 0},
    {{CL_RG, CL_SNORM_INT8}, 0},
    {{CL_RGBA, CL_SIGNED_INT16}, 1},
    {{CL_R, CL_SIGNED_INT32}, 1},
    {{CL_RGBA, CL_UNSIGNED_INT8}, 2},
    {{CL_RGBA, CL_UNSIGNED_INT32}, 2},
};

// Random floats, whose bytes serve as well for the other formats.
static const float *random_values(size_t count)
{
    static uint64_t seed = 5;
    float *values = allocate(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = random_unit(&seed);
    return values;
}

static void check_reads(const char *kernel, cl_mem image, clbake_sampler sampler)
{
    size_t size = sizeof(cl_float4) * PLACES * READS;
    clbake_buffer d_places = clbake_upload(device, random_values(4 * (size_t)PLACES), PLACES * sizeof(cl_float4), &err);
    clbake_grid grid = clbake_range(PLACES);
    float *out[2];
    for (int way = 0; way < 2; way++) {
        clbake_buffer d_out = clbake_upload(device, out[way] = allocate(size), size, &err);
        clbake_arg args[] = {
            IMAGE_ARG(image), {CLBAKE_ARG_SAMPLER, &sampler, 0}, BUFFER_ARG(d_places), BUFFER_ARG(d_out)};
        clbake_launch(programs[way], kernel, &grid, args, 4, &err);
        clbake_download(d_out, out[way], &err);
    }
    assert_ok(err);
    assert_memory_not_equal(out[ONLINE], allocate(size), size);
    clbake_comparison found;
    if (!clbake_compare(out[OFFLINE], out[ONLINE], size / sizeof(float), &(clbake_tolerance){.absolute = 1e-5}, &found,
                        &err))
        fail_msg("%s, read %zu: %s", kernel, found.first.index / 4 % READS, err.message);
}

TEST(reads_agree_for_every_sampler)
{
    unsigned compared = 0;
    for (const struct shape *shape = shapes; shape->type != CL_MEM_OBJECT_IMAGE1D_BUFFER; shape++)
        for (size_t f = 0; formats[f].kind == 0; f++) {
            cl_mem image =
                make_image(shape->type, formats[f].format, shape->sides, CL_MEM_READ_ONLY, random_values(MOST_VALUES));
            if (!image)
                continue;
            cl_sampler sampler = clCreateSampler(clbake_info(device)->context, CL_TRUE, CL_ADDRESS_NONE + f % 5,
                                                 f % 2 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, NULL);
            check_reads(format("read_%s", shape->name), image, clbake_raw_sampler(sampler));
            check_reads(format("read_normalized_%s", shape->name), image, clbake_raw_sampler(sampler));
            clReleaseSampler(sampler);
            clReleaseMemObject(image);
            compared++;
        }
    assert_true(compared >= 10);
}

static bool check_copy(const struct shape *shape, const struct pixel_format *pixels)
{
    cl_mem from = make_image(shape->type, pixels->format, shape->sides, CL_MEM_READ_ONLY, random_values(MOST_VALUES));
    if (!from)
        return false;
    const size_t *side = shape->sides;
    clbake_grid grid = clbake_range3(side[0], side[1] ? side[1] : 1, side[2] ? side[2] : 1);
    float out[2][MOST_VALUES] = {0};
    static const float blank[MOST_VALUES];
    for (int way = 0; way < 2; way++) {
        cl_mem to = make_image(shape->type, pixels->format, side, CL_MEM_WRITE_ONLY, blank);
        clbake_launch(programs[way], format("copy_%s", shape->name), &grid,
                      (clbake_arg[]){IMAGE_ARG(from), IMAGE_ARG(to), VALUE_ARG(pixels->kind)}, 3, &err);
        assert_ok(err);
        read_image(to, side, out[way]);
        clReleaseMemObject(to);
    }
    clReleaseMemObject(from);
    assert_memory_not_equal(out[ONLINE], blank, sizeof blank);
    if (!clbake_compare(out[OFFLINE], out[ONLINE], sizeof blank, &(clbake_tolerance){.type = CLBAKE_UINT8}, NULL, &err))
        fail_msg("%s, format %zu: %s", shape->name, (size_t)(pixels - formats), err.message);
    return true;
}

TEST(writes_agree_for_every_format)
{
    unsigned compared = 0;
    for (size_t s = 0; s < LENGTH(shapes); s++)
        for (size_t f = 0; f < LENGTH(formats); f++)
            compared += check_copy(&shapes[s], &formats[f]);
    assert_true(compared >= 20);
}

int main(int argc, char **argv)
{
    if (argc != 3 || open_device(NULL))
        return 1;
    build_both_ways(programs, argv[1], argv[2]);
    const struct CMUnitTest tests[] = {DEVICE_TEST(reads_agree_for_every_sampler),
                                       DEVICE_TEST(writes_agree_for_every_format)};
    return cmocka_run_group_tests(tests, NULL, close_device);
}
