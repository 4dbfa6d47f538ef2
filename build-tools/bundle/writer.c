#include "bundle/stored.h"

#include "base/hash.h"

buffer bundle_bytes(const clb_bundle *bundle)
{
    record_writer out = {0};
    record_write(&out, clb_bundle_fields, bundle);
    buffer index = out.records, whole = {0};
    size_t size = CLB_HEADER_SIZE + index.size + out.parts.size;
    if (index.size > CLB_LARGEST_INDEX || size > LARGEST_BUNDLE)
        fatal("the bundle would pass the limit of 2 GiB, or 64 MiB for its index");
    unsigned char header[CLB_HEADER_SIZE] = CLB_MAGIC;
    clb_put_le(header + CLB_VERSION_AT, 4, CLB_FORMAT_VERSION);
    clb_put_le(header + CLB_INDEX_SIZE_AT, 4, index.size);
    clb_put_le(header + CLB_TOTAL_SIZE_AT, 8, size);
    clb_put_le(header + CLB_CHECKSUM_AT, 8, clb_index_checksum(header, index.data, index.size));
    buffer_add(&whole, header, sizeof header);
    buffer_add(&whole, index.data, index.size);
    buffer_add(&whole, out.parts.data, out.parts.size);
    return whole;
}

void bundle_set_signatures(clb_bundle *bundle, const clb_signatures *signatures)
{
    buffer bytes = record_bytes(clb_signatures_fields, signatures);
    bundle->signatures = (clb_part){.size = bytes.size, .data = bytes.data};
}
