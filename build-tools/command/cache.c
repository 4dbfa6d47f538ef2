// clbake cache.
#include "command/command.h"

#include "base/cache.h"

#include <stdlib.h>

int run_cache(const char *const *words)
{
    bool clear = false, json = false;
    while (*words)
        if (!take_flag(&words, "clear", &clear) && !take_flag(&words, "--clear", &clear) &&
            !take_flag(&words, "--json", &json))
            usage_error("cache does not take '%s'", *words);
    clb_cache cache = clb_cache_from_environment();
    const char *folder = cache.folder;
    bool on = *folder;
    clb_cache_usage usage = clb_cache_trim(&cache, clear ? 0 : UINT64_MAX);
    if (clear && usage.entries)
        fatal("cannot remove %llu entries from %s", (unsigned long long)usage.entries, folder);
    if (json) {
        cJSON *report = cJSON_CreateObject();
        cJSON_AddBoolToObject(report, "on", on);
        json_set_text(report, "folder", on ? folder : "");
        json_set_number(report, "entries", (double)usage.entries);
        json_set_number(report, "bytes", (double)usage.bytes);
        json_set_number(report, "limit", (double)cache.limit);
        json_report(report);
    } else if (on) {
        printf("%s: %llu entries, %llu bytes, limit %llu MiB\n", folder, (unsigned long long)usage.entries,
               (unsigned long long)usage.bytes, (unsigned long long)cache.limit >> 20);
    } else {
        puts("the cache is off");
    }
    return EXIT_SUCCESS;
}
