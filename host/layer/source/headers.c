#include "layer/source/headers.h"

#include "base/hash.h"
#include "base/platform.h"
#include "bundle/records.h"
#include "layer/source/lines.h"
#include "pipeline/options.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_HEADER = 64 << 20, MOST_HEADERS = 4096 };

// A text in which a macro may spell a header's name, and the folder of the file that holds it.
typedef struct spelling {
    const char *text, *folder;
} spelling;

typedef struct search {
    build_unit *unit;
    strings folders;       // where a driver looks
    strings macro_folders; // those that -D names
    strings found;         // plain paths
    ARRAY(spelling) spellings;
    bool computed; // some #include has a macro for its name
} search;

unit_options options_in(const char *options)
{
    strings words = {0};
    unit_options all = {0};
    options_split(&words, options);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (word[0] == '-' && word[1] && strchr("DUI", word[1]) && (word[2] || i + 1 < words.count))
            PUSH(&all, (unit_option){word[1], word[2] ? word + 2 : words.items[++i]});
        else
            PUSH(&all, (unit_option){0, word});
    }
    return all;
}

strings option_values(const char *options, char letter)
{
    unit_options all = options_in(options);
    strings values = {0};
    FOR_EACH (option, all)
        if (option->letter == letter)
            PUSH(&values, option->value);
    return values;
}

const char *plain_path(const char *folder, const char *path)
{
    strings steps = split(*path == '/' ? path : format("%s/%s", folder, path), "/"), kept = {0};
    FOR_EACH (step, steps)
        if (same(*step, "..") && kept.count)
            kept.items[--kept.count] = NULL;
        else if (!same(*step, ".") && !same(*step, ".."))
            PUSH(&kept, *step);
    return format("/%s", strings_join(kept, "/"));
}

bool read_header(header_file *header, const char *path)
{
    uint64_t size = 0;
    int file = open_regular(path, &size);
    if (file < 0)
        return false;
    const char *text = size <= LARGEST_HEADER ? read_range(file, 0, size) : NULL;
    close(file);
    if (text)
        *header = (header_file){path, {.size = size, .checksum = clb_hash(text, (size_t)size, 0), .data = text}};
    return text != NULL;
}

// `folder` is empty or ends with a slash.
static void try_file(search *state, const char *folder, const char *name)
{
    build_unit *unit = state->unit;
    const char *path = *name == '/' ? name : format("%s%s", folder, name), *plain = plain_path(unit->folder, path);
    header_file header;
    if (unit->header_count < MOST_HEADERS && !strings_have(state->found, plain) && read_header(&header, path)) {
        PUSH(&state->found, plain);
        APPEND(unit->headers, unit->header_count, header);
    }
}

static void try_name(search *state, const char *own_folder, const char *name)
{
    try_file(state, own_folder, name);
    FOR_EACH (folder, state->folders)
        try_file(state, *folder, name);
}

// In STRING(FOLDER/name.h), the first step of the path may be a macro too.
static void try_spelling(search *state, spelling from)
{
    strings words = split(from.text, " \t\"<>(),=#");
    FOR_EACH (word, words) {
        const char *slash = strchr(*word, '/');
        if (!strchr(*word, '.'))
            continue;
        try_name(state, from.folder, *word);
        if (!slash)
            continue;
        try_name(state, from.folder, slash + 1);
        FOR_EACH (folder, state->macro_folders)
            try_file(state, *folder, slash + 1);
    }
}

// The name in "name" or <name>; NULL if the text starts otherwise.
static const char *literal_name(const char *text)
{
    const char *end = *text == '"' || *text == '<' ? strchr(text + 1, *text == '<' ? '>' : '"') : NULL;
    return end ? format("%.*s", (int)(end - text - 1), text + 1) : NULL;
}

static void scan(search *state, const char *text, size_t size, const char *path)
{
    const char *folder = format("%.*s", (int)(base_name(path) - path), path);
    source_lines lines = lines_of(text, size);
    FOR_EACH (line, lines) {
        const char *name = is_include(line) ? literal_name(line->rest) : NULL;
        if (name)
            try_name(state, folder, name);
        else if (is_condition(line) && strstr(line->rest, "__has_include"))
            try_spelling(state, (spelling){line->rest, folder});
        else if (is_include(line) || (same(line->directive, "define") && strchr(line->rest, '.')))
            PUSH(&state->spellings, (spelling){line->rest, folder});
        state->computed |= is_include(line) && !name;
    }
}

static void read_options(search *state)
{
    strings included = option_values(state->unit->options, 'I'), defined = option_values(state->unit->options, 'D');
    PUSH(&state->folders, "");
    FOR_EACH (folder, included)
        PUSH(&state->folders, format(*base_name(*folder) ? "%s/" : "%s", *folder));
    FOR_EACH (definition, defined) {
        const char *equals = strchr(*definition, '=');
        struct stat status;
        if (equals && stat(equals + 1, &status) == 0 && S_ISDIR(status.st_mode))
            PUSH(&state->macro_folders, format("%s/", equals + 1));
        else if (equals)
            PUSH(&state->spellings, (spelling){equals + 1, ""});
    }
}

void find_headers(build_unit *unit)
{
    const char *folder = getcwd(allocate(CLB_PATH_SIZE), CLB_PATH_SIZE);
    unit->folder = folder ? folder : "/";
    unit->headers = NULL;
    unit->header_count = 0;
    if (!strstr(unit->text, "include") && !strstr(unit->text, "import"))
        return;
    search state = {.unit = unit};
    read_options(&state);
    scan(&state, unit->text, strlen(unit->text), "");
    for (uint32_t i = 0; i < unit->given_count; i++)
        scan(&state, unit->given[i].text.data, (size_t)unit->given[i].text.size, "");
    // Each list grows as the other is worked through.
    for (size_t scanned = 0, tried = 0;;)
        if (scanned < unit->header_count) {
            header_file header = unit->headers[scanned++];
            scan(&state, header.text.data, (size_t)header.text.size, header.path);
        } else if (state.computed && tried < state.spellings.count) {
            try_spelling(&state, state.spellings.items[tried++]);
        } else {
            return;
        }
}

static const header_file *found_at(const build_unit *unit, const char *path)
{
    for (uint32_t i = 0; i < unit->header_count; i++)
        if (same(unit->headers[i].path, path))
            return &unit->headers[i];
    return NULL;
}

// A header in a new place may hide another of its name, so it must equal all of them.
static bool was_baked(const pack_unit *baked, const header_file *header)
{
    size_t equal = 0, different = 0;
    for (uint32_t i = 0; i < baked->header_count; i++) {
        const header_digest *known = &baked->headers[i];
        if (same(known->path, header->path))
            return known->checksum == header->text.checksum;
        if (same(base_name(known->path), base_name(header->path)))
            ++*(known->checksum == header->text.checksum ? &equal : &different);
    }
    return equal && !different;
}

// A header that is gone may have hidden another of its name.
static const char *uncovered_by(const header_digest *gone, const build_unit *unit)
{
    for (uint32_t i = 0; i < unit->header_count; i++)
        if (same(base_name(unit->headers[i].path), base_name(gone->path)) &&
            unit->headers[i].text.checksum != gone->checksum)
            return unit->headers[i].path;
    return NULL;
}

const char *changed_header(const pack_unit *baked, const build_unit *unit)
{
    for (uint32_t i = 0; i < unit->header_count; i++)
        if (!was_baked(baked, &unit->headers[i]))
            return unit->headers[i].path;
    for (uint32_t i = 0; i < baked->header_count; i++) {
        const header_digest *known = &baked->headers[i];
        header_file now;
        if (found_at(unit, known->path))
            continue;
        const char *changed = !read_header(&now, known->path)        ? uncovered_by(known, unit)
                              : now.text.checksum != known->checksum ? known->path
                                                                     : NULL;
        if (changed)
            return changed;
    }
    return NULL;
}
