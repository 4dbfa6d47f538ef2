// Joining the PTX of several modules. The back end has given each symbol a name that no other module uses, or else one
// that follows from its contents, so all that repeats is the heading and some declarations of one line.
#include "targets/nvidia/nvidia.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static const char *directive_in(buffer text, const char *start)
{
    const char *found = memmem(text.data, text.size, start, strlen(start));
    const char *end = found ? memchr(found + 1, '\n', (size_t)(text.data + text.size - found - 1)) : NULL;
    if (!end)
        fatal("the back end's PTX has no line that starts with%s", start);
    return format("%.*s", (int)(end - found - 1), found + 1);
}

unsigned ptx_needs(buffer text)
{
    return (unsigned)strtoul(after(directive_in(text, "\n.target sm_"), ".target sm_"), NULL, 10);
}

static const char *highest_directive(parts modules, const char *start)
{
    const char *highest = "";
    FOR_EACH (text, modules) {
        const char *line = directive_in(bytes_in(*text), start);
        highest = strverscmp(line, highest) > 0 ? line : highest;
    }
    return highest;
}

static int by_text(const void *left, const void *right)
{
    return strcmp(left, right);
}

static void leave_alone(void *node)
{
    (void)node;
}

static bool may_repeat(const char *line)
{
    return after(line, ".version") || after(line, ".target") || after(line, ".address_size") ||
           after(line, ".const ") || after(line, ".global ");
}

buffer join_ptx(const compilation *from, parts modules)
{
    (void)from;
    const char *version = highest_directive(modules, "\n.version "),
               *processor = highest_directive(modules, "\n.target ");
    buffer whole = {0};
    void *seen = NULL;
    FOR_EACH (text, modules) {
        char *rest = buffer_copy(text->data, text->size).data;
        for (const char *line; (line = strsep(&rest, "\n"));) {
            line = after(line, ".version") ? version : after(line, ".target") ? processor : line;
            if (may_repeat(line) && tfind(line, &seen, by_text))
                continue;
            if (may_repeat(line))
                tsearch(line, &seen, by_text);
            buffer_add(&whole, line, strlen(line));
            buffer_add(&whole, "\n", rest != NULL);
        }
    }
    tdestroy(seen, leave_alone);
    return whole;
}
