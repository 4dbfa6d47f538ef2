#include "pipeline/options.h"

#include <ctype.h>
#include <string.h>

enum { TO_CLANG = 1, TO_DRIVER = 2 };

static const struct flag {
    const char *name;
    unsigned goes;
    const char *lowering[3];
} flags[] = {
    {"-cl-single-precision-constant", .goes = TO_CLANG},
    {"-cl-denorms-are-zero", TO_DRIVER, {"--flush-denormals"}},
    {"-cl-fp32-correctly-rounded-divide-sqrt", TO_CLANG | TO_DRIVER, {"--exact-division"}},
    {"-cl-opt-disable", TO_DRIVER, {"--unoptimised"}},
    {"-cl-strict-aliasing", .goes = 0},
    {"-cl-mad-enable", .goes = TO_CLANG | TO_DRIVER},
    {"-cl-no-signed-zeros", .goes = TO_CLANG | TO_DRIVER},
    {"-cl-unsafe-math-optimizations", .goes = TO_CLANG | TO_DRIVER},
    {"-cl-finite-math-only", .goes = TO_CLANG | TO_DRIVER},
    {"-cl-fast-relaxed-math", TO_CLANG | TO_DRIVER, {"--fast-math", "--flush-denormals"}},
    {"-cl-uniform-work-group-size", .goes = TO_CLANG},
    {"-cl-no-subgroup-ifp", .goes = 0},
    {"-cl-kernel-arg-info", .goes = TO_CLANG | TO_DRIVER},
    {"-w", .goes = TO_CLANG},
    {"-g", 0, {"--debug"}},
};

static bool take_flag(build_options *options, const char *word)
{
    const struct flag *flag = flags;
    while (flag < flags + COUNT(flags) && !same(flag->name, word))
        flag++;
    if (flag == flags + COUNT(flags))
        return false;
    if (flag->goes & TO_CLANG)
        PUSH(&options->front_end, word);
    // The last two imply the first. Unlike plain `fast`, this obeys FP_CONTRACT OFF.
    if (same(word, "-cl-mad-enable") || same(word, "-cl-unsafe-math-optimizations") ||
        same(word, "-cl-fast-relaxed-math"))
        ADD(&options->front_end, "-Xclang", "-ffp-contract=fast-honor-pragmas");
    if (flag->goes & TO_DRIVER)
        strings_add_once(&options->driver, word);
    if (flag->goes && after(word, "-cl-"))
        strings_add_once(&options->source, word);
    strings_add(&options->lowering, flag->lowering);
    options->debug |= same(word, "-g");
    options->no_warnings |= same(word, "-w");
    return true;
}

// With a comma, -W hands options to another tool.
static bool take_warning(build_options *options, const char *word)
{
    if (!after(word, "-W") || strchr(word, ','))
        return false;
    PUSH(&options->front_end, word);
    options->promotes_warnings |= after(word, "-Werror") != NULL;
    if (same(word, "-Werror") || same(word, "-Wno-error"))
        options->warnings_are_errors = same(word, "-Werror");
    return true;
}

const char *standard_option(unsigned standard)
{
    return format("-cl-std=CL%u.%u", standard / 100, standard / 10 % 10);
}

static const char *take_standard(build_options *options, const char *version)
{
    static const struct {
        const char *name;
        unsigned number;
    } standards[] = {{"CL1.0", 100}, {"CL1.1", 110}, {"CL1.2", 120}, {"CL2.0", 200}, {"CL3.0", 300}, {"CL3.1", 310}};
    for (size_t i = 0; i < COUNT(standards); i++)
        if (strcasecmp(standards[i].name, version) == 0) {
            options->standard = standards[i].number;
            return NULL;
        }
    return format("-cl-std=%s is not one of CL1.0, CL1.1, CL1.2, CL2.0, CL3.0 and CL3.1", version);
}

static const char *take_value(build_options *options, char letter, const char *value)
{
    if (letter == 'I') {
        PUSH(&options->include_folders, value);
        return NULL;
    }
    if ((!isalpha((unsigned char)*value) && *value != '_') || strpbrk(value, "\r\n"))
        return format("-%c needs a macro's name, with any value on the same line; it was given '%s'", letter, value);
    PUSH(&options->front_end, format("-%c%s", letter, value));
    return NULL;
}

size_t options_take(build_options *options, const char *const *words, const char **problem)
{
    const char *word = words[0];
    size_t taken = 1;
    *problem = NULL;
    if (word[0] == '-' && word[1] && strchr("DUI", word[1])) {
        const char *value = word[2] ? word + 2 : words[taken++];
        *problem = value && *value ? take_value(options, word[1], value) : format("%s needs a value", word);
    } else if (after(word, "-cl-std=")) {
        *problem = take_standard(options, after(word, "-cl-std="));
    } else if (!take_flag(options, word) && !take_warning(options, word)) {
        *problem = format("unknown option '%s'", word);
    }
    if (!*problem && !strchr("IWw", word[1]))
        PUSH(&options->recorded, taken == 1 ? word : format("%s%s", word, words[1]));
    return *problem ? 0 : taken;
}

bool options_split(strings *words, const char *text)
{
    buffer word = {0};
    char quote = 0;
    for (;; text++) {
        if (!*text || (!quote && isspace((unsigned char)*text))) {
            if (word.data)
                PUSH(words, word.data);
            if (!*text)
                return !quote;
            word = (buffer){0};
        } else if (*text == '\\' && text[1] && strchr("\"' \\", text[1])) {
            buffer_add(&word, ++text, 1);
        } else if (quote ? *text == quote : *text == '"' || *text == '\'') {
            quote = (char)(quote ? 0 : *text);
            buffer_add(&word, text, 0);
        } else {
            buffer_add(&word, text, 1);
        }
    }
}

const char *options_join(strings words)
{
    buffer text = {0};
    FOR_EACH (word, words) {
        const char *quote = strpbrk(*word, " \t") ? "\"" : "";
        buffer_print(&text, "%s%s", text.size ? " " : "", quote);
        for (const char *at = *word; *at; at++)
            buffer_print(&text, "%s%c", strchr("\"'\\", *at) ? "\\" : "", *at);
        buffer_print(&text, "%s", quote);
    }
    return buffer_text(text);
}
