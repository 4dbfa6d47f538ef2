// A source's lines and words, with no preprocessor: programs are recorded and served where there is no clang. Nothing
// is evaluated, so every branch of an #if counts.
#ifndef LAYER_LINES_H
#define LAYER_LINES_H

#include "support/text.h"

typedef struct source_line {
    const char *directive; // such as "include"; empty for a line of code
    const char *rest;
} source_line;

typedef ARRAY(source_line) source_lines;

// Continued lines are joined, and comments and blank lines left out.
source_lines lines_of(const char *text, size_t size);

// The next identifier outside a literal, at or after `*at`, which moves past it. NULL at the end.
const char *next_word(const char **at);

bool is_include(const source_line *line);
bool is_condition(const source_line *line);

#endif
