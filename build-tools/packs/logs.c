#include "packs/logs.h"

#include "support/text.h"

#include <string.h>

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

// Newer compilers put "  12 | " before what they quote, and "     | " before their marks.
static bool has_margin(const char *line)
{
    return line[strspn(line, " 0123456789")] == '|';
}

static bool is_underlining(const char *line)
{
    size_t length = strspn(line, " \t\r~^");
    return memchr(line, '^', length) && (!line[length] || line[length] == '\n');
}

const char *log_without_source(const char *log)
{
    buffer kept = {0};
    bool below_underlining = false;
    for (const char *line = log, *next; *line; line = next) {
        next = next_line(line);
        bool is_suggestion = below_underlining && (*line == ' ' || *line == '\t');
        below_underlining = is_underlining(line);
        if (!below_underlining && !is_suggestion && !has_margin(line) && !is_underlining(next))
            buffer_add(&kept, line, (size_t)(next - line));
    }
    return buffer_text(kept);
}
