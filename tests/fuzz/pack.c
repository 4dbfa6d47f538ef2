// The readers of packs and recorded builds, and the scanning of a source, which runs inside other people's programs.
#include "layer/format/pack.h"
#include "base/hash.h"
#include "format/bundle.h"
#include "fuzz.h"
#include "packs/logs.h"
#include "packs/macros.h"

#include <sys/mman.h>
#include <unistd.h>

// Mends the size and the checksum that mutation broke, so that the fuzzer gets past them.
static int file_of(const uint8_t *data, size_t size)
{
    unsigned char *bytes = (unsigned char *)copy_of_input(data, size);
    size_t index_size = size >= CLB_HEADER_SIZE ? clb_get_le(bytes + CLB_INDEX_SIZE_AT, 4) : SIZE_MAX;
    if (index_size != SIZE_MAX && index_size <= size - CLB_HEADER_SIZE) {
        clb_put_le(bytes + CLB_TOTAL_SIZE_AT, 8, size);
        clb_put_le(bytes + CLB_CHECKSUM_AT, 8, clb_index_checksum(bytes, bytes + CLB_HEADER_SIZE, index_size));
    }
    int file = memfd_create("input", 0);
    if (write(file, bytes, size) != (ssize_t)size)
        abort();
    return file;
}

static void use_build(const recorded_build *build)
{
    program_name(&build->answers, build_key(build));
    build_content_hash(build);
    dependence_of(build);
    unit_prelude(build->units, true);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = file_of(data, size);
    pack opened = {0};
    bool is_pack = !container_read(&pack_format, file, &opened);
    for (uint32_t i = 0; is_pack && i < opened.entry_count; i++) {
        const pack_entry *entry = &opened.entries[i];
        program_name(&entry->answers, entry->key);
        for (uint32_t b = 0; b < entry->bundle_count; b++)
            container_part(file, &entry->bundles[b].part);
    }
    recorded_build build;
    if (!recorded_read(&build, file))
        use_build(&build);
    close(file);

    const char *text = copy_of_input(data, size);
    build_unit unit = {text, text, .macros = text};
    use_build(&(recorded_build){.unit_count = 1, .units = &unit});
    log_without_source(text);
    release_all_memory();
    return 0;
}
