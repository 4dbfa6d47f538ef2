#include "llvm/describe/macros.h"

#include "llvm/describe/describe.h"

#include <string.h>

#define VERSION_MACRO "__OPENCL_VERSION__"
enum { LONGEST_GUARD = 4096 };

// clang's header defines these only with cl_khr_fp16.
static const char half_macros[] =
    " HALF_DIG HALF_MANT_DIG HALF_MAX_10_EXP HALF_MAX_EXP HALF_MIN_10_EXP HALF_MIN_EXP HALF_RADIX HALF_MAX HALF_MIN"
    " HALF_EPSILON M_E_H M_LOG2E_H M_LOG10E_H M_LN2_H M_LN10_H M_PI_H M_PI_2_H M_PI_4_H M_1_PI_H M_2_PI_H"
    " M_2_SQRTPI_H M_SQRT2_H M_SQRT1_2_H ";

const char *poisoning_header(void)
{
    strings names = split(half_macros, " ");
    PUSH(&names, VERSION_MACRO);
    for (feature f = 0; f < FEATURE_COUNT; f++)
        strings_add(&names, feature_table[f].macros);
    buffer text = {0};
    FOR_EACH (name, names)
        buffer_print(&text, "#ifdef %s\n#pragma GCC poison %s\n#endif\n", *name, *name);
    return text.data;
}

static void note_test(description *found, const char *name)
{
    found->tested |= strstr(half_macros, format(" %s ", name)) ? ONLY(FP16) : feature_of_macro(name);
    found->tests_version |= same(name, VERSION_MACRO);
}

typedef struct text_file {
    CXTranslationUnit unit;
    CXFile file;
    const char *text;
    size_t size;
} text_file;

static text_file open_text(CXTranslationUnit unit, CXFile file)
{
    text_file opened = {unit, file, NULL, 0};
    opened.text = file ? clang_getFileContents(unit, file, &opened.size) : NULL;
    return opened;
}

typedef struct word {
    const char *text;
    unsigned line;
    bool is_identifier;
} word;
typedef ARRAY(word) words;

// The tokens of a range, without comments.
static words words_in(CXTranslationUnit unit, CXSourceRange range)
{
    CXToken *tokens = NULL;
    unsigned count = 0;
    words found = {0};
    clang_tokenize(unit, range, &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        word next = {take(clang_getTokenSpelling(unit, tokens[i])), 0,
                     clang_getTokenKind(tokens[i]) == CXToken_Identifier};
        clang_getExpansionLocation(clang_getTokenLocation(unit, tokens[i]), NULL, &next.line, NULL, NULL);
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment)
            PUSH(&found, next);
    }
    clang_disposeTokens(unit, tokens, count);
    return found;
}

static words words_between(text_file in, size_t start, size_t end)
{
    return words_in(in.unit, clang_getRange(clang_getLocationForOffset(in.unit, in.file, (unsigned)start),
                                            clang_getLocationForOffset(in.unit, in.file,
                                                                       (unsigned)(end < in.size ? end : in.size))));
}

// Whether the line only enables an extension, or is a condition with nothing else below it. Such a test changes no
// code: if a kernel goes on to use the feature, the analysis finds that.
static bool only_enables_extensions(text_file in, size_t line_start)
{
    words ahead = words_between(in, line_start, line_start + LONGEST_GUARD);
    int depth = 0;
    for (size_t i = 0; i + 1 < ahead.count && same(ahead.items[i].text, "#");) {
        const word *line = &ahead.items[i];
        const char *directive = line[1].text;
        bool is_first = i == 0, continues = after(directive, "elif") || same(directive, "else");
        if (after(directive, "if") || (continues && is_first))
            depth++;
        else if (same(directive, "endif"))
            depth--;
        else if (!continues && !(same(directive, "pragma") && i + 3 < ahead.count && same(line[2].text, "OPENCL") &&
                                 same(line[3].text, "EXTENSION")))
            return false;
        if (!depth)
            return true;
        while (i < ahead.count && ahead.items[i].line == line->line)
            i++;
    }
    return false;
}

static void note_poisoned_use(description *found, CXTranslationUnit unit, CXSourceLocation where)
{
    CXFile file = NULL;
    unsigned column = 1, offset = 0;
    clang_getExpansionLocation(where, &file, NULL, &column, &offset);
    words used = words_in(unit, clang_getRange(where, where));
    text_file in = open_text(unit, file);
    if (used.count && !(in.text && only_enables_extensions(in, offset - (column - 1))))
        note_test(found, used.items[0].text);
}

typedef struct definitions {
    description *found;
    CXTranslationUnit unit;
    strings empty; // macros of the source's own with no value, such as include guards
} definitions;

// Macros from -D come before the poison, which therefore misses what they mention.
static enum CXChildVisitResult note_definition(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    definitions *all = data;
    CXSourceLocation where = clang_getCursorLocation(cursor);
    if (clang_getCursorKind(cursor) != CXCursor_MacroDefinition || clang_Location_isInSystemHeader(where))
        return CXChildVisit_Continue;
    CXFile file = NULL;
    clang_getExpansionLocation(where, &file, NULL, NULL, NULL);
    words body = words_in(all->unit, clang_getCursorExtent(cursor));
    if (file && body.count == 1)
        PUSH(&all->empty, body.items[0].text);
    for (size_t i = 1; !file && i < body.count; i++)
        note_test(all->found, body.items[i].text);
    return CXChildVisit_Continue;
}

static bool may_be_drivers(const char *name, strings own)
{
    static const char *const reserved[] = {"__", "cl_", "CL_", "FP_FAST_", "POCL", "LLVM_", "CLANG_"};
    static const char *const same_everywhere[] = {VERSION_MACRO, "__FAST_RELAXED_MATH__", "__VA_",      "__FILE__",
                                                  "__LINE__",    "__cplusplus",           "__builtin_", "CL_VERSION_1"};
    for (size_t i = 0; i < COUNT(same_everywhere); i++)
        if (after(name, same_everywhere[i]))
            return false;
    bool is_reserved = name[0] == '_' && name[1] >= 'A' && name[1] <= 'Z';
    for (size_t i = 0; i < COUNT(reserved); i++)
        is_reserved |= after(name, reserved[i]) != NULL;
    return is_reserved && !feature_of_macro(name) && !strings_have(own, name);
}

// In any condition, or in any macro, which a condition might use; whether this class reached it or not.
static bool mentions_drivers_macro(text_file in, strings own)
{
    const char *stop = in.text + in.size;
    for (const char *at = in.text, *end; at < stop && (at = memchr(at, '#', (size_t)(stop - at))); at = end) {
        for (end = at + 1; end < stop && (*end != '\n' || end[end[-1] == '\r' ? -2 : -1] == '\\');)
            end++;
        words line = words_between(in, (size_t)(at - in.text), (size_t)(end - in.text) - 1);
        const char *directive = line.count > 1 ? line.items[1].text : "";
        bool defines = same(directive, "define"), tests = after(directive, "if") || after(directive, "elif");
        for (size_t i = 2 + defines; (defines || tests) && i < line.count; i++)
            if (line.items[i].is_identifier && may_be_drivers(line.items[i].text, own) &&
                !only_enables_extensions(in, (size_t)(at - in.text)))
                return true;
    }
    return false;
}

void find_tests(description *found, CXTranslationUnit unit)
{
    CXDiagnosticSet reports = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(reports); i++) {
        CXDiagnostic report = clang_getDiagnosticInSet(reports, i);
        if (strstr(take(clang_getDiagnosticSpelling(report)), "poisoned identifier"))
            note_poisoned_use(found, unit, clang_getDiagnosticLocation(report));
    }
    definitions all = {found, unit, {0}};
    clang_visitChildren(clang_getTranslationUnitCursor(unit), note_definition, &all);
    for (size_t i = 0; i <= found->headers.count; i++) {
        const char *path = i ? found->headers.items[i - 1] : take(clang_getTranslationUnitSpelling(unit));
        text_file in = open_text(unit, clang_getFile(unit, path));
        found->tests_drivers_macro |= in.text && mentions_drivers_macro(in, all.empty);
    }
}
