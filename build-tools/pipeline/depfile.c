// Dependency files, as Make, Ninja and CMake read them.
#include "pipeline/request.h"

#include <string.h>

static void add_path(buffer *out, const char *path, bool is_target)
{
    if (strpbrk(path, "\n\r\t;=|\\"))
        fatal("a dependency file cannot name '%s': Make has no way to spell a tab, a line end, or any of ; = | \\",
              path);
    for (const char *at = path; *at; at++) {
        if (strchr(" #:*?[", *at) || (is_target && *at == '%'))
            buffer_add(out, "\\", 1);
        buffer_add(out, *at == '$' ? "$$" : at, *at == '$' ? 2 : 1);
    }
}

const char *depfile_text(const program *built, const char *output)
{
    buffer out = {0};
    add_path(&out, output, true);
    buffer_print(&out, ":");
    FOR_EACH (file, built->files) {
        buffer_print(&out, " \\\n  ");
        add_path(&out, *file, false);
    }
    buffer_print(&out, "\n");
    // A rule for each header keeps Make going after one is deleted.
    for (size_t i = built->request->sources.count; i < built->files.count; i++) {
        add_path(&out, built->files.items[i], true);
        buffer_print(&out, ":\n");
    }
    return out.data;
}
