// clbake inspect.
#include "command/command.h"

#include "bundle/stored.h"
#include "load/kinds.h"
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

static void describe_image(cJSON *out, const clb_image *image)
{
    const clb_kind *kind = clb_kind_named(image->kind);
    unsigned version = image->format_version;
    json_set_text(out, "kind", image->kind);
    json_set_text(out, "format",
                  !kind || !kind->format_name ? ""
                  : kind->dotted_version      ? format("%s%u.%u", kind->format_name, version / 10, version % 10)
                                              : format("%s%u", kind->format_name, version));
    json_set_text(out, "variant", image->variant);
    json_set_number(out, "bytes", (double)image->part.size);
    json_set_strings(out, "requires", requirements_of(image));
    json_set_text(out, "driver", image->driver);
    json_set_text(out, "options", image->options);
    json_set_text(out, "producer", image->producer);
    strings present = {0};
    cJSON *omitted = cJSON_AddObjectToObject(out, "omitted");
    for (const clb_kernel_entry *kernel = image->kernels; kernel < image->kernels + image->kernel_count; kernel++)
        if (*kernel->omitted)
            json_set_text(omitted, kernel->name, kernel->omitted);
        else
            PUSH(&present, kernel->name);
    json_set_strings(out, "kernels", present);
}

static void describe_bundle(cJSON *out, const stored_bundle *stored)
{
    json_set_text(out, "name", stored->bundle.name);
    json_set_number(out, "bytes", (double)stored->bytes.size);
    json_set_text(out, "source_id", format("%016llx", (unsigned long long)stored->bundle.source_id));
    cJSON *images = cJSON_AddArrayToObject(out, "images"), *all = cJSON_AddArrayToObject(out, "kernels");
    for (uint32_t i = 0; i < stored->bundle.image_count; i++)
        describe_image(json_append(images), &stored->bundle.images[i]);
    const cJSON *variants = json_get(stored->signatures, "variants"), *variant, *kernel;
    cJSON_ArrayForEach (variant, variants) {
        const cJSON *kernels = json_get(variant, "kernels");
        cJSON_ArrayForEach (kernel, kernels) {
            cJSON *entry = json_append(all);
            json_set_text(entry, "name", json_text(kernel, "name"));
            json_set_text(entry, "variant", json_text(variant, "name"));
            json_set_text(entry, "signature", signature_text(kernel));
            cJSON_AddItemToObject(entry, "args", cJSON_Duplicate(json_get(kernel, "args"), true));
        }
    }
}

static void print_detail(const char *label, const char *text)
{
    if (*text)
        printf("    %-9s %s\n", label, text);
}

static void print_bundle(const cJSON *bundle)
{
    printf("bundle %s, %lld bytes\n", json_text(bundle, "name"), (long long)json_number(bundle, "bytes"));
    const cJSON *images = json_get(bundle, "images"), *kernels = json_get(bundle, "kernels"), *item, *kernel;
    cJSON_ArrayForEach (item, images) {
        printf("  %s image, %lld bytes, by %s\n", json_text(item, "kind"), (long long)json_number(item, "bytes"),
               json_text(item, "producer"));
        print_detail("variant", json_text(item, "variant"));
        print_detail("format", json_text(item, "format"));
        print_detail("requires", strings_join(json_strings(item, "requires"), " "));
        print_detail("driver", json_text(item, "driver"));
        print_detail("options", json_text(item, "options"));
        print_detail("kernels", strings_join(json_strings(item, "kernels"), " "));
        const cJSON *omitted = json_get(item, "omitted");
        cJSON_ArrayForEach (kernel, omitted)
            print_detail("lacks", format("%s: %s", kernel->string, kernel->valuestring));
    }
    cJSON_ArrayForEach (item, kernels) {
        const char *variant = json_text(item, "variant");
        printf("  kernel %s%s%s\n", json_text(item, "signature"), *variant ? " in variant " : "", variant);
    }
}

int run_inspect(const char *const *words)
{
    strings files = {0};
    bool json = false;
    while (*words)
        if (!take_flag(&words, "--json", &json))
            take_files(&words, &files);
    const char *path = only_file(files, "inspect", "file");
    clbake_error err = {0};
    stored_bundles found = bundles_within(read_file(path, LARGEST_BUNDLE), &err);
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
