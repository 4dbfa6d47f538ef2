// The source itself, with its headers and macros written in: the last resort, and only on request.
#include "pipeline/constants.h"
#include "support/files.h"
#include "targets/target.h"

#include <stdlib.h>
#include <string.h>

typedef struct flattening {
    ARRAY(inclusion) includes; // each directive that any class of devices reached, in order of position
    strings guarded, open;
    buffer text;
} flattening;

static int by_position(const void *left, const void *right)
{
    uint32_t a = ((const inclusion *)left)->start, b = ((const inclusion *)right)->start;
    return (a > b) - (a < b);
}

static void mark_line(buffer *text, int64_t line, const char *path)
{
    buffer_print(text, "\n#line %lld \"", (long long)line);
    for (const char *at = base_name(path); *at; at++)
        buffer_add(text, strchr("\"\\\n\r", *at) ? "_" : at, 1);
    buffer_print(text, "\"\n");
}

static void add_file(flattening *state, const char *path);

static void add_header(flattening *state, const inclusion *include)
{
    const char *path = include->file, *real = realpath(path, allocate(4096));
    bool once = include->once;
    real = real ? real : path;
    if (strings_have(state->open, real)) {
        if (!once)
            fatal("%s includes itself without a guard, which the source target cannot write out", path);
        return;
    }
    // `#pragma once` means nothing once the text is inlined.
    size_t number = 0;
    strings_add_once(&state->guarded, real);
    while (!same(state->guarded.items[number], real))
        number++;
    once = once && strstr(read_file(path, LARGEST_SOURCE).data, "once");
    if (once)
        buffer_print(&state->text, "\n#ifndef CLBAKE_ONCE_%zu\n#define CLBAKE_ONCE_%zu", number, number);
    PUSH(&state->open, real);
    add_file(state, path);
    state->open.count--;
    buffer_print(&state->text, once ? "\n#endif" : "\n");
}

static void add_file(flattening *state, const char *path)
{
    buffer file = read_file(path, LARGEST_SOURCE);
    if (memchr(file.data, 0, file.size))
        fatal("%s holds a zero byte, which a driver would take for the end of the source", path);
    size_t done = after(file.data, "\xEF\xBB\xBF") ? 3 : 0;
    mark_line(&state->text, 1, path);
    for (size_t i = 0; i < state->includes.count; i++) {
        const inclusion *include = &state->includes.items[i];
        size_t start = include->start, end = include->end;
        if (!same(include->from, path) || start < done || end > file.size)
            continue;
        buffer_add(&state->text, file.data + done, start - done);
        add_header(state, include);
        mark_line(&state->text, include->line, path);
        done = end;
    }
    buffer_add(&state->text, file.data + done, file.size - done);
    if (state->text.size > LARGEST_SOURCE)
        fatal("%s is over %d MiB with its headers written out, which is the limit", path, LARGEST_SOURCE >> 20);
}

// The macro that a -D or -U is about, or NULL.
static const char *macro_of(const char *option)
{
    return after(option, "-D") || after(option, "-U") ? format("%.*s", (int)strcspn(option + 2, "=("), option + 2)
                                                      : NULL;
}

// Drivers disagree about quoting in -D, so the macros go in the text, where they give way to a -D at load.
static void add_macros(buffer *text, const build_options *options)
{
    FOR_EACH (option, options->front_end) {
        const char *name = macro_of(*option), *value = strchr(*option, '=');
        for (const char **later = option + 1; name && later < options->front_end.items + options->front_end.count;
             later++) {
            const char *again = macro_of(*later);
            name = again && same(again, name) ? NULL : name;
        }
        if (!name)
            continue;
        // One that a driver may define is replaced all the same.
        if (after(*option, "-U") || after(name, "__") || after(name, "cl_"))
            buffer_print(text, "#undef %s\n", name);
        if (after(*option, "-D"))
            buffer_print(text, "#ifndef %s\n#define %.*s %s\n#endif\n", name, (int)strcspn(*option + 2, "="),
                         *option + 2, value ? value + 1 : "1");
    }
}

// Oclgrind quotes a line by its number in the text that it was given, whatever #line says. So the text starts with the
// file as it is written, in one comment.
static void add_quotable_copy(buffer *text, const char *path)
{
    buffer file = read_file(path, LARGEST_SOURCE);
    buffer_print(text, "/* ");
    for (const char *at = file.data + (after(file.data, "\xEF\xBB\xBF") ? 3 : 0); *at; at++) {
        buffer_add(text, at, 1);
        if ((*at == '*' && at[1] && strchr("/\\?", at[1])) || (*at == '/' && at[1] == '*'))
            buffer_add(text, " ", 1);
    }
    buffer_print(text, "\n*/\n");
}

static buffer flatten(const exploration *search)
{
    flattening state = {0};
    for (size_t i = 0; i < search->request->sources.count; i++) {
        state.includes.count = 0;
        state.includes.items = NULL;
        FOR_EACH (compiled, search->all)
            FOR_EACH (include, (*compiled)->sources[i].description.inclusions)
                PUSH(&state.includes, *include);
        if (state.includes.count)
            qsort(state.includes.items, state.includes.count, sizeof(inclusion), by_position);
        buffer_add(&state.text, "", i > 0);
        add_quotable_copy(&state.text, search->request->sources.items[i]);
        add_macros(&state.text, &search->variant->options);
        buffer_print(&state.text, "%s",
                     constant_macros(search->request, search->constants_open ? FROM_MARKER : FROM_DEFAULT));
        add_file(&state, search->request->sources.items[i]);
    }
    return state.text;
}

static bool tests_drivers_macro(const exploration *search)
{
    FOR_EACH (compiled, search->all)
        for (size_t i = 0; i < search->request->sources.count; i++)
            if ((*compiled)->sources[i].description.tests_drivers_macro)
                return true;
    return false;
}

// The driver's own macros decide what the kernel does, so a fact must hold for every class that it could belong to.
static clb_kernel_entry common_entry(const exploration *search, const clb_kernel_entry *first)
{
    clb_kernel_entry common = {first->name, "",
                               .facts.unproved = "the source tests a macro that only a driver defines"};
    if (tests_drivers_macro(search))
        return common;
    common.facts = first->facts;
    common.hints = first->hints;
    FOR_EACH (compiled, search->all)
        FOR_EACH (kernel, (*compiled)->analysis.kernels) {
            const clb_kernel_entry *other = &kernel->entry;
            if (!same(other->name, first->name))
                continue;
            clb_facts a = common.facts, b = other->facts;
            common.facts = (clb_facts){.ignores_group = a.ignores_group && b.ignores_group,
                                       .ignores_range = a.ignores_range && b.ignores_range,
                                       .writes_only_arguments = a.writes_only_arguments && b.writes_only_arguments,
                                       .unproved = strlen(a.unproved) >= strlen(b.unproved) ? a.unproved : b.unproved};
            if (memcmp(first->hints.required_size, other->hints.required_size, sizeof other->hints.required_size) != 0)
                common.hints = (clb_hints){0};
        }
    return common;
}

static void complete(image_job *job)
{
    const exploration *search = job->compilation->exploration;
    const build_options *given = &search->variant->options;
    clb_image *image = &job->image;
    image->part = part_of(flatten(search));
    strings options = {0};
    strings_extend(&options, given->source);
    if (given->standard)
        PUSH(&options, standard_option(given->standard));
    image->options = strings_join(options, " ");
    image->producer = "the source text";
    // The driver's own macros decide what it needs.
    image->features = "";
    image->address_bits = image->opencl_from = image->opencl_below = 0;
    for (uint32_t k = 0; k < image->kernel_count; k++)
        image->kernels[k] = common_entry(search, &image->kernels[k]);
}

const target_kind source_target = {"source", &spir_family, .complete = complete, .takes_constants = true,
                                   .disassemble = code_as_it_is};
