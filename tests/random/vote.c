#include "vote.h"

#include "support/files.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct ballot {
    const char *path, *driver;
    bool from_source;
    strings hashes;
} ballot;
typedef ARRAY(ballot) ballots;

static const char *hash_of(const ballot *cast, size_t function)
{
    return function < cast->hashes.count ? cast->hashes.items[function] : "";
}

// NULL unless more than half of the builds from source that ran agree.
static const char *majority_for(ballots all, size_t function)
{
    FOR_EACH (candidate, all) {
        size_t voters = 0, votes = 0;
        FOR_EACH (each, all)
            if (each->from_source && each->hashes.count) {
                voters++;
                votes += same(hash_of(each, function), hash_of(candidate, function));
            }
        if (2 * votes > voters)
            return hash_of(candidate, function);
    }
    return NULL;
}

static const ballot *ballot_named(ballots all, const char *name)
{
    FOR_EACH (each, all)
        if (same(base_name(each->path), name))
            return each;
    return NULL;
}

// `right` is NULL where there is no majority. Returns NULL if there is nothing to report.
static const char *verdict_on(ballots all, const ballot *cast, size_t function, const char *right)
{
    const ballot *source = ballot_named(all, format("%s.source", cast->driver)),
                 *again = ballot_named(all, format("%s-again", base_name(cast->path)));
    const char *hash = hash_of(cast, function);
    if ((right && same(hash, right)) || strstr(base_name(cast->path), "-again") || (!cast->hashes.count && function))
        return NULL;
    if (cast->from_source)
        return "source";
    bool source_is_wrong = source && right && !same(hash_of(source, function), right);
    if (source && (same(hash, hash_of(source, function)) ||
                   (source_is_wrong && again && same(hash_of(again, function), hash_of(source, function)))))
        return "driver";
    FOR_EACH (each, all)
        if (!right && each->from_source && *hash && same(hash, hash_of(each, function)))
            return "tie";
    return again && right && same(hash_of(again, function), right) ? "method" : "IMAGE";
}

bool vote(char *const *paths, size_t count)
{
    ballots all = {0};
    size_t functions = 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = base_name(paths[i]);
        ballot cast = {paths[i], format("%.*s", (int)strcspn(name, "."), name), strstr(name, ".source") != NULL,
                       split(buffer_text(read_file(paths[i], SIZE_MAX)), "\n")};
        functions = cast.hashes.count > functions ? cast.hashes.count : functions;
        PUSH(&all, cast);
    }
    bool passed = functions > 0;
    for (size_t function = 0; function < functions; function++) {
        const char *right = majority_for(all, function);
        FOR_EACH (each, all) {
            const char *verdict = verdict_on(all, each, function, right);
            if (!verdict)
                continue;
            printf("%s %s %s\n", verdict, each->path,
                   each->hashes.count ? format("function %zu", function) : "did not run");
            passed = passed && !same(verdict, "IMAGE");
        }
    }
    return passed;
}
