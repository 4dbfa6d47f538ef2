#include "support/text.h"

#include <iconv.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void show_status(const char *line)
{
    static bool shown;
    flockfile(stderr);
    if (shown || *line)
        fprintf(stderr, "\r\033[K%s", line);
    shown = *line;
    funlockfile(stderr);
}

static _Noreturn void die(int status, const char *format, va_list args)
{
    // The first thread to fail reports and exits; any other waits here for the end.
    flockfile(stderr);
    show_status("");
    fputs("clbake: error: ", stderr);
    vfprintf(stderr, format, args);
    fputs(status == EXIT_USAGE ? "\nSee `clbake --help`.\n" : "\n", stderr);
    exit(status);
}

void fatal(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    die(EXIT_FAILURE, format, args);
}

void usage_error(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    die(EXIT_USAGE, format, args);
}

typedef struct block {
    struct block *previous;
    max_align_t data[];
} block;

enum { HUGE_PAGE = 2 << 20 };

static arena lasting;
static _Thread_local arena *current;

arena *arena_switch(arena *next)
{
    arena *previous = current;
    current = next;
    return previous;
}

void *allocate(size_t size)
{
    block *fresh = calloc(1, sizeof *fresh + size);
    if (!fresh)
        fatal("out of memory");
    // Filling a large block a small page at a time takes several times as long as copying into it.
    if (size >= 2 * (size_t)HUGE_PAGE)
        madvise((char *)fresh + (-(uintptr_t)fresh & (HUGE_PAGE - 1)), size - HUGE_PAGE, MADV_HUGEPAGE);
    fresh->previous = __atomic_exchange_n(&(current ? current : &lasting)->newest, fresh, __ATOMIC_ACQ_REL);
    return fresh->data;
}

void arena_free(arena *finished)
{
    for (block *at = finished->newest, *previous; at; at = previous) {
        previous = at->previous;
        free(at);
    }
    finished->newest = NULL;
}

void release_all_memory(void)
{
    arena_free(&lasting);
}

void *array_grow(void *items, size_t count, size_t item_size)
{
    // The capacity is implicit: it doubles whenever the count reaches a power of two.
    if (items && (count & (count - 1)))
        return items;
    void *grown = allocate((2 * count + 2) * item_size);
    return items ? memcpy(grown, items, count * item_size) : grown;
}

void strings_add(strings *list, const char *const *more)
{
    for (; *more; more++)
        PUSH(list, *more);
}

void strings_extend(strings *list, strings more)
{
    if (more.count)
        strings_add(list, more.items);
}

bool strings_have(strings list, const char *text)
{
    FOR_EACH (item, list)
        if (same(*item, text))
            return true;
    return false;
}

bool strings_add_once(strings *list, const char *text)
{
    if (strings_have(*list, text))
        return false;
    PUSH(list, text);
    return true;
}

const char *strings_join(strings list, const char *separator)
{
    buffer joined = {0};
    for (size_t i = 0; i < list.count; i++)
        buffer_print(&joined, "%s%s", i ? separator : "", list.items[i]);
    return buffer_text(joined);
}

strings split(const char *text, const char *separators)
{
    strings pieces = {0};
    char *rest = NULL;
    for (char *piece = strtok_r(format("%s", text), separators, &rest); piece;
         piece = strtok_r(NULL, separators, &rest))
        PUSH(&pieces, piece);
    return pieces;
}

static char *buffer_reserve(buffer *out, size_t size)
{
    if (!out->data || out->size + size >= out->capacity) {
        out->capacity = 2 * out->size + size + 1;
        char *grown = allocate(out->capacity);
        out->data = out->data ? memcpy(grown, out->data, out->size) : grown;
    }
    out->size += size;
    return out->data + out->size - size;
}

void buffer_add(buffer *out, const void *data, size_t size)
{
    char *end = buffer_reserve(out, size);
    if (size)
        memcpy(end, data, size);
}

static void buffer_print_list(buffer *out, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args);
    vsnprintf(buffer_reserve(out, size), size + 1, format, again);
    va_end(again);
}

void buffer_print(buffer *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buffer_print_list(out, format, args);
    va_end(args);
}

const char *buffer_text(buffer text)
{
    return text.data ? text.data : "";
}

buffer buffer_copy(const void *data, size_t size)
{
    buffer copy = {0};
    buffer_add(&copy, data, size);
    return copy;
}

char *format(const char *format, ...)
{
    buffer out = {0};
    va_list args;
    va_start(args, format);
    buffer_print_list(&out, format, args);
    va_end(args);
    return out.data;
}

bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

const char *after(const char *text, const char *prefix)
{
    while (*prefix && *text == *prefix)
        text++, prefix++;
    return *prefix ? NULL : text;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

size_t utf8_prefix(const char *text, size_t size)
{
    iconv_t decoder = iconv_open("UCS-4LE", "UTF-8");
    char *in = (char *)text, *out = allocate(4 * size);
    size_t left = size, room = 4 * size;
    iconv(decoder, &in, &left, &out, &room);
    iconv_close(decoder);
    return size - left;
}
