#include "layer/format/pack.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

const clb_field digest_fields[] = {
    CLB_FIELD(CLB_TEXT, header_digest, path),
    CLB_FIELD(CLB_U64, header_digest, checksum),
    {0},
};

static const clb_field unit_fields[] = {
    CLB_FIELD(CLB_U64, pack_unit, key.halves[0]),
    CLB_FIELD(CLB_U64, pack_unit, key.halves[1]),
    CLB_LIST_FIELD(pack_unit, headers, header_count, header_digest, digest_fields),
    CLB_FIELD(CLB_TEXT, pack_unit, log),
    {0},
};

static const clb_field bundle_fields[] = {
    CLB_FIELD(CLB_PART, pack_bundle, part),
    {0},
};

static const clb_field entry_fields[] = {
    CLB_FIELD(CLB_U64, pack_entry, key.halves[0]),
    CLB_FIELD(CLB_U64, pack_entry, key.halves[1]),
    CLB_FIELD(CLB_U32, pack_entry, linked),
    CLB_LIST_FIELD(pack_entry, units, unit_count, pack_unit, unit_fields),
    CLB_FIELD(CLB_TEXT, pack_entry, identity),
    CLB_RECORD_FIELD(pack_entry, answers, answers_fields),
    CLB_LIST_FIELD(pack_entry, bundles, bundle_count, pack_bundle, bundle_fields),
    {0},
};

static const clb_field pack_fields[] = {
    CLB_LIST_FIELD(pack, entries, entry_count, pack_entry, entry_fields),
    {0},
};

const container_format pack_format = {"\211CLP\r\n\032\n", 1, pack_fields, "pack", "bake"};

const char *pack_open(pack *opened, const char *path)
{
    uint64_t size = 0;
    *opened = (pack){.file = open_regular(path, &size)};
    if (opened->file < 0)
        return format("cannot be read: %s", errno == EINVAL ? "not a regular file" : strerror(errno));
    const char *problem = container_read(&pack_format, opened->file, opened);
    if (problem) {
        close(opened->file);
        *opened = (pack){.file = -1};
    }
    return problem;
}
