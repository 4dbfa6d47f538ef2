// The cache, behind a mock that passes for a driver that is worth caching for.
#include "../support/on_mock.h"
#include "base/cache.h"
#include "support/files.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

static const char *folder;
static clb_cache cache;

static int fresh_cache(void **state)
{
    if (reset_mock(state))
        return 1;
    driver->platform = "Intel(R) OpenCL";
    folder = format("%s/nested", scratch_path("cache"));
    unsetenv("CLBAKE_CACHE_MB");
    setenv("CLBAKE_CACHE", folder, 1);
    cache = clb_cache_from_environment();
    return 0;
}
#define CACHE_TEST(name) cmocka_unit_test_setup(name, fresh_cache)

static const char *load(const char *text)
{
    return loaded_from(BUNDLE(image_of("spirv", 10, text)), NULL);
}

static strings entries(void)
{
    glob_t found = {0};
    strings paths = {0};
    glob(format("%s/*", folder), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        PUSH(&paths, format("%s", found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

static const char *only_entry(void)
{
    strings paths = entries();
    assert_int_equal(paths.count, 1);
    return paths.count ? paths.items[0] : "";
}

TEST(the_second_load_is_the_drivers_binary)
{
    clbake_load_info info;
    assert_string_equal(load("code"), "code");
    assert_string_equal(loaded_from(BUNDLE(image_of("spirv", 10, "code")), &(clbake_load_options){.info = &info}),
                        "binary of code");
    assert_true(info.cached);
    struct stat status;
    assert_true(stat(only_entry(), &status) == 0 && (status.st_mode & 0777) == 0600);
    assert_true(stat(folder, &status) == 0 && (status.st_mode & 0777) == 0700);
}

TEST(the_key_covers_image_options_and_driver)
{
    load("code");
    assert_string_equal(load("edit"), "edit");
    assert_string_equal(
        loaded_from(BUNDLE(image_of("spirv", 10, "code")), &(clbake_load_options){.build_options = "-cl-mad-enable"}),
        "code");
    driver->driver_version = "2";
    assert_string_equal(load("code"), "code");
}

TEST(drivers_with_their_own_cache_are_left_to_it)
{
    driver->platform = "Portable Computing Language";
    load("code");
    assert_string_equal(load("code"), "code");
    assert_int_equal(entries().count, 0);
}

TEST(the_drivers_of_phones_get_a_cache)
{
    static const char *const platforms[] = {"ARM Platform", "QUALCOMM Snapdragon(TM)"};
    for (size_t i = 0; i < LENGTH(platforms); i++) {
        driver->platform = platforms[i];
        assert_string_equal(load("code"), "code");
        assert_string_equal(load("code"), "binary of code");
    }
}

TEST(the_language_options_reach_the_driver_with_a_cached_binary_too)
{
    clb_image image = image_of("spirv", 10, "code");
    image.options = "-x spir -cl-std=CL3.0 -cl-uniform-work-group-size";
    loaded_from(BUNDLE(image), NULL);
    assert_string_equal(driver->options, image.options);
    assert_string_equal(loaded_from(BUNDLE(image), NULL), "binary of code");
    assert_string_equal(driver->options, "-cl-std=CL3.0 -cl-uniform-work-group-size");
}

TEST(a_damaged_entry_is_a_miss_and_is_mended)
{
    load("code");
    buffer sound = read_file(only_entry(), SIZE_MAX);
    for (size_t size = 0; size < sound.size; size++) {
        write_file(only_entry(), sound.data, size);
        assert_string_equal(load("code"), "code");
    }
    for (size_t bit = 0; bit < 8 * sound.size; bit++) {
        buffer flipped = read_file(only_entry(), SIZE_MAX);
        ((unsigned char *)flipped.data)[bit / 8] ^= 1 << bit % 8;
        write_file(only_entry(), flipped.data, flipped.size);
        assert_string_equal(load("code"), "code");
    }
    assert_string_equal(load("code"), "binary of code");
    assert_false(driver->saw_damage);
}

TEST(failures_are_not_remembered)
{
    load("broken");
    assert_fails(err, CLBAKE_NO_IMAGE, "CL_BUILD_PROGRAM_FAILURE");
    assert_int_equal(entries().count, 0);
    assert_string_equal(load("fixed"), "fixed");
    driver->refuses_own_binaries = true;
    assert_string_equal(load("fixed"), "fixed");
}

TEST(a_kill_during_a_write_leaves_the_old_value_or_the_new)
{
    enum { SIZE = 1 << 20 };
    char *values[2] = {memset(allocate(SIZE), 'a', SIZE), memset(allocate(SIZE), 'b', SIZE)};
    assert_true(clb_cache_put(&cache, "key", values[0], SIZE));
    for (unsigned round = 0; round < 30; round++) {
        pid_t writer = fork();
        if (writer == 0)
            for (unsigned i = 0;; i++)
                clb_cache_put(&cache, "key", values[i % 2], SIZE);
        usleep(500 + 137 * round);
        kill(writer, SIGKILL);
        waitpid(writer, NULL, 0);
        size_t size = 0;
        unsigned char *value = clb_cache_get(&cache, "key", &size);
        assert_true(value && size == SIZE &&
                    (memcmp(value, values[0], SIZE) == 0 || memcmp(value, values[1], SIZE) == 0));
        free(value);
    }
    // What the dead writers left is swept up once it is old.
    strings left = entries();
    FOR_EACH (path, left)
        utime(*path, &(struct utimbuf){1, 1});
    assert_int_equal(clb_cache_trim(&cache, UINT64_MAX).entries, 1);
}

TEST(many_processes_share_an_empty_cache)
{
    enum { PROCESSES = 32 };
    for (int i = 0; i < PROCESSES; i++)
        if (fork() == 0)
            _exit(!strstr(load("code"), "code") || !same(load("code"), "binary of code"));
    for (int i = 0; i < PROCESSES; i++) {
        int status = 1;
        wait(&status);
        assert_int_equal(status, 0);
    }
    assert_int_equal(entries().count, 1);
}

TEST(the_size_is_bounded_and_other_files_are_spared)
{
    enum { SIZE = 300 << 10 };
    setenv("CLBAKE_CACHE_MB", "1", 1);
    cache = clb_cache_from_environment();
    const char *value = allocate(4 * (size_t)SIZE), *notes = format("%s/notes.txt", folder);
    size_t size = 0;
    for (int i = 0; i < 8; i++) {
        assert_true(clb_cache_put(&cache, format("%d", i), value, SIZE));
        write_file(notes, value, SIZE);
        usleep(20000); // file times are coarse
        unsigned char *favourite = clb_cache_get(&cache, "0", &size);
        assert_non_null(favourite);
        free(favourite);
    }
    assert_false(clb_cache_put(&cache, "too large", value, 4 * (size_t)SIZE));
    assert_int_equal(clb_cache_trim(&cache, UINT64_MAX).entries, 3);
    assert_int_equal(clb_cache_trim(&cache, 0).entries, 0);
    assert_string_equal(only_entry(), notes);
}

TEST(an_unusable_folder_means_only_a_miss)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max});
    const char *when_full = load("code");
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_string_equal(when_full, "code");
    assert_int_equal(entries().count, 0);
    setenv("CLBAKE_CACHE", "/proc/no/such/folder", 1);
    assert_string_equal(load("code"), "code");
    assert_string_equal(load("code"), "code");
}

TEST(what_others_could_have_written_is_not_trusted)
{
    load("code");
    chmod(only_entry(), 0666);
    assert_string_equal(load("code"), "code");
    if (chown(folder, geteuid() + 1, (gid_t)-1) != 0)
        skip(); // only root can give a folder away
    assert_string_equal(load("code"), "code");
    assert_string_equal(load("more"), "more");
    assert_int_equal(entries().count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CACHE_TEST(the_second_load_is_the_drivers_binary),
        CACHE_TEST(the_key_covers_image_options_and_driver),
        CACHE_TEST(drivers_with_their_own_cache_are_left_to_it),
        CACHE_TEST(the_drivers_of_phones_get_a_cache),
        CACHE_TEST(the_language_options_reach_the_driver_with_a_cached_binary_too),
        CACHE_TEST(a_damaged_entry_is_a_miss_and_is_mended),
        CACHE_TEST(failures_are_not_remembered),
        CACHE_TEST(a_kill_during_a_write_leaves_the_old_value_or_the_new),
        CACHE_TEST(many_processes_share_an_empty_cache),
        CACHE_TEST(the_size_is_bounded_and_other_files_are_spared),
        CACHE_TEST(an_unusable_folder_means_only_a_miss),
        CACHE_TEST(what_others_could_have_written_is_not_trusted),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    files_clean_up();
    return failed;
}
