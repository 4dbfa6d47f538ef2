#include "pipeline/clang_arguments.h"

#include "pipeline/constants.h"

#include <stdlib.h>
#include <string.h>

static void add_language(strings *arguments, const compilation *subject, feature_set usable)
{
    // OpenCL C 2.0 cannot be without generic pointers, but 3.0 can, and is otherwise the same language.
    // clang does not know 3.1 by name, and compiles it as 3.0 too.
    unsigned standard = options_standard(options_of(subject));
    if (standard == 310 || (standard == 200 && !(usable & ONLY(GENERIC_POINTERS))))
        standard = 300;
    buffer extensions = {0};
    buffer_print(&extensions, "-cl-ext=-all,+cl_khr_byte_addressable_store,+cl_khr_global_int32_base_atomics,"
                              "+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics,"
                              "+cl_khr_local_int32_extended_atomics");
    for (feature f = 0; f < FEATURE_COUNT; f++)
        for (const char *const *macro = feature_table[f].macros; (usable & ONLY(f)) && *macro; macro++) {
            buffer_print(&extensions, ",+%s", *macro);
            // Some are only macros, which clang's header defines for SPIR alone.
            if (standard >= 200 || same(*macro, "__IMAGE_SUPPORT__"))
                PUSH(arguments, format("-D%s=1", *macro));
        }
    const clb_profile *device = subject->exploration->device;
    strings of_device = split(device ? device->features : "", " ");
    FOR_EACH (name, of_device)
        if (after(*name, "cl_") && !feature_of_macro(*name) &&
            !(*name)[strspn(*name, "abcdefghijklmnopqrstuvwxyz0123456789_")]) {
            buffer_print(&extensions, ",+%s", *name);
            PUSH(arguments, format("-D%s=1", *name));
        }
    ADD(arguments, standard_option(standard), "-Xclang", extensions.data);
}

feature_set features_hidden(const compilation *subject)
{
    feature_set unadvertised = subject->devices.unadvertised;
    return with_dependents(features_lacked(subject) |
                           (options_standard(options_of(subject)) == 200 ? 0 : unadvertised));
}

buffer device_prelude(const compilation *subject)
{
    feature_set hidden = features_hidden(subject);
    buffer text = {0};
    buffer_print(&text, "#pragma clang system_header\n#define __OPENCL_VERSION__ %u\n", subject->devices.version);
    buffer_print(&text, "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ %u\n",
                 options_standard(options_of(subject)));
    buffer_print(&text, "#ifndef CL_VERSION_3_1\n#define CL_VERSION_3_1 310\n#endif\n");
    for (feature f = 0; f < FEATURE_COUNT; f++)
        for (const char *const *macro = feature_table[f].macros; (hidden & ONLY(f)) && *macro; macro++)
            buffer_print(&text, "#undef %s\n", *macro);
    const exploration *search = subject->exploration;
    if (search->family->prelude)
        buffer_print(&text, "%s", search->family->prelude);
    if (search->request->constants.count)
        buffer_print(&text, "#line 1 \"--constant\"\n%s#pragma clang diagnostic error \"-Wfinal-macro\"\n",
                     constant_macros(search->request, search->constants_open ? FROM_CALL : FROM_DEFAULT));
    FOR_EACH (constant, search->request->constants)
        buffer_print(&text, "#pragma clang final(%s)\n", constant->name);
    return text;
}

static int shortest_first(const void *left, const void *right)
{
    return (int)strlen(*(const char *const *)left) - (int)strlen(*(const char *const *)right);
}

// __FILE__ and debug information name each file from its own folder, so output does not depend on where it is built.
static void hide_folders(strings *arguments, const compilation *subject)
{
    strings folders = {0};
    ADD(&folders, "/", "./");
    FOR_EACH (source, subject->exploration->request->sources)
        if (base_name(*source) != *source)
            strings_add_once(&folders, format("%.*s", (int)(base_name(*source) - *source), *source));
    FOR_EACH (folder, options_of(subject)->include_folders)
        strings_add_once(&folders, *base_name(*folder) ? format("%s/", *folder) : *folder);
    qsort(folders.items, folders.count, sizeof *folders.items, shortest_first);
    FOR_EACH (folder, folders)
        if (!strchr(*folder, '='))
            PUSH(arguments, format("-f%s-prefix-map=%s=", options_of(subject)->debug ? "file" : "macro", *folder));
}

strings target_arguments(const compilation *subject, feature_set usable)
{
    const exploration *search = subject->exploration;
    bool narrow = search->device && search->device->address_bits == 32;
    strings arguments = {0};
    ADD(&arguments, "-x", "cl", "-target", narrow ? search->family->triple_32 : search->family->triple_64,
        "-nostdlibinc", "-O2", "-fgnu89-inline", "-Dasm=__asm__", "-ferror-limit=200");
    strings_add(&arguments, search->family->clang_arguments);
    add_language(&arguments, subject, usable);
    // -w would also silence the error for defining a constant again.
    FOR_EACH (option, options_of(subject)->front_end)
        PUSH(&arguments, same(*option, "-w") && search->request->constants.count ? "-Wno-everything" : *option);
    hide_folders(&arguments, subject);
    feature_set lacks = features_lacked(subject);
    if (lacks & ONLY(FP64))
        PUSH(&arguments, "-cl-single-precision-constant"); // as such a device's compiler does
    // What is worth a warning shows where the common features are there; enabling an absent one is no fault.
    if ((subject->devices.off & COMMON_FEATURES) && !search->device)
        PUSH(&arguments, "-w");
    else if (search->device ? search->family->never : lacks)
        PUSH(&arguments, "-Wno-ignored-pragmas");
    return arguments;
}

strings source_arguments(const compilation *subject, feature_set usable, const char *prelude)
{
    strings arguments = target_arguments(subject, usable);
    ADD(&arguments, "-include", prelude);
    FOR_EACH (folder, options_of(subject)->include_folders)
        PUSH(&arguments, format("-I%s", same(*folder, "-") ? "./-" : *folder));
    PUSH(&arguments, "-I."); // drivers search the working folder
    return arguments;
}
