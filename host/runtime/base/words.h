// Small jobs on text: bounded appending, lists of words, and settings.
#ifndef CLB_WORDS_H
#define CLB_WORDS_H

#include <stdbool.h>
#include <stddef.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define CLB_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define CLB_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define CLB_PRINTF(text, first)
#endif

// Appends to the string in `text`, cutting what does not fit in `capacity`.
void clb_append(char *text, size_t capacity, const char *format, ...) CLB_PRINTF(3, 4);

// Whether `list`, split at any of " ;", holds the `length` bytes at `word`.
bool clb_has_word(const char *list, const char *word, size_t length);

// An environment variable; NULL where it is unset or empty.
const char *clb_setting(const char *name);
bool clb_setting_on(const char *name);

#endif
