// clbake inspect.
#include "command/command.h"

#include "bundle/stored.h"
#include "driver/kinds.h"
#include "layer/format/pack.h"
#include "pipeline/constants.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

static strings requirements_of(const clb_image *image)
{
    strings needs = split(image->features, " ");
    if (image->address_bits)
        PUSH(&needs, format("%u-bit", image->address_bits));
    PUSH(&needs, image->little_endian ? "little-endian" : "big-endian");
    if (image->opencl_from)
        PUSH(&needs, format("OpenCL>=%u.%u", image->opencl_from / 100, image->opencl_from / 10 % 10));
    if (image->opencl_below)
        PUSH(&needs, format("OpenCL<%u.%u", image->opencl_below / 100, image->opencl_below / 10 % 10));
    return needs;
}

static const char *format_of(const clb_image *image)
{
    const clb_kind *kind = clb_kind_named(image->kind);
    const char *lead = kind && kind->format_name ? kind->format_name : "";
    unsigned version = image->format_version;
    if (*image->architecture || !*lead)
        return format("%s%s", lead, image->architecture);
    return kind->dotted_version ? format("%s%u.%u", lead, version / 10, version % 10) : format("%s%u", lead, version);
}

static uint64_t bytes_of(const clb_image *image)
{
    uint64_t bytes = image->part.size;
    for (uint32_t i = 0; i < image->module_count; i++)
        bytes += image->modules[i].part.size;
    return bytes;
}

static void describe_image(cJSON *out, const clb_image *image)
{
    json_set_text(out, "kind", image->kind);
    json_set_text(out, "format", format_of(image));
    json_set_text(out, "architecture", image->architecture);
    json_set_text(out, "variant", image->variant);
    json_set_number(out, "bytes", (double)bytes_of(image));
    json_set_number(out, "modules", image->module_count);
    json_set_strings(out, "requires", requirements_of(image));
    json_set_text(out, "driver", image->driver);
    json_set_text(out, "options", image->options);
    json_set_text(out, "producer", image->producer);
    strings present = {0};
    cJSON *omitted = cJSON_AddObjectToObject(out, "omitted");
    for (uint32_t k = 0; k < image->kernel_count; k++) {
        const clb_kernel_entry *kernel = &image->kernels[k];
        if (*kernel->omitted)
            json_set_text(omitted, kernel->name, kernel->omitted);
        else
            PUSH(&present, kernel->name);
    }
    json_set_strings(out, "kernels", present);
    cJSON *forms = cJSON_AddArrayToObject(out, "forms");
    for (const clb_module *module = image->modules; module && module < image->modules + image->module_count; module++)
        if (*module->form.kernel) {
            cJSON *form = json_append(forms);
            json_set_text(form, "kernel", module->form.kernel);
            json_set_text(form, "label", module->form.label);
        }
}

static strings names_of_facts(const clb_facts *facts)
{
    strings names = {0};
    if (facts->ignores_group)
        PUSH(&names, "ignores_group");
    if (facts->ignores_range)
        PUSH(&names, "ignores_range");
    if (facts->writes_only_arguments)
        PUSH(&names, "writes_only_arguments");
    return names;
}

static void describe_proof(cJSON *out, const clb_kernel_entry *kernel)
{
    const uint32_t *side = kernel->hints.required_size;
    json_set_strings(out, "proved", names_of_facts(&kernel->facts));
    json_set_text(out, "unproved", kernel->facts.unproved);
    json_set_text(out, "required_size", side[0] ? format("%u x %u x %u", side[0], side[1], side[2]) : "");
    json_set_number(out, "local_bytes", (double)kernel->hints.local_bytes);
}

// What is proved of a kernel may differ between images. Those that agree share an entry.
static void describe_proofs(cJSON *proofs, const clb_bundle *bundle, const char *variant, const char *name)
{
    ARRAY(cJSON *) distinct = {0};
    ARRAY(strings) kinds = {0};
    for (uint32_t i = 0; i < bundle->image_count; i++) {
        const clb_image *image = &bundle->images[i];
        const clb_kernel_entry *kernel = same(image->variant, variant) ? clb_image_kernel(image, name) : NULL;
        if (!kernel || *kernel->omitted)
            continue;
        cJSON *proof = cJSON_CreateObject();
        describe_proof(proof, kernel);
        size_t at = 0;
        while (at < distinct.count && !json_same(distinct.items[at], proof))
            at++;
        if (at == distinct.count) {
            PUSH(&distinct, proof);
            PUSH(&kinds, (strings){0});
        }
        strings_add_once(&kinds.items[at], image->kind);
    }
    for (size_t i = 0; i < distinct.count; i++) {
        json_set_strings(distinct.items[i], "images", kinds.items[i]);
        cJSON_AddItemToArray(proofs, distinct.items[i]);
    }
}

static void describe_settings(cJSON *out, const clb_bundle *bundle)
{
    cJSON *variants = cJSON_AddArrayToObject(out, "variants"), *constants = cJSON_AddArrayToObject(out, "constants");
    for (uint32_t i = 0; i < bundle->recipe_count; i++) {
        cJSON *entry = json_append(variants);
        json_set_text(entry, "name", bundle->recipes[i].variant);
        json_set_text(entry, "options", bundle->recipes[i].options);
    }
    for (uint32_t i = 0; i < bundle->constant_count; i++) {
        cJSON *entry = json_append(constants);
        json_set_text(entry, "name", bundle->constants[i].name);
        json_set_text(entry, "type", bundle->constants[i].type);
        json_set_text(entry, "default", constant_default_text(&bundle->constants[i]));
    }
}

static void describe_bundle(cJSON *out, const stored_bundle *stored)
{
    json_set_text(out, "name", stored->bundle.name);
    json_set_number(out, "version", stored->bundle.version);
    json_set_number(out, "bytes", (double)stored->bytes.size);
    json_set_text(out, "source_id", format("%016llx", (unsigned long long)stored->bundle.source_id));
    describe_settings(out, &stored->bundle);
    cJSON *images = cJSON_AddArrayToObject(out, "images"), *all = cJSON_AddArrayToObject(out, "kernels");
    for (uint32_t i = 0; i < stored->bundle.image_count; i++)
        describe_image(json_append(images), &stored->bundle.images[i]);
    for (uint32_t v = 0; v < stored->signatures.variant_count; v++) {
        const clb_variant *variant = &stored->signatures.variants[v];
        for (uint32_t k = 0; k < variant->kernel_count; k++) {
            const clb_signature *kernel = &variant->kernels[k];
            cJSON *entry = json_append(all);
            json_set_text(entry, "name", kernel->name);
            json_set_text(entry, "variant", variant->name);
            json_set_text(entry, "signature", signature_text(kernel));
            cJSON_AddItemToObject(entry, "args", arguments_json(kernel));
            describe_proofs(cJSON_AddArrayToObject(entry, "facts"), &stored->bundle, variant->name, kernel->name);
        }
    }
}

static void print_detail(const char *label, const char *text)
{
    if (*text)
        printf("    %-9s %s\n", label, text);
}

static void print_proofs(const cJSON *proofs)
{
    const cJSON *proof;
    cJSON_ArrayForEach (proof, proofs) {
        strings proved = json_strings(proof, "proved");
        long long local_bytes = json_number(proof, "local_bytes");
        print_detail("in", cJSON_GetArraySize(proofs) > 1 ? strings_join(json_strings(proof, "images"), " ") : "");
        print_detail("proved", proved.count ? strings_join(proved, " ") : "nothing");
        print_detail("unproved", json_text(proof, "unproved"));
        print_detail("group", json_text(proof, "required_size"));
        print_detail("local", local_bytes ? format("%lld bytes", local_bytes) : "");
    }
}

static void print_settings(const cJSON *bundle)
{
    const cJSON *variants = json_get(bundle, "variants"), *constants = json_get(bundle, "constants"), *item;
    cJSON_ArrayForEach (item, variants)
        if (*json_text(item, "name"))
            printf("  variant %s: %s\n", json_text(item, "name"), json_text(item, "options"));
        else if (*json_text(item, "options"))
            printf("  built with %s\n", json_text(item, "options"));
    cJSON_ArrayForEach (item, constants)
        printf("  constant %s:%s=%s\n", json_text(item, "name"), json_text(item, "type"), json_text(item, "default"));
}

static void print_bundle(const cJSON *bundle)
{
    printf("bundle %s, %lld bytes\n", json_text(bundle, "name"), (long long)json_number(bundle, "bytes"));
    print_settings(bundle);
    const cJSON *images = json_get(bundle, "images"), *kernels = json_get(bundle, "kernels"), *item, *kernel;
    cJSON_ArrayForEach (item, images) {
        printf("  %s image, %lld bytes, by %s\n", json_text(item, "kind"), (long long)json_number(item, "bytes"),
               json_text(item, "producer"));
        print_detail("variant", json_text(item, "variant"));
        print_detail("format", json_text(item, "format"));
        long long modules = json_number(item, "modules");
        print_detail("modules", modules ? format("%lld, beside the whole program", modules) : "");
        print_detail("requires", strings_join(json_strings(item, "requires"), " "));
        print_detail("driver", json_text(item, "driver"));
        print_detail("options", json_text(item, "options"));
        print_detail("kernels", strings_join(json_strings(item, "kernels"), " "));
        const cJSON *omitted = json_get(item, "omitted");
        cJSON_ArrayForEach (kernel, omitted)
            print_detail("lacks", format("%s: %s", kernel->string, kernel->valuestring));
        const cJSON *forms = json_get(item, "forms"), *form;
        cJSON_ArrayForEach (form, forms)
            print_detail("form", format("%s: %s", json_text(form, "kernel"), json_text(form, "label")));
    }
    cJSON_ArrayForEach (item, kernels) {
        const char *variant = json_text(item, "variant");
        printf("  kernel %s%s%s\n", json_text(item, "signature"), *variant ? " in variant " : "", variant);
        print_proofs(json_get(item, "facts"));
    }
}

static void describe_entry(cJSON *out, const pack_entry *entry, const pack *whole, const char *path)
{
    json_set_text(out, "name", program_name(&entry->answers, entry->key));
    json_set_text(out, "device", entry->identity);
    json_set_number(out, "recorded_milliseconds", 1e-3 * (double)entry->answers.microseconds);
    json_set_number(out, "linked_from", entry->linked ? entry->unit_count : 0);
    strings headers = {0};
    for (const pack_unit *unit = entry->units; unit && unit < entry->units + entry->unit_count; unit++)
        for (uint32_t i = 0; i < unit->header_count; i++)
            strings_add_once(&headers, unit->headers[i].path);
    json_set_strings(out, "headers", headers);
    cJSON *bundles = cJSON_AddArrayToObject(out, "bundles");
    for (const pack_bundle *each = entry->bundles; each && each < entry->bundles + entry->bundle_count; each++) {
        const char *bytes = container_part(whole->file, &each->part);
        stored_bundle stored;
        clbake_error err = {0};
        if (!bytes || !bundle_parse(&stored, bytes, (size_t)each->part.size, &err))
            fatal("%s: %s: %s", path, json_text(out, "name"), bytes ? err.message : "it is damaged (wrong checksum)");
        describe_bundle(json_append(bundles), &stored);
    }
}

static void print_entry(const cJSON *entry)
{
    const cJSON *bundles = json_get(entry, "bundles"), *bundle;
    printf("\n%s\n", json_text(entry, "name"));
    print_detail("for", *json_text(entry, "device") ? json_text(entry, "device") : "any device");
    print_detail("headers", strings_join(json_strings(entry, "headers"), " "));
    cJSON_ArrayForEach (bundle, bundles)
        print_bundle(bundle);
}

static int inspect_pack(const char *path, bool json)
{
    pack opened;
    const char *problem = pack_open(&opened, path);
    if (problem)
        fatal("%s %s", path, problem);
    cJSON *report = cJSON_CreateObject(), *entries = cJSON_AddArrayToObject(report, "programs"), *entry;
    for (uint32_t i = 0; i < opened.entry_count; i++)
        describe_entry(json_append(entries), &opened.entries[i], &opened, path);
    if (json) {
        json_report(report);
        return EXIT_SUCCESS;
    }
    printf("pack of %u entr%s\n", opened.entry_count, opened.entry_count == 1 ? "y" : "ies");
    cJSON_ArrayForEach (entry, entries)
        print_entry(entry);
    return EXIT_SUCCESS;
}

int run_inspect(const char *const *words)
{
    strings files = {0};
    bool json = false;
    while (*words)
        if (!take_flag(&words, "--json", &json))
            take_files(&words, &files);
    const char *path = only_file(files, "inspect", "file");
    buffer file = read_file(path, LARGEST_BUNDLE);
    if (after(file.data, pack_format.magic))
        return inspect_pack(path, json);
    clbake_error err = {0};
    stored_bundles found = bundles_within(file, &err);
    if (err.status)
        fatal("%s: %s", path, err.message);
    cJSON *report = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(report, "bundles");
    FOR_EACH (each, found) {
        cJSON *entry = json_append(list);
        describe_bundle(entry, each);
        if (!json)
            print_bundle(entry);
    }
    if (json)
        json_report(report);
    return EXIT_SUCCESS;
}
