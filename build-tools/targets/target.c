#include "targets/target.h"

#define ADDRESS(name) &name##_target,
static const target_kind *const kinds[] = {TARGET_TABLE(ADDRESS, ADDRESS)};

static void add_once(request *asked, target fresh)
{
    FOR_EACH (known, asked->targets)
        if (known->kind == fresh.kind && same(known->architecture, fresh.architecture))
            return;
    PUSH(&asked->targets, fresh);
}

bool add_targets_named(request *asked, const char *word)
{
    for (const target_kind *const *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        strings architectures = (*kind)->parse ? (*kind)->parse(word) : (strings){0};
        if (!(*kind)->parse && same((*kind)->name, word))
            PUSH(&architectures, "");
        FOR_EACH (architecture, architectures)
            add_once(asked, (target){*kind, *architecture});
        if (architectures.count)
            return true;
    }
    return false;
}

const char *target_spellings(void)
{
    buffer text = {0};
    for (size_t i = 0; i < COUNT(kinds); i++)
        buffer_print(&text, "%s%s",
                     !i                     ? ""
                     : i + 1 < COUNT(kinds) ? ", "
                                            : " and ",
                     kinds[i]->spelling ? kinds[i]->spelling : kinds[i]->name);
    return text.data;
}
