// The frame of a pack and of a recorded build. It is a bundle's, with another magic number: a header, one record as
// the index, and the parts that the index points to.
#ifndef LAYER_CONTAINER_H
#define LAYER_CONTAINER_H

#include "format/record.h"
#include "support/text.h"

typedef struct container_format {
    const char *magic;
    unsigned version;
    const clb_field *fields; // of the index
    const char *noun, *maker;
} container_format;

buffer container_bytes(const container_format *kind, const void *index);

// Fills in `index`, in the thread's arena. Returns NULL, or what is wrong with the file, as in "is damaged".
const char *container_read(const container_format *kind, int file, void *index);
// A checked copy of a part, followed by a zero byte; NULL if it is damaged.
char *container_part(int file, const clb_part *part);

// Opens a regular file for reading; -1 with errno set otherwise.
int open_regular(const char *path, uint64_t *size);
// A copy of these bytes of a file, followed by a zero byte; NULL if they are not all there.
char *read_range(int file, uint64_t offset, uint64_t size);

#endif
