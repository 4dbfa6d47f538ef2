// Memory and strings for the tools. Memory is freed an arena at a time, and running out is fatal.
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof(__typeof__(*(array))))
#define PRINTF(text, first) __attribute__((format(printf, text, first)))

enum { EXIT_USAGE = 2 };

// Prints "clbake: error: ..." and exits with 1, or for wrong usage with 2.
_Noreturn void fatal(const char *format, ...) PRINTF(1, 2);
_Noreturn void usage_error(const char *format, ...) PRINTF(1, 2);

// Shows one line on the terminal in place of the last, until the next call or an error. "" removes it.
void show_status(const char *line);

// The memory of one job. It starts as {0}, and several threads may allocate from it.
typedef struct arena {
    struct block *newest;
} arena;
// Makes this thread allocate from `next`, and returns what it used before. NULL is the arena that lasts to the end.
arena *arena_switch(arena *next);
void arena_free(arena *finished);

// Zeroed, from the thread's arena.
void *allocate(size_t size) __attribute__((returns_nonnull));
// Frees the arena that would otherwise last.
void release_all_memory(void);

// A growing array is a struct of `items` and `count` that starts as {0}.
#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count;                                                                                                  \
    }
#define PUSH(array, ...)                                                                                               \
    ((array)->items = array_grow((array)->items, (array)->count, sizeof(__typeof__(*(array)->items))),                 \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared
#define FOR_EACH(item, array)                                                                                          \
    for (__typeof__(*(array).items) *item = (array).items; (item) && (item) < (array).items + (array).count; (item)++)
// NOLINTEND(bugprone-macro-parentheses)
// Makes room for one more item and a zeroed one after it.
void *array_grow(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

// Followed by a NULL, so that `items` serves as an argv.
typedef ARRAY(const char *) strings;
#define ADD(list, ...) strings_add(list, (const char *[]){__VA_ARGS__, NULL})
void strings_add(strings *list, const char *const *more);
void strings_extend(strings *list, strings more);
bool strings_have(strings list, const char *text);
// Returns whether the text was new.
bool strings_add_once(strings *list, const char *text);
const char *strings_join(strings list, const char *separator);
// Leaves out empty pieces.
strings split(const char *text, const char *separators);

// Bytes, followed by a zero once there are any.
typedef struct buffer {
    char *data;
    size_t size, capacity;
} buffer;
void buffer_add(buffer *out, const void *data, size_t size);
void buffer_print(buffer *out, const char *format, ...) PRINTF(2, 3);
const char *buffer_text(buffer text);
buffer buffer_copy(const void *data, size_t size);

char *format(const char *format, ...) PRINTF(1, 2) __attribute__((returns_nonnull));
bool same(const char *a, const char *b);
// What follows the prefix, or NULL if the text does not start with it.
const char *after(const char *text, const char *prefix);
const char *base_name(const char *path);
// How many bytes at the start are valid UTF-8.
size_t utf8_prefix(const char *text, size_t size);

#endif
