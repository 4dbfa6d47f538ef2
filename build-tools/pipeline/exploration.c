#include "pipeline/exploration.h"

#include "pipeline/front_end.h"
#include "pipeline/lowering.h"
#include "support/jobs.h"
#include "support/progress.h"

#include <string.h>

// The compiler uses these of its own accord, for `0.1` or an unqualified pointer, and can often do without.
#define AVOIDABLE (ONLY(FP64) | ONLY(GENERIC_POINTERS))

typedef struct usage {
    feature_set by_any, by_all; // of the kernels that remain
    size_t remaining;
} usage;

static usage usage_of(const compilation *subject)
{
    usage found = {.by_all = ALL_FEATURES};
    FOR_EACH (kernel, subject->analysis.kernels)
        if (!is_omitted(kernel)) {
            found.by_any |= kernel->uses;
            found.by_all &= kernel->uses;
            found.remaining++;
        }
    return found;
}

device_class first_class(const exploration *search)
{
    const clb_profile *device = search->device;
    if (!device)
        return (device_class){.version = search->family->versions[0]};
    device_class own = {.version = device->opencl_version};
    for (feature f = 0; f < FEATURE_COUNT; f++)
        if (!clb_profile_has(device, feature_table[f].macros[0]))
            own.off |= ONLY(f);
    own.off &= ~(search->request->required | search->family->always | search->family->provided);
    // The conformance suite's file may not list an OpenCL 3.0 device's language features.
    if (device->opencl_version >= 300 && !*device->platform_name && !clb_profile_has(device, "__opencl_c_int64")) {
        own.unadvertised = own.off & OPENCL_2_FEATURES;
        own.off &= ~own.unadvertised;
    }
    return own;
}

// The neighbours of a compilation's version among those that the language standard allows; 0 at either end.
static void neighbouring_versions(const compilation *subject, unsigned *higher, unsigned *lower)
{
    *higher = *lower = 0;
    for (const unsigned *version = subject->exploration->family->versions; *version; version++)
        if (*version > subject->devices.version)
            *higher = *version;
        else if (*version < subject->devices.version && !*lower && *version >= options_standard(options_of(subject)))
            *lower = *version;
}

static void set_condition(compilation *subject)
{
    const exploration *search = subject->exploration;
    feature_set given = (search->family->always & ~search->family->provided) | subject->devices.unadvertised;
    subject->when.has = (subject->tested | usage_of(subject).by_any) & ~features_lacked(subject) & ~given;
    if (search->device)
        return;
    subject->when.lacks = subject->devices.off & ~subject->devices.some_off;
    unsigned lower = 0;
    if (subject->tests_version)
        neighbouring_versions(subject, &subject->when.below, &lower);
    subject->when.from = lower ? subject->devices.version : 0;
}

static void add_class(exploration *search, device_class devices)
{
    FOR_EACH (known, search->all)
        if ((*known)->devices.off == devices.off && (*known)->devices.some_off == devices.some_off &&
            (*known)->devices.version == devices.version)
            return;
    compilation *fresh = allocate(sizeof *fresh);
    *fresh = (compilation){.exploration = search, .devices = devices};
    PUSH(&search->all, fresh);
    progress_expect(1);
}

// The float atomics have so many parts that those of one precision, if they are only used, go all at once. The image
// without them is then open to every device, and comes after the one with them.
static device_class without(const compilation *parent, feature_set axes, feature taken)
{
    feature_set parts = 0, untested = axes & ~parent->tested;
    for (feature f = 0; f < FEATURE_COUNT; f++)
        if ((feature_table[f].needs & ONLY(FLOAT_ATOMICS)) && feature_table[f].needs == feature_table[taken].needs)
            parts |= ONLY(f) & untested;
    device_class child = parent->devices;
    child.off |= parts & ONLY(taken) ? parts : ONLY(taken);
    child.some_off |= parts & ONLY(taken) && parts != ONLY(taken) ? parts : 0;
    return child;
}

static void add_children(exploration *search, const compilation *parent)
{
    feature_set pointless = usage_of(parent).by_all & ~parent->tested & ~AVOIDABLE; // no kernel would be left
    feature_set axes = parent->when.has & ~pointless & ~search->family->always;
    for (feature f = 0; f < FEATURE_COUNT; f++)
        if ((axes & ONLY(f)) && !(with_dependents(ONLY(f)) & search->request->required))
            add_class(search, without(parent, axes, f));
    unsigned higher, lower;
    neighbouring_versions(parent, &higher, &lower);
    if (parent->tests_version && lower)
        add_class(search, (device_class){parent->devices.off, parent->devices.some_off, .version = lower});
}

static void check_limit(const exploration *search)
{
    if (search->all.count <= MOST_CLASSES)
        return;
    feature_set varied = 0;
    FOR_EACH (each, search->all)
        varied |= (*each)->devices.off;
    fatal("%s tells more than %d classes of devices apart, which is the limit. It depends on %s. Take some for granted "
          "with --require FEATURE, or build for one device with --device or --profile",
          search->request->sources.items[0], MOST_CLASSES, strings_join(feature_names(varied), ", "));
}

static void compile_one(void *item)
{
    compilation *subject = *(compilation **)item;
    run_front_end(subject);
    if (subject->state == BUILT)
        subject->analysis = run_analysis(subject, false);
    if (subject->analysis.errors.count)
        subject->state = FAILED;
    progress_advance();
}

void explore(exploration *search)
{
    add_class(search, first_class(search));
    for (size_t done = 0, end; done < (end = search->all.count); done = end) {
        side_by_side(compile_one, (void *)(search->all.items + done), end - done, sizeof(compilation *));
        for (size_t i = done; i < end; i++) {
            compilation *each = search->all.items[i];
            set_condition(each);
            if (!search->device && each->state != FAILED)
                add_children(search, each);
        }
        check_limit(search);
    }
}

static bool covers(condition wide, condition narrow)
{
    return !(wide.has & ~narrow.has) && !(wide.lacks & ~narrow.lacks) && wide.from <= narrow.from &&
           (!wide.below || (narrow.below && narrow.below <= wide.below));
}

// The one feature that `with` needs and `without` forbids, if they agree in all else; otherwise none.
static feature_set only_difference(condition with, condition without)
{
    feature_set disputed = with.has & without.lacks;
    bool agree = with.from == without.from && with.below == without.below && (with.has & ~disputed) == without.has &&
                 with.lacks == (without.lacks & ~disputed);
    return agree && __builtin_popcountll(disputed) == 1 ? disputed : 0;
}

static bool is_next_newer(condition newer, condition older)
{
    return newer.has == older.has && newer.lacks == older.lacks && newer.from && newer.from == older.below;
}

// Widens `kept` to take in `other`, if one condition can say exactly that.
static bool absorb(condition *kept, condition other)
{
    if (only_difference(*kept, other))
        kept->has &= ~only_difference(*kept, other);
    else if (is_next_newer(*kept, other))
        kept->from = other.from;
    else
        return covers(*kept, other);
    return true;
}

static bool merge_one_pair(compilations *list)
{
    FOR_EACH (a, *list)
        FOR_EACH (b, *list)
            if (a != b && (*a)->code_hash == (*b)->code_hash && absorb(&(*a)->when, (*b)->when)) {
                memmove((void *)b, (void *)(b + 1), (size_t)(list->items + --list->count - b) * sizeof(compilation *));
                return true;
            }
    return false;
}

bool has_kernels(const exploration *search)
{
    FOR_EACH (each, search->all)
        if ((*each)->analysis.kernels.count)
            return true;
    return false;
}

void merge_equal_compilations(exploration *search)
{
    FOR_EACH (each, search->all)
        if ((*each)->state == BUILT &&
            (usage_of(*each).remaining || (each == search->all.items && !has_kernels(search))))
            PUSH(&search->distinct, *each);
    while (merge_one_pair(&search->distinct))
        continue;
}

const char *audience_of(const compilation *subject)
{
    const exploration *search = subject->exploration;
    if (search->device)
        return search->device->name;
    unsigned version = subject->devices.version;
    const char *devices = search->family->never ? format("the %s target", family_name(search->family)) : "devices";
    if (version != search->family->versions[0])
        devices = format("%s of OpenCL %u.%u", devices, version / 100, version / 10 % 10);
    if (subject->devices.off)
        return format("%s without %s", devices, strings_join(feature_names(subject->devices.off), " and "));
    return search->family->never || !subject->tested
               ? devices
               : format("%s with %s", devices, strings_join(feature_names(subject->tested), " and "));
}

const char *condition_text(condition when, feature_set provided)
{
    strings words = feature_names(when.has & ~provided), brought = feature_names(when.has & provided),
            absent = feature_names(when.lacks);
    FOR_EACH (name, brought)
        PUSH(&words, format("+%s", *name));
    FOR_EACH (name, absent)
        PUSH(&words, format("!%s", *name));
    return strings_join(words, " ");
}
