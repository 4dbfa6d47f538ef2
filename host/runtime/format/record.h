// Records: how structs are stored. Each struct has a table of its fields, which the reader and the writer both follow.
//
// A record begins with its size. A reader passes over fields that follow those it knows, and takes fields that are
// missing at the end as zero or empty. So a table may grow at its end, and nowhere else.
#ifndef CLB_FORMAT_RECORD_H
#define CLB_FORMAT_RECORD_H

#include "base/error.h"

// Bytes that are stored apart from the records, and read only when they are needed.
typedef struct clb_part {
    uint64_t size, checksum;
    uint64_t offset;  // set by the reader
    const void *data; // given to the writer; in the reader, a copy that was kept
} clb_part;

typedef struct clb_field {
    enum { CLB_END, CLB_TEXT, CLB_U32, CLB_U64, CLB_PART, CLB_RECORD, CLB_LIST } type;
    size_t offset;
    const struct clb_field *inner;  // the table of a record, or of a list's items
    size_t item_size, count_offset; // a list is a pointer and a uint32_t
} clb_field;

// Rows of a table. A table ends with {0}.
#define CLB_FIELD(kind, owner, member)                                                                                 \
    {                                                                                                                  \
        .type = (kind), .offset = offsetof(owner, member)                                                              \
    }
#define CLB_RECORD_FIELD(owner, member, table)                                                                         \
    {                                                                                                                  \
        .type = CLB_RECORD, .offset = offsetof(owner, member), .inner = (table)                                        \
    }
#define CLB_LIST_FIELD(owner, member, count, item, table)                                                              \
    {                                                                                                                  \
        CLB_LIST, offsetof(owner, member), table, sizeof(item), offsetof(owner, count)                                 \
    }

// Memory for all that is read, freed in one step. Start it as {0}.
typedef struct clb_arena {
    struct clb_block *blocks;
    void *(*lender)(size_t size); // if set, zeroed memory comes from here instead, and is the lender's to free
} clb_arena;

// Zeroed; NULL without memory.
void *clb_arena_allocate(clb_arena *arena, size_t count, size_t size);
void clb_arena_free(clb_arena *arena);

// Texts that are read point into the reader's bytes.
typedef struct clb_reader {
    const unsigned char *at;
    size_t left;
    clb_arena *arena;
    uint64_t parts_start, parts_size; // where parts may lie in the file
    unsigned depth;
} clb_reader;

// Each fills in a zeroed struct, and fails if the bytes do not hold one. The second is for fields with no size before.
bool clb_read_record(clb_reader *in, const clb_field *fields, void *record);
bool clb_read_fields(clb_reader *in, const clb_field *fields, void *record);

#endif
