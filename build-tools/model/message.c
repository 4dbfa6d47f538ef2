#include "model/message.h"

#include "base/hash.h"

#include <stdio.h>
#include <string.h>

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

static void attach_parts(const clb_field *fields, char *record, const char *bytes)
{
    for (const clb_field *field = fields; field->type != CLB_END; field++) {
        void *value = record + field->offset;
        if (field->type == CLB_PART)
            ((clb_part *)value)->data = bytes + ((clb_part *)value)->offset;
        else if (field->type == CLB_RECORD)
            attach_parts(field->inner, value, bytes);
        for (uint32_t i = 0; field->type == CLB_LIST && i < *(uint32_t *)(record + field->count_offset); i++)
            attach_parts(field->inner, *(char **)value + i * field->item_size, bytes);
    }
}

bool message_decode(const clb_field *fields, void *record, buffer bytes)
{
    enum { SIZE_BYTES = 4 };
    const unsigned char *start = (const unsigned char *)bytes.data;
    uint64_t record_size = bytes.size < SIZE_BYTES ? UINT64_MAX : SIZE_BYTES + clb_get_le(start, SIZE_BYTES);
    clb_arena memory = {.lender = allocate};
    clb_reader in = {start, bytes.size, &memory, .parts_start = record_size, .parts_size = bytes.size - record_size};
    if (record_size > bytes.size || !clb_read_record(&in, fields, record))
        return false;
    attach_parts(fields, record, bytes.data);
    // The reader lets a bundle's records lack fields, or have more. Between stages, either is a fault.
    arena passing = {0}, *callers = arena_switch(&passing);
    buffer again = message_encode(fields, record);
    bool exact = again.size == bytes.size && memcmp(again.data, bytes.data, bytes.size) == 0;
    arena_switch(callers);
    arena_free(&passing);
    return exact;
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
