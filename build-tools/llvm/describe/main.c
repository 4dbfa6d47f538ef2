// Usage: clbake-describe CLANG-ARGUMENTS...
#include "llvm/describe/describe.h"

#include "support/features.h"

#include <stdio.h>
#include <string.h>

typedef struct description {
    CXTranslationUnit unit;
    cJSON *kernels, *includes;
    strings files, defined, declared, inlined;
    feature_set tested;
    bool tests_version;
} description;

const char *take(CXString text)
{
    const char *characters = clang_getCString(text);
    const char *copy = format("%s", characters ? characters : "");
    clang_disposeString(text);
    return copy;
}

void add_location(cJSON *object, CXSourceLocation location)
{
    CXString file;
    unsigned line = 0, column = 0;
    clang_getPresumedLocation(location, &file, &line, &column);
    json_set_text(object, "file", take(file));
    json_set_number(object, "line", line);
    json_set_number(object, "column", column);
}

static void note_macro_use(description *found, const char *name)
{
    found->tested |= feature_of_macro(name);
    found->tests_version |= same(name, "__OPENCL_VERSION__");
}

// libclang records no use of a macro inside another's body, so a mention there counts as a test.
static void note_macro_body(description *found, CXCursor definition)
{
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(found->unit, clang_getCursorExtent(definition), &tokens, &count);
    for (unsigned i = 1; i < count; i++)
        if (clang_getTokenKind(tokens[i]) == CXToken_Identifier)
            note_macro_use(found, take(clang_getTokenSpelling(found->unit, tokens[i])));
    clang_disposeTokens(found->unit, tokens, count);
}

static void note_include(description *found, CXCursor directive)
{
    CXSourceRange extent = clang_getCursorExtent(directive);
    CXFile from = NULL, included = clang_getIncludedFile(directive);
    unsigned start = 0, end = 0, line = 0;
    clang_getExpansionLocation(clang_getRangeStart(extent), &from, NULL, NULL, &start);
    clang_getExpansionLocation(clang_getRangeEnd(extent), NULL, &line, NULL, &end);
    if (!from || !included)
        return;
    cJSON *include = json_append(found->includes);
    json_set_text(include, "from", take(clang_getFileName(from)));
    json_set_text(include, "file", take(clang_getFileName(included)));
    json_set_number(include, "start", start);
    json_set_number(include, "end", end);
    json_set_number(include, "line", line);
    cJSON_AddBoolToObject(include, "once", clang_isFileMultipleIncludeGuarded(found->unit, included) != 0);
    strings_add_once(&found->files, json_text(include, "file"));
}

static void note_declaration(description *found, CXCursor cursor)
{
    bool is_function = clang_getCursorKind(cursor) == CXCursor_FunctionDecl;
    if (clang_getCursorLinkage(cursor) != CXLinkage_External)
        return;
    const char *symbol = take(clang_Cursor_getMangling(cursor));
    if (clang_isCursorDefinition(cursor)) {
        bool plain_inline = is_function && clang_Cursor_isFunctionInlined(cursor) &&
                            clang_Cursor_getStorageClass(cursor) != CX_SC_Extern;
        PUSH(plain_inline ? &found->inlined : &found->defined, symbol);
        cJSON *kernel = is_function ? describe_kernel(cursor) : NULL;
        if (kernel)
            cJSON_AddItemToArray(found->kernels, kernel);
    } else if (after(symbol, "_Z") && clang_Cursor_isNull(clang_getCursorDefinition(cursor))) {
        PUSH(&found->declared, symbol); // in the module, it would pass for a builtin
    }
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    description *found = data;
    if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    switch (clang_getCursorKind(cursor)) {
    case CXCursor_MacroExpansion: note_macro_use(found, take(clang_getCursorSpelling(cursor))); break;
    case CXCursor_MacroDefinition: note_macro_body(found, cursor); break;
    case CXCursor_InclusionDirective: note_include(found, cursor); break;
    case CXCursor_FunctionDecl:
    case CXCursor_VarDecl: note_declaration(found, cursor); break;
    default: break;
    }
    return CXChildVisit_Continue;
}

static cJSON *add_diagnostic(cJSON *list, CXDiagnostic diagnostic)
{
    enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
    cJSON *entry = json_append(list);
    add_location(entry, clang_getDiagnosticLocation(diagnostic));
    json_set_text(entry, "severity",
                  severity >= CXDiagnostic_Error     ? "error"
                  : severity == CXDiagnostic_Warning ? "warning"
                                                     : "note");
    json_set_text(entry, "message", take(clang_getDiagnosticSpelling(diagnostic)));
    return entry;
}

static void add_diagnostics(cJSON *report, CXTranslationUnit unit)
{
    cJSON *list = cJSON_AddArrayToObject(report, "diagnostics");
    bool refuses = false, warned = false;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        cJSON *notes = cJSON_AddArrayToObject(add_diagnostic(list, diagnostic), "notes");
        CXDiagnosticSet children = clang_getChildDiagnostics(diagnostic);
        for (unsigned k = 0; k < clang_getNumDiagnosticsInSet(children); k++)
            add_diagnostic(notes, clang_getDiagnosticInSet(children, k));
        // Warnings have an option to turn them off. That category holds #error and #warning.
        bool is_warning = after(take(clang_getDiagnosticOption(diagnostic, NULL)), "-W");
        warned |= is_warning;
        refuses |= !is_warning && same(take(clang_getDiagnosticCategoryText(diagnostic)), "User-Defined Issue");
        clang_disposeDiagnostic(diagnostic);
    }
    cJSON_AddBoolToObject(report, "refuses", refuses);
    cJSON_AddBoolToObject(report, "warned", warned);
}

int main(int argc, char **argv)
{
    json_start();
    CXIndex index = clang_createIndex(0, 0);
    description found = {0};
    strings arguments = {0};
    ADD(&arguments, "-isystem", CLBAKE_CLANG_HEADERS); // Debian's libclang does not find its own headers
    strings_add(&arguments, (const char *const *)argv + (argc > 0));
    enum CXErrorCode code = clang_parseTranslationUnit2(index, NULL, arguments.items, (int)arguments.count, NULL, 0,
                                                        CXTranslationUnit_DetailedPreprocessingRecord, &found.unit);
    if (code != CXError_Success)
        fatal("libclang %s", code == CXError_Crashed ? "crashed" : "could not read the source");
    cJSON *report = cJSON_CreateObject();
    found.kernels = cJSON_AddArrayToObject(report, "kernels");
    found.includes = cJSON_AddArrayToObject(report, "includes");
    clang_visitChildren(clang_getTranslationUnitCursor(found.unit), visit, &found);
    json_set_strings(report, "headers", found.files);
    json_set_strings(report, "defined", found.defined);
    json_set_strings(report, "inline", found.inlined);
    json_set_strings(report, "declared", found.declared);
    json_set_number(report, "tested", (double)found.tested);
    cJSON_AddBoolToObject(report, "tests_version", found.tests_version);
    add_diagnostics(report, found.unit);
    puts(cJSON_PrintUnformatted(report));
    clang_disposeTranslationUnit(found.unit);
    clang_disposeIndex(index);
    return 0;
}
