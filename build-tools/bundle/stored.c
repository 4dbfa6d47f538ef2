#include "bundle/stored.h"

#include "base/hash.h"
#include "support/files.h"

#include <string.h>

static void *copy_of(const void *data, size_t size)
{
    return memcpy(allocate(size), data, size);
}

static bool attach(clb_part *part, const char *bytes)
{
    part->data = bytes + part->offset;
    return clb_hash(part->data, part->size, 0) == part->checksum;
}

// The reader's strings point into its own copy of the index; ours point into the bytes.
static void rebase_texts(const clb_field *fields, void *record, const clb_bundle *opened, const char *bytes)
{
    for (const clb_field *field = fields; field->type != CLB_END; field++) {
        const char **text = (const char **)((char *)record + field->offset);
        if (field->type == CLB_TEXT)
            *text = bytes + CLB_HEADER_SIZE + (*text - (const char *)opened->index);
    }
}

static bool take_over(stored_bundle *parsed, const clb_bundle *opened, const char *bytes, clbake_error *err)
{
    clb_bundle *bundle = &parsed->bundle;
    *bundle = *opened;
    bundle->index = NULL;
    bundle->images = copy_of(opened->images, opened->image_count * sizeof(clb_image));
    rebase_texts(clb_bundle_fields, bundle, opened, bytes);
    for (clb_image *image = bundle->images; image < bundle->images + bundle->image_count; image++) {
        rebase_texts(clb_image_fields, image, opened, bytes);
        image->kernels = copy_of(image->kernels, image->kernel_count * sizeof(clb_kernel_entry));
        for (uint32_t k = 0; k < image->kernel_count; k++)
            rebase_texts(clb_kernel_fields, &image->kernels[k], opened, bytes);
        if (!attach(&image->part, bytes))
            return clb_fail(err, CLBAKE_BAD_BUNDLE, "its %s image is damaged (wrong checksum)", image->kind);
    }
    parsed->bytes = (buffer){(char *)bytes, bundle->size, bundle->size};
    if (!attach(&bundle->signatures, bytes) ||
        !(parsed->signatures = cJSON_ParseWithLength(bundle->signatures.data, bundle->signatures.size)))
        return clb_fail(err, CLBAKE_BAD_BUNDLE, "its kernel signatures are damaged");
    return true;
}

bool bundle_parse(stored_bundle *parsed, const char *bytes, size_t size, clbake_error *err)
{
    clb_bundle opened;
    // With data given, the path only names the bundle in messages.
    bool ok =
        clb_bundle_open(&opened, &(clbake_bundle){bytes, size, "it"}, err) && take_over(parsed, &opened, bytes, err);
    clb_bundle_close(&opened);
    return ok;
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
