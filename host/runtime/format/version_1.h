// Reading the bundles that clbake 0.1.0 wrote.
#ifndef CLB_FORMAT_VERSION_1_H
#define CLB_FORMAT_VERSION_1_H

#include "format/bundle.h"

// Fills in the bundle as version 2 would have it, but for its signatures, which stay JSON.
bool clb_read_version_1(clb_reader *in, clb_bundle *bundle);

#endif
