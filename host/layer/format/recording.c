#include "layer/format/recording.h"

#include "base/hash.h"

#include <string.h>

enum { KERNELS_NAMED = 2 };

static const clb_field header_fields[] = {
    CLB_FIELD(CLB_TEXT, header_file, path),
    CLB_FIELD(CLB_PART, header_file, text),
    {0},
};

static const clb_field unit_fields[] = {
    CLB_FIELD(CLB_TEXT, build_unit, text),
    CLB_FIELD(CLB_TEXT, build_unit, options),
    CLB_FIELD(CLB_TEXT, build_unit, folder),
    CLB_LIST_FIELD(build_unit, given, given_count, header_file, header_fields),
    CLB_LIST_FIELD(build_unit, headers, header_count, header_file, header_fields),
    CLB_FIELD(CLB_TEXT, build_unit, macros),
    CLB_FIELD(CLB_TEXT, build_unit, log),
    {0},
};

static const clb_field kernel_fields[] = {
    CLB_FIELD(CLB_TEXT, kernel_answers, name),
    CLB_FIELD(CLB_TEXT, kernel_answers, attributes),
    CLB_FIELD(CLB_U32, kernel_answers, withholds_arguments),
    CLB_FIELD(CLB_U32, kernel_answers, error_past_last),
    {0},
};

const clb_field answers_fields[] = {
    CLB_FIELD(CLB_TEXT, build_answers, log),
    CLB_LIST_FIELD(build_answers, kernels, kernel_count, kernel_answers, kernel_fields),
    CLB_FIELD(CLB_U64, build_answers, microseconds),
    {0},
};

static const clb_field build_fields[] = {
    CLB_LIST_FIELD(recorded_build, units, unit_count, build_unit, unit_fields),
    CLB_FIELD(CLB_U32, recorded_build, linked),
    CLB_FIELD(CLB_TEXT, recorded_build, link_options),
    CLB_FIELD(CLB_TEXT, recorded_build, profile),
    CLB_FIELD(CLB_TEXT, recorded_build, identity),
    CLB_FIELD(CLB_TEXT, recorded_build, trouble),
    CLB_RECORD_FIELD(recorded_build, answers, answers_fields),
    {0},
};

const container_format recorded_format = {"\211CLR\r\n\032\n", 1, build_fields, "recorded build", "record"};

static bool read_headers(header_file *headers, uint32_t count, int file)
{
    for (uint32_t i = 0; i < count; i++)
        if (!(headers[i].text.data = container_part(file, &headers[i].text)))
            return false;
    return true;
}

const char *recorded_read(recorded_build *build, int file)
{
    *build = (recorded_build){0};
    const char *problem = container_read(&recorded_format, file, build);
    for (uint32_t i = 0; !problem && i < build->unit_count; i++) {
        build_unit *unit = &build->units[i];
        if (!read_headers(unit->given, unit->given_count, file) ||
            !read_headers(unit->headers, unit->header_count, file))
            problem = "is damaged: a header fails its checksum";
    }
    return problem || build->unit_count ? problem : "is damaged: it holds no source";
}

static void add_bytes(program_key *key, const void *data, size_t size)
{
    for (size_t i = 0; i < COUNT(key->halves); i++)
        key->halves[i] = clb_hash(data, size, key->halves[i]);
}

static void add_text(program_key *key, const char *text)
{
    add_bytes(key, text, strlen(text) + 1);
}

static void add_headers(program_key *key, const header_file *headers, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        add_text(key, headers[i].path);
        add_bytes(key, headers[i].text.data, (size_t)headers[i].text.size);
    }
}

static void add_unit(program_key *key, const build_unit *unit)
{
    add_text(key, unit->text);
    add_text(key, unit->options);
    add_text(key, format("%u", unit->given_count));
    add_headers(key, unit->given, unit->given_count);
}

program_key unit_key(const build_unit *unit)
{
    program_key key = {{1, 2}};
    add_unit(&key, unit);
    return key;
}

program_key build_key(const recorded_build *build)
{
    program_key key = {{3, 4}};
    add_text(&key, build->linked ? format("link %s", build->link_options) : "build");
    for (uint32_t i = 0; i < build->unit_count; i++)
        add_unit(&key, &build->units[i]);
    return key;
}

bool same_key(program_key a, program_key b)
{
    return a.halves[0] == b.halves[0] && a.halves[1] == b.halves[1];
}

uint64_t build_content_hash(const recorded_build *build)
{
    program_key key = build_key(build);
    for (uint32_t i = 0; i < build->unit_count; i++)
        add_headers(&key, build->units[i].headers, build->units[i].header_count);
    return key.halves[0];
}

const char *program_name(const build_answers *answers, program_key key)
{
    strings names = {0};
    for (uint32_t k = 0; k < answers->kernel_count && k < KERNELS_NAMED; k++)
        PUSH(&names, answers->kernels[k].name);
    if (answers->kernel_count > KERNELS_NAMED)
        PUSH(&names, format("%u more", answers->kernel_count - KERNELS_NAMED));
    return format("program %08x%s", (unsigned)(key.halves[0] >> 32),
                  names.count ? format(" (%s)", strings_join(names, ", ")) : "");
}
