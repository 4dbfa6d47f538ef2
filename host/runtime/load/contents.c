// clbake_inspect.
#include "format/bundle.h"

#include <stdlib.h>

typedef struct inspected_bundle {
    clbake_contents shown;
    clb_bundle bundle; // its arena holds the texts and the lists
} inspected_bundle;

static bool fill_in(inspected_bundle *inspected, clbake_error *err)
{
    clb_bundle *bundle = &inspected->bundle;
    clbake_variant *variants = clb_arena_allocate(&bundle->arena, bundle->recipe_count, sizeof *variants);
    clbake_constant *constants = clb_arena_allocate(&bundle->arena, bundle->constant_count, sizeof *constants);
    uint64_t *defaults = clb_arena_allocate(&bundle->arena, bundle->constant_count, sizeof *defaults);
    if (!variants || !constants || !defaults)
        return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    for (uint32_t i = 0; i < bundle->recipe_count; i++)
        variants[i] = (clbake_variant){bundle->recipes[i].variant, bundle->recipes[i].options};
    for (uint32_t i = 0; i < bundle->constant_count; i++) {
        const clb_constant *stored = &bundle->constants[i];
        clb_scalar_from_bits(&defaults[i], clb_scalar_size(stored->type), stored->bits);
        constants[i] = (clbake_constant){stored->name, stored->type, &defaults[i]};
    }
    inspected->shown = (clbake_contents){variants, bundle->recipe_count, constants, bundle->constant_count};
    clb_bundle_detach(bundle);
    return true;
}

clbake_contents *clbake_inspect(const clbake_bundle *bundle, clbake_error *err)
{
    inspected_bundle *inspected = err && err->status ? NULL : clb_allocate(1, sizeof *inspected, err);
    if (!inspected)
        return NULL;
    if (clb_bundle_open(&inspected->bundle, bundle, err) && fill_in(inspected, err))
        return &inspected->shown;
    clbake_free_contents(&inspected->shown);
    return NULL;
}

void clbake_free_contents(clbake_contents *contents)
{
    inspected_bundle *inspected = (inspected_bundle *)contents;
    if (inspected)
        clb_bundle_close(&inspected->bundle);
    free(inspected);
}
