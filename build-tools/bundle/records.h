// Writing structs as records (format/record.h).
#ifndef BUNDLE_RECORDS_H
#define BUNDLE_RECORDS_H

#include "format/record.h"
#include "support/text.h"

// Start it as {0}.
typedef struct record_writer {
    buffer records, parts;
    ARRAY(clb_part) stored; // each distinct part, so that it is stored once
} record_writer;

// A NULL text is stored as an empty one.
void record_write(record_writer *out, const clb_field *fields, const void *record);

#define LARGEST_BUNDLE ((size_t)1 << 31)
// A whole file: a bundle's header with this magic number, the record as its index, and the parts.
buffer record_file(const char *magic, unsigned version, const clb_field *fields, const void *record);

// For records that hold no part.
buffer record_bytes(const clb_field *fields, const void *record);
bool records_same(const clb_field *fields, const void *a, const void *b);

// PUSH, for a list in a record that started empty. Gives the new item.
#define APPEND(items, count, ...)                                                                                      \
    ((items) = array_grow(items, count, sizeof(__typeof__(*(items)))), (items)[count] = (__VA_ARGS__),                 \
     &(items)[(count)++])

#endif
