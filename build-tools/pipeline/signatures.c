// One signature for each kernel, on which all targets and feature variants must agree: the host has one launcher.
#include "pipeline/request.h"

#include "bundle/stored.h"

static void add_kernel(program *built, clb_variant *kernels, cJSON *origins, const unit *compiled, const cJSON *found)
{
    const char *name = json_text(found, "name");
    if (!json_get(origins, name))
        json_set_text(origins, name, unit_audience(compiled));
    clb_signature signature;
    if (!signature_decode(&signature, found))
        fatal("clbake-describe gave a signature for kernel '%s' that cannot be read", name);
    const char *difference = signature_merge(kernels, &signature);
    if (difference && strings_add_once(&built->diagnostics.seen, format("signature of %s", name)))
        diagnose(
            &built->diagnostics, "error", place_of(found),
            format("kernel '%s' has one signature for %s and another for %s: %s. The host could not call both: take "
                   "the feature for granted with --require FEATURE, or choose by a macro of your own with --variant",
                   name, json_text(origins, name), unit_audience(compiled), difference));
}

static void add_unit(program *built, clb_variant *kernels, cJSON *origins, const branch *from, const unit *compiled)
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
    clb_signatures *all = &built->signatures;
    FOR_EACH (chosen, built->request->variants) {
        clb_variant *kernels = APPEND(all->variants, all->variant_count, (clb_variant){.name = chosen->name});
        cJSON *origins = cJSON_CreateObject();
        FOR_EACH (each, built->branches)
            FOR_EACH (compiled, each->exploration.all)
                if (each->variant == chosen && (*compiled)->state == BUILT)
                    add_unit(built, kernels, origins, each, *compiled);
    }
}
