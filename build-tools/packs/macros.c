#include "packs/macros.h"

#include "layer/source/headers.h"
#include "layer/source/words.h"
#include "support/features.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The names that drivers choose their own macros from.
#define DRIVERS_NAMES "_* cl_* CL_* cles_* FP_FAST_* POCL_* LLVM_* INTEL_* CLANG_*"
// The macros of the language, which every driver has alike.
#define STANDARD_NAMES                                                                                                 \
    "CL_VERSION_[12]_? CL_VERSION_3_0 CLK_* M_* FLT_* DBL_* HALF_* *_MAX *_MIN CHAR_BIT NAN INFINITY MAXFLOAT "        \
    "HUGE_VAL* NULL true false __ENDIAN_LITTLE__ __FAST_RELAXED_MATH__ __OPENCL_VERSION__ __opencl_c_int64 "           \
    "cl_khr_byte_addressable_store cl_khr_*_int32_*_atomics"

static bool is_among(const char *name, const char *patterns)
{
    for (const char *at = patterns; *at; at += strspn(at, " ")) {
        char pattern[64];
        size_t length = strcspn(at, " ");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, at);
        if (fnmatch(pattern, name, 0) == 0)
            return true;
        at += length;
    }
    return false;
}

// NULL if the driver does not define it. The recording has each value in parentheses.
static const char *drivers_value(const char *macros, const char *name)
{
    const char *start = format("\n%s (", name), *line = strstr(macros, start);
    if (!line)
        return NULL;
    const char *value = line + strlen(start);
    value += strspn(value, " ");
    size_t length = strcspn(value, "\n");
    return format("%.*s", (int)(length ? length - 1 : 0), value);
}

// A number or a string, which means the same to any compiler.
static bool is_literal(const char *value)
{
    value += strspn(value, "(-");
    return *value == '"' ||
           (*value >= '0' && *value <= '9' && !value[strspn(value, "0123456789abcdefABCDEFxXuUlL.+-) ")]);
}

static const char *macro_lines(const build_unit *unit)
{
    return format("\n%s", unit->macros);
}

unsigned recorded_standard(const build_unit *unit)
{
    const char *value = drivers_value(macro_lines(unit), "__OPENCL_C_VERSION__");
    return value ? (unsigned)strtoul(value, NULL, 10) : 0;
}

// Drivers disagree about what quotes and backslashes in a -D mean. `definition` is NAME=VALUE, with those obeyed.
static bool is_quoted(const build_unit *unit, const char *definition)
{
    return strchr(definition, '=') && (!strstr(unit->options, definition) || strpbrk(definition, "\"'\\ "));
}

static dependence dependence_on_word(const build_unit *unit, const source_word *word, const char *value)
{
    const char *name = word->name;
    bool is_drivers = is_among(name, DRIVERS_NAMES);
    bool matters = word->tested ? value || (is_drivers && !word->own) : is_drivers && value && is_literal(value);
    bool is_known = feature_of_macro(name) || is_among(name, STANDARD_NAMES) ||
                    (same(name, "__OPENCL_C_VERSION__") && strstr(unit->options, "-cl-std="));
    // A word of a definition may reach a condition by way of that macro.
    matters |= word->in_definition && !value && !word->own && is_among(name, "cl_* __[A-Z]* __*__") &&
               !is_among(name, "__attribute__ __asm__ __inline__ __restrict__ __typeof__ __volatile__ __func__");
    return (dependence){word->option || !matters ? ON_NOTHING : is_known ? ON_FEATURES : ON_DRIVER, name};
}

dependence dependence_of(const recorded_build *build)
{
    dependence most = {ON_NOTHING, ""};
    for (const build_unit *unit = build->units; unit && unit < build->units + build->unit_count; unit++) {
        const char *macros = macro_lines(unit);
        source_words words = words_of(unit);
        FOR_EACH (word, words) {
            dependence found = dependence_on_word(unit, word, drivers_value(macros, word->name));
            most = found.level > most.level ? found : most;
        }
        strings definitions = option_values(unit->options, 'D');
        FOR_EACH (definition, definitions)
            if (is_quoted(unit, *definition))
                most = (dependence){ON_DRIVER, format("the quotes of -D%s", split(*definition, "=").items[0])};
    }
    return most;
}

// Builtins and constants such as CLK_LOCAL_MEM_FENCE stay clang's: a driver's values for them are for its own library.
static void add_drivers_macro(buffer *text, const source_word *word, const char *value)
{
    const char *name = word->name;
    bool is_drivers = is_among(name, DRIVERS_NAMES);
    if (!value && (word->tested || is_drivers))
        buffer_print(text, "#undef %s\n", name);
    else if (value && is_drivers && is_literal(value))
        buffer_print(text, "#undef %s\n#define %s %s\n", name, name, value);
    else if (value && !word->own && (word->tested || (is_literal(value) && !is_among(name, STANDARD_NAMES))))
        buffer_print(text, "#ifndef %s\n#define %s %s\n#endif\n", name, name,
                     is_literal(value) || !*value ? value : name);
    else if (value && word->tested)
        buffer_print(text, "#ifndef %s\n#define %s %s\n#endif\n", name, name, value);
}

static void add_definition(buffer *text, const build_unit *unit, const char *definition, bool as_recorded)
{
    const char *equals = strchr(definition, '=');
    const char *name = equals ? format("%.*s", (int)(equals - definition), definition) : definition;
    bool ask_driver = as_recorded && is_quoted(unit, definition) && !strchr(name, '(');
    const char *value = ask_driver ? drivers_value(macro_lines(unit), name) : NULL;
    buffer_print(text, "#define %s %s\n", name, value ? value : equals ? equals + 1 : "1");
}

const char *unit_prelude(const build_unit *unit, bool as_recorded)
{
    buffer text = {0};
    const char *macros = macro_lines(unit);
    source_words words = as_recorded ? words_of(unit) : (source_words){0};
    FOR_EACH (word, words)
        if (!word->option)
            add_drivers_macro(&text, word, drivers_value(macros, word->name));
    unit_options given = options_in(unit->options);
    FOR_EACH (option, given)
        if (option->letter == 'D')
            add_definition(&text, unit, option->value, as_recorded);
        else if (option->letter == 'U')
            buffer_print(&text, "#undef %s\n", option->value);
    return buffer_text(text);
}
