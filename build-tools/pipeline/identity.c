// What a bundle says of its source and options, with the fingerprints by which `clbake merge` tells that bundles belong
// together.
#include "pipeline/program.h"

#include "base/hash.h"
#include "bundle/records.h"
#include "support/files.h"

#include <string.h>

// A checkout on Windows, with its byte order marks and line ends, is the same source.
static uint64_t hash_file(const char *path, uint64_t seed)
{
    buffer text = read_file(path, LARGEST_SOURCE);
    size_t kept = 0;
    for (size_t i = after(text.data, "\xEF\xBB\xBF") ? 3 : 0; i < text.size; i++)
        if (text.data[i] != '\r' || text.data[i + 1] != '\n')
            text.data[kept++] = text.data[i];
    return clb_hash(text.data, kept, seed);
}

void identify_source(program *built)
{
    const request *asked = built->request;
    uint64_t id = 0;
    FOR_EACH (source, asked->sources)
        id = hash_file(*source, id);
    FOR_EACH (chosen, asked->variants) {
        id = clb_hash_text(chosen->name, id + options_standard(&chosen->options));
        id = clb_hash_text(strings_join(chosen->options.source, " "), id);
        FOR_EACH (option, chosen->options.front_end)
            if (after(*option, "-D") || after(*option, "-U"))
                id = clb_hash_text(*option, id);
    }
    FOR_EACH (constant, asked->constants)
        id = clb_hash_text(format("%s:%s", constant->name, constant->type), id + constant->bits);
    built->bundle.source_id = id;
    built->bundle.constants = asked->constants.items;
    built->bundle.constant_count = (uint32_t)asked->constants.count;
    FOR_EACH (chosen, asked->variants)
        (void)APPEND(built->bundle.recipes, built->bundle.recipe_count,
                     (clb_recipe){chosen->name, options_join(chosen->options.recorded)});
    const char *name = base_name(asked->sources.items[0]);
    built->bundle.name =
        format("%.*s", (int)(strrchr(name, '.') ? (size_t)(strrchr(name, '.') - name) : strlen(name)), name);

    // Which headers are read depends on the device, so each has a fingerprint of its own, under a hash of its name.
    clb_signatures *all = &built->signatures;
    for (size_t i = asked->sources.count; i < built->files.count; i++) {
        const char *key = format("%016llx", (unsigned long long)clb_hash_text(base_name(built->files.items[i]), 0));
        const char *hash = format("%016llx", (unsigned long long)hash_file(built->files.items[i], 0));
        clb_header *header = NULL;
        for (uint32_t h = 0; h < all->header_count; h++)
            header = same(all->headers[h].name, key) ? &all->headers[h] : header;
        if (!header)
            header = APPEND(all->headers, all->header_count, (clb_header){key, ""});
        if (!strstr(header->text, hash)) // namesakes share an entry
            header->text = format("%s%s", header->text, hash);
    }
}
