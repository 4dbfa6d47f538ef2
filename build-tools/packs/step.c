#include "packs/step.h"

#include "bundle/records.h"
#include "bundle/stored.h"
#include "driver/kinds.h"
#include "layer/source/headers.h"
#include "packs/macros.h"
#include "pipeline/profile_file.h"
#include "pipeline/program.h"
#include "support/files.h"
#include "support/json.h"
#include "targets/target.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const clb_field step_input_fields[] = {
    CLB_FIELD(CLB_TEXT, step_input, path),
    CLB_FIELD(CLB_TEXT, step_input, targets),
    CLB_FIELD(CLB_U32, step_input, as_recorded),
    CLB_FIELD(CLB_U32, step_input, portable),
    CLB_FIELD(CLB_U32, step_input, native),
    CLB_FIELD(CLB_TEXT, step_input, device),
    {0},
};

const clb_field step_output_fields[] = {
    CLB_FIELD(CLB_PART, step_output, bundle),
    CLB_LIST_FIELD(step_output, headers, header_count, header_digest, digest_fields),
    {0},
};

recorded_build read_recorded(const char *path)
{
    uint64_t size = 0;
    int file = open_regular(path, &size);
    if (file < 0)
        fatal("cannot read %s: %s", path, strerror(errno));
    recorded_build build;
    const char *problem = recorded_read(&build, file);
    close(file);
    if (problem)
        fatal("%s %s", path, problem);
    return build;
}

const clb_profile *recorded_profile(const recorded_build *build)
{
    clb_profile *profile = allocate(sizeof *profile);
    const char *problem = profile_from_text(profile, build->profile);
    if (problem)
        fatal("a recorded device cannot be understood: %s", problem);
    return profile;
}

request request_of_step(const step_input *input, const recorded_build *build)
{
    request all = {0}, asked = {.device = input->as_recorded ? recorded_profile(build) : NULL};
    request_add_targets(&all, input->targets);
    FOR_EACH (each, all.targets)
        if (each->kind == &native_target
                ? input->native
                : input->portable && (!asked.device || clb_kind_named(each->kind->name)->taken_by(asked.device)))
            PUSH(&asked.targets, *each);
    return asked;
}

// ---- The recorded files, written out under one folder as they lay under the root

typedef struct mirror {
    const char *root;
    strings folders, sources;
    cJSON *overlay; // for clang, so that an absolute name finds the recorded file
} mirror;

static const char *place_in(const char *root, const char *folder, const char *path)
{
    const char *place = format("%s%s", root, plain_path(folder, path));
    clb_folder_create(format("%.*s", (int)(base_name(place) - place), place));
    return place;
}

static void search_folder(mirror *copy, const char *folder)
{
    clb_folder_create(folder);
    strings_add_once(&copy->folders, folder);
}

static void write_headers(mirror *copy, const build_unit *unit, const char *given_root)
{
    for (const header_file *each = unit->given; each && each < unit->given + unit->given_count; each++)
        write_file(place_in(given_root, "/", each->path), each->text.data, (size_t)each->text.size);
    for (const header_file *each = unit->headers; each && each < unit->headers + unit->header_count; each++) {
        const char *place = place_in(copy->root, unit->folder, each->path);
        write_file(place, each->text.data, (size_t)each->text.size);
        cJSON *row = json_append(json_get(copy->overlay, "roots"));
        json_set_text(row, "type", "file");
        json_set_text(row, "name", plain_path(unit->folder, each->path));
        json_set_text(row, "external-contents", place);
    }
}

static void write_unit(mirror *copy, const build_unit *unit, bool as_recorded)
{
    const char *given_root = scratch_path("given");
    write_headers(copy, unit, given_root);
    if (unit->given_count)
        search_folder(copy, given_root);
    strings included = option_values(unit->options, 'I');
    PUSH(&included, ".");
    FOR_EACH (folder, included)
        search_folder(copy, format("%s%s", copy->root, plain_path(unit->folder, *folder)));
    const char *name = copy->sources.count ? format("program-%zu.cl", copy->sources.count + 1) : "program.cl";
    const char *body = after(unit->text, "\xEF\xBB\xBF") ? unit->text + 3 : unit->text;
    const char *text = format("%s#line 1 \"%s\"\n%s", unit_prelude(unit, as_recorded), name, body);
    PUSH(&copy->sources, place_in(copy->root, unit->folder, format("recorded-%s", name)));
    write_file(copy->sources.items[copy->sources.count - 1], text, strlen(text));
}

static const header_file *any_header(const build_unit *unit, uint32_t number)
{
    return number < unit->given_count ? &unit->given[number] : &unit->headers[number - unit->given_count];
}

// Whether `second` stands in an -I folder under the name that finds `first` in the working folder, or among the given.
static bool has_same_name(const build_unit *unit, const header_file *first, const header_file *second)
{
    strings included = option_values(unit->options, 'I');
    FOR_EACH (folder, included)
        if (same(plain_path(plain_path(unit->folder, *folder), first->path), plain_path(unit->folder, second->path)))
            return true;
    return same(first->path, second->path);
}

// All units share one list of folders, and drivers disagree about where the working folder comes in it.
static void refuse_rival_headers(const build_unit *one, const build_unit *other)
{
    for (uint32_t i = 0; i < one->given_count + one->header_count; i++)
        for (uint32_t k = 0; k < other->given_count + other->header_count; k++) {
            const header_file *a = any_header(one, i), *b = any_header(other, k);
            if (a->text.checksum == b->text.checksum || !same(base_name(a->path), base_name(b->path)))
                continue;
            bool same_search = one->given_count + other->given_count == 0 &&
                               same(strings_join(option_values(one->options, 'I'), "\n"),
                                    strings_join(option_values(other->options, 'I'), "\n"));
            if ((one != other && !same_search) || has_same_name(one, a, b))
                fatal("the headers %s and %s differ, and either may be the one that is meant", a->path, b->path);
        }
}

static mirror write_mirror(const recorded_build *build, bool as_recorded)
{
    mirror copy = {.root = scratch_path("root"), .overlay = cJSON_Parse("{\"version\": 0, \"roots\": []}")};
    for (uint32_t i = 0; i < build->unit_count; i++) {
        for (uint32_t k = 0; k < build->unit_count; k++)
            refuse_rival_headers(&build->units[i], &build->units[k]);
        write_unit(&copy, &build->units[i], as_recorded);
    }
    // Last, the real folders, for a header whose name is pasted together so that the layer could not find it.
    for (uint32_t i = 0; i < build->unit_count; i++) {
        strings included = option_values(build->units[i].options, 'I');
        PUSH(&included, ".");
        FOR_EACH (folder, included)
            strings_add_once(&copy.folders, plain_path(build->units[i].folder, *folder));
    }
    return copy;
}

// ---- Options

// Warnings were the driver's to give, and are in the recorded log.
static strings compiler_flags(const build_unit *unit, bool as_recorded)
{
    unit_options all = options_in(unit->options);
    strings flags = {0};
    if (as_recorded && recorded_standard(unit) && !strstr(unit->options, "-cl-std="))
        PUSH(&flags, standard_option(recorded_standard(unit)));
    FOR_EACH (option, all)
        if (!option->letter && !after(option->value, "-W") && !same(option->value, "-w") &&
            !same(option->value, "-cl-nv-verbose"))
            strings_add_once(&flags, option->value);
    PUSH(&flags, "-w");
    return flags;
}

static build_options options_of_build(const recorded_build *build, const mirror *copy, bool as_recorded)
{
    strings flags = compiler_flags(build->units, as_recorded);
    for (uint32_t i = 1; i < build->unit_count; i++)
        if (!same(strings_join(flags, " "), strings_join(compiler_flags(&build->units[i], as_recorded), " ")))
            fatal("it is linked from objects with different options, other than -D, -U and -I");
    // A link's options only permit the driver to do things, and it is told them again.
    build_options options = {0};
    strings linking = split(build->link_options, " \t\r\n");
    FOR_EACH (word, linking)
        if (!after(*word, "-cl-"))
            fatal("unknown option '%s' of clLinkProgram", *word);
    FOR_EACH (folder, copy->folders)
        ADD(&flags, "-I", *folder);
    for (size_t i = 0; i < flags.count;) {
        const char *problem = NULL;
        i += options_take(&options, flags.items + i, &problem);
        if (problem)
            fatal("%s", problem);
    }
    FOR_EACH (word, linking)
        strings_add_once(&options.driver, *word);
    const char *overlay = cJSON_PrintUnformatted(copy->overlay);
    ADD(&options.front_end, "-ivfsoverlay", scratch_file("overlay.json", buffer_copy(overlay, strlen(overlay))));
    return options;
}

// ---- Building

// Then each compiler may round in its own way, so only the driver's own build has the driver's bits.
static bool relaxes_math(const recorded_build *build)
{
    const char *options = format("%s %s", build->units->options, build->link_options);
    return strstr(options, "-cl-fast-relaxed-math") || strstr(options, "-cl-unsafe-math-optimizations");
}

static void list_unrecorded_headers(step_output *output, const program *built, const recorded_build *build,
                                    const char *scratch)
{
    FOR_EACH (path, built->files) {
        header_file header;
        if (after(*path, scratch))
            continue;
        if (!read_header(&header, plain_path(getcwd(allocate(CLB_PATH_SIZE), CLB_PATH_SIZE), *path)))
            fatal("cannot read %s", *path);
        build_unit alone = {.text = header.text.data, .options = build->units->options, .macros = ""};
        dependence found = dependence_of(&(recorded_build){.unit_count = 1, .units = &alone});
        if (found.level != ON_NOTHING)
            fatal("%s was not recorded, and depends on %s", *path, found.macro);
        APPEND(output->headers, output->header_count, (header_digest){header.path, header.text.checksum});
    }
}

step_output do_step(const step_input *input, const clb_found_device *native)
{
    recorded_build build = read_recorded(input->path);
    request asked = request_of_step(input, &build);
    const clb_found_device recorded = {.profile = *recorded_profile(&build)};
    if (input->native)
        request_use_native_device(&asked, native ? native : &recorded);
    mirror copy = write_mirror(&build, input->as_recorded);
    asked.sources = copy.sources;
    asked.may_lack_kernels = true;
    asked.native_from_source = relaxes_math(&build);
    PUSH(&asked.variants, (variant){"", options_of_build(&build, &copy, input->as_recorded)});
    program built = {.request = &asked};
    program_build(&built);
    if (built.diagnostics.failed) {
        fputs(buffer_text(built.diagnostics.text), stderr);
        exit(EXIT_FAILURE);
    }
    step_output output = {0};
    list_unrecorded_headers(&output, &built, &build,
                            format("%.*s", (int)(base_name(copy.root) - copy.root), copy.root));
    built.bundle.name = program_name(&build.answers, build_key(&build));
    built.bundle.source_id = build_content_hash(&build);
    buffer bytes = bundle_bytes(&built.bundle);
    output.bundle = (clb_part){.size = bytes.size, .data = bytes.data};
    return output;
}
