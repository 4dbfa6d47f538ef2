#include "layer/format/container.h"

#include "base/hash.h"
#include "bundle/records.h"
#include "format/bundle.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

buffer container_bytes(const container_format *kind, const void *index)
{
    return record_file(kind->magic, kind->version, kind->fields, index);
}

int open_regular(const char *path, uint64_t *size)
{
    // Looked at first, since merely opening a device or a FIFO can have effects.
    struct stat status;
    if (stat(path, &status) != 0)
        return -1;
    *size = (uint64_t)status.st_size;
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    return S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
}

// pread, because threads and forked processes share the file's position.
char *read_range(int file, uint64_t offset, uint64_t size)
{
    char *bytes = allocate((size_t)size + 1);
    for (uint64_t done = 0; done < size;) {
        ssize_t got = pread(file, bytes + done, (size_t)(size - done), (off_t)(offset + done));
        if (got <= 0)
            return NULL;
        done += (uint64_t)got;
    }
    return bytes;
}

const char *container_read(const container_format *kind, int file, void *index)
{
    struct stat status;
    const unsigned char *header = (unsigned char *)read_range(file, 0, CLB_HEADER_SIZE);
    if (!header || fstat(file, &status) != 0 || memcmp(header, kind->magic, CLB_MAGIC_SIZE) != 0)
        return format("is not a %s; `clbake %s` makes one", kind->noun, kind->maker);
    uint64_t version = clb_get_le(header + CLB_VERSION_AT, 4), size = clb_get_le(header + CLB_TOTAL_SIZE_AT, 8);
    if (version > kind->version)
        return format("has format version %u, and clbake " CLBAKE_VERSION " reads up to version %u: upgrade clbake",
                      (unsigned)version, kind->version);
    if (size != (uint64_t)status.st_size)
        return format("is damaged: it has %lld bytes, and should have %llu", (long long)status.st_size,
                      (unsigned long long)size);
    size_t index_size = (size_t)clb_get_le(header + CLB_INDEX_SIZE_AT, 4);
    uint64_t parts_start = CLB_HEADER_SIZE + (uint64_t)index_size;
    const unsigned char *bytes =
        version && parts_start <= size ? (unsigned char *)read_range(file, CLB_HEADER_SIZE, index_size) : NULL;
    clb_reader in = {bytes, index_size, &(clb_arena){.lender = allocate}, parts_start, size - parts_start, 0};
    bool sound = bytes && clb_index_checksum(header, bytes, index_size) == clb_get_le(header + CLB_CHECKSUM_AT, 8) &&
                 clb_read_record(&in, kind->fields, index) && !in.left;
    return sound ? NULL : "is damaged: its index fails its checks";
}

char *container_part(int file, const clb_part *part)
{
    char *bytes = read_range(file, part->offset, part->size);
    return bytes && clb_hash(bytes, (size_t)part->size, 0) == part->checksum ? bytes : NULL;
}
