// PoCL's binaries: a piece is never larger than the whole.
#include "fuzz.h"
#include "load/pocl_binary.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t kernels_at = clb_pocl_kernels_at(data, size), piece_size = 0;
    if (kernels_at)
        free(clb_pocl_piece(data, size, kernels_at, "k", &piece_size, NULL));
    if (piece_size > size)
        abort();
    return 0;
}
