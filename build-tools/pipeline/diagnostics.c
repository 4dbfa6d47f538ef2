#include "pipeline/diagnostics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

place place_of(const cJSON *object)
{
    return (place){json_text(object, "file"), (unsigned)json_number(object, "line"),
                   (unsigned)json_number(object, "column")};
}

static cJSON *record(diagnostics *all, const char *severity, place where, const char *message)
{
    if (!strings_add_once(&all->seen,
                          format("%s:%u:%u:%s:%s", where.file, where.line, where.column, severity, message)))
        return NULL;
    if (!all->list)
        all->list = cJSON_CreateArray();
    cJSON *entry = json_append(all->list);
    json_set_text(entry, "severity", severity);
    json_set_text(entry, "file", where.file);
    json_set_number(entry, "line", where.line);
    json_set_number(entry, "column", where.column);
    json_set_text(entry, "message", message);
    all->failed |= same(severity, "error");
    return entry;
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
    if (!record(all, severity, where, message))
        return false;
    print_one(&all->text, severity, where, message);
    return true;
}

bool diagnose_from_clang(diagnostics *all, const cJSON *list, const char *log, bool harmless)
{
    buffer news = {0};
    bool repeats = false;
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        const char *severity = harmless ? "warning" : json_text(item, "severity");
        cJSON *entry = record(all, severity, place_of(item), json_text(item, "message"));
        repeats |= !entry;
        if (entry) {
            cJSON_AddItemToObject(entry, "notes", cJSON_Duplicate(json_get(item, "notes"), true));
            print_one(&news, severity, place_of(item), json_text(item, "message"));
        }
    }
    if (news.size)
        buffer_print(&all->text, "%s", repeats || harmless || !*log ? news.data : log);
    return news.size > 0;
}

void diagnostics_print(const diagnostics *all, size_t count, bool json)
{
    cJSON *report = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(report, "diagnostics"), *entry;
    bool failed = false;
    for (const diagnostics *each = all; each < all + count; each++) {
        failed |= each->failed;
        cJSON_ArrayForEach (entry, each->list)
            cJSON_AddItemToArray(list, cJSON_Duplicate(entry, true));
        if (!json)
            fputs(buffer_text(each->text), stderr);
    }
    cJSON_AddBoolToObject(report, "ok", !failed);
    if (json)
        json_report(report);
}
