#include "load/pocl_binary.h"

#include "base/hash.h"

#include <string.h>

// A header, files that all kernels share, then one record for each kernel, which begins with its own size.
#define MAGIC "poclbin"
enum { COUNT_AT = 20, SHARED_AT = 24, NAME_SIZE_AT = 20, NAME_AT = 24 };

// 0 if no record can be at `at`.
static size_t record_size(const unsigned char *binary, size_t size, size_t at)
{
    uint64_t bytes = size - at > NAME_AT ? clb_get_le(binary + at, 8) : 0;
    return bytes > NAME_AT && bytes <= size - at && clb_get_le(binary + at + NAME_SIZE_AT, 4) <= bytes - NAME_AT
               ? (size_t)bytes
               : 0;
}

// What is shared differs between versions, so this looks for the place from which the records end with the binary.
size_t clb_pocl_kernels_at(const unsigned char *binary, size_t size)
{
    enum { MOST_KERNELS = 4096 };
    uint64_t count =
        size > SHARED_AT && memcmp(binary, MAGIC, sizeof MAGIC) == 0 ? clb_get_le(binary + COUNT_AT, 4) : 0;
    for (size_t start = SHARED_AT; count && count <= MOST_KERNELS && start < size; start++) {
        size_t at = start, found = 0;
        for (size_t bytes; found < count && (bytes = record_size(binary, size, at)); at += bytes)
            found++;
        if (found == count && at == size)
            return start;
    }
    return 0;
}

unsigned char *clb_pocl_piece(const unsigned char *binary, size_t size, size_t kernels_at, const char *kernel,
                              size_t *piece_size, clbake_error *err)
{
    size_t at = kernels_at, bytes, length = strlen(kernel);
    while ((bytes = record_size(binary, size, at)) &&
           (clb_get_le(binary + at + NAME_SIZE_AT, 4) != length || memcmp(binary + at + NAME_AT, kernel, length) != 0))
        at += bytes;
    unsigned char *piece = clb_allocate(*piece_size = kernels_at + bytes, 1, err);
    if (piece) {
        memcpy(piece, binary, kernels_at);
        memcpy(piece + kernels_at, binary + at, bytes);
        clb_put_le(piece + COUNT_AT, 4, bytes != 0);
    }
    return piece;
}
