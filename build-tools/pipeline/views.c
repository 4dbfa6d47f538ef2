#include "pipeline/views.h"

#include "base/hash.h"
#include "pipeline/clang_arguments.h"
#include "pipeline/exploration.h"
#include "pipeline/front_end.h"
#include "pipeline/program.h"
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "support/json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { LARGEST_DATABASE = 1 << 30 };

static compilation first_compilation(const request *asked)
{
    FOR_EACH (source, asked->sources)
        read_file(*source, LARGEST_SOURCE);
    program planned = {.request = asked};
    plan_explorations(&planned, NULL);
    const exploration *first = planned.explorations.items;
    if (first->unfit)
        fatal("the %s target cannot be built: %s", first->family->backend, first->unfit);
    return (compilation){first, .devices = first_class(first)};
}

bool write_preprocessed(const request *asked, const char *output)
{
    output_protect(output, asked->sources);
    compilation subject = first_compilation(asked);
    buffer text = {0};
    FOR_EACH (source, asked->sources) {
        outcome result = expand_source(&subject, *source);
        fputs(result.errors.data, stderr);
        if (!result.ok)
            return false;
        buffer_add(&text, result.output.data, result.output.size);
    }
    output_stage(output, text.data, text.size);
    outputs_commit();
    return true;
}

static const char *absolute(const char *folder, const char *path)
{
    const char *joined = *path == '/' ? path : format("%s/%s", folder, path);
    const char *real = realpath(joined, allocate(CLB_PATH_SIZE));
    return real ? real : joined;
}

static void put_entry(cJSON *entries, const char *folder, const char *source, strings arguments)
{
    strings words = {0};
    PUSH(&words, tool_path(&clang_tool));
    strings_extend(&words, arguments);
    ADD(&words, "-c", source);
    cJSON *fresh = cJSON_CreateObject(), *known;
    json_set_text(fresh, "directory", folder);
    json_set_text(fresh, "file", source);
    json_set_strings(fresh, "arguments", words);
    cJSON_ArrayForEach (known, entries)
        if (same(base_name(json_text(known, "file")), base_name(source)) &&
            same(absolute(json_text(known, "directory"), json_text(known, "file")), source)) {
            cJSON_ReplaceItemViaPointer(entries, known, fresh);
            return;
        }
    cJSON_AddItemToArray(entries, fresh);
}

void update_compile_commands(const request *asked, const char *database)
{
    output_protect(database, asked->sources);
    compilation subject = first_compilation(asked);
    const char *here = absolute(".", "."),
               *home = absolute(here, format("%.*s.", (int)(base_name(database) - database), database));
    // Several of these may run at once, one for each program of a project.
    int lock = open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX) != 0)
        fatal("cannot write %s: %s", database, strerror(errno));
    bool exists = !same(database, "-") && access(database, F_OK) == 0;
    cJSON *entries = cJSON_Parse(exists ? read_file(database, LARGEST_DATABASE).data : "[]");
    if (!cJSON_IsArray(entries))
        fatal("%s is not a compilation database, which is a JSON array", database);
    const char *before = cJSON_Print(entries);

    // The editor needs the prelude later, so it goes where clangd keeps files of its own.
    buffer prelude = device_prelude(&subject);
    const char *header = format("%s/.cache/clbake/%016llx.h", home, (unsigned long long)clb_hash_text(prelude.data, 0));
    if (access(header, F_OK) != 0)
        output_stage(header, prelude.data, prelude.size);
    strings arguments = source_arguments(&subject, ALL_FEATURES & ~features_hidden(&subject), header);
    FOR_EACH (source, asked->sources)
        put_entry(entries, here, absolute(here, *source), arguments);
    const char *text = cJSON_Print(entries);
    if (!same(text, before))
        output_stage(database, format("%s\n", text), strlen(text) + 1);
    outputs_commit();
    close(lock);
}
