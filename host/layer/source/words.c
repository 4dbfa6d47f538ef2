#include "layer/source/words.h"

#include "layer/source/headers.h"
#include "layer/source/lines.h"

#include <search.h>
#include <string.h>

static bool is_preprocessors_own(const char *name)
{
    static const char *const exact[] = {"defined",           "_Pragma",           "__VA_ARGS__",        "__VA_OPT__",
                                        "__LINE__",          "__FILE__",          "__FILE_NAME__",      "__BASE_FILE__",
                                        "__COUNTER__",       "__DATE__",          "__TIME__",           "__TIMESTAMP__",
                                        "__INCLUDE_LEVEL__", "__building_module", "__FLT_EVAL_METHOD__"};
    for (size_t i = 0; i < COUNT(exact); i++)
        if (same(name, exact[i]))
            return true;
    return after(name, "__has_") || after(name, "__is_");
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const source_word *)left)->name, ((const source_word *)right)->name);
}

static source_word *word_named(void **tree, const char *name)
{
    source_word **found = tfind(&(source_word){.name = name}, tree, by_name);
    if (found)
        return *found;
    source_word *added = allocate(sizeof *added);
    added->name = name;
    if (!tsearch(added, tree, by_name))
        fatal("out of memory");
    return added;
}

static void add_text(void **tree, const char *text, size_t size)
{
    source_lines lines = lines_of(text, size);
    FOR_EACH (line, lines) {
        bool tested = is_condition(line), defining = same(line->directive, "define");
        if (*line->directive && !tested && !defining)
            continue;
        for (const char *at = line->rest, *name; (name = next_word(&at)); defining = false) {
            source_word *word = word_named(tree, name);
            word->tested |= tested;
            word->own |= defining;
            word->in_definition |= !defining && same(line->directive, "define");
        }
    }
}

static void add_options(void **tree, strings values)
{
    FOR_EACH (value, values) {
        bool first = true;
        for (const char *at = *value, *name; (name = next_word(&at)); first = false)
            word_named(tree, name)->option |= first;
    }
}

static void collect(const void *node, VISIT visit, void *list)
{
    const source_word *word = *(source_word *const *)node;
    if ((visit == postorder || visit == leaf) && !is_preprocessors_own(word->name))
        PUSH((source_words *)list, *word);
}

static void leave_to_arena(void *word)
{
    (void)word;
}

source_words words_of(const build_unit *unit)
{
    void *tree = NULL;
    add_text(&tree, unit->text, strlen(unit->text));
    for (uint32_t i = 0; i < unit->given_count + unit->header_count; i++) {
        const header_file *header = i < unit->given_count ? &unit->given[i] : &unit->headers[i - unit->given_count];
        add_text(&tree, header->text.data, (size_t)header->text.size);
    }
    add_options(&tree, option_values(unit->options, 'D'));
    add_options(&tree, option_values(unit->options, 'U'));
    source_words words = {0};
    twalk_r(tree, collect, &words);
    tdestroy(tree, leave_to_arena);
    return words;
}
