#include "targets/amd/processors.h"

#include <limits.h>
#include <string.h>

#define ALWAYS UINT_MAX

// A generic processor, where LLVM has it, takes the place of its members in the set.
static const amd_processor processors[] = {
    {"gfx700", .first_llvm = 15},
    {"gfx701", .first_llvm = 15},
    {"gfx702", .first_llvm = 15},
    {"gfx801", .first_llvm = 15},
    {"gfx802", .first_llvm = 15},
    {"gfx803", .first_llvm = 15},
    {"gfx805", .first_llvm = 15},
    {"gfx810", .first_llvm = 15},
    {"gfx900", 15, .in_set_until = 15},
    {"gfx902", 15, .in_set_until = 15},
    {"gfx904", .first_llvm = 15},
    {"gfx906", 15, .in_set_until = 15},
    {"gfx908", 15, ALWAYS, MAYBE_IMAGES},
    {"gfx909", .first_llvm = 15},
    {"gfx90a", 15, ALWAYS, MAYBE_IMAGES},
    {"gfx90c", 15, .in_set_until = 15},
    {"gfx942", 19, ALWAYS, NO_IMAGES},
    {"gfx1010", 15, .in_set_until = 15},
    {"gfx1011", 15, .in_set_until = 15},
    {"gfx1012", 15, .in_set_until = 15},
    {"gfx1013", .first_llvm = 15},
    {"gfx1030", 15, .in_set_until = 15},
    {"gfx1031", 15, .in_set_until = 15},
    {"gfx1032", 15, .in_set_until = 15},
    {"gfx1033", 15, .in_set_until = 15},
    {"gfx1034", 15, .in_set_until = 15},
    {"gfx1035", 15, .in_set_until = 15},
    {"gfx1036", 15, .in_set_until = 15},
    {"gfx1100", .first_llvm = 19},
    {"gfx1101", .first_llvm = 19},
    {"gfx1102", .first_llvm = 19},
    {"gfx1103", .first_llvm = 19},
    {"gfx1150", .first_llvm = 19},
    {"gfx1151", .first_llvm = 19},
    {"gfx1152", .first_llvm = 19},
    {"gfx1200", .first_llvm = 19},
    {"gfx1201", .first_llvm = 19},
    {"gfx9-generic", 19, .in_set_until = ALWAYS},
    {"gfx10-1-generic", 19, .in_set_until = ALWAYS},
    {"gfx10-3-generic", 19, .in_set_until = ALWAYS},
    {"gfx11-generic", 19, .in_set_until = ALWAYS},
    {"gfx12-generic", 19, .in_set_until = ALWAYS},
};

// Whether a processor has the setting at all is for clang to say.
static void check_settings(const char *target_id, const char *settings)
{
    static const char *const allowed[] = {":sramecc+", ":sramecc-", ":xnack+", ":xnack-"};
    for (size_t i = 0; i < COUNT(allowed); i++)
        if (after(settings, allowed[i])) {
            settings = after(settings, allowed[i]);
            i |= 1; // not its opposite too
        }
    if (*settings)
        usage_error(
            "'%s' is no target id: after the processor may come :sramecc+ or :sramecc-, then :xnack+ or :xnack-",
            target_id);
}

const amd_processor *amd_processor_of(const char *target_id)
{
    const char *name = format("%.*s", (int)strcspn(target_id, ":"), target_id);
    check_settings(target_id, target_id + strlen(name));
    strings known = {0};
    for (const amd_processor *each = processors; each < processors + COUNT(processors); each++) {
        if (same(each->name, name) && each->first_llvm > CLBAKE_LLVM)
            usage_error("%s needs a clbake built with LLVM=%u, and this one has LLVM %d", name, each->first_llvm,
                        CLBAKE_LLVM);
        if (same(each->name, name))
            return each;
        if (each->first_llvm <= CLBAKE_LLVM)
            PUSH(&known, each->name);
    }
    usage_error("unknown AMD processor '%s'; with LLVM %d they are %s. For another, use native (on that machine) or "
                "source",
                name, CLBAKE_LLVM, strings_join(known, " "));
}

strings amd_set(void)
{
    strings names = {0};
    for (const amd_processor *each = processors; each < processors + COUNT(processors); each++)
        if (each->first_llvm <= CLBAKE_LLVM && CLBAKE_LLVM <= each->in_set_until)
            PUSH(&names, each->name);
    return names;
}
