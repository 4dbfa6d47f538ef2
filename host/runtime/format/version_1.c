// The index of format version 1, whose records have no sizes and whose parts lie back to back.
#include "format/version_1.h"

#include <string.h>

enum { SMALLEST_RECORD = 6, ARCHITECTURE_SIZE = 16 };
enum { SPLITTABLE = 1, NO_SIDE_EFFECTS = 8 }; // of a kernel's flags

typedef struct old_kernel {
    const char *name, *omitted;
    uint32_t flags;
} old_kernel;

static const clb_field bundle_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_bundle, name),           CLB_FIELD(CLB_U64, clb_bundle, source_id),
    CLB_FIELD(CLB_U64, clb_bundle, signatures.size), CLB_FIELD(CLB_U64, clb_bundle, signatures.checksum),
    CLB_FIELD(CLB_U32, clb_bundle, image_count),     {0},
};

static const clb_field image_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_image, kind),
    CLB_FIELD(CLB_TEXT, clb_image, variant),
    CLB_FIELD(CLB_TEXT, clb_image, features),
    CLB_FIELD(CLB_TEXT, clb_image, options),
    CLB_FIELD(CLB_TEXT, clb_image, driver),
    CLB_FIELD(CLB_TEXT, clb_image, producer),
    CLB_FIELD(CLB_U32, clb_image, address_bits),
    CLB_FIELD(CLB_U32, clb_image, little_endian),
    CLB_FIELD(CLB_U32, clb_image, opencl_from),
    CLB_FIELD(CLB_U32, clb_image, opencl_below),
    CLB_FIELD(CLB_U32, clb_image, format_version),
    CLB_FIELD(CLB_U64, clb_image, part.size),
    CLB_FIELD(CLB_U64, clb_image, part.checksum),
    CLB_FIELD(CLB_U32, clb_image, kernel_count),
    {0},
};

static const clb_field kernel_fields[] = {
    CLB_FIELD(CLB_TEXT, old_kernel, name),
    CLB_FIELD(CLB_TEXT, old_kernel, omitted),
    CLB_FIELD(CLB_U32, old_kernel, flags),
    {0},
};

// The other flags were guesses: a kernel with no group id and no local array can still ask for its local id.
static clb_facts facts_of_flags(uint32_t flags)
{
    bool splittable = flags & SPLITTABLE, confined = flags & NO_SIDE_EFFECTS;
    return (clb_facts){.ignores_group = splittable,
                       .ignores_range = splittable,
                       .writes_only_arguments = confined,
                       .unproved = splittable && confined ? "" : "clbake 0.1.0 did not prove more; build it again"};
}

static void *allocate_records(const clb_reader *in, uint32_t count, size_t size)
{
    return count <= in->left / SMALLEST_RECORD ? clb_arena_allocate(in->arena, count, size) : NULL;
}

// Gives the part the next of the reader's room for parts.
static bool place_part(clb_reader *in, clb_part *part)
{
    if (part->size > in->parts_size)
        return false;
    part->offset = in->parts_start;
    in->parts_start += part->size;
    in->parts_size -= part->size;
    return true;
}

// NVIDIA's architectures were numbers, in the place of the format's version.
static bool name_architecture(clb_image *image, clb_arena *arena)
{
    image->architecture = "";
    if (strcmp(image->kind, "ptx") != 0 && strcmp(image->kind, "cubin") != 0)
        return true;
    char *name = clb_arena_allocate(arena, ARCHITECTURE_SIZE, 1);
    if (name)
        snprintf(name, ARCHITECTURE_SIZE, "sm_%u", (unsigned)image->format_version);
    image->architecture = name;
    image->format_version = 0;
    return name != NULL;
}

static bool read_image(clb_reader *in, clb_image *image)
{
    if (!clb_read_fields(in, image_fields, image) || !place_part(in, &image->part) ||
        !(image->kernels = allocate_records(in, image->kernel_count, sizeof *image->kernels)))
        return false;
    for (uint32_t k = 0; k < image->kernel_count; k++) {
        old_kernel old = {0};
        if (!clb_read_fields(in, kernel_fields, &old))
            return false;
        image->kernels[k] =
            (clb_kernel_entry){.name = old.name, .omitted = old.omitted, .facts = facts_of_flags(old.flags)};
    }
    return name_architecture(image, in->arena);
}

bool clb_read_version_1(clb_reader *in, clb_bundle *bundle)
{
    if (!clb_read_fields(in, bundle_fields, bundle) || !place_part(in, &bundle->signatures) ||
        !(bundle->images = allocate_records(in, bundle->image_count, sizeof *bundle->images)))
        return false;
    for (uint32_t i = 0; i < bundle->image_count; i++)
        if (!read_image(in, &bundle->images[i]))
            return false;
    return in->parts_size == 0;
}
