// How typed structs cross between processes and into the stage cache: as a record (format/record.h), then its parts.
#ifndef MODEL_MESSAGE_H
#define MODEL_MESSAGE_H

#include "bundle/records.h"

// An ARRAY that a record can hold. One that has been decoded cannot grow.
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count;                                                                                                \
    }
// NOLINTBEGIN(bugprone-macro-parentheses): these are names of types and members
#define LIST_FIELD(owner, member, table)                                                                               \
    CLB_LIST_FIELD(owner, member.items, member.count, __typeof__(*((owner *)0)->member.items), table)
// NOLINTEND(bugprone-macro-parentheses)

typedef LIST(const char *) texts;
typedef LIST(clb_part) parts;
extern const clb_field text_fields[], part_fields[];
bool texts_have(texts list, const char *text);

clb_part part_of(buffer bytes);
// Unlike most buffers, this is not followed by a zero.
buffer bytes_in(clb_part part);

buffer message_encode(const clb_field *fields, const void *record);
// Fills in a zeroed struct, which points into `bytes`. False if they lack a field, or have one more.
bool message_decode(const clb_field *fields, void *record, buffer bytes);

// For helper programs: through standard input and output. A failure is fatal.
buffer read_standard_input(void);
void message_receive(const clb_field *fields, void *record);
void message_send(const clb_field *fields, const void *record);

#endif
