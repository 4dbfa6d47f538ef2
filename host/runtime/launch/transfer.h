// Moving a buffer's contents.
#ifndef CLB_TRANSFER_H
#define CLB_TRANSFER_H

#include "launch/allocation.h"

// Exactly one of `from` and `into` is the host's side. Returns when the copy is complete. The buffer has been checked.
bool clb_transfer(const clbake_buffer *buffer, const void *from, void *into, clbake_error *err);

#endif
