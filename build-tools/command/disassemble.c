// clbake disassemble.
#include "command/command.h"

#include "bundle/stored.h"
#include "support/files.h"
#include "targets/target.h"

#include <stdlib.h>

typedef struct selection {
    const char *target, *kernel, *variant; // NULL for any
} selection;

static const target_kind *kind_of(const clb_image *image)
{
#define ADDRESS(name) &name##_target,
    static const target_kind *const kinds[] = {TARGET_TABLE(ADDRESS, ADDRESS)};
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (same(kinds[i]->name, image->kind))
            return kinds[i];
    return NULL;
}

static bool is_of_target(const clb_image *image, const char *word)
{
    request named = {0};
    add_targets_named(&named, word);
    FOR_EACH (each, named.targets)
        if (each->kind == kind_of(image) && same(each->architecture, image->architecture))
            return true;
    return same(image->kind, word);
}

static void print_code(const clb_bundle *bundle, const clb_image *image, const char *what, clb_part code)
{
    const char *const labels[] = {image->kind, image->architecture, image->variant, image->features};
    printf("==== %s:", bundle->name);
    for (size_t i = 0; i < COUNT(labels); i++)
        printf("%s%s", *labels[i] ? " " : "", labels[i]);
    printf(": %s\n", what);
    const target_kind *kind = kind_of(image);
    if (!kind || !kind->disassemble) {
        printf("%llu bytes, in a format that only the driver knows\n\n", (unsigned long long)code.size);
        return;
    }
    buffer text = kind->disassemble(image, bytes_in(code));
    for (size_t i = 0; i < text.size; i++)
        putchar(text.data[i] ? text.data[i] : '\n'); // a zero separates the files of a source image
    putchar('\n');
}

// Returns whether the image is among those selected.
static bool print_image(const clb_bundle *bundle, const clb_image *image, const selection *wanted)
{
    const clb_kernel_entry *kernel = wanted->kernel ? clb_image_kernel(image, wanted->kernel) : NULL;
    if ((wanted->target && !is_of_target(image, wanted->target)) ||
        (wanted->variant && !same(wanted->variant, image->variant)) ||
        (wanted->kernel && (!kernel || *kernel->omitted)))
        return false;
    if (kernel && kernel->module)
        print_code(bundle, image, format("kernel %s", kernel->name), image->modules[kernel->module - 1].part);
    else
        print_code(bundle, image, "the whole program", image->part);
    for (const clb_module *each = image->modules; kernel && each && each < image->modules + image->module_count; each++)
        if (same(each->form.kernel, kernel->name))
            print_code(bundle, image, format("fast form of %s, %s", kernel->name, each->form.label), each->part);
    return true;
}

int run_disassemble(const char *const *words)
{
    strings files = {0};
    selection wanted = {0};
    while (*words)
        if (!take_value(&words, "--target", &wanted.target) && !take_value(&words, "--kernel", &wanted.kernel) &&
            !take_value(&words, "--variant", &wanted.variant))
            take_files(&words, &files);
    const char *path = only_file(files, "disassemble", "file");
    clbake_error err = {0};
    stored_bundles found = bundles_within(read_file(path, LARGEST_BUNDLE), &err);
    if (err.status)
        fatal("%s: %s", path, err.message);
    bool any = false;
    FOR_EACH (each, found)
        for (uint32_t i = 0; i < each->bundle.image_count; i++)
            any |= print_image(&each->bundle, &each->bundle.images[i], &wanted);
    if (!any)
        fatal("%s has no code%s%s%s; `clbake inspect` lists what it has", path,
              wanted.kernel ? format(" for kernel '%s'", wanted.kernel) : "",
              wanted.target ? format(" for the target %s", wanted.target) : "",
              wanted.variant ? format(" in variant %s", wanted.variant) : "");
    return EXIT_SUCCESS;
}
