// In Shift-JIS, GBK and Big5, a character's second byte can be 0x5C, the backslash. At the end of a // comment, a
// compiler takes it for a line continuation and silently drops the next line.
#include "pipeline/program.h"

#include "support/files.h"

#include <string.h>

void check_encodings(program *built)
{
    FOR_EACH (file, built->files) {
        buffer text = read_file(*file, LARGEST_SOURCE);
        unsigned number = 1;
        for (const char *line = text.data, *end; line < text.data + text.size; line = end + 1, number++) {
            end = line + strcspn(line, "\r\n");
            size_t length = (size_t)(end - line);
            end += end[0] == '\r' && end[1] == '\n';
            while (length && strchr(" \t", line[length - 1]))
                length--;
            if (length < 2 || line[length - 1] != '\\' || !(line[length - 2] & 0x80))
                continue;
            const char *comment = memmem(line, length, "//", 2);
            if (comment && utf8_prefix(line, length) < length)
                diagnose(
                    &built->diagnostics, "error", (place){*file, number, (unsigned)(comment - line) + 1},
                    "this comment is not UTF-8 (Shift-JIS?), and its last character ends in byte 0x5C, which joins "
                    "the next line to the comment; save the file as UTF-8");
        }
    }
}
