// Printing errors and warnings.
#include "command/command.h"

#include "support/json.h"

static void add_entry(cJSON *list, const diagnostic *reported)
{
    cJSON *entry = json_append(list);
    json_set_text(entry, "severity", reported->severity);
    json_set_text(entry, "file", reported->where.file);
    json_set_number(entry, "line", reported->where.line);
    json_set_number(entry, "column", reported->where.column);
    json_set_text(entry, "message", reported->message);
    cJSON *notes = cJSON_AddArrayToObject(entry, "notes");
    FOR_EACH (note, reported->notes)
        add_entry(notes, note);
}

void print_diagnostics(const diagnostics *all, bool json)
{
    if (!json) {
        fputs(buffer_text(all->text), stderr);
        return;
    }
    cJSON *report = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(report, "diagnostics");
    FOR_EACH (reported, all->list)
        add_entry(list, reported);
    cJSON_AddBoolToObject(report, "ok", !all->failed);
    json_report(report);
}
