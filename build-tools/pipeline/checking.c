#include "pipeline/checking.h"

#include "pipeline/program.h"
#include "support/jobs.h"

// All that is kept of a file once its program has been freed.
typedef struct checked_file {
    request request;
    bool done;
    diagnostics diagnostics;
    strings defined, undefined;
} checked_file;

static void keep_symbols(checked_file *file, const compilation *compiled)
{
    FOR_EACH (symbol, compiled->sources[0].description.defined)
        PUSH(&file->defined, format("%s", *symbol));
    FOR_EACH (error, compiled->analysis.errors)
        strings_add_once(&file->undefined, format("%s", error->symbol));
}

static void check_one(void *item)
{
    checked_file *file = item;
    if (file->done)
        return;
    arena own = {0}, *lasting = arena_switch(&own);
    program built = {.request = &file->request};
    program_build(&built);
    arena_switch(lasting);
    *file = (checked_file){file->request, .done = true};
    diagnostics_append(&file->diagnostics, &built.diagnostics);
    FOR_EACH (search, built.explorations)
        FOR_EACH (compiled, search->all)
            keep_symbols(file, *compiled);
    arena_free(&own);
}

// Marks each file whose check must run again.
static void add_definers(checked_file *user, checked_file *files, size_t count)
{
    FOR_EACH (symbol, user->undefined) {
        checked_file *other = files;
        while (other < files + count && !strings_have(other->defined, *symbol))
            other++;
        if (other == files + count || !strings_add_once(&user->request.sources, other->request.sources.items[0]))
            continue;
        user->done = false;
        other->done &= other->request.may_lack_kernels || !other->diagnostics.list.count;
        other->request.may_lack_kernels = true;
    }
}

diagnostics check_sources(const request *asked)
{
    size_t count = asked->sources.count;
    checked_file *files = allocate(count * sizeof *files);
    for (size_t i = 0; i < count; i++) {
        files[i].request = *asked;
        files[i].request.sources = (strings){0};
        PUSH(&files[i].request.sources, asked->sources.items[i]);
    }
    for (bool again = true; again;) {
        side_by_side(check_one, files, count, sizeof *files);
        for (size_t i = 0; i < count; i++)
            add_definers(&files[i], files, count);
        again = false;
        for (size_t i = 0; i < count; i++)
            again |= !files[i].done;
    }
    diagnostics all = {0};
    for (size_t i = 0; i < count; i++)
        diagnostics_append(&all, &files[i].diagnostics);
    return all;
}
