#include "bundle/records.h"

#include "base/hash.h"
#include "format/bundle.h"

#include <string.h>

static void write_number(buffer *out, unsigned size, uint64_t number)
{
    unsigned char bytes[8];
    clb_put_le(bytes, size, number);
    buffer_add(out, bytes, size);
}

static clb_part store_part(record_writer *out, clb_part part)
{
    part.data = part.size ? part.data : "";
    part.checksum = clb_hash(part.data, part.size, 0);
    FOR_EACH (known, out->stored)
        if (known->checksum == part.checksum && known->size == part.size && !memcmp(known->data, part.data, part.size))
            return *known;
    part.offset = out->parts.size;
    buffer_add(&out->parts, part.data, part.size);
    PUSH(&out->stored, part);
    return part;
}

static void write_part(record_writer *out, const clb_part *part)
{
    clb_part stored = store_part(out, *part);
    write_number(&out->records, 8, stored.offset);
    write_number(&out->records, 8, stored.size);
    write_number(&out->records, 8, stored.checksum);
}

static void write_list(record_writer *out, const clb_field *field, const char *record)
{
    const char *items;
    uint32_t count;
    memcpy(&items, record + field->offset, sizeof items);
    memcpy(&count, record + field->count_offset, sizeof count);
    write_number(&out->records, 4, count);
    for (size_t i = 0; i < count; i++)
        record_write(out, field->inner, items + i * field->item_size);
}

static void write_text(buffer *out, const char *text)
{
    buffer_add(out, text ? text : "", (text ? strlen(text) : 0) + 1);
}

void record_write(record_writer *out, const clb_field *fields, const void *record)
{
    write_number(&out->records, 4, 0);
    size_t start = out->records.size;
    for (const clb_field *field = fields; field->type != CLB_END; field++) {
        const void *value = (const char *)record + field->offset;
        switch (field->type) {
        case CLB_TEXT: write_text(&out->records, *(const char *const *)value); break;
        case CLB_U32: write_number(&out->records, 4, *(const uint32_t *)value); break;
        case CLB_U64: write_number(&out->records, 8, *(const uint64_t *)value); break;
        case CLB_PART: write_part(out, value); break;
        case CLB_RECORD: record_write(out, field->inner, value); break;
        default: write_list(out, field, record);
        }
    }
    clb_put_le((unsigned char *)out->records.data + start - 4, 4, out->records.size - start);
}

buffer record_file(const char *magic, unsigned version, const clb_field *fields, const void *record)
{
    record_writer out = {0};
    record_write(&out, fields, record);
    buffer index = out.records, whole = {0};
    size_t size = CLB_HEADER_SIZE + index.size + out.parts.size;
    if (index.size > CLB_LARGEST_INDEX || size > LARGEST_BUNDLE)
        fatal("the output would pass the limit of 2 GiB, or 64 MiB for its index");
    unsigned char header[CLB_HEADER_SIZE] = {0};
    memcpy(header, magic, CLB_MAGIC_SIZE);
    clb_put_le(header + CLB_VERSION_AT, 4, version);
    clb_put_le(header + CLB_INDEX_SIZE_AT, 4, index.size);
    clb_put_le(header + CLB_TOTAL_SIZE_AT, 8, size);
    clb_put_le(header + CLB_CHECKSUM_AT, 8, clb_index_checksum(header, index.data, index.size));
    buffer_add(&whole, header, sizeof header);
    buffer_add(&whole, index.data, index.size);
    buffer_add(&whole, out.parts.data, out.parts.size);
    return whole;
}

buffer record_bytes(const clb_field *fields, const void *record)
{
    record_writer out = {0};
    record_write(&out, fields, record);
    return out.records;
}

bool records_same(const clb_field *fields, const void *a, const void *b)
{
    buffer left = record_bytes(fields, a), right = record_bytes(fields, b);
    return left.size == right.size && memcmp(left.data, right.data, left.size) == 0;
}
