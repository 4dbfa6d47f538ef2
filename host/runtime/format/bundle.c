#include "format/bundle.h"

#include "base/hash.h"
#include "base/platform.h"
#include "format/version_1.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const clb_field facts_fields[] = {
    CLB_FIELD(CLB_U32, clb_facts, ignores_group),
    CLB_FIELD(CLB_U32, clb_facts, ignores_range),
    CLB_FIELD(CLB_U32, clb_facts, writes_only_arguments),
    CLB_FIELD(CLB_TEXT, clb_facts, unproved),
    {0},
};

static const clb_field hints_fields[] = {
    CLB_FIELD(CLB_U64, clb_hints, local_bytes),
    CLB_FIELD(CLB_U32, clb_hints, required_size[0]),
    CLB_FIELD(CLB_U32, clb_hints, required_size[1]),
    CLB_FIELD(CLB_U32, clb_hints, required_size[2]),
    {0},
};

const clb_field clb_kernel_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_kernel_entry, name),
    CLB_FIELD(CLB_TEXT, clb_kernel_entry, omitted),
    CLB_RECORD_FIELD(clb_kernel_entry, facts, facts_fields),
    CLB_RECORD_FIELD(clb_kernel_entry, hints, hints_fields),
    CLB_FIELD(CLB_U32, clb_kernel_entry, module),
    {0},
};

const clb_field clb_module_fields[] = {
    CLB_FIELD(CLB_PART, clb_module, part),
    CLB_RECORD_FIELD(clb_module, form, clb_form_fields),
    {0},
};

static const clb_field image_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_image, kind),
    CLB_FIELD(CLB_TEXT, clb_image, variant),
    CLB_FIELD(CLB_TEXT, clb_image, features),
    CLB_FIELD(CLB_TEXT, clb_image, options),
    CLB_FIELD(CLB_TEXT, clb_image, driver),
    CLB_FIELD(CLB_TEXT, clb_image, producer),
    CLB_FIELD(CLB_TEXT, clb_image, architecture),
    CLB_FIELD(CLB_U32, clb_image, address_bits),
    CLB_FIELD(CLB_U32, clb_image, little_endian),
    CLB_FIELD(CLB_U32, clb_image, opencl_from),
    CLB_FIELD(CLB_U32, clb_image, opencl_below),
    CLB_FIELD(CLB_U32, clb_image, format_version),
    CLB_FIELD(CLB_PART, clb_image, part),
    CLB_LIST_FIELD(clb_image, kernels, kernel_count, clb_kernel_entry, clb_kernel_fields),
    CLB_LIST_FIELD(clb_image, modules, module_count, clb_module, clb_module_fields),
    CLB_FIELD(CLB_U32, clb_image, constants_open),
    CLB_LIST_FIELD(clb_image, sites, site_count, clb_site, clb_site_fields),
    {0},
};

const clb_field clb_bundle_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_bundle, name),
    CLB_FIELD(CLB_U64, clb_bundle, source_id),
    CLB_FIELD(CLB_PART, clb_bundle, signatures),
    CLB_LIST_FIELD(clb_bundle, images, image_count, clb_image, image_fields),
    CLB_LIST_FIELD(clb_bundle, constants, constant_count, clb_constant, clb_constant_fields),
    CLB_LIST_FIELD(clb_bundle, recipes, recipe_count, clb_recipe, clb_recipe_fields),
    {0},
};

static bool modules_exist(const clb_bundle *bundle)
{
    for (uint32_t i = 0; i < bundle->image_count; i++)
        for (uint32_t k = 0; k < bundle->images[i].kernel_count; k++)
            if (bundle->images[i].kernels[k].module > bundle->images[i].module_count)
                return false;
    return true;
}

static bool read_index(clb_bundle *bundle, const unsigned char *index, size_t size)
{
    uint64_t parts_start = CLB_HEADER_SIZE + (uint64_t)size;
    clb_reader in = {index, size, &bundle->arena, parts_start, bundle->size - parts_start, 0};
    bool read =
        bundle->version == 1 ? clb_read_version_1(&in, bundle) : clb_read_record(&in, clb_bundle_fields, bundle);
    return read && !in.left && modules_exist(bundle);
}

// The range has been checked against the bundle's size.
static bool read_bytes(const clb_bundle *bundle, uint64_t offset, void *bytes, size_t size)
{
    if (bundle->file)
        return clb_file_seek(bundle->file, offset) && fread(bytes, 1, size, bundle->file) == size;
    return bundle->memory && memcpy(bytes, bundle->memory + offset, size);
}

uint64_t clb_index_checksum(const unsigned char *header, const void *index, size_t index_size)
{
    return clb_hash(index, index_size, clb_hash(header, CLB_CHECKSUM_AT, 0));
}

bool clb_bundle_open(clb_bundle *bundle, const clbake_bundle *where, clbake_error *err)
{
    return clb_bundle_open_in(bundle, where, NULL, err);
}

bool clb_bundle_open_in(clb_bundle *bundle, const clbake_bundle *where, void *(*lender)(size_t), clbake_error *err)
{
    *bundle = (clb_bundle){.arena.lender = lender};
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
    unsigned version = bundle->version = (unsigned)clb_get_le(header + CLB_VERSION_AT, 4);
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
    unsigned char *index = sane ? clb_arena_allocate(&bundle->arena, index_size, 1) : NULL;
    if (sane && !index)
        return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    if (!sane || !read_bytes(bundle, sizeof header, index, index_size) ||
        clb_index_checksum(header, index, index_size) != clb_get_le(header + CLB_CHECKSUM_AT, 8) ||
        !read_index(bundle, index, index_size))
        return clb_fail(err, CLBAKE_BAD_BUNDLE, "%s is damaged: its index fails its checks; build it again", label);
    return true;
}

void clb_bundle_detach(clb_bundle *bundle)
{
    if (bundle->file)
        fclose(bundle->file);
    bundle->file = NULL;
    bundle->memory = NULL;
}

void clb_bundle_close(clb_bundle *bundle)
{
    clb_arena_free(&bundle->arena);
    clb_bundle_detach(bundle);
    *bundle = (clb_bundle){0};
}

static bool read_checked(const clb_bundle *bundle, const clb_part *part, void *bytes)
{
    size_t size = (size_t)part->size;
    if (part->data)
        memcpy(bytes, part->data, size);
    return (part->data || read_bytes(bundle, part->offset, bytes, size)) && clb_hash(bytes, size, 0) == part->checksum;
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
    if (read_checked(bundle, part, bytes))
        return bytes;
    clb_set_error(err, CLBAKE_BAD_BUNDLE, CL_SUCCESS, "it is damaged (wrong checksum)");
    free(bytes);
    return NULL;
}

bool clb_bundle_keep(clb_bundle *bundle, clb_part *part, clbake_error *err)
{
    if (part->data)
        return true;
    void *bytes = part->size < SIZE_MAX ? clb_arena_allocate(&bundle->arena, (size_t)part->size, 1) : NULL;
    if (!bytes)
        return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    if (!read_bytes(bundle, part->offset, bytes, (size_t)part->size))
        return clb_fail(err, CLBAKE_UNREADABLE, "cannot read all of the bundle %s", bundle->name);
    part->data = bytes;
    return true;
}

bool clb_bundle_signatures(clb_bundle *bundle, clb_signatures *signatures, clbake_error *err)
{
    *signatures = (clb_signatures){0};
    if (bundle->version == 1)
        return true;
    clb_part *part = &bundle->signatures;
    size_t size = (size_t)part->size;
    return clb_bundle_keep(bundle, part, err) &&
           ((clb_hash(part->data, size, 0) == part->checksum &&
             clb_signatures_parse(signatures, part->data, size, &bundle->arena)) ||
            clb_fail(err, CLBAKE_BAD_BUNDLE, "its kernel signatures are damaged"));
}

const clb_kernel_entry *clb_image_kernel(const clb_image *image, const char *name)
{
    for (uint32_t i = 0; i < image->kernel_count; i++)
        if (strcmp(image->kernels[i].name, name) == 0)
            return &image->kernels[i];
    return NULL;
}
