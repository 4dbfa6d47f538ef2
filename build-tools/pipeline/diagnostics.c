#include "pipeline/diagnostics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool record(diagnostics *all, diagnostic entry)
{
    place where = entry.where;
    if (!strings_add_once(
            &all->seen, format("%s:%u:%u:%s:%s", where.file, where.line, where.column, entry.severity, entry.message)))
        return false;
    PUSH(&all->list, entry);
    all->failed |= same(entry.severity, "error");
    return true;
}

static void quote_source(buffer *text, place where)
{
    FILE *file = fopen(where.file, "re");
    char *line = NULL;
    size_t capacity = 0;
    unsigned number = 0;
    while (file && number < where.line && getline(&line, &capacity, file) >= 0)
        number++;
    if (line && number == where.line) {
        size_t length = strcspn(line, "\r\n");
        buffer_print(text, "%.*s\n", (int)length, line);
        for (size_t i = 0; i + 1 < where.column && i < length; i++)
            if ((line[i] & 0xC0) != 0x80)
                buffer_add(text, line[i] == '\t' ? "\t" : " ", 1);
        buffer_print(text, "^\n");
    }
    free(line);
    if (file)
        fclose(file);
}

static void print_one(buffer *text, const char *severity, place where, const char *message)
{
    if (where.line)
        buffer_print(text, "%s:%u:%u: ", where.file, where.line, where.column);
    else
        buffer_print(text, "%s: ", *where.file ? where.file : "clbake");
    buffer_print(text, "%s: %s\n", severity, message);
    if (where.line)
        quote_source(text, where);
}

bool diagnose(diagnostics *all, const char *severity, place where, const char *message)
{
    if (!record(all, (diagnostic){severity, where, .message = message}))
        return false;
    print_one(&all->text, severity, where, message);
    return true;
}

bool diagnose_from_clang(diagnostics *all, diagnostic_list list, const char *log, bool harmless)
{
    buffer news = {0};
    bool repeats = false;
    FOR_EACH (item, list) {
        diagnostic entry = *item;
        entry.severity = harmless ? "warning" : entry.severity;
        if (record(all, entry))
            print_one(&news, entry.severity, entry.where, entry.message);
        else
            repeats = true;
    }
    if (news.size)
        buffer_print(&all->text, "%s", repeats || harmless || !*log ? news.data : log);
    return news.size > 0;
}

void diagnostics_append(diagnostics *all, const diagnostics *more)
{
    FOR_EACH (entry, more->list) {
        diagnostic copy = {0};
        message_decode(diagnostic_fields, &copy, message_encode(diagnostic_fields, entry));
        PUSH(&all->list, copy);
    }
    buffer_add(&all->text, more->text.data, more->text.size);
    all->failed |= more->failed;
}
