// clbake check: each file is a program of its own, but for the functions that it takes from the others listed.
#include "command/command.h"

#include "support/jobs.h"
#include "support/process.h"

#include <stdlib.h>

typedef struct checking {
    request request;
    program program;
    bool done;
} checking;

static void check_one(void *item)
{
    checking *each = item;
    if (each->done)
        return;
    each->program = (program){.request = &each->request};
    program_build(&each->program);
    each->done = true;
}

static bool defines(const checking *file, const char *symbol)
{
    FOR_EACH (each, file->program.branches)
        FOR_EACH (compiled, each->exploration.all)
            if (strings_have(json_strings((*compiled)->results[0].description, "defined"), symbol))
                return true;
    return false;
}

// Returns whether a file was added, so that the check must run again.
static bool add_definers(checking *user, const checking *files, size_t count)
{
    FOR_EACH (each, user->program.branches)
        FOR_EACH (compiled, each->exploration.all) {
            const cJSON *errors = json_get((*compiled)->report, "errors"), *error;
            cJSON_ArrayForEach (error, errors) {
                const checking *other = files;
                while (other < files + count && !defines(other, json_text(error, "symbol")))
                    other++;
                if (other < files + count && strings_add_once(&user->request.sources, other->request.sources.items[0]))
                    user->done = false;
            }
        }
    return !user->done;
}

int run_check(const char *const *words)
{
    compiling job = parse_compiling(words, "check", DEFAULT_TARGETS);
    size_t count = job.request.sources.count;
    checking *files = allocate(count * sizeof *files);
    for (size_t i = 0; i < count; i++) {
        files[i].request = job.request;
        files[i].request.sources = (strings){0};
        PUSH(&files[i].request.sources, job.request.sources.items[i]);
    }
    for (bool again = true; again;) {
        side_by_side(check_one, files, count, sizeof *files);
        again = false;
        for (size_t i = 0; i < count; i++)
            again |= add_definers(&files[i], files, count);
    }
    diagnostics *reports = allocate(count * sizeof *reports);
    bool failed = false;
    for (size_t i = 0; i < count; i++) {
        reports[i] = files[i].program.diagnostics;
        failed |= reports[i].failed;
    }
    diagnostics_print(reports, count, job.json);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
