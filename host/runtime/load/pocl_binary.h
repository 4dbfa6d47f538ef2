// Cutting single kernels out of PoCL's binary. PoCL writes and syncs several files for each kernel that it is given, so
// a large program would take far longer to load than its first launch needs.
#ifndef CLB_POCL_BINARY_H
#define CLB_POCL_BINARY_H

#include "base/error.h"

// Where the kernels' records begin; 0 if the binary does not have the layout that we know.
size_t clb_pocl_kernels_at(const unsigned char *binary, size_t size);
// A binary of that kernel alone, or of no kernel if there is none of that name, for the caller to free.
unsigned char *clb_pocl_piece(const unsigned char *binary, size_t size, size_t kernels_at, const char *kernel,
                              size_t *piece_size, clbake_error *err);

#endif
