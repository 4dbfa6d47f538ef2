#include "format/record.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE_BYTES = 4, DEEPEST_RECORD = 1024 };

typedef struct clb_block {
    struct clb_block *next;
    max_align_t bytes[];
} clb_block;

void *clb_arena_allocate(clb_arena *arena, size_t count, size_t size)
{
    if (size && count > (SIZE_MAX - sizeof(clb_block)) / size)
        return NULL;
    if (arena->lender)
        return arena->lender(count * size);
    clb_block *block = calloc(1, sizeof *block + count * size);
    if (!block)
        return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void clb_arena_free(clb_arena *arena)
{
    for (clb_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    arena->blocks = NULL;
}

// The one place that moves through the bytes. NULL if too few are left.
static const unsigned char *take(clb_reader *in, size_t size)
{
    if (size > in->left)
        return NULL;
    in->at += size;
    in->left -= size;
    return in->at - size;
}

static bool read_u32(clb_reader *in, uint32_t *number)
{
    const unsigned char *bytes = take(in, 4);
    *number = bytes ? (uint32_t)clb_get_le(bytes, 4) : 0;
    return bytes != NULL;
}

static bool read_u64(clb_reader *in, uint64_t *number)
{
    const unsigned char *bytes = take(in, 8);
    *number = bytes ? clb_get_le(bytes, 8) : 0;
    return bytes != NULL;
}

static bool read_text(clb_reader *in, const char **text)
{
    const unsigned char *end = memchr(in->at, 0, in->left);
    return end && (*text = (const char *)take(in, (size_t)(end - in->at) + 1));
}

static bool read_part(clb_reader *in, clb_part *part)
{
    if (!read_u64(in, &part->offset) || !read_u64(in, &part->size) || !read_u64(in, &part->checksum) ||
        part->offset > in->parts_size || part->size > in->parts_size - part->offset)
        return false;
    part->offset += in->parts_start;
    return true;
}

static bool read_list(clb_reader *in, const clb_field *field, char *record)
{
    uint32_t count;
    // Each item has at least its size, which bounds what a damaged count can make us allocate.
    if (!read_u32(in, &count) || count > in->left / SIZE_BYTES)
        return false;
    char *items = count ? clb_arena_allocate(in->arena, count, field->item_size) : NULL;
    for (size_t i = 0; i < count; i++)
        if (!items || !clb_read_record(in, field->inner, items + i * field->item_size))
            return false;
    memcpy(record + field->offset, &items, sizeof items);
    memcpy(record + field->count_offset, &count, sizeof count);
    return true;
}

static bool read_field(clb_reader *in, const clb_field *field, void *record)
{
    void *value = (char *)record + field->offset;
    switch (field->type) {
    case CLB_TEXT: return read_text(in, value);
    case CLB_U32: return read_u32(in, value);
    case CLB_U64: return read_u64(in, value);
    case CLB_PART: return read_part(in, value);
    case CLB_RECORD: return clb_read_record(in, field->inner, value);
    default: return read_list(in, field, record);
    }
}

static void set_empty(const clb_field *fields, void *record)
{
    for (const clb_field *field = fields; field->type != CLB_END; field++) {
        void *value = (char *)record + field->offset;
        if (field->type == CLB_TEXT)
            *(const char **)value = "";
        else if (field->type == CLB_RECORD)
            set_empty(field->inner, value);
    }
}

bool clb_read_fields(clb_reader *in, const clb_field *fields, void *record)
{
    for (const clb_field *field = fields; field->type != CLB_END; field++)
        if (!read_field(in, field, record))
            return false;
    return true;
}

bool clb_read_record(clb_reader *in, const clb_field *fields, void *record)
{
    uint32_t size;
    clb_reader inside = *in;
    if (!read_u32(in, &size) || !(inside.at = take(in, size)) || ++inside.depth > DEEPEST_RECORD)
        return false;
    inside.left = size;
    const clb_field *field = fields;
    for (; field->type != CLB_END && inside.left; field++)
        if (!read_field(&inside, field, record))
            return false;
    set_empty(field, record);
    return true;
}
