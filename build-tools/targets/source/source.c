// The source itself, with its headers and macros written in: the last resort, and only on request.
#include "support/files.h"
#include "targets/target.h"

#include <stdlib.h>
#include <string.h>

typedef struct flattening {
    ARRAY(const cJSON *) includes; // each directive that any class of devices reached, in order of position
    strings guarded, open;
    buffer text;
} flattening;

static int by_position(const void *left, const void *right)
{
    int64_t a = json_number(*(const cJSON *const *)left, "start"),
            b = json_number(*(const cJSON *const *)right, "start");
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

static void add_header(flattening *state, const cJSON *include)
{
    const char *path = json_text(include, "file"), *real = realpath(path, allocate(4096));
    bool once = json_flag(include, "once");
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
        const cJSON *include = state->includes.items[i];
        size_t start = (size_t)json_number(include, "start"), end = (size_t)json_number(include, "end");
        if (!same(json_text(include, "from"), path) || start < done || end > file.size)
            continue;
        buffer_add(&state->text, file.data + done, start - done);
        add_header(state, include);
        mark_line(&state->text, json_number(include, "line"), path);
        done = end;
    }
    buffer_add(&state->text, file.data + done, file.size - done);
    if (state->text.size > LARGEST_SOURCE)
        fatal("%s is over %d MiB with its headers written out, which is the limit", path, LARGEST_SOURCE >> 20);
}

// Drivers disagree about quoting in -D, so the macros go in the text.
static void add_macros(buffer *text, const build_options *options)
{
    FOR_EACH (option, options->front_end) {
        const char *defined = after(*option, "-D"), *undefined = after(*option, "-U");
        const char *value = defined ? strchr(defined, '=') : NULL;
        if (value)
            buffer_print(text, "#define %.*s %s\n", (int)(value - defined), defined, value + 1);
        else if (defined || undefined)
            buffer_print(text, defined ? "#define %s 1\n" : "#undef %s\n", defined ? defined : undefined);
    }
}

static void make(making *job)
{
    const setting *shared = job->unit->setting;
    flattening state = {0};
    for (size_t i = 0; i < shared->sources.count; i++) {
        state.includes.count = 0;
        state.includes.items = NULL;
        FOR_EACH (compiled, job->branch->exploration.all) {
            const cJSON *includes = json_get((*compiled)->results[i].description, "includes"), *include;
            cJSON_ArrayForEach (include, includes)
                PUSH(&state.includes, include);
        }
        if (state.includes.count)
            qsort((void *)state.includes.items, state.includes.count, sizeof(cJSON *), by_position);
        buffer_add(&state.text, "", i > 0);
        add_macros(&state.text, shared->options);
        add_file(&state, shared->sources.items[i]);
    }
    clb_image *image = &job->image;
    set_image_bytes(image, state.text);
    strings options = {0};
    strings_extend(&options, shared->options->source);
    if (shared->options->standard)
        PUSH(&options, format("-cl-std=CL%u.%u", shared->options->standard / 100, shared->options->standard / 10 % 10));
    image->options = strings_join(options, " ");
    image->producer = "the source text";
    // The driver's own macros decide what it needs and what its kernels do.
    image->features = "";
    image->address_bits = image->opencl_from = image->opencl_below = 0;
    for (uint32_t k = 0; k < image->kernel_count; k++)
        image->kernels[k] = (clb_kernel_entry){.name = image->kernels[k].name, .omitted = ""};
}

const target_kind source_target = {"source", &spir_family, make, .from_all_units = true};
