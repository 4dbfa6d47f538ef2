// Properties of the bundle writer and reader, over seeded random bundles.
#include "../support/testing.h"
#include "bundle/stored.h"
#include "support/files.h"

static const char *random_bytes(uint64_t *seed, size_t size, unsigned lowest)
{
    unsigned char *bytes = allocate(size + 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(lowest + next_random(seed) % (256 - lowest));
    return (const char *)bytes;
}

static void fill_record(const clb_field *fields, void *record, uint64_t *seed)
{
    for (; fields->type != CLB_END; fields++) {
        void *value = (char *)record + fields->offset;
        if (fields->type == CLB_TEXT) {
            *(const char **)value = random_bytes(seed, next_random(seed) % 12, 1);
        } else if (fields->type == CLB_U32) {
            *(uint32_t *)value = (uint32_t)next_random(seed);
        } else if (fields->type == CLB_U64) {
            *(uint64_t *)value = next_random(seed);
        } else if (fields->type == CLB_PART) {
            size_t size = next_random(seed) % 40;
            *(clb_part *)value = (clb_part){.size = size, .data = random_bytes(seed, size, 0)};
        } else if (fields->type == CLB_RECORD) {
            fill_record(fields->inner, value, seed);
        } else {
            uint32_t count = *(uint32_t *)((char *)record + fields->count_offset) = next_random(seed) % 4;
            char *items = *(char **)value = allocate(count * fields->item_size);
            for (size_t i = 0; i < count; i++)
                fill_record(fields->inner, items + i * fields->item_size, seed);
        }
    }
}

static clb_bundle random_bundle(uint64_t seed)
{
    clb_bundle bundle = {0};
    fill_record(clb_bundle_fields, &bundle, &seed);
    bundle_set_signatures(&bundle, &(clb_signatures){0});
    for (uint32_t i = 0; i < bundle.image_count; i++)
        for (uint32_t k = 0; k < bundle.images[i].kernel_count; k++)
            bundle.images[i].kernels[k].module %= bundle.images[i].module_count + 1;
    return bundle;
}

TEST(what_is_written_is_read_back)
{
    for (uint64_t seed = 0; seed < 500; seed++) {
        clb_bundle made = random_bundle(seed);
        buffer bytes = bundle_bytes(&made);
        stored_bundle read;
        assert_true(bundle_parse(&read, bytes.data, bytes.size, NULL));
        assert_string_equal(read.bundle.name, made.name);
        assert_int_equal(read.bundle.image_count, made.image_count);
        for (uint32_t i = 0; i < made.image_count; i++) {
            assert_string_equal(read.bundle.images[i].features, made.images[i].features);
            assert_memory_equal(read.bundle.images[i].part.data, made.images[i].part.data, made.images[i].part.size);
        }
        buffer again = bundle_bytes(&read.bundle);
        assert_int_equal(again.size, bytes.size);
        assert_memory_equal(again.data, bytes.data, bytes.size);
    }
}

TEST(every_cut_and_every_flipped_bit_is_noticed)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        clb_bundle made = random_bundle(seed);
        buffer bytes = bundle_bytes(&made);
        stored_bundle read;
        for (size_t size = 0; size < bytes.size; size++)
            assert_false(bundle_parse(&read, memcpy(allocate(size), bytes.data, size), size, NULL));
        for (size_t bit = 0; bit < 8 * bytes.size; bit++) {
            ((unsigned char *)bytes.data)[bit / 8] ^= 1 << bit % 8;
            assert_false(bundle_parse(&read, bytes.data, bytes.size, NULL));
            ((unsigned char *)bytes.data)[bit / 8] ^= 1 << bit % 8;
        }
    }
}

TEST(a_newer_version_is_refused_by_name)
{
    clb_bundle made = random_bundle(1), opened;
    buffer bytes = bundle_bytes(&made);
    bytes.data[CLB_VERSION_AT] = 3;
    clbake_error err = {0};
    clb_bundle_open(&opened, &(clbake_bundle){.data = bytes.data, .size = bytes.size}, &err);
    clb_bundle_close(&opened);
    assert_fails(err, CLBAKE_NEWER_BUNDLE, "format version 3");
}

TEST(a_file_reads_like_memory)
{
    clb_bundle made = random_bundle(3), opened;
    for (uint64_t seed = 4; !made.image_count; seed++)
        made = random_bundle(seed);
    buffer bytes = bundle_bytes(&made);
    const char *path = scratch_path("random.clb");
    write_file(path, bytes.data, bytes.size);
    assert_true(clb_bundle_open(&opened, &(clbake_bundle){.path = path}, NULL));
    assert_true(made.image_count > 0 && opened.image_count == made.image_count);
    for (uint32_t i = made.image_count; i--;) {
        unsigned char *image = clb_bundle_read(&opened, &opened.images[i].part, NULL);
        assert_memory_equal(image, made.images[i].part.data, made.images[i].part.size);
        free(image);
    }
    clb_bundle_close(&opened);
    clbake_error err = {0};
    clb_bundle_open(&opened, &(clbake_bundle){.path = "/no/such.clb"}, &err);
    assert_fails(err, CLBAKE_UNREADABLE, "/no/such.clb");
    files_clean_up();
}

typedef struct grown {
    uint32_t first;
    const char *added;
    clb_hints more;
} grown;

TEST(records_can_grow_at_their_end)
{
    static const clb_field inner[] = {CLB_FIELD(CLB_U64, clb_hints, local_bytes), {0}};
    static const clb_field old[] = {CLB_FIELD(CLB_U32, grown, first), {0}};
    static const clb_field new[] = {
        CLB_FIELD(CLB_U32, grown, first), CLB_FIELD(CLB_TEXT, grown, added), CLB_RECORD_FIELD(grown, more, inner), {0}};
    record_writer out = {0};
    record_write(&out, new, &(grown){1, "text", {.local_bytes = 9}});
    record_write(&out, old, &(grown){2, "text", {.local_bytes = 9}});
    clb_reader in = {.at = (unsigned char *)out.records.data, .left = out.records.size};
    grown by_old = {0}, by_new = {0};
    assert_true(clb_read_record(&in, old, &by_old) && clb_read_record(&in, new, &by_new) && !in.left);
    assert_true(by_old.first == 1 && by_new.first == 2 && by_new.more.local_bytes == 0);
    assert_string_equal(by_new.added, "");
}

TEST(equal_modules_are_stored_once_and_a_missing_one_is_damage)
{
    clb_module module = {.part = {.size = 5000, .data = random_bytes(&(uint64_t){1}, 5000, 0)}};
    clb_kernel_entry kernel = {.name = "k", .module = 1};
    clb_image image = {.kernel_count = 1, .kernels = &kernel, .module_count = 1, .modules = &module};
    clb_bundle made = {.image_count = 2, .images = (clb_image[]){image, image}};
    buffer bytes = bundle_bytes(&made);
    stored_bundle read;
    assert_true(bundle_parse(&read, bytes.data, bytes.size, NULL));
    assert_true(bytes.size < 6000);
    assert_memory_equal(read.bundle.images[1].modules[0].part.data, module.part.data, module.part.size);
    kernel.module = 2;
    bytes = bundle_bytes(&made);
    assert_false(bundle_parse(&read, bytes.data, bytes.size, NULL));
}

int main(void)
{
    json_start();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_is_read_back),
        cmocka_unit_test(every_cut_and_every_flipped_bit_is_noticed),
        cmocka_unit_test(a_newer_version_is_refused_by_name),
        cmocka_unit_test(a_file_reads_like_memory),
        cmocka_unit_test(records_can_grow_at_their_end),
        cmocka_unit_test(equal_modules_are_stored_once_and_a_missing_one_is_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
