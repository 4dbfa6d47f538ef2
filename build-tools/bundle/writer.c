#include "bundle/stored.h"

#include "base/hash.h"

#include <string.h>

static void write_record(buffer *index, const clb_field *fields, const void *record)
{
    for (const clb_field *field = fields; field->type != CLB_END; field++) {
        const void *value = (const char *)record + field->offset;
        if (field->type == CLB_TEXT) {
            const char *text = *(const char *const *)value;
            buffer_add(index, text, strlen(text) + 1);
            continue;
        }
        unsigned char bytes[8];
        clb_put_le(bytes, 8, field->type == CLB_U32 ? *(const uint32_t *)value : *(const uint64_t *)value);
        buffer_add(index, bytes, field->type == CLB_U32 ? 4 : 8);
    }
}

static void write_part(buffer *parts, clb_part *part)
{
    part->checksum = clb_hash(part->data, part->size, 0);
    buffer_add(parts, part->data, part->size);
}

buffer bundle_bytes(const clb_bundle *bundle)
{
    buffer index = {0}, parts = {0}, whole = {0};
    clb_bundle head = *bundle;
    write_part(&parts, &head.signatures);
    write_record(&index, clb_bundle_fields, &head);
    for (uint32_t i = 0; i < bundle->image_count; i++) {
        clb_image image = bundle->images[i];
        write_part(&parts, &image.part);
        write_record(&index, clb_image_fields, &image);
        for (uint32_t k = 0; k < image.kernel_count; k++)
            write_record(&index, clb_kernel_fields, &image.kernels[k]);
    }
    size_t size = CLB_HEADER_SIZE + index.size + parts.size;
    if (index.size > CLB_LARGEST_INDEX || size > LARGEST_BUNDLE)
        fatal("the bundle would pass the limit of 2 GiB, or 64 MiB for its index");
    unsigned char header[CLB_HEADER_SIZE] = CLB_MAGIC;
    clb_put_le(header + CLB_VERSION_AT, 4, CLB_FORMAT_VERSION);
    clb_put_le(header + CLB_INDEX_SIZE_AT, 4, index.size);
    clb_put_le(header + CLB_TOTAL_SIZE_AT, 8, size);
    clb_put_le(header + CLB_CHECKSUM_AT, 8, clb_index_checksum(header, index.data, index.size));
    buffer_add(&whole, header, sizeof header);
    buffer_add(&whole, index.data, index.size);
    buffer_add(&whole, parts.data, parts.size);
    return whole;
}

void bundle_set_signatures(clb_bundle *bundle, const cJSON *signatures)
{
    const char *text = cJSON_PrintUnformatted(signatures);
    bundle->signatures = (clb_part){.size = strlen(text), .data = text};
}
