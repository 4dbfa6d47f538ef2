// Which explorations a request needs: targets of one family, for the same devices, share one.
#include "pipeline/program.h"

#include "pipeline/images.h"

static const char *why_unfit(const exploration *search)
{
    feature_set missing = search->request->required & with_dependents(search->family->never);
    if (missing)
        return format("its devices lack %s", strings_join(feature_names(missing), " and "));
    if (search->device && !search->device->little_endian)
        return format("%s is big-endian", search->device->name);
    if (search->device && search->device->address_bits == 32 && !search->family->triple_32)
        return format("%s has 32-bit addresses", search->device->name);
    return NULL;
}

static exploration *exploration_for(program *built, const variant *chosen, const target *wanted)
{
    const request *asked = built->request;
    const clb_profile *device = wanted->kind == &native_target ? asked->native_device : asked->device;
    const target_kind *kind = wanted->kind;
    const family *shared = kind->family ? kind->family : kind->family_for(wanted->architecture);
    bool constants_open = asked->constants.count && wanted->kind->takes_constants;
    FOR_EACH (each, built->explorations)
        if (each->variant == chosen && each->family == shared && each->device == device &&
            each->constants_open == constants_open)
            return each;
    // Debug information describes a program as a whole.
    exploration fresh = {asked,
                         chosen,
                         shared,
                         device,
                         .constants_open = constants_open,
                         .one_slice = asked->goal == MAKE_ONE_IMAGE || chosen->options.debug};
    fresh.unfit = why_unfit(&fresh);
    PUSH(&built->explorations, fresh);
    return &built->explorations.items[built->explorations.count - 1];
}

void plan_explorations(program *built, stages *shared)
{
    const request *asked = built->request;
    FOR_EACH (chosen, asked->variants)
        FOR_EACH (wanted, asked->targets) {
            exploration *feeder = exploration_for(built, chosen, wanted);
            const target_kind *code = kind_of_code(asked, wanted);
            PUSH(&feeder->targets, wanted);
            feeder->stages = shared;
            feeder->has_all |= wanted->kind == &source_target;
            feeder->strict |= asked->targets_named && wanted->kind != &source_target;
            feeder->one_slice |= code->output && !code->join;
        }
}
