#include "layer/source/lines.h"

#include <string.h>

#define BLANKS " \t\v\f"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

// Not isalnum, which obeys the program's locale.
static size_t word_length(const char *text)
{
    const char *end = text;
    while (is_digit(*end) || (*end >= 'a' && *end <= 'z') || (*end >= 'A' && *end <= 'Z') || *end == '_')
        end++;
    return (size_t)(end - text);
}

// Of the string or character literal that starts here. One that is not closed ends with its line.
static size_t literal_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != '\n' && text[length] != *text)
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == *text);
}

static char *join_continued_lines(const char *text, size_t size)
{
    char *joined = allocate(size + 1), *out = joined;
    for (size_t i = after(text, "\xEF\xBB\xBF") ? 3 : 0; i < size; i++) {
        size_t end = text[i] == '\\' ? i + 1 + strspn(text + i + 1, BLANKS) : i;
        if (end != i && (text[end] == '\n' || text[end] == '\r'))
            i = end + (text[end] == '\r' && text[end + 1] == '\n');
        else
            *out++ = (char)(text[i] == '\r' ? '\n' : text[i] ? text[i] : ' ');
    }
    return joined;
}

static void blank_comments(char *text)
{
    while (*(text += strcspn(text, "/\"'"))) {
        size_t comment = 0;
        if (after(text, "//")) {
            comment = strcspn(text, "\n");
        } else if (after(text, "/*")) {
            const char *close = strstr(text + 2, "*/");
            comment = close ? (size_t)(close + 2 - text) : strlen(text);
        }
        memset(text, ' ', comment);
        text += comment ? comment : *text == '/' ? 1 : literal_length(text);
    }
}

source_lines lines_of(const char *text, size_t size)
{
    source_lines lines = {0};
    char *clean = join_continued_lines(text, size), *state = NULL;
    blank_comments(clean);
    for (char *line = strtok_r(clean, "\n", &state); line; line = strtok_r(NULL, "\n", &state)) {
        line += strspn(line, BLANKS);
        const char *directive = "";
        if (*line == '#') {
            line += 1 + strspn(line + 1, BLANKS);
            directive = buffer_text(buffer_copy(line, word_length(line)));
            line += strlen(directive);
            line += strspn(line, BLANKS);
        }
        if (*line)
            PUSH(&lines, (source_line){directive, line});
    }
    return lines;
}

const char *next_word(const char **at)
{
    while (**at) {
        const char *start = *at;
        size_t length = word_length(start);
        *at += length ? length : *start == '"' || *start == '\'' ? literal_length(start) : 1;
        if (length && !is_digit(*start))
            return memcpy(allocate(length + 1), start, length);
    }
    return NULL;
}

bool is_include(const source_line *line)
{
    return after(line->directive, "include") || same(line->directive, "import");
}

bool is_condition(const source_line *line)
{
    return after(line->directive, "if") || after(line->directive, "elif");
}
