// clbake merge.
#include "command/command.h"

#include "bundle/stored.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

static bool same_slot(const clb_image *a, const clb_image *b)
{
    return same(a->kind, b->kind) && same(a->variant, b->variant) && same(a->features, b->features) &&
           same(a->driver, b->driver) && same(a->architecture, b->architecture) && a->address_bits == b->address_bits &&
           a->opencl_from == b->opencl_from && a->opencl_below == b->opencl_below &&
           a->format_version == b->format_version;
}

static bool merge_header(clb_signatures *into, const clb_header *header)
{
    for (uint32_t i = 0; i < into->header_count; i++)
        if (same(into->headers[i].name, header->name))
            return same(into->headers[i].text, header->text);
    return APPEND(into->headers, into->header_count, *header);
}

// Returns what differs, or NULL.
static const char *merge_signatures(clb_signatures *into, const clb_signatures *from)
{
    for (uint32_t i = 0; i < from->header_count; i++)
        if (!merge_header(into, &from->headers[i]))
            return "a header differs";
    for (uint32_t v = 0; v < from->variant_count; v++) {
        const clb_variant *variant = &from->variants[v];
        clb_variant *known = clb_variant_named(into, variant->name);
        if (!known)
            known = APPEND(into->variants, into->variant_count, (clb_variant){.name = variant->name});
        for (uint32_t k = 0; k < variant->kernel_count; k++) {
            const char *difference = signature_merge(known, &variant->kernels[k]);
            if (difference)
                return format("kernel '%s' has two signatures: %s", variant->kernels[k].name, difference);
        }
    }
    return NULL;
}

int run_merge(const char *const *words)
{
    strings files = {0};
    const char *output = NULL;
    while (*words)
        if (!take_value(&words, "-o", &output))
            take_files(&words, &files);
    if (files.count < 2 || !output)
        usage_error("merge needs two or more bundles, and -o FILE");

    stored_bundle merged = bundle_read(files.items[0]);
    clb_signatures signatures = {0};
    ARRAY(clb_image) images = {0};
    FOR_EACH (file, files) {
        stored_bundle next = file == files.items ? merged : bundle_read(*file);
        const char *difference = next.bundle.source_id != merged.bundle.source_id
                                     ? "the source or the options differ"
                                     : merge_signatures(&signatures, &next.signatures);
        if (difference)
            fatal("%s and %s cannot be merged: %s", files.items[0], *file, difference);
        for (const clb_image *image = next.bundle.images; image && image < next.bundle.images + next.bundle.image_count;
             image++) {
            bool present = false;
            FOR_EACH (known, images)
                present |= same_slot(known, image);
            if (!present)
                PUSH(&images, *image);
        }
    }
    merged.bundle.images = images.items;
    merged.bundle.image_count = (uint32_t)images.count;
    bundle_set_signatures(&merged.bundle, &signatures);
    buffer bytes = bundle_bytes(&merged.bundle);
    output_stage(output, bytes.data, bytes.size);
    outputs_commit();
    return EXIT_SUCCESS;
}
