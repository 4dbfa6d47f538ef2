#include "bundle/stored.h"

#include "bundle/records.h"

buffer bundle_bytes(const clb_bundle *bundle)
{
    return record_file(CLB_MAGIC, CLB_FORMAT_VERSION, clb_bundle_fields, bundle);
}

void bundle_set_signatures(clb_bundle *bundle, const clb_signatures *signatures)
{
    buffer bytes = record_bytes(clb_signatures_fields, signatures);
    bundle->signatures = (clb_part){.size = bytes.size, .data = bytes.data};
}
