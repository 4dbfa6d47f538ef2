// One signature for each kernel, on which all targets and classes of devices must agree: the host has one launcher.
#include "pipeline/program.h"

#include "bundle/stored.h"
#include "pipeline/exploration.h"

const clb_signature *find_kernel(const compilation *compiled, const char *name, place *where)
{
    for (size_t i = 0; i < compiled->exploration->request->sources.count; i++) {
        const description *described = &compiled->sources[i].description;
        const clb_signature *found = clb_signature_named(&described->functions, name);
        if (found) {
            *where = described->places.items[found - described->functions.kernels];
            return found;
        }
    }
    return NULL;
}

// `origins` has, for each of the kernels, the compilation that first had it.
static void add_kernel(program *built, clb_variant *kernels, compilations *origins, compilation *compiled,
                       const char *name)
{
    place where;
    const clb_signature *found = find_kernel(compiled, name, &where);
    if (!found) // clang makes kernels of its own, for blocks that are enqueued
        return;
    const char *difference = signature_merge(kernels, found);
    if (!origins->items || origins->count < kernels->kernel_count)
        PUSH(origins, compiled);
    if (difference && strings_add_once(&built->diagnostics.seen, format("signature of %s", name)))
        diagnose(
            &built->diagnostics, "error", where,
            format("kernel '%s' has one signature for %s and another for %s: %s. The host could not call both: take "
                   "the feature for granted with --require FEATURE, or choose by a macro of your own with --variant",
                   name, audience_of(origins->items[clb_signature_named(kernels, name) - kernels->kernels]),
                   audience_of(compiled), difference));
}

void collect_signatures(program *built)
{
    clb_signatures *all = &built->signatures;
    FOR_EACH (chosen, built->request->variants) {
        clb_variant *kernels = APPEND(all->variants, all->variant_count, (clb_variant){.name = chosen->name});
        compilations origins = {0};
        FOR_EACH (search, built->explorations)
            for (size_t i = 0; search->variant == chosen && i < search->all.count; i++)
                FOR_EACH (kernel, search->all.items[i]->analysis.kernels)
                    if (search->has_all || !is_omitted(kernel))
                        add_kernel(built, kernels, &origins, search->all.items[i], kernel->entry.name);
    }
}
