// clbake cache.
#include "command/command.h"

#include "pipeline/stages.h"

#include <stdlib.h>

static void report_cache(const clb_cache *cache, bool clear, cJSON *json)
{
    clb_cache_usage usage = clb_cache_trim(cache, clear ? 0 : UINT64_MAX);
    if (clear && usage.entries)
        fatal("cannot remove %llu entries from %s", (unsigned long long)usage.entries, cache->folder);
    if (json) {
        json_set_text(json, "folder", cache->folder);
        json_set_number(json, "entries", (double)usage.entries);
        json_set_number(json, "bytes", (double)usage.bytes);
        json_set_number(json, "limit", (double)cache->limit);
    } else if (*cache->folder) {
        printf("%s: %llu entries, %llu bytes, limit %llu MiB\n", cache->folder, (unsigned long long)usage.entries,
               (unsigned long long)usage.bytes, (unsigned long long)cache->limit >> 20);
    }
}

int run_cache(const char *const *words)
{
    bool clear = false, json = false;
    while (*words)
        if (!take_flag(&words, "clear", &clear) && !take_flag(&words, "--clear", &clear) &&
            !take_flag(&words, "--json", &json))
            usage_error("cache does not take '%s'", *words);
    clb_cache of_programs = clb_cache_from_environment(), of_builds = stage_cache();
    cJSON *report = json ? cJSON_CreateObject() : NULL;
    if (json)
        cJSON_AddBoolToObject(report, "on", *of_programs.folder != 0);
    report_cache(&of_programs, clear, report);
    report_cache(&of_builds, clear, json ? cJSON_AddObjectToObject(report, "stages") : NULL);
    if (json)
        json_report(report);
    else if (!*of_programs.folder)
        puts("the cache is off");
    return EXIT_SUCCESS;
}
