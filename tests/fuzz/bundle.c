// The bundle reader, and all that trusts what it read.
#include "base/hash.h"
#include "embed/embed.h"
#include "fuzz.h"
#include "load/choice.h"
#include "pipeline/profile_file.h"

// Mends the sizes and checksums that mutation broke, so that the fuzzer gets past them.
static void mend(unsigned char *bytes, size_t size)
{
    size_t index_size = size >= CLB_HEADER_SIZE ? clb_get_le(bytes + CLB_INDEX_SIZE_AT, 4) : SIZE_MAX;
    if (index_size == SIZE_MAX || index_size > size - CLB_HEADER_SIZE)
        return;
    clb_put_le(bytes + CLB_TOTAL_SIZE_AT, 8, size);
    clb_put_le(bytes + CLB_CHECKSUM_AT, 8, clb_index_checksum(bytes, bytes + CLB_HEADER_SIZE, index_size));
}

static void use(stored_bundle *stored)
{
    const clb_profile *device = portable_profile(120);
    clbake_error err = {0};
    clb_explain_missing_kernel(&stored->bundle, device, "vadd", &err);
    embed_generate("fuzz", stored, "");
    clb_variant merged = {0};
    for (uint32_t v = 0; v < stored->signatures.variant_count; v++)
        for (uint32_t k = 0; k < stored->signatures.variants[v].kernel_count; k++) {
            signature_merge(&merged, &stored->signatures.variants[v].kernels[k]);
            arguments_json(&stored->signatures.variants[v].kernels[k]);
        }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_start();
    char *bytes = copy_of_input(data, size);
    bundles_within((buffer){bytes, size, size}, NULL);
    mend((unsigned char *)bytes, size);
    clb_bundle opened;
    if (clb_bundle_open(&opened, &(clbake_bundle){.data = bytes, .size = size}, NULL)) {
        for (uint32_t i = 0; i < opened.image_count; i++)
            free(clb_bundle_read(&opened, &opened.images[i].part, NULL));
        // Past the checksum, which mutation has broken.
        stored_bundle stored = {.bundle = opened};
        const char *signatures = bytes + opened.signatures.offset;
        if (opened.version == 1
                ? signatures_decode(&stored.signatures, cJSON_ParseWithLength(signatures, opened.signatures.size))
                : clb_signatures_parse(&stored.signatures, signatures, opened.signatures.size, &opened.arena))
            use(&stored);
    }
    clb_bundle_close(&opened);
    release_all_memory();
    return 0;
}
