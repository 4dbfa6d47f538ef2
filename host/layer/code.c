#include "layer/code.h"

#include "layer/source/headers.h"

#include <string.h>

#define NOT_IN_PACK "the pack has no program of this text and these options"

const char *identity_of(cl_device_id device)
{
    clb_profile profile;
    const char *identity = format("%s", clb_profile_query(&profile, &layer.next, device, NULL) ? profile.identity : "");
    clb_profile_free(&profile);
    return identity;
}

static const pack_unit *unit_in(const pack_entry *entry, program_key key)
{
    for (uint32_t i = 0; entry->linked && i < entry->unit_count; i++)
        if (same_key(entry->units[i].key, key))
            return &entry->units[i];
    return NULL;
}

bool pack_mentions(program_key key)
{
    for (uint32_t i = 0; i < layer.pack.entry_count; i++)
        if (same_key(layer.pack.entries[i].key, key) || unit_in(&layer.pack.entries[i], key))
            return true;
    return false;
}

// Sets `why` only if nothing more telling is known.
static bool serves_device(const pack_entry *entry, const char *identity, const char **why)
{
    bool serves = !*entry->identity || same(entry->identity, identity);
    if (!serves && same(*why, NOT_IN_PACK))
        *why = "it was baked only for another device or driver version; record it on this one too";
    return serves;
}

static bool has_same_headers(const pack_unit *baked, const build_unit *unit, const char **why)
{
    const char *changed = changed_header(baked, unit);
    if (changed)
        *why = format("the header %s is not as it was recorded", changed);
    return !changed;
}

const pack_unit *served_unit(const build_unit *unit, cl_device_id device, const char **why)
{
    program_key key = unit_key(unit);
    const char *identity = identity_of(device);
    *why = NOT_IN_PACK;
    for (const pack_entry *entry = layer.pack.entries; entry && entry < layer.pack.entries + layer.pack.entry_count;
         entry++) {
        const pack_unit *baked = unit_in(entry, key);
        if (baked && serves_device(entry, identity, why) && has_same_headers(baked, unit, why))
            return baked;
    }
    return NULL;
}

static bool open_bundle(served_code *served, const clb_destination *to, const clb_part *part, const char **why)
{
    arena *before = arena_switch(&served->memory);
    clbake_bundle bundle = {.data = container_part(layer.pack.file, part), .size = (size_t)part->size};
    arena_switch(before);
    clbake_error err = {0};
    if (bundle.data && clb_code_open(&served->code, to, &bundle, &(clbake_load_options){0}, &err) &&
        clb_bundle_signatures(&served->code.bundle, &served->signatures, &err) && clb_code_prepare(&served->code, &err))
        return true;
    *why = bundle.data ? strings_join(split(err.message, "\n "), " ") : "its part of the pack is damaged";
    clb_code_close(&served->code);
    return false;
}

static bool open_entry(served_code *served, const clb_destination *to, const recorded_build *build, const char **why)
{
    const pack_entry *entry = served->entry;
    bool same_build = entry->unit_count == build->unit_count && serves_device(entry, served->profile.identity, why);
    for (uint32_t i = 0; same_build && i < entry->unit_count; i++)
        same_build = has_same_headers(&entry->units[i], &build->units[i], why);
    for (uint32_t i = 0; same_build && i < entry->bundle_count; i++)
        if (open_bundle(served, to, &entry->bundles[i].part, why))
            return true;
    return false;
}

served_code *served_code_open(const recorded_build *build, cl_context context, device_list alike, const char **why)
{
    arena memory = {0}, *before = arena_switch(&memory);
    served_code *served = allocate(sizeof *served);
    const cl_device_id *devices = (cl_device_id *)buffer_copy(alike.items, alike.count * sizeof(cl_device_id)).data;
    arena_switch(before);
    served->memory = memory;
    clb_destination to = {&layer.driver, context, devices, (cl_uint)alike.count, &served->profile};
    program_key key = build_key(build);
    *why = NOT_IN_PACK;
    bool known = clb_profile_query(&served->profile, &layer.next, devices[0], NULL);
    for (uint32_t i = 0; known && i < layer.pack.entry_count; i++) {
        served->entry = &layer.pack.entries[i];
        if (same_key(served->entry->key, key) && open_entry(served, &to, build, why))
            return served;
    }
    served_code_close(served);
    return NULL;
}

void served_code_close(served_code *served)
{
    if (!served)
        return;
    clb_code_close(&served->code);
    clb_profile_free(&served->profile);
    arena memory = served->memory;
    arena_free(&memory);
}
