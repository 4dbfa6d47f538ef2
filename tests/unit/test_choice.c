// Which image a driver is given.
#include "../support/on_mock.h"
#include "driver/profile.h"

#include <pthread.h>

#define SPIRV image_of("spirv", 10, "spirv")
#define SPIR image_of("spir", 15, "spir")
#define PTX image_of("ptx", 50, "ptx")
#define SOURCE image_of("source", 0, "source")

static clb_image native_image(void)
{
    clb_profile profile;
    assert_string_equal(loaded_from(BUNDLE(SPIRV), NULL), "spirv"); // finds OpenCL
    assert_true(clb_profile_query(&profile, clb_system_opencl(NULL), mock_devices[0], NULL));
    clb_image native = image_of("native", 0, "native");
    native.driver = format("%s", profile.identity);
    clb_profile_free(&profile);
    return native;
}

static clb_image needing(const char *features, const char *text)
{
    clb_image image = image_of("spirv", 10, text);
    image.features = features;
    return image;
}

TEST(kinds_are_tried_in_order)
{
    clbake_load_info info;
    assert_string_equal(
        loaded_from(BUNDLE(SOURCE, SPIR, PTX, SPIRV, native_image()), &(clbake_load_options){.info = &info}), "native");
    assert_string_equal(info.image, "native");
    assert_string_equal(loaded_from(BUNDLE(SOURCE, SPIR, PTX, SPIRV), NULL), "spirv");
    assert_string_equal(loaded_from(BUNDLE(SOURCE, SPIR, PTX), NULL), "spir");
    assert_string_equal(loaded_from(BUNDLE(SOURCE, PTX), NULL), "source");
}

TEST(a_native_image_needs_the_same_driver_version)
{
    clbake_bundle bundle = BUNDLE(SPIRV, native_image());
    driver->driver_version = "2";
    assert_string_equal(loaded_from(bundle, NULL), "spirv");
}

TEST(nvidia_gets_its_cubin_or_ptx_and_never_spir)
{
    *driver =
        (mock_state){"NVIDIA CUDA",           "OpenCL 3.0", "580", {""}, "cl_khr_spir cl_nv_device_attribute_query", 64,
                     .compute_capability = 86};
    clbake_bundle bundle = BUNDLE(SPIRV, SPIR, PTX, image_of("cubin", 90, "hopper"), image_of("cubin", 80, "ampere"));
    assert_string_equal(loaded_from(bundle, NULL), "ampere");
    driver->compute_capability = 75;
    assert_string_equal(loaded_from(bundle, NULL), "ptx");
    driver->loads = 0;
    loaded_from(BUNDLE(SPIRV, SPIR), NULL);
    assert_fails(err, CLBAKE_NO_IMAGE, "build with --target ptx");
    assert_int_equal(driver->loads, 0);
}

TEST(a_driver_that_claims_il_and_refuses_it_gets_the_next)
{
    driver->refuses_il = true;
    assert_string_equal(loaded_from(BUNDLE(SPIRV, SPIR), NULL), "spir");
    loaded_from(BUNDLE(SPIRV, PTX), NULL);
    assert_non_null(strstr(err.message, "ptx: the driver does not take this kind"));
    assert_fails(err, CLBAKE_NO_IMAGE, "spirv: clCreateProgramWithIL failed on first mock: CL_INVALID_VALUE");
}

TEST(a_program_without_its_kernels_is_a_refusal)
{
    driver->builds_no_kernels = true;
    assert_string_equal(loaded_from(BUNDLE(SPIRV, SPIR), NULL), "spir");
}

TEST(before_opencl_2_1_il_goes_through_the_extension)
{
    driver->version = "OpenCL 1.2";
    assert_string_equal(loaded_from(BUNDLE(SPIRV), NULL), "spirv");
    assert_int_equal(driver->khr_loads, 1);
}

// The mock repeats an image up to its first zero byte: here, up to the first instruction's opcode.
TEST(wrap_hints_reach_only_drivers_that_read_them)
{
    static const char module[] = "the header of twenty"
                                 "G\0\3\0"
                                 "idid"
                                 "\x75\x11\0\0" // OpDecorate with NoSignedWrap
                                 "z\0\1\0";
    clb_image image = SPIRV;
    image.part = (clb_part){.size = sizeof module - 1, .data = module};
    assert_string_equal(loaded_from(BUNDLE(image), NULL), "the header of twentyG");
    driver->platform = "Unknown";
    assert_string_equal(loaded_from(BUNDLE(image), NULL), "the header of twentyz");
    driver->extensions = "cl_khr_spirv_no_integer_wrap_decoration";
    assert_string_equal(loaded_from(BUNDLE(image), NULL), "the header of twentyG");
}

TEST(requirements_are_checked_before_the_driver_sees_anything)
{
    loaded_from(BUNDLE(image_of("spirv", 14, "spirv"), image_of("spir", 19, "spir")), NULL);
    assert_non_null(strstr(err.message, "it is SPIR-V 1.4"));
    assert_fails(err, CLBAKE_NO_IMAGE, "it is LLVM 19 bitcode");
    driver->address_bits = 32;
    loaded_from(BUNDLE(SPIRV), NULL);
    assert_fails(err, CLBAKE_NO_IMAGE, "64-bit addresses");
    driver->address_bits = 64;
    driver->big_endian = true;
    loaded_from(BUNDLE(SPIRV), NULL);
    assert_fails(err, CLBAKE_NO_IMAGE, "byte order");
    assert_int_equal(driver->loads, 0);
}

TEST(only_the_variant_true_to_the_device_is_offered)
{
    clb_image lesser = needing("!cl_khr_fp64", "single"), half = needing("cl_khr_fp16 cl_khr_fp64", "half");
    assert_string_equal(loaded_from(BUNDLE(lesser, half, needing("cl_khr_fp64 !cl_khr_fp16", "double")), NULL),
                        "double");
    assert_string_equal(loaded_from(BUNDLE(needing("cl_khr_fp64 +cl_khr_fp16", "provided"), lesser), NULL), "provided");
    loaded_from(BUNDLE(needing("cl_khr_fp64", "broken"), lesser), NULL);
    assert_fails(err, CLBAKE_NO_IMAGE, "for devices without cl_khr_fp64");

    clb_image older = needing("", "older"), newer = needing("", "newer");
    older.opencl_below = newer.opencl_from = 200;
    assert_string_equal(loaded_from(BUNDLE(older, newer), NULL), "newer");
    driver->version = "OpenCL 1.2";
    assert_string_equal(loaded_from(BUNDLE(newer, older), NULL), "older");
}

TEST(an_extension_that_the_drivers_spirv_cannot_express_counts_as_absent)
{
    driver->extensions = "cl_khr_subgroup_shuffle";
    clb_image shuffles = needing("cl_khr_subgroup_shuffle", "shuffles");
    shuffles.format_version = 13;
    clbake_bundle bundle = BUNDLE(needing("!cl_khr_subgroup_shuffle", "without"), shuffles);
    assert_string_equal(loaded_from(bundle, NULL), "without");
    driver->il_versions[0] = "SPIR-V_1.3";
    assert_string_equal(loaded_from(bundle, NULL), "shuffles");
    loaded_from(BUNDLE(needing("!cl_khr_subgroup_shuffle", "without")), NULL);
    assert_fails(err, CLBAKE_NO_IMAGE, "for devices without cl_khr_subgroup_shuffle");
}

TEST(named_variants_are_chosen_by_name)
{
    clb_image small = needing("", "small"), large = needing("", "large");
    small.variant = "s";
    large.variant = "l";
    assert_string_equal(loaded_from(BUNDLE(small, large), NULL), "small");
    assert_string_equal(loaded_from(BUNDLE(small, large), &(clbake_load_options){.variant = "l"}), "large");
    loaded_from(BUNDLE(small, large), &(clbake_load_options){.variant = "m"});
    assert_fails(err, CLBAKE_NO_VARIANT, "It has: s l");
}

TEST(a_kind_can_be_forced_and_macros_come_too_late)
{
    setenv("CLBAKE_IMAGE", "spir", 1);
    assert_string_equal(loaded_from(BUNDLE(SPIRV, SPIR), NULL), "spir");
    loaded_from(BUNDLE(SPIRV), &(clbake_load_options){.image = "elf"});
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "not a kind of image");
    loaded_from(BUNDLE(SPIR), &(clbake_load_options){.build_options = "-w -D N=3"});
    assert_fails(err, CLBAKE_BAD_ARGUMENT, "-D cannot be given at load time");
}

TEST(no_damaged_image_reaches_the_driver)
{
    clbake_bundle bundle = BUNDLE(image_of("spirv", 10, "spirv text"), image_of("spir", 15, "spir text"));
    unsigned char *bytes = (unsigned char *)bundle.data;
    size_t spir_at = bundle.size - strlen("spir text"), spirv_at = spir_at - strlen("spirv text");
    for (size_t bit = 0; bit < 8 * bundle.size; bit++) {
        size_t at = bit / 8;
        bytes[at] ^= 1 << bit % 8;
        // Damage to an image that is not chosen goes unnoticed, since it is not read.
        assert_string_equal(loaded_from(bundle, NULL), at >= spir_at    ? "spirv text"
                                                       : at >= spirv_at ? "spir text"
                                                                        : "");
        bytes[at] ^= 1 << bit % 8;
        err = (clbake_error){0};
    }
    assert_false(driver->saw_damage);
}

TEST(a_missing_kernel_is_explained)
{
    clb_image half = needing("cl_khr_fp16", "half");
    half.kernels = &(clb_kernel_entry){.name = "halved"};
    half.kernel_count = 1;
    clbake_bundle bundle = BUNDLE(half, SPIRV);
    cl_program program = clbake_build(context, &bundle, NULL, &err);
    clbake_create_kernel(program, &bundle, "halved", &err);
    assert_fails(err, CLBAKE_NO_KERNEL, "needs cl_khr_fp16");
    clbake_create_kernel(program, &bundle, "misspelt", &err);
    assert_fails(err, CLBAKE_NO_KERNEL, "has no kernel 'misspelt'");
    clReleaseProgram(program);
}

TEST(each_device_of_a_context_gets_its_own_image)
{
    driver->il_versions[1] = "";
    clbake_bundle bundle = BUNDLE(SPIRV, SPIR);
    cl_program program = clbake_build(context, &bundle, NULL, &err);
    assert_ok(err);
    for (int i = 0; i < 2; i++) {
        char image[MOCK_IMAGE_SIZE];
        clGetProgramBuildInfo(program, mock_devices[i], CL_PROGRAM_BUILD_LOG, sizeof image, image, NULL);
        assert_string_equal(image, i ? "binary of spir" : "binary of spirv");
    }
    clReleaseProgram(program);
}

enum { THREADS = 16, ROUNDS = 50 };

static void *load_many(void *bundle)
{
    for (int round = 0; round < ROUNDS; round++) {
        cl_program program = clbake_build(context, bundle, NULL, NULL);
        if (!program)
            return NULL;
        clReleaseProgram(program);
    }
    return bundle;
}

TEST(many_threads_load_at_once)
{
    clbake_bundle bundle = BUNDLE(SPIRV);
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++)
        assert_int_equal(pthread_create(&threads[t], NULL, load_many, &bundle), 0);
    for (int t = 0; t < THREADS; t++) {
        void *result = NULL;
        pthread_join(threads[t], &result);
        assert_non_null(result);
    }
    assert_int_equal(driver->loads, THREADS * ROUNDS);
}

int main(void)
{
    // The threads go first, so that they race to find OpenCL too.
    const struct CMUnitTest tests[] = {
        MOCK_TEST(many_threads_load_at_once),
        MOCK_TEST(kinds_are_tried_in_order),
        MOCK_TEST(a_native_image_needs_the_same_driver_version),
        MOCK_TEST(nvidia_gets_its_cubin_or_ptx_and_never_spir),
        MOCK_TEST(a_driver_that_claims_il_and_refuses_it_gets_the_next),
        MOCK_TEST(a_program_without_its_kernels_is_a_refusal),
        MOCK_TEST(before_opencl_2_1_il_goes_through_the_extension),
        MOCK_TEST(wrap_hints_reach_only_drivers_that_read_them),
        MOCK_TEST(requirements_are_checked_before_the_driver_sees_anything),
        MOCK_TEST(only_the_variant_true_to_the_device_is_offered),
        MOCK_TEST(an_extension_that_the_drivers_spirv_cannot_express_counts_as_absent),
        MOCK_TEST(named_variants_are_chosen_by_name),
        MOCK_TEST(a_kind_can_be_forced_and_macros_come_too_late),
        MOCK_TEST(no_damaged_image_reaches_the_driver),
        MOCK_TEST(a_missing_kernel_is_explained),
        MOCK_TEST(each_device_of_a_context_gets_its_own_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
