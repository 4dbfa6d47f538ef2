#include "bundle/stored.h"

#include "base/hash.h"
#include "support/files.h"

#include <string.h>

static bool attach(clb_part *part, const char *bytes)
{
    part->data = bytes + part->offset;
    return clb_hash(part->data, part->size, 0) == part->checksum;
}

static bool attach_image(clb_image *image, const char *bytes, clbake_error *err)
{
    bool sound = attach(&image->part, bytes);
    for (uint32_t i = 0; sound && i < image->module_count; i++)
        sound = attach(&image->modules[i].part, bytes);
    return sound || clb_fail(err, CLBAKE_BAD_BUNDLE, "its %s image is damaged (wrong checksum)", image->kind);
}

static bool read_signatures(stored_bundle *parsed, const char *bytes, clbake_error *err)
{
    clb_part *part = &parsed->bundle.signatures;
    bool sound = attach(part, bytes);
    if (sound && parsed->bundle.version == 1)
        sound = signatures_decode(&parsed->signatures, cJSON_ParseWithLength(part->data, part->size));
    else if (sound)
        sound = clb_bundle_signatures(&parsed->bundle, &parsed->signatures, NULL);
    return sound || clb_fail(err, CLBAKE_BAD_BUNDLE, "its kernel signatures are damaged");
}

bool bundle_parse(stored_bundle *parsed, const char *bytes, size_t size, clbake_error *err)
{
    clb_bundle *bundle = &parsed->bundle;
    // With data given, the path only names the bundle in messages, and there is nothing to close.
    if (!clb_bundle_open_in(bundle, &(clbake_bundle){bytes, size, "it"}, allocate, err))
        return false;
    parsed->bytes = (buffer){(char *)bytes, bundle->size, bundle->size};
    for (uint32_t i = 0; i < bundle->image_count; i++)
        if (!attach_image(&bundle->images[i], bytes, err))
            return false;
    return read_signatures(parsed, bytes, err);
}

stored_bundle bundle_read(const char *path)
{
    buffer bytes = read_file(path, LARGEST_BUNDLE);
    stored_bundle parsed;
    clbake_error err = {0};
    if (!bundle_parse(&parsed, bytes.data, bytes.size, &err))
        fatal("%s: %s", path, err.message);
    if (parsed.bytes.size != bytes.size)
        fatal("%s: it is damaged: %zu bytes follow the bundle", path, bytes.size - parsed.bytes.size);
    return parsed;
}

stored_bundles bundles_within(buffer file, clbake_error *err)
{
    stored_bundles found = {0};
    const char *end = file.data + file.size;
    for (const char *at = file.data; (at = memmem(at, (size_t)(end - at), CLB_MAGIC, CLB_MAGIC_SIZE));) {
        // The runtime holds the magic number too, but with no version after it.
        uint64_t version = end - at >= CLB_HEADER_SIZE ? clb_get_le((const unsigned char *)at + CLB_VERSION_AT, 4) : 0;
        uint64_t size = version ? clb_get_le((const unsigned char *)at + CLB_TOTAL_SIZE_AT, 8) : 0;
        stored_bundle parsed;
        if (at != file.data && (!version || version > UINT8_MAX || size > LARGEST_BUNDLE)) {
            at += CLB_MAGIC_SIZE;
        } else if (bundle_parse(&parsed, at, (size_t)(end - at), err)) {
            PUSH(&found, parsed);
            at += parsed.bytes.size;
        } else {
            return found;
        }
    }
    if (!found.count)
        clb_set_error(err, CLBAKE_BAD_BUNDLE, CL_SUCCESS, "it is not a clbake bundle, and holds none");
    return found;
}
