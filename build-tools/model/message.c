#include "model/message.h"

#include "base/hash.h"

#include <stdio.h>
#include <string.h>

enum { SIZE_BYTES = 4 };

const clb_field text_fields[] = {{.type = CLB_TEXT}, {0}};
const clb_field part_fields[] = {{.type = CLB_PART}, {0}};

bool texts_have(texts list, const char *text)
{
    return strings_have((strings){list.items, list.count}, text);
}

clb_part part_of(buffer bytes)
{
    return (clb_part){.size = bytes.size, .data = buffer_text(bytes)};
}

buffer bytes_in(clb_part part)
{
    return (buffer){(char *)part.data, part.size, 0};
}

buffer message_encode(const clb_field *fields, const void *record)
{
    record_writer out = {0};
    record_write(&out, fields, record);
    buffer_add(&out.records, out.parts.data, out.parts.size);
    return out.records;
}

// Points each part at its bytes, and returns the size that the record would have if it were written now.
static uint64_t settle(const clb_field *fields, char *record, const char *bytes)
{
    uint64_t size = SIZE_BYTES;
    for (const clb_field *field = fields; field->type != CLB_END; field++) {
        void *value = record + field->offset;
        switch (field->type) {
        case CLB_TEXT: size += strlen(*(const char **)value) + 1; break;
        case CLB_U32: size += sizeof(uint32_t); break;
        case CLB_U64: size += sizeof(uint64_t); break;
        case CLB_RECORD: size += settle(field->inner, value, bytes); break;
        case CLB_PART:
            ((clb_part *)value)->data = bytes + ((clb_part *)value)->offset;
            size += 3 * sizeof(uint64_t);
            break;
        default:
            size += SIZE_BYTES;
            for (uint32_t i = 0; i < *(uint32_t *)(record + field->count_offset); i++)
                size += settle(field->inner, *(char **)value + i * field->item_size, bytes);
        }
    }
    return size;
}

bool message_decode(const clb_field *fields, void *record, buffer bytes)
{
    const unsigned char *start = (const unsigned char *)bytes.data;
    uint64_t record_size = bytes.size < SIZE_BYTES ? UINT64_MAX : SIZE_BYTES + clb_get_le(start, SIZE_BYTES);
    clb_arena memory = {.lender = allocate};
    clb_reader in = {start, bytes.size, &memory, .parts_start = record_size, .parts_size = bytes.size - record_size};
    // The reader lets a bundle's records lack fields, or have more. Between stages, either is a fault.
    return record_size <= bytes.size && clb_read_record(&in, fields, record) &&
           settle(fields, record, bytes.data) == record_size;
}

buffer read_standard_input(void)
{
    buffer input = {0};
    char chunk[1 << 14];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, stdin));)
        buffer_add(&input, chunk, size);
    return input;
}

void message_receive(const clb_field *fields, void *record)
{
    if (!message_decode(fields, record, read_standard_input()))
        fatal("standard input does not hold what this clbake's own stages send");
}

void message_send(const clb_field *fields, const void *record)
{
    buffer bytes = message_encode(fields, record);
    if (fwrite(bytes.data, 1, bytes.size, stdout) != bytes.size || fflush(stdout) != 0)
        fatal("cannot write a report");
}
