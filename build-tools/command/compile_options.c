// The command line that check, compile and build share.
#include "command/command.h"

#include "pipeline/constants.h"
#include "pipeline/profile_file.h"
#include "support/process.h"
#include "targets/target.h"

#include <stdlib.h>
#include <string.h>

typedef struct extras {
    build_options options;
    strings variants, constants, common;
    const char *targets, *device, *profile;
    bool depfile_wanted;
} extras;

build_options parse_options(strings words, const char *context)
{
    build_options options = {0};
    const char *problem = NULL;
    for (size_t i = 0; i < words.count;) {
        i += options_take(&options, words.items + i, &problem);
        if (problem)
            usage_error("%s%s", context, problem);
    }
    return options;
}

static void add_variant(request *asked, strings common, const char *text)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    const char *name = format("%.*s", (int)length, text);
    strings words = {0};
    strings_extend(&words, common);
    if (!length || text[length] != ':')
        usage_error("--variant takes NAME:OPTIONS, with a name of letters, digits, _ and -; it was given '%s'", text);
    if (!options_split(&words, text + length + 1))
        usage_error("variant %s has a quote that is not closed", name);
    FOR_EACH (known, asked->variants)
        if (same(known->name, name))
            usage_error("variant %s is given twice", name);
    if (asked->variants.count == MOST_VARIANTS)
        usage_error("a bundle holds at most %d variants", MOST_VARIANTS);
    PUSH(&asked->variants, (variant){name, parse_options(words, format("in variant %s: ", name))});
}

static const char *parse_local_size(const char *text)
{
    strings sides = split(text, ",x");
    bool valid = sides.count >= 1 && sides.count <= 3;
    FOR_EACH (side, sides)
        valid = valid && strlen(*side) <= 5 && **side != '0' && !(*side)[strspn(*side, "0123456789")];
    if (!valid)
        usage_error("--local-size takes one to three positive numbers, like 16,16; it was given '%s'", text);
    while (sides.count < 3)
        PUSH(&sides, "1");
    return strings_join(sides, ",");
}

static feature_set parse_feature(const char *name)
{
    feature_set named = feature_of_macro(name);
    if (!named)
        usage_error("unknown feature '%s'; the features are %s", name, strings_join(feature_names(ALL_FEATURES), ", "));
    return named;
}

static void take_word(compile_options *job, extras *more, const char *const **words)
{
    request *asked = &job->request;
    const char *value = NULL;
    if (take_value(words, "-o", &job->paths.output) || take_value(words, "-MF", &job->paths.depfile) ||
        take_value(words, "--save-spirv", &job->paths.spirv) || take_value(words, "--device", &more->device) ||
        take_value(words, "--profile", &more->profile) || take_flag(words, "-MD", &more->depfile_wanted) ||
        take_flag(words, "-E", &job->only_preprocess) || take_flag(words, "-v", &asked->verbose) ||
        take_flag(words, "--json", &job->json))
        return;
    if (take_value(words, "--target", &value)) {
        more->targets = more->targets ? format("%s,%s", more->targets, value) : value;
    } else if (take_value(words, "--variant", &value)) {
        PUSH(&more->variants, value);
    } else if (take_value(words, "--constant", &value)) {
        PUSH(&more->constants, value);
    } else if (take_value(words, "--require", &value)) {
        asked->required |= parse_feature(value);
    } else if (take_value(words, "--local-size", &value)) {
        strings_add_once(&asked->local_sizes, parse_local_size(value));
    } else if (***words != '-' || same(**words, "--")) {
        take_files(words, &asked->sources);
    } else {
        size_t taken = options_take(&more->options, *words, &value);
        if (!taken)
            usage_error("%s", value);
        while (taken--)
            PUSH(&more->common, *(*words)++);
    }
}

static void choose_devices(request *asked, const extras *more)
{
    if (more->device && more->profile)
        usage_error("give --device or --profile, not both");
    bool native = request_has_target(asked, &native_target);
    if (native && more->profile)
        usage_error("the native target needs the device itself: give --device, not --profile");
    if (native)
        request_use_native_device(asked, pick_device(more->device));
    else if (more->device)
        asked->device = &pick_device(more->device)->profile;
    else if (more->profile)
        asked->device = profile_read(more->profile);
}

compile_options parse_compile_options(const char *const *words, const char *command)
{
    bool checks = same(command, "check");
    compile_options job = {.request.goal = checks ? ONLY_CHECK : MAKE_BUNDLE};
    output_paths *paths = &job.paths;
    request *asked = &job.request;
    extras more = {0};
    while (*words)
        take_word(&job, &more, &words);
    if (!asked->sources.count)
        usage_error("%s needs a source file", command);
    if (checks && (paths->output || paths->depfile || more.depfile_wanted))
        usage_error("check writes nothing, so it takes no -o, -MD or -MF");
    if (job.only_preprocess && (!same(command, "compile") || paths->depfile || more.depfile_wanted || job.json))
        usage_error("-E is for compile, without -MD, -MF or --json");
    if (job.only_preprocess && !paths->output)
        paths->output = "-";
    if (paths->output && same(paths->output, "-") && (job.json || more.depfile_wanted || paths->depfile))
        usage_error("-o - leaves no room for --json, and no name for -MD or -MF");
    if (!checks && !paths->output)
        usage_error("%s needs -o FILE", command);
    if (paths->spirv && !same(command, "build"))
        usage_error("--save-spirv is for build");
    if (more.depfile_wanted && !paths->depfile && paths->output) {
        const char *dot = strrchr(base_name(paths->output), '.');
        paths->depfile =
            format("%.*s.d", (int)(dot ? (size_t)(dot - paths->output) : strlen(paths->output)), paths->output);
    }
    asked->targets_named = more.targets != NULL;
    request_add_targets(asked, more.targets               ? more.targets
                               : same(command, "compile") ? spirv_target.name
                                                          : DEFAULT_TARGETS);
    FOR_EACH (text, more.variants)
        add_variant(asked, more.common, *text);
    if (!more.variants.count)
        PUSH(&asked->variants, (variant){"", more.options});
    if (more.constants.count && same(command, "compile") && !job.only_preprocess)
        usage_error("--constant needs a bundle, which tells where each value goes: use build, or -D");
    FOR_EACH (text, more.constants)
        request_add_constant(asked, *text);
    if (asked->verbose)
        process_set_verbose();
    choose_devices(asked, &more);
    return job;
}
