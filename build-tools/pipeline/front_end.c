// Running clang so that the source sees the macros of a class of devices.
#include "pipeline/toolchain.h"
#include "pipeline/unit.h"
#include "support/files.h"
#include "support/jobs.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>

static void add_language(strings *arguments, const unit *subject, feature_set usable)
{
    // OpenCL C 2.0 cannot be without generic pointers, but 3.0 can, and is otherwise the same language.
    unsigned standard = options_standard(subject->setting->options);
    if (standard == 200 && !(usable & ONLY(GENERIC_POINTERS)))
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
    const clb_profile *device = subject->setting->device;
    strings of_device = split(device ? device->features : "", " ");
    FOR_EACH (name, of_device)
        if (after(*name, "cl_") && !feature_of_macro(*name) &&
            !(*name)[strspn(*name, "abcdefghijklmnopqrstuvwxyz0123456789_")]) {
            buffer_print(&extensions, ",+%s", *name);
            PUSH(arguments, format("-D%s=1", *name));
        }
    ADD(arguments, format("-cl-std=CL%u.%u", standard / 100, standard / 10 % 10), "-Xclang", extensions.data);
}

// Read after clang's own header, which defines macros whatever the device.
static const char *write_prelude(const unit *subject, feature_set hidden)
{
    buffer text = {0};
    buffer_print(&text, "#pragma clang system_header\n#define __OPENCL_VERSION__ %u\n", subject->version);
    buffer_print(&text, "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ %u\n",
                 options_standard(subject->setting->options));
    for (feature f = 0; f < FEATURE_COUNT; f++)
        for (const char *const *macro = feature_table[f].macros; (hidden & ONLY(f)) && *macro; macro++)
            buffer_print(&text, "#undef %s\n", *macro);
    static const char *const operations[] = {"add", "min_max", "load_store"};
    for (int bits = 16; (hidden & ONLY(FLOAT_ATOMICS)) && bits <= 64; bits *= 2)
        for (size_t i = 0; i < 2 * COUNT(operations); i++)
            buffer_print(&text, "#undef __opencl_c_ext_fp%d_%s_atomic_%s\n", bits, i % 2 ? "local" : "global",
                         operations[i / 2]);
    const char *path = scratch_path("device.h");
    write_file(path, text.data, text.size);
    return path;
}

static int shortest_first(const void *left, const void *right)
{
    return (int)strlen(*(const char *const *)left) - (int)strlen(*(const char *const *)right);
}

// __FILE__ and debug information name each file from its own folder, so output does not depend on where it is built.
static void hide_folders(strings *arguments, const setting *shared)
{
    strings folders = {0};
    ADD(&folders, "/", "./");
    FOR_EACH (source, shared->sources)
        if (base_name(*source) != *source)
            strings_add_once(&folders, format("%.*s", (int)(base_name(*source) - *source), *source));
    FOR_EACH (folder, shared->options->include_folders)
        strings_add_once(&folders, *base_name(*folder) ? format("%s/", *folder) : *folder);
    qsort(folders.items, folders.count, sizeof *folders.items, shortest_first);
    FOR_EACH (folder, folders)
        if (!strchr(*folder, '='))
            PUSH(arguments, format("-f%s-prefix-map=%s=", shared->options->debug ? "file" : "macro", *folder));
}

static strings target_arguments(const unit *subject, feature_set usable)
{
    const setting *shared = subject->setting;
    bool narrow = shared->device && shared->device->address_bits == 32;
    strings arguments = {0};
    ADD(&arguments, "-x", "cl", "-target", narrow ? shared->family->triple_32 : shared->family->triple_64,
        "-nostdlibinc", "-O2", "-fgnu89-inline", "-ferror-limit=200");
    strings_add(&arguments, shared->family->clang_arguments);
    add_language(&arguments, subject, usable);
    strings_extend(&arguments, shared->options->front_end);
    hide_folders(&arguments, shared);
    feature_set lacks = unit_lacks(subject);
    if (lacks & ONLY(FP64))
        PUSH(&arguments, "-cl-single-precision-constant"); // as such a device's compiler does
    // What is worth a warning shows where the common features are there; enabling an absent one is no fault.
    if ((subject->off & COMMON_FEATURES) && !shared->device)
        PUSH(&arguments, "-w");
    else if (shared->device ? shared->family->never : lacks)
        PUSH(&arguments, "-Wno-ignored-pragmas");
    return arguments;
}

static strings source_arguments(const unit *subject, feature_set usable, const char *prelude)
{
    strings arguments = target_arguments(subject, usable);
    ADD(&arguments, "-include", prelude);
    FOR_EACH (folder, subject->setting->options->include_folders)
        PUSH(&arguments, format("-I%s", same(*folder, "-") ? "./-" : *folder));
    PUSH(&arguments, "-I."); // drivers search the working folder
    return arguments;
}

typedef struct step {
    command command;
    outcome outcome;
} step;

static void run_step(void *item)
{
    step *each = item;
    each->outcome = run(each->command);
}

static step make_step(const tool *program, strings arguments, const char *source)
{
    step made = {0};
    PUSH(&made.command.argv, tool_path(program));
    strings_extend(&made.command.argv, arguments);
    PUSH(&made.command.argv, source);
    return made;
}

static bool compile_all(source_result *results, const setting *shared, strings arguments, strings inputs)
{
    step *steps = allocate(2 * inputs.count * sizeof *steps);
    for (size_t i = 0; i < inputs.count; i++) {
        results[i] = (source_result){.path = shared->sources.items[i], .module = scratch_path("source.bc")};
        steps[2 * i] = make_step(&describe_tool, arguments, inputs.items[i]);
        steps[2 * i + 1] = make_step(&clang_tool, arguments, inputs.items[i]);
        // Line tables let clbake-lower point at the source. It does the optimising too.
        ADD(&steps[2 * i + 1].command.argv, "-Xclang",
            shared->options->debug ? "-debug-info-kind=limited" : "-debug-info-kind=line-tables-only",
            "-fdebug-compilation-dir=.", "-fno-crash-diagnostics", "-fno-temp-file", "-Xclang", "-disable-llvm-passes",
            "-Xclang", "-no-emit-llvm-uselists", "-c", "-emit-llvm", "-o", results[i].module);
    }
    side_by_side(run_step, steps, 2 * inputs.count, sizeof *steps);
    bool all = true;
    for (size_t i = 0; i < inputs.count; i++) {
        const step *described = &steps[2 * i], *compiled = &steps[2 * i + 1];
        results[i].description = cJSON_Parse(described->outcome.output.data);
        results[i].kernels = json_get(results[i].description, "kernels");
        results[i].log = compiled->outcome.errors.data;
        results[i].compiled = compiled->outcome.ok;
        if (results[i].compiled && !results[i].description)
            die_of_tool(described->command, "failed", described->outcome.errors.data);
        all = all && results[i].compiled;
    }
    return all;
}

// A file may use a feature in one kernel without testing for it. To save the other kernels, it is preprocessed with
// the device's macros and compiled with every feature; clbake-lower then leaves out the kernels that use one.
static bool compile_leniently(unit *subject, feature_set hidden, const char *prelude)
{
    const setting *shared = subject->setting;
    // Generic pointers change code that does not ask for them, so they come back last.
    feature_set attempts[] = {ALL_FEATURES & ~with_dependents(hidden & ONLY(GENERIC_POINTERS)), ALL_FEATURES};
    for (size_t a = attempts[0] == attempts[1]; a < COUNT(attempts); a++) {
        strings expanded = {0};
        FOR_EACH (source, shared->sources) {
            PUSH(&expanded, scratch_path("expanded.cl"));
            step expansion = make_step(&clang_tool, source_arguments(subject, attempts[a], prelude), *source);
            ADD(&expansion.command.argv, "-w", "-E", "-fno-crash-diagnostics", "-o",
                expanded.items[expanded.count - 1]);
            if (!run(expansion.command).ok)
                return false;
        }
        // The text now holds clang's header, but the builtins are declared by its macros, which -E dropped.
        strings arguments = target_arguments(subject, attempts[a]);
        ADD(&arguments, "-w", "-cl-no-stdinc", "-Xclang", "-fdeclare-opencl-builtins", "-imacros", "opencl-c-base.h");
        source_result *results = allocate(expanded.count * sizeof *results);
        if (!compile_all(results, shared, arguments, expanded))
            continue;
        for (size_t i = 0; i < expanded.count; i++) {
            cJSON_ReplaceItemInObject(subject->results[i].description, "diagnostics", cJSON_CreateArray());
            results[i].description = subject->results[i].description;
            subject->results[i] = results[i];
        }
        return true;
    }
    return false;
}

feature_set unit_lacks(const unit *subject)
{
    return with_dependents(subject->off | subject->setting->family->never);
}

void run_front_end(unit *subject)
{
    const setting *shared = subject->setting;
    feature_set unadvertised = subject->unadvertised | shared->family->unadvertised;
    feature_set hidden =
        with_dependents(unit_lacks(subject) | (options_standard(shared->options) == 200 ? 0 : unadvertised));
    const char *prelude = write_prelude(subject, hidden);
    subject->results = allocate(shared->sources.count * sizeof *subject->results);
    bool compiled = compile_all(subject->results, shared, source_arguments(subject, ALL_FEATURES & ~hidden, prelude),
                                shared->sources);
    bool refused = false, lenient = hidden != 0;
    for (size_t i = 0; i < shared->sources.count; i++) {
        const cJSON *description = subject->results[i].description;
        subject->tested |= (feature_set)json_number(description, "tested");
        subject->tests_version |= json_flag(description, "tests_version");
        refused |= json_flag(description, "refuses");
        lenient &= !(shared->options->warnings_are_errors && json_flag(description, "warned"));
    }
    subject->state = compiled                                                 ? BUILT
                     : refused                                                ? REFUSED
                     : lenient && compile_leniently(subject, hidden, prelude) ? BUILT
                                                                              : FAILED;
}
