// Whole bundles in the tool's memory: writing them, and reading them with every part checked.
#ifndef BUNDLE_STORED_H
#define BUNDLE_STORED_H

#include "bundle/records.h"
#include "bundle/signature.h"
#include "format/bundle.h"

// Parts with the same bytes are stored once. A NULL text is stored as an empty one.
buffer bundle_bytes(const clb_bundle *bundle);
void bundle_set_signatures(clb_bundle *bundle, const clb_signatures *signatures);

typedef struct stored_bundle {
    clb_bundle bundle; // each part's data is set
    clb_signatures signatures;
    buffer bytes;
} stored_bundle;

// Reads the bundle that starts at `bytes`; more may follow it.
bool bundle_parse(stored_bundle *parsed, const char *bytes, size_t size, clbake_error *err);
// A failure is fatal.
stored_bundle bundle_read(const char *path);

// Every bundle in a file, which may be an executable. A damaged one is an error, as is finding none.
typedef ARRAY(stored_bundle) stored_bundles;
stored_bundles bundles_within(buffer file, clbake_error *err);

#endif
