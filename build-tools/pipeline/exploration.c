#include "pipeline/exploration.h"

#include "support/jobs.h"
#include "support/process.h"

#include <string.h>

// The compiler uses these of its own accord, for `0.1` or an unqualified pointer, and can often do without.
#define AVOIDABLE (ONLY(FP64) | ONLY(GENERIC_POINTERS))

typedef struct usage {
    feature_set by_any, by_all; // of the kernels that remain
    size_t remaining;
} usage;

static usage usage_of(const unit *subject)
{
    usage found = {.by_all = ALL_FEATURES};
    const cJSON *kernels = json_get(subject->report, "kernels"), *kernel;
    cJSON_ArrayForEach (kernel, kernels)
        if (!json_get(kernel, "omitted")) {
            found.by_any |= (feature_set)json_number(kernel, "uses");
            found.by_all &= (feature_set)json_number(kernel, "uses");
            found.remaining++;
        }
    return found;
}

static unit *first_unit(const setting *shared)
{
    unit *root = allocate(sizeof *root);
    *root = (unit){.setting = shared, .version = shared->family->versions[0]};
    const clb_profile *device = shared->device;
    if (!device)
        return root;
    root->version = device->opencl_version;
    for (feature f = 0; f < FEATURE_COUNT; f++)
        if (!clb_profile_has(device, feature_table[f].macros[0]))
            root->off |= ONLY(f);
    root->off &= ~(shared->required | shared->family->always | shared->family->unadvertised);
    // The conformance suite's file may not list an OpenCL 3.0 device's language features.
    if (device->opencl_version >= 300 && !*device->platform_name && !clb_profile_has(device, "__opencl_c_int64")) {
        root->unadvertised = root->off & OPENCL_2_FEATURES;
        root->off &= ~root->unadvertised;
    }
    return root;
}

// The neighbours of a unit's version among those that the language standard allows; 0 at either end.
static void neighbouring_versions(const unit *subject, unsigned *higher, unsigned *lower)
{
    *higher = *lower = 0;
    for (const unsigned *version = subject->setting->family->versions; *version; version++)
        if (*version > subject->version)
            *higher = *version;
        else if (*version < subject->version && !*lower && *version >= options_standard(subject->setting->options))
            *lower = *version;
}

static void set_condition(unit *subject)
{
    const setting *shared = subject->setting;
    feature_set given = shared->family->always | shared->family->unadvertised | subject->unadvertised;
    subject->when.has = (subject->tested | usage_of(subject).by_any) & ~unit_lacks(subject) & ~given;
    if (shared->device)
        return;
    subject->when.lacks = subject->off;
    unsigned lower = 0;
    if (subject->tests_version)
        neighbouring_versions(subject, &subject->when.below, &lower);
    subject->when.from = lower ? subject->version : 0;
}

static void add_unit(exploration *search, feature_set off, unsigned version)
{
    FOR_EACH (known, search->all)
        if ((*known)->off == off && (*known)->version == version)
            return;
    unit *fresh = allocate(sizeof *fresh);
    *fresh = (unit){.setting = &search->setting, .off = off, .version = version};
    PUSH(&search->all, fresh);
}

static void add_children(exploration *search, const unit *parent)
{
    usage used = usage_of(parent);
    feature_set pointless = used.by_all & ~parent->tested & ~AVOIDABLE; // no kernel would be left
    feature_set axes = parent->when.has & ~pointless;
    for (feature f = 0; f < FEATURE_COUNT; f++)
        if ((axes & ONLY(f)) && !(with_dependents(ONLY(f)) & search->setting.required))
            add_unit(search, parent->off | ONLY(f), parent->version);
    unsigned higher, lower;
    neighbouring_versions(parent, &higher, &lower);
    if (parent->tests_version && lower)
        add_unit(search, parent->off, lower);
}

static void check_limit(const exploration *search)
{
    if (search->all.count <= MOST_UNITS)
        return;
    feature_set varied = 0;
    FOR_EACH (each, search->all)
        varied |= (*each)->off;
    fatal("%s tells more than %d classes of devices apart, which is the limit. It depends on %s. Take some for granted "
          "with --require FEATURE, or build for one device with --device or --profile",
          search->setting.sources.items[0], MOST_UNITS, strings_join(feature_names(varied), ", "));
}

static bool covers(condition wide, condition narrow)
{
    return !(wide.has & ~narrow.has) && !(wide.lacks & ~narrow.lacks) && wide.from <= narrow.from &&
           (!wide.below || (narrow.below && narrow.below <= wide.below));
}

// Widens `a` to take in `b`, if one condition can say exactly that.
static bool join(condition *a, condition b)
{
    feature_set split = a->has & b.lacks;
    bool same_versions = a->from == b.from && a->below == b.below;
    if (same_versions && split && !(split & (split - 1)) && (a->has & ~split) == b.has &&
        a->lacks == (b.lacks & ~split))
        a->has &= ~split;
    else if (a->has == b.has && a->lacks == b.lacks && a->from && a->from == b.below)
        a->from = b.from;
    else
        return covers(*a, b);
    return true;
}

static bool merge_one_pair(units *list)
{
    FOR_EACH (a, *list)
        FOR_EACH (b, *list)
            if (a != b && (*a)->hash == (*b)->hash && join(&(*a)->when, (*b)->when)) {
                memmove((void *)b, (void *)(b + 1), (size_t)(list->items + --list->count - b) * sizeof(unit *));
                return true;
            }
    return false;
}

static void compile_one(void *item)
{
    unit_compile(*(unit **)item);
}

void explore(exploration *search)
{
    PUSH(&search->all, first_unit(&search->setting));
    for (size_t done = 0, end; done < (end = search->all.count); done = end) {
        side_by_side(compile_one, (void *)(search->all.items + done), end - done, sizeof(unit *));
        for (size_t i = done; i < end; i++) {
            unit *each = search->all.items[i];
            set_condition(each);
            if (!search->setting.device && each->state != FAILED)
                add_children(search, each);
        }
        check_limit(search);
    }
    bool any_kernel = false;
    FOR_EACH (each, search->all) {
        any_kernel |= cJSON_GetArraySize(json_get((*each)->report, "kernels")) > 0;
        if ((*each)->state == BUILT && usage_of(*each).remaining)
            PUSH(&search->distinct, *each);
    }
    if (!any_kernel && search->all.items[0]->state == BUILT)
        PUSH(&search->distinct, search->all.items[0]);
    while (!search->setting.check_only && merge_one_pair(&search->distinct))
        continue;
}

const char *unit_audience(const unit *subject)
{
    const setting *shared = subject->setting;
    if (shared->device)
        return shared->device->name;
    const char *devices = shared->family->never ? format("the %s target", shared->family->backend) : "devices";
    if (subject->version != shared->family->versions[0])
        devices = format("%s of OpenCL %u.%u", devices, subject->version / 100, subject->version / 10 % 10);
    if (subject->off)
        return format("%s without %s", devices, strings_join(feature_names(subject->off), " and "));
    return shared->family->never || !subject->tested
               ? devices
               : format("%s with %s", devices, strings_join(feature_names(subject->tested), " and "));
}

const char *condition_text(condition when)
{
    strings words = feature_names(when.has), absent = feature_names(when.lacks);
    FOR_EACH (name, absent)
        PUSH(&words, format("!%s", *name));
    return strings_join(words, " ");
}
