// Which device is the default, among made-up ones.
#include "../support/on_mock.h"
#include "load/expected.h"

static clb_found_device made_up(const char *platform, cl_device_type type, const char *il_versions, unsigned bits)
{
    clb_profile profile = {.name = strdup(platform),
                           .version = strdup("OpenCL 3.0"),
                           .driver_version = strdup("1"),
                           .platform_name = strdup(platform),
                           .platform_version = strdup("OpenCL 3.0"),
                           .il_versions = strdup(il_versions),
                           .features = strdup(""),
                           .type = type,
                           .address_bits = bits,
                           .little_endian = true,
                           .compute_capability = type == CL_DEVICE_TYPE_GPU ? 90 : 0};
    assert_true(clb_profile_complete(&profile, NULL));
    return (clb_found_device){.profile = profile};
}

#define NVIDIA made_up("NVIDIA CUDA", CL_DEVICE_TYPE_GPU, "", 64)
#define AMD made_up("AMD Accelerated Parallel Processing", CL_DEVICE_TYPE_GPU, "", 64)
#define CPU made_up("Intel(R) OpenCL", CL_DEVICE_TYPE_CPU, "SPIR-V_1.2", 64)
#define SPIRV image_of("spirv", 10, "spirv")
#define PTX image_of("ptx", 50, "ptx")

// The better of the two, which must not depend on their order.
static const char *better(clb_found_device a, clb_found_device b, const clbake_bundle *bundle)
{
    const char *names[2];
    for (int swapped = 0; swapped < 2; swapped++) {
        clb_device_list list = {.devices = (clb_found_device[]){swapped ? b : a, swapped ? a : b}, .count = 2};
        assert_true(clb_judge_devices(&list, bundle, NULL));
        names[swapped] = format("%s", clb_devices_select(&list, NULL, NULL)->profile.name);
    }
    assert_string_equal(names[0], names[1]);
    clb_profile_free(&a.profile);
    clb_profile_free(&b.profile);
    return names[0];
}

TEST(a_cards_own_driver_beats_those_on_top_of_it)
{
    static const char *const indirect[] = {"OpenCLOn12", "Portable Computing Language", "clvk"};
    for (size_t i = 0; i < LENGTH(indirect); i++)
        assert_string_equal(better(made_up(indirect[i], CL_DEVICE_TYPE_GPU, "SPIR-V_1.2", 64), NVIDIA, NULL),
                            "NVIDIA CUDA");
}

TEST(a_device_that_loads_nothing_comes_last)
{
    clbake_bundle usual = BUNDLE(SPIRV, PTX), portable = BUNDLE(SPIRV), text = BUNDLE(image_of("source", 0, "source"));
    assert_string_equal(better(AMD, CPU, NULL), "Intel(R) OpenCL");
    assert_string_equal(better(made_up("clvk", CL_DEVICE_TYPE_GPU, "SPIR-V_1.2", 32), CPU, NULL), "Intel(R) OpenCL");
    assert_string_equal(better(AMD, CPU, &usual), "Intel(R) OpenCL");
    assert_string_equal(better(AMD, CPU, &text), "AMD Accelerated Parallel Processing");
    assert_string_equal(better(NVIDIA, CPU, &usual), "NVIDIA CUDA");
    assert_string_equal(better(NVIDIA, CPU, &portable), "Intel(R) OpenCL");
}

TEST(embedded_bundles_count_until_they_are_forgotten)
{
    clbake_bundle usual = BUNDLE(SPIRV, PTX), portable = BUNDLE(SPIRV);
    clbake_expect(&portable);
    clbake_expect(&usual);
    assert_string_equal(better(NVIDIA, CPU, NULL), "Intel(R) OpenCL");
    assert_string_equal(better(NVIDIA, CPU, &usual), "NVIDIA CUDA");
    clbake_forget(&portable);
    assert_string_equal(better(NVIDIA, CPU, NULL), "NVIDIA CUDA");
    clbake_forget(&usual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cards_own_driver_beats_those_on_top_of_it),
        cmocka_unit_test(a_device_that_loads_nothing_comes_last),
        cmocka_unit_test(embedded_bundles_count_until_they_are_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
