// Which image AMD's and Intel's GPUs are given. The strings are those that their drivers report.
#include "../support/on_mock.h"

#define SPIRV image_of("spirv", 10, "spirv")
#define DEFAULTS SPIRV, image_of("spir", 15, "spir"), image_of("ptx", 50, "ptx")

static clb_image built_for(const char *kind, const char *architecture, const char *text)
{
    clb_image image = image_of(kind, 0, text);
    image.architecture = architecture;
    return image;
}

static void become(const char *platform, const char *name, const char *version, const char *il, const char *extensions)
{
    *driver = (mock_state){platform, version, "1", {il}, extensions, 64, .gpu = name};
    err = (clbake_error){0};
}

static void become_amd(const char *name)
{
    become("AMD Accelerated Parallel Processing", name, "OpenCL 2.0 ", "",
           "cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_fp16 cl_amd_media_ops cl_khr_subgroups");
}

static void become_intel(const char *platform, const char *name, const char *extensions)
{
    become(platform, name, "OpenCL 3.0 NEO ", "SPIR-V_1.2 ", format("cl_khr_fp16 cl_khr_spir %s", extensions));
}

TEST(a_code_object_needs_its_processor_and_each_setting_that_it_names)
{
    static const struct {
        const char *image, *device;
        bool runs;
    } cases[] = {
        {"gfx1030", "gfx1030", true},
        {"gfx1030", "gfx1031", false},
        {"gfx103", "gfx1030", false},
        {"gfx900", "gfx90", false},
        {"gfx1010", "gfx1010:xnack-", true},
        {"gfx90a", "gfx90a:sramecc+:xnack-", true},
        {"gfx90a", "gfx908:sramecc+:xnack-", false},
        {"gfx90a:xnack-", "gfx90a:sramecc+:xnack-", true},
        {"gfx90a:xnack+", "gfx90a:sramecc+:xnack-", false},
        {"gfx90a:sramecc+:xnack-", "gfx90a:sramecc+:xnack-", true},
        {"gfx90a:sramecc-:xnack-", "gfx90a:sramecc+:xnack-", false},
        {"gfx906:xnack-", "gfx906", false},
        {"gfx9-generic", "gfx906:sramecc+:xnack-", true},
        {"gfx9-generic:xnack+", "gfx90c:xnack-", false},
        {"gfx9-generic", "gfx90a:sramecc+:xnack-", false},
        {"gfx10-1-generic", "gfx1030", false},
        {"gfx10-3-generic", "gfx1035", true},
        {"gfx11-generic", "gfx1151", true},
        {"gfx12-generic", "gfx1201", true},
        {"gfx12-generic", "gfx1250", false},
        {"", "gfx1030", false},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        become_amd(cases[i].device);
        const char *loaded = loaded_from(BUNDLE(DEFAULTS, built_for("amd", cases[i].image, "object")), NULL);
        if (same(loaded, "object") != cases[i].runs || driver->loads != cases[i].runs)
            fail_msg("%s on %s gave '%s'", cases[i].image, cases[i].device, loaded);
    }
}

TEST(an_older_driver_that_refuses_a_generic_processor_gets_the_next)
{
    become_amd("gfx1030");
    clbake_bundle bundle = BUNDLE(built_for("amd", "gfx10-3-generic", "broken"), built_for("amd", "gfx1030", "exact"));
    assert_string_equal(loaded_from(bundle, NULL), "exact");
}

TEST(the_error_on_amd_names_the_target_to_add)
{
    become_amd("gfx90a:sramecc+:xnack-");
    loaded_from(BUNDLE(DEFAULTS), NULL);
    assert_fails(err, CLBAKE_NO_IMAGE, "build with --target gfx90a:sramecc+:xnack-.");
    become_amd("gfx1100");
    loaded_from(BUNDLE(built_for("amd", "gfx1030", "object")), NULL);
    assert_non_null(strstr(err.message, "it is for gfx1030"));
    assert_fails(err, CLBAKE_NO_IMAGE, "build with --target gfx1100.");
    become_amd("Ellesmere");
    loaded_from(BUNDLE(DEFAULTS), NULL);
    assert_fails(err, CLBAKE_NO_IMAGE, "build with --target native");
}

TEST(other_drivers_get_no_vendors_code)
{
    clbake_bundle bundle = BUNDLE(built_for("amd", "gfx1030", "object"), built_for("intel", "dg2", "archive"), SPIRV);
    become("rusticl", "gfx1030", "OpenCL 3.0 ", "SPIR-V_1.4", "");
    assert_string_equal(loaded_from(bundle, NULL), "spirv");
    become("rusticl", "Mesa Intel(R) Arc(tm) A770 Graphics (DG2)", "OpenCL 3.0 ", "SPIR-V_1.4", "");
    assert_string_equal(loaded_from(bundle, NULL), "spirv");
    become("Intel(R) OpenCL", NULL, "OpenCL 3.0 (Build 0)", "SPIR-V_1.4", ""); // the CPU runtime
    assert_string_equal(loaded_from(bundle, NULL), "spirv");
}

TEST(an_intel_gpu_gets_the_archive_that_it_takes_or_else_spirv)
{
    become_intel("Intel(R) OpenCL Graphics", "Intel(R) Arc(TM) A770 Graphics", "");
    clbake_load_info info;
    clb_image foreign = built_for("intel", "gen12lp", "broken");
    assert_string_equal(
        loaded_from(BUNDLE(DEFAULTS, foreign, built_for("intel", "dg2", "arc")), &(clbake_load_options){.info = &info}),
        "arc");
    assert_string_equal(info.image, "intel");
    assert_string_equal(loaded_from(BUNDLE(foreign, DEFAULTS), NULL), "spirv");
}

TEST(an_intel_archive_is_true_to_the_devices_features)
{
    clb_image with = built_for("intel", "gen9", "doubles"), without = built_for("intel", "gen9", "singles");
    with.features = "cl_khr_fp64";
    without.features = "!cl_khr_fp64";
    become_intel("Intel(R) OpenCL HD Graphics", "Intel(R) UHD Graphics 620 [0x5917]", "cl_khr_fp64");
    assert_string_equal(loaded_from(BUNDLE(without, with), NULL), "doubles");
    become_intel("Intel(R) OpenCL HD Graphics", "Intel(R) Iris(R) Xe Graphics [0x9a49]", "");
    assert_string_equal(loaded_from(BUNDLE(with, without), NULL), "singles");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MOCK_TEST(a_code_object_needs_its_processor_and_each_setting_that_it_names),
        MOCK_TEST(an_older_driver_that_refuses_a_generic_processor_gets_the_next),
        MOCK_TEST(the_error_on_amd_names_the_target_to_add),
        MOCK_TEST(other_drivers_get_no_vendors_code),
        MOCK_TEST(an_intel_gpu_gets_the_archive_that_it_takes_or_else_spirv),
        MOCK_TEST(an_intel_archive_is_true_to_the_devices_features),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
