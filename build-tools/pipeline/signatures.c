// One signature for each kernel, on which all targets and feature variants must agree: the host has one launcher.
#include "pipeline/request.h"

#include "bundle/stored.h"

static void add_kernel(program *built, cJSON *kernels, cJSON *origins, const unit *compiled, const cJSON *found)
{
    const char *name = json_text(found, "name");
    if (!json_get(origins, name))
        json_set_text(origins, name, unit_audience(compiled));
    const char *difference = signature_merge(kernels, found);
    if (difference && strings_add_once(&built->diagnostics.seen, format("signature of %s", name)))
        diagnose(
            &built->diagnostics, "error", place_of(found),
            format("kernel '%s' has one signature for %s and another for %s: %s. The host could not call both: take "
                   "the feature for granted with --require FEATURE, or choose by a macro of your own with --variant",
                   name, json_text(origins, name), unit_audience(compiled), difference));
}

static void add_unit(program *built, cJSON *kernels, cJSON *origins, const branch *from, const unit *compiled)
{
    for (size_t i = 0; i < compiled->setting->sources.count; i++) {
        const cJSON *found;
        cJSON_ArrayForEach (found, compiled->results[i].kernels) {
            const cJSON *entry = json_named(json_get(compiled->report, "kernels"), json_text(found, "name"));
            if (entry && (from->has_all || !json_get(entry, "omitted")))
                add_kernel(built, kernels, origins, compiled, found);
        }
    }
}

void collect_signatures(program *built)
{
    built->signatures = cJSON_CreateObject();
    cJSON *variants = cJSON_AddArrayToObject(built->signatures, "variants");
    FOR_EACH (chosen, built->request->variants) {
        cJSON *entry = json_append(variants), *origins = cJSON_CreateObject();
        json_set_text(entry, "name", chosen->name);
        cJSON *kernels = cJSON_AddArrayToObject(entry, "kernels");
        FOR_EACH (each, built->branches)
            FOR_EACH (compiled, each->exploration.all)
                if (each->variant == chosen && (*compiled)->state == BUILT)
                    add_unit(built, kernels, origins, each, *compiled);
    }
}
