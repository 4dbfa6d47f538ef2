// Loading a program's modules as its kernels are launched, and what a launch gives the driver.
#include "../support/on_mock.h"
#include "base/hash.h"
#include "launch/tuned.h"
#include "support/files.h"

static clbake_device *device;

static int open_mock(void **state)
{
    return reset_mock(state) || !(device = clbake_open(NULL, &err));
}

static int close_mock(void **state)
{
    (void)state;
    clbake_close(device);
    return 0;
}
#define OPEN_TEST(name) cmocka_unit_test_setup_teardown(name, open_mock, close_mock)

// Its whole program is the kind's name, and all is proved of its kernels.
static clb_image in_modules(const char *kind, const char *first, const char *second)
{
    clb_image image = image_of(kind, same(kind, "spirv") ? 10 : 15, kind);
    image.kernels = allocate(2 * sizeof *image.kernels);
    image.modules = allocate((image.module_count = 2) * sizeof *image.modules);
    for (uint32_t i = 0; i < 2; i++) {
        const char *text = i ? second : first;
        image.kernels[i] = (clb_kernel_entry){.name = i ? "second" : "first", .facts = {1, 1, 1, ""}, .module = i + 1};
        image.modules[i].part = (clb_part){.size = strlen(text), .data = text};
    }
    return image;
}

static clbake_program *load(clbake_bundle bundle)
{
    clbake_program *program = clbake_load(device, &bundle, NULL, &err);
    memset((void *)bundle.data, 0, bundle.size); // it may be read only during the call
    return program;
}

// The image that the kernel came from, or "" on failure.
static const char *launch_on(clbake_program *program, const char *kernel, clbake_grid grid)
{
    return clbake_launch(program, kernel, &grid, NULL, 0, &err) ? driver->launched : "";
}

static const char *launch(clbake_program *program, const char *kernel)
{
    return launch_on(program, kernel, clbake_range(64));
}

TEST(a_module_is_loaded_once_when_its_kernel_is_launched)
{
    clbake_program *program = load(BUNDLE(in_modules("spirv", "one", "two")));
    assert_int_equal(driver->loads, 0);
    assert_string_equal(launch(program, "second"), "two");
    assert_string_equal(launch(program, "second"), "two");
    assert_int_equal(driver->loads, 1);
    assert_non_null(clbake_program_handle(program));
    assert_string_equal(launch(program, "first"), "spirv");
    assert_int_equal(driver->loads, 2);
    assert_string_equal(loaded_from(BUNDLE(in_modules("spirv", "one", "two")), NULL), "spirv");
}

// How many programs the driver has been given once `launched` of a bundle's 20 kernels have run.
static unsigned loads_after(uint32_t launched, const char *platform, const char *kind)
{
    enum { KERNELS = 20 };
    driver->platform = platform;
    clbake_close(device);
    device = clbake_open(NULL, &err);
    clb_image image = image_of(kind, 10, "whole");
    image.driver = device->profile.identity;
    image.kernels = allocate((image.kernel_count = KERNELS) * sizeof *image.kernels);
    image.modules = allocate((image.module_count = KERNELS) * sizeof *image.modules);
    strings names = {0};
    for (uint32_t k = 0; k < KERNELS; k++) {
        PUSH(&names, format("kernel%c", 'a' + k));
        image.kernels[k] = (clb_kernel_entry){.name = names.items[k], .facts = {1, 1, 1, ""}, .module = k + 1};
        image.modules[k].part = (clb_part){.size = strlen(names.items[k]), .data = names.items[k]};
    }
    driver->kernels = strings_join(names, ";");
    driver->loads = 0;
    clbake_program *program = load(BUNDLE(image));
    for (uint32_t k = 0; k < launched && k < names.count; k++) {
        const char *from = launch(program, names.items[k]);
        assert_true(same(from, names.items[k]) || same(from, "whole"));
    }
    return driver->loads;
}

TEST(a_large_native_image_is_loaded_whole_once_a_few_kernels_were_needed)
{
    assert_int_equal(loads_after(3, "Intel(R) OpenCL", "native"), 3);
    assert_int_equal(loads_after(20, "Intel(R) OpenCL", "spirv"), 20);
    assert_int_equal(loads_after(20, "Intel(R) OpenCL", "native"), 4);
    assert_int_equal(loads_after(20, "Portable Computing Language", "native"), 20);
}

TEST(a_file_may_go_once_it_is_loaded)
{
    clbake_bundle bundle = BUNDLE(in_modules("spirv", "one", "two"));
    const char *path = scratch_path("modules.clb");
    write_file(path, bundle.data, bundle.size);
    clbake_program *program = clbake_load(device, &(clbake_bundle){.path = path}, NULL, &err);
    assert_int_equal(fclose(fopen(path, "w")), 0);
    assert_string_equal(launch(program, "first"), "one");
}

TEST(a_module_that_fails_gives_way_to_the_next_image)
{
    static const char *const faults[] = {"broken", "barren", "damaged"};
    for (size_t i = 0; i < LENGTH(faults); i++) {
        clbake_bundle bundle = BUNDLE(in_modules("spirv", faults[i], "two"), in_modules("spir", "three", "four"));
        char *damaged = memmem(bundle.data, bundle.size, "damaged", strlen("damaged"));
        if (damaged)
            *damaged = '!';
        clbake_program *program = load(bundle);
        assert_string_equal(launch(program, "first"), "three");
        assert_string_equal(clbake_program_info(program).image, "spir");
        assert_string_equal(launch(program, "second"), "two");
    }
    assert_false(driver->saw_damage);
    launch(load(BUNDLE(in_modules("spirv", "broken one", ""), in_modules("spir", "broken two", ""))), "first");
    assert_non_null(strstr(err.message, "broken one"));
    assert_fails(err, CLBAKE_NO_IMAGE, "broken two");
}

TEST(kernels_that_may_share_a_variable_come_from_one_program)
{
    clb_image image = in_modules("spirv", "one", "two"), next = in_modules("spir", "three", "four");
    image.kernels[0].facts.writes_only_arguments = next.kernels[0].facts.writes_only_arguments = 0;
    assert_string_equal(launch(load(BUNDLE(image)), "first"), "spirv");

    // The first image lacks one of them, so it can serve neither.
    image.kernels[1].facts.writes_only_arguments = next.kernels[1].facts.writes_only_arguments = 0;
    image.kernels[1].omitted = "it prints";
    clbake_program *program = load(BUNDLE(image, next));
    assert_string_equal(launch(program, "first"), "spir");
    assert_string_equal(launch(program, "second"), "spir");
    program = load(BUNDLE(image, image_of("source", 0, "source")));
    assert_string_equal(launch(program, "first"), "spirv");
    launch(program, "second");
    assert_fails(err, CLBAKE_NO_KERNEL, "it prints");
}

TEST(a_kernel_that_one_image_lacks_comes_from_the_next)
{
    clb_image lacking = in_modules("spirv", "one", "two"), next = in_modules("spir", "three", "four");
    lacking.kernels[1].omitted = "it prints";
    assert_string_equal(loaded_from(BUNDLE(lacking, next), NULL), "spir");
    assert_string_equal(loaded_from(BUNDLE(lacking), NULL), "spirv");
    clbake_program *program = load(BUNDLE(lacking, next));
    assert_string_equal(launch(program, "first"), "one");
    assert_string_equal(launch(program, "second"), "four");
}

TEST(the_facts_are_those_of_the_image_that_served)
{
    clbake_program *program = load(BUNDLE(in_modules("spirv", "broken", "two"), image_of("source", 0, "source")));
    launch(program, "first");
    assert_fails(err, CLBAKE_BAD_RANGE, "clbake_in_groups");
    assert_string_equal(launch_on(program, "first", clbake_powers_of_two(clbake_range(1000), 256)), "source");
    assert_int_equal(driver->local, 8);
    assert_string_equal(launch(program, "second"), "two");
}

TEST(a_tuned_size_outlasts_its_device_but_one_from_0_1_0_is_not_used)
{
    setenv("CLBAKE_CACHE", scratch_path("cache"), 1);
    clbake_close(device);
    device = clbake_open(NULL, &err);
    clb_image image = in_modules("spirv", "one", "two");
    image.kernels[0].module = 0;
    // As 0.1.0 stored groups of 2 for this kernel, in ranges of 64 to 127 items.
    uint64_t code = clb_hash_text("first", clb_hash_text("", clb_hash("spirv", strlen("spirv"), 0)));
    const char *key = format("local size %llx 70000 %s", (unsigned long long)code, device->profile.identity);
    assert_true(clb_cache_put(&device->driver.settings.cache, key, (unsigned char[12]){2, [4] = 1, [8] = 1}, 12));
    clbake_program *program = load(BUNDLE(image));
    launch(program, "first");
    assert_int_equal(driver->local, 64);

    clbake_grid grid = clbake_range(64);
    clb_tuned_put(device, &program->kernels[0], &grid, (clb_preference){.form = CLB_PLAIN_FORM, .local = {4, 1, 1}});
    clbake_close(device);
    device = clbake_open(NULL, &err);
    launch(load(BUNDLE(image)), "first");
    assert_int_equal(driver->local, 4);
}

TEST(the_driver_chooses_for_its_own_build_unless_it_sees_local_memory)
{
    assert_string_equal(
        launch_on(clbake_load_source(device, "text", NULL, &err), "first", clbake_guarded(clbake_range(1009))), "text");
    assert_true(driver->local == 0 && driver->global == 1009);
    driver->local_bytes = 1;
    launch(clbake_load_source(device, "text", NULL, &err), "first");
    assert_fails(err, CLBAKE_BAD_RANGE, "it has local memory");
}

TEST(a_launch_that_gives_an_event_is_flushed)
{
    clbake_program *program = load(BUNDLE(in_modules("spirv", "one", "two")));
    launch(program, "first");
    assert_int_equal(driver->flushes, 0);
    launch_on(program, "first", (clbake_grid){.dimensions = 1, .global = {64}, .event = &(cl_event){NULL}});
    assert_int_equal(driver->flushes, 1);
}

static unsigned builds_seen;

static cl_int CL_API_CALL count_build(cl_program program, cl_uint count, const cl_device_id *devices,
                                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    builds_seen++;
    return clBuildProgram(program, count, devices, options, notify, user);
}

TEST(loading_uses_the_table_and_the_settings_that_it_is_given)
{
    setenv("CLBAKE_IMAGE", "spirv", 1);
    cl_icd_dispatch table = *clb_system_opencl(NULL);
    table.clBuildProgram = count_build;
    clb_driver below = {&table, {.image = "spir"}};
    clb_profile profile;
    assert_true(clb_profile_query(&profile, &table, mock_devices[0], NULL));
    clbake_bundle bundle = BUNDLE(in_modules("spirv", "one", "two"), in_modules("spir", "three", "four"));
    clb_code code;
    clb_found_kernel found = {0};
    assert_true(clb_code_open(&code, &(clb_destination){&below, context, mock_devices, 1, &profile}, &bundle,
                              &(clbake_load_options){0}, NULL) &&
                clb_code_kernel(&code, "second", &found, NULL));
    assert_string_equal(clb_code_info(&code).image, "spir");
    assert_non_null(clb_code_module(&code, found.from, 1, NULL));
    assert_null(clb_code_module(&code, found.from, 3, NULL));
    assert_int_equal(builds_seen, 2);
    clReleaseKernel(found.handle);
    clb_code_close(&code);
    clb_profile_free(&profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OPEN_TEST(a_module_is_loaded_once_when_its_kernel_is_launched),
        OPEN_TEST(a_large_native_image_is_loaded_whole_once_a_few_kernels_were_needed),
        OPEN_TEST(a_file_may_go_once_it_is_loaded),
        OPEN_TEST(a_module_that_fails_gives_way_to_the_next_image),
        OPEN_TEST(kernels_that_may_share_a_variable_come_from_one_program),
        OPEN_TEST(a_kernel_that_one_image_lacks_comes_from_the_next),
        OPEN_TEST(the_facts_are_those_of_the_image_that_served),
        OPEN_TEST(a_tuned_size_outlasts_its_device_but_one_from_0_1_0_is_not_used),
        OPEN_TEST(the_driver_chooses_for_its_own_build_unless_it_sees_local_memory),
        OPEN_TEST(a_launch_that_gives_an_event_is_flushed),
        OPEN_TEST(loading_uses_the_table_and_the_settings_that_it_is_given),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    files_clean_up();
    return failed;
}
