#include "format/bundle.h"

#include "base/hash.h"
#include "base/platform.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const clb_field clb_bundle_fields[] = {
    {CLB_TEXT, offsetof(clb_bundle, name)},           {CLB_U64, offsetof(clb_bundle, source_id)},
    {CLB_U64, offsetof(clb_bundle, signatures.size)}, {CLB_U64, offsetof(clb_bundle, signatures.checksum)},
    {CLB_U32, offsetof(clb_bundle, image_count)},     {CLB_END, 0},
};

const clb_field clb_image_fields[] = {
    {CLB_TEXT, offsetof(clb_image, kind)},
    {CLB_TEXT, offsetof(clb_image, variant)},
    {CLB_TEXT, offsetof(clb_image, features)},
    {CLB_TEXT, offsetof(clb_image, options)},
    {CLB_TEXT, offsetof(clb_image, driver)},
    {CLB_TEXT, offsetof(clb_image, producer)},
    {CLB_U32, offsetof(clb_image, address_bits)},
    {CLB_U32, offsetof(clb_image, little_endian)},
    {CLB_U32, offsetof(clb_image, opencl_from)},
    {CLB_U32, offsetof(clb_image, opencl_below)},
    {CLB_U32, offsetof(clb_image, format_version)},
    {CLB_U64, offsetof(clb_image, part.size)},
    {CLB_U64, offsetof(clb_image, part.checksum)},
    {CLB_U32, offsetof(clb_image, kernel_count)},
    {CLB_END, 0},
};

const clb_field clb_kernel_fields[] = {
    {CLB_TEXT, offsetof(clb_kernel_entry, name)},
    {CLB_TEXT, offsetof(clb_kernel_entry, omitted)},
    {CLB_U32, offsetof(clb_kernel_entry, flags)},
    {CLB_END, 0},
};

typedef struct reader {
    const unsigned char *at;
    size_t left;
} reader;

static bool read_record(reader *in, const clb_field *fields, void *record)
{
    for (const clb_field *field = fields; field->type != CLB_END; field++) {
        size_t size = field->type == CLB_U32 ? 4 : 8;
        if (field->type == CLB_TEXT) {
            const unsigned char *end = memchr(in->at, 0, in->left);
            size = end ? (size_t)(end - in->at) + 1 : SIZE_MAX;
        }
        if (size > in->left)
            return false;
        void *value = (char *)record + field->offset;
        if (field->type == CLB_TEXT)
            *(const char **)value = (const char *)in->at;
        else if (field->type == CLB_U32)
            *(uint32_t *)value = (uint32_t)clb_get_le(in->at, 4);
        else
            *(uint64_t *)value = clb_get_le(in->at, 8);
        in->at += size;
        in->left -= size;
    }
    return true;
}

// No record is under 6 bytes, which bounds what a damaged count can make us allocate.
static void *allocate_records(const reader *in, uint32_t count, size_t size)
{
    return count <= in->left / 6 ? clb_allocate(count, size, NULL) : NULL;
}

// Parts follow the index back to back.
static bool place_part(clb_part *part, uint64_t *offset, uint64_t total)
{
    if (part->size > total - *offset)
        return false;
    part->offset = *offset;
    *offset += part->size;
    return true;
}

static bool read_index(clb_bundle *bundle, size_t index_size)
{
    reader in = {bundle->index, index_size};
    uint64_t offset = CLB_HEADER_SIZE + (uint64_t)index_size;
    if (!read_record(&in, clb_bundle_fields, bundle) || !place_part(&bundle->signatures, &offset, bundle->size) ||
        !(bundle->images = allocate_records(&in, bundle->image_count, sizeof *bundle->images)))
        return false;
    for (clb_image *image = bundle->images; image < bundle->images + bundle->image_count; image++) {
        if (!read_record(&in, clb_image_fields, image) || !place_part(&image->part, &offset, bundle->size) ||
            !(image->kernels = allocate_records(&in, image->kernel_count, sizeof *image->kernels)))
            return false;
        for (uint32_t k = 0; k < image->kernel_count; k++)
            if (!read_record(&in, clb_kernel_fields, &image->kernels[k]))
                return false;
    }
    return in.left == 0 && offset == bundle->size;
}

// The range has been checked against the bundle's size.
static bool read_bytes(const clb_bundle *bundle, uint64_t offset, void *bytes, size_t size)
{
    if (bundle->file)
        return clb_file_seek(bundle->file, offset) && fread(bytes, 1, size, bundle->file) == size;
    memcpy(bytes, bundle->memory + offset, size);
    return true;
}

uint64_t clb_index_checksum(const unsigned char *header, const void *index, size_t index_size)
{
    return clb_hash(index, index_size, clb_hash(header, CLB_CHECKSUM_AT, 0));
}

bool clb_bundle_open(clb_bundle *bundle, const clbake_bundle *where, clbake_error *err)
{
    *bundle = (clb_bundle){0};
    if (!where || (!where->data && !where->path))
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "no bundle was given: set its data and size, or its path");
    const char *label = where->path ? where->path : "the bundle in memory";
    uint64_t available = where->size;
    bundle->memory = where->data;
    if (!where->data && !(bundle->file = clb_file_open(where->path, &available)))
        return clb_fail(err, CLBAKE_UNREADABLE, "cannot read %s: %s", label, strerror(errno));

    unsigned char header[CLB_HEADER_SIZE];
    if (available < sizeof header || !read_bytes(bundle, 0, header, sizeof header) ||
        memcmp(header, CLB_MAGIC, CLB_MAGIC_SIZE) != 0)
        return clb_fail(err, CLBAKE_BAD_BUNDLE, "%s is not a clbake bundle; `clbake build` makes one", label);
    unsigned version = (unsigned)clb_get_le(header + CLB_VERSION_AT, 4);
    if (version > CLB_FORMAT_VERSION)
        return clb_fail(err, CLBAKE_NEWER_BUNDLE,
                        "%s has format version %u, and clbake " CLBAKE_VERSION
                        " reads up to version %d: upgrade clbake",
                        label, version, CLB_FORMAT_VERSION);
    size_t index_size = (size_t)clb_get_le(header + CLB_INDEX_SIZE_AT, 4);
    bundle->size = clb_get_le(header + CLB_TOTAL_SIZE_AT, 8);
    if (bundle->size > available)
        return clb_fail(err, CLBAKE_BAD_BUNDLE, "%s is truncated: it has %llu of %llu bytes", label,
                        (unsigned long long)available, (unsigned long long)bundle->size);
    bool sane = version && index_size <= CLB_LARGEST_INDEX && sizeof header + index_size <= bundle->size;
    if (sane && !(bundle->index = clb_allocate(index_size, 1, err)))
        return false;
    if (!sane || !read_bytes(bundle, sizeof header, bundle->index, index_size) ||
        clb_index_checksum(header, bundle->index, index_size) != clb_get_le(header + CLB_CHECKSUM_AT, 8) ||
        !read_index(bundle, index_size))
        return clb_fail(err, CLBAKE_BAD_BUNDLE, "%s is damaged: its index fails its checks; build it again", label);
    return true;
}

void clb_bundle_close(clb_bundle *bundle)
{
    for (uint32_t i = 0; bundle->images && i < bundle->image_count; i++)
        free(bundle->images[i].kernels);
    free(bundle->images);
    free(bundle->index);
    if (bundle->file)
        fclose(bundle->file);
    *bundle = (clb_bundle){0};
}

unsigned char *clb_bundle_read(const clb_bundle *bundle, const clb_part *part, clbake_error *err)
{
    size_t size = (size_t)part->size;
    unsigned char *bytes = part->size < SIZE_MAX ? malloc(size + 1) : NULL;
    if (!bytes) {
        clb_set_error(err, CLBAKE_NO_MEMORY, CL_SUCCESS, "out of host memory");
        return NULL;
    }
    bytes[size] = 0;
    if (read_bytes(bundle, part->offset, bytes, size) && clb_hash(bytes, size, 0) == part->checksum)
        return bytes;
    clb_set_error(err, CLBAKE_BAD_BUNDLE, CL_SUCCESS, "it is damaged (wrong checksum)");
    free(bytes);
    return NULL;
}

const clb_kernel_entry *clb_image_kernel(const clb_image *image, const char *name)
{
    for (uint32_t i = 0; i < image->kernel_count; i++)
        if (strcmp(image->kernels[i].name, name) == 0)
            return &image->kernels[i];
    return NULL;
}
