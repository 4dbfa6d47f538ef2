// A pack (docs/pack-format.md): a bundle for each recorded build, and what tells that a build is the same one.
#ifndef LAYER_PACK_H
#define LAYER_PACK_H

#include "layer/format/recording.h"

typedef struct header_digest {
    const char *path;
    uint64_t checksum;
} header_digest;

typedef struct pack_unit {
    program_key key;
    uint32_t header_count;
    header_digest *headers;
    const char *log;
} pack_unit;

typedef struct pack_bundle {
    clb_part part;
} pack_bundle;

typedef struct pack_entry {
    program_key key;
    uint32_t linked;
    uint32_t unit_count;
    pack_unit *units;
    const char *identity; // of the recorded device, which alone it serves; empty if it serves any
    build_answers answers;
    uint32_t bundle_count;
    pack_bundle *bundles; // best first
} pack_entry;

typedef struct pack {
    uint32_t entry_count;
    pack_entry *entries; // those for one device come first
    int file;            // set by pack_open
} pack;

extern const clb_field digest_fields[];
extern const container_format pack_format;

// Reads the index into the thread's arena, and keeps the file open. Returns NULL, or what is wrong, as in "is damaged".
const char *pack_open(pack *opened, const char *path);

#endif
