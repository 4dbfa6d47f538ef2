#include "load/expected.h"

#include "load/choice.h"

#include <stdlib.h>

typedef struct expected {
    struct expected *next;
    const clbake_bundle *bundle;
} expected;

static expected *all_expected; // under the process's lock

void clbake_expect(const clbake_bundle *bundle)
{
    expected *added = bundle ? malloc(sizeof *added) : NULL;
    if (!added)
        return;
    clb_lock(clb_process_mutex());
    *added = (expected){all_expected, bundle};
    all_expected = added;
    clb_unlock(clb_process_mutex());
}

void clbake_forget(const clbake_bundle *bundle)
{
    clb_lock(clb_process_mutex());
    expected **link = &all_expected;
    while (*link && (*link)->bundle != bundle)
        link = &(*link)->next;
    expected *found = *link;
    if (found)
        *link = found->next;
    clb_unlock(clb_process_mutex());
    free(found);
}

static bool count_unloadable(clb_device_list *list, const clbake_bundle *where, clbake_error *err)
{
    const char *only = *list->driver.settings.image ? list->driver.settings.image : NULL;
    clb_bundle bundle;
    bool opened = clb_bundle_open(&bundle, where, err);
    for (size_t i = 0; opened && i < list->count; i++) {
        list->devices[i].judged = true;
        list->devices[i].unloadable += !clb_bundle_suits(&bundle, &list->devices[i].profile, only);
    }
    clb_bundle_close(&bundle);
    return opened;
}

bool clb_judge_devices(clb_device_list *list, const clbake_bundle *bundle, clbake_error *err)
{
    if (list->count < 2)
        return true;
    clb_lock(clb_process_mutex());
    // A damaged one is reported when it is loaded.
    for (const expected *each = bundle ? NULL : all_expected; each; each = each->next)
        count_unloadable(list, each->bundle, NULL);
    clb_unlock(clb_process_mutex());
    return !bundle || count_unloadable(list, bundle, err);
}
