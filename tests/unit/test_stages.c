// What the compiler's stages exchange, and what is decided at load.
#include "../support/testing.h"

#include "load/late.h"
#include "model/lowered.h"

TEST(a_message_is_read_back_whole_or_not_at_all)
{
    kernel_report kernel = {.entry = {.name = "k", .omitted = "why"}, .uses = UINT64_MAX - 1};
    analysis sent = {.kernels = {&kernel, 1}, .slices = {&(clb_part){.size = 3, .data = "a\0b"}, 1}}, got = {0};
    buffer bytes = message_encode(analysis_fields, &sent);
    assert_true(message_decode(analysis_fields, &got, bytes));
    assert_true(got.kernels.items[0].uses == UINT64_MAX - 1);
    assert_string_equal(got.kernels.items[0].entry.omitted, "why");
    assert_memory_equal(got.slices.items[0].data, "a\0b", 3);
    for (size_t size = 0; size < bytes.size; size++)
        assert_false(message_decode(analysis_fields, &(analysis){0}, (buffer){bytes.data, size, 0}));
}

TEST(a_message_with_a_field_too_few_or_too_many_is_refused)
{
    const clb_field shorter[] = {place_fields[0], place_fields[1], {0}};
    const place sent = {"k.cl", 1, 2};
    assert_false(message_decode(place_fields, &(place){0}, message_encode(shorter, &sent)));
    assert_false(message_decode(shorter, &(place){0}, message_encode(place_fields, &sent)));
}

TEST(a_constant_is_written_at_any_bit_and_never_outside_the_code)
{
    unsigned char code[16];
    for (uint64_t offset = 0; offset <= 64; offset++) {
        memset(code, 0xFF, sizeof code);
        assert_true(clb_fill_site(&(clb_site){.offset = offset}, 1, code, sizeof code));
        for (uint64_t bit = 0; bit < 8 * sizeof code; bit++)
            assert_int_equal(code[bit / 8] >> bit % 8 & 1, bit <= offset || bit >= offset + 64);
    }
    assert_true(clb_fill_site(&(clb_site){.is_text = true}, 0xABC, code, sizeof code));
    assert_memory_equal(code, "0000000000000abc", sizeof code);
    assert_false(clb_fill_site(&(clb_site){.offset = 65}, 1, code, sizeof code));
    assert_false(clb_fill_site(&(clb_site){.offset = 8, .is_text = true}, 1, code, sizeof code));
    assert_false(clb_fill_site(&(clb_site){.offset = UINT64_MAX - 7}, 1, code, sizeof code));
}

TEST(a_driver_is_told_only_a_language_version_that_it_has)
{
    static const struct {
        unsigned version;
        const char *expected;
    } devices[] = {{310, "-cl-mad-enable -cl-std=CL3.0 -cl-uniform-work-group-size"},
                   {210, "-cl-mad-enable -cl-std=CL2.0 -cl-uniform-work-group-size"},
                   {120, "-cl-mad-enable"}};
    for (size_t i = 0; i < LENGTH(devices); i++) {
        char options[] = "-cl-mad-enable -cl-std=CL2.0 -cl-uniform-work-group-size";
        clb_fit_standard(options, &(clb_profile){.opencl_version = devices[i].version});
        assert_string_equal(strings_join(split(options, " "), " "), devices[i].expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_is_read_back_whole_or_not_at_all),
        cmocka_unit_test(a_message_with_a_field_too_few_or_too_many_is_refused),
        cmocka_unit_test(a_constant_is_written_at_any_bit_and_never_outside_the_code),
        cmocka_unit_test(a_driver_is_told_only_a_language_version_that_it_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
