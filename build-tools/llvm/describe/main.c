// Usage: clbake-describe description|complaints CLANG-ARGUMENTS...
#include "llvm/describe/describe.h"

#include "bundle/signature.h"
#include "support/resident.h"
#include "llvm/describe/macros.h"

#include <string.h>
#include <unistd.h>

static place place_at(CXSourceLocation location)
{
    CXString file;
    place found = {0};
    clang_getPresumedLocation(location, &file, &found.line, &found.column);
    found.file = take(file);
    return found;
}

// A user's header may call itself a system header too.
static bool is_clangs_own(CXCursor cursor)
{
    CXSourceLocation where = clang_getCursorLocation(cursor);
    CXFile file = NULL;
    clang_getExpansionLocation(where, &file, NULL, NULL, NULL);
    if (!file || !clang_Location_isInSystemHeader(where))
        return !file;
    CXString name; // a family's prelude calls itself one of clang's headers
    clang_getPresumedLocation(where, &name, NULL, NULL);
    return strstr(take(name), "/opencl-c") != NULL;
}

static enum CXChildVisitResult note_inclusion(CXCursor directive, CXCursor parent, CXClientData data)
{
    description *found = data;
    CXFile included = clang_getIncludedFile(directive), from = NULL;
    if (!included || is_clangs_own(directive))
        return CXChildVisit_Continue;
    CXSourceRange extent = clang_getCursorExtent(directive);
    inclusion entry = {.file = take(clang_getFileName(included))};
    clang_getExpansionLocation(clang_getRangeStart(extent), &from, NULL, NULL, &entry.start);
    clang_getExpansionLocation(clang_getRangeEnd(extent), NULL, &entry.line, NULL, &entry.end);
    entry.from = take(clang_getFileName(from));
    entry.once = clang_isFileMultipleIncludeGuarded(clang_Cursor_getTranslationUnit(parent), included) != 0;
    PUSH(&found->inclusions, entry);
    if (!texts_have(found->headers, entry.file))
        PUSH(&found->headers, entry.file);
    return CXChildVisit_Continue;
}

// Only the indexer can tell that a function whose body was skipped is a definition.
static void note_declaration(CXClientData data, const CXIdxDeclInfo *declaration)
{
    description *found = data;
    CXCursor cursor = declaration->cursor;
    bool is_function = clang_getCursorKind(cursor) == CXCursor_FunctionDecl;
    if ((!is_function && clang_getCursorKind(cursor) != CXCursor_VarDecl) ||
        clang_getCursorLinkage(cursor) != CXLinkage_External || is_clangs_own(cursor))
        return;
    const char *symbol = take(clang_Cursor_getMangling(cursor));
    if (!declaration->isDefinition) {
        if (after(symbol, "_Z"))
            PUSH(&found->declared, symbol);
        return;
    }
    bool plain_inline =
        is_function && clang_Cursor_isFunctionInlined(cursor) && clang_Cursor_getStorageClass(cursor) != CX_SC_Extern;
    PUSH(plain_inline ? &found->inlined : &found->defined, symbol);
    const cJSON *described = is_function ? describe_kernel(cursor) : NULL;
    clb_signature signature;
    if (described && signature_decode(&signature, described)) {
        (void)APPEND(found->functions.kernels, found->functions.kernel_count, signature);
        PUSH(&found->places, place_at(clang_getCursorLocation(cursor)));
    }
}

static CXTranslationUnit parse(CXIndex index, strings arguments, struct CXUnsavedFile *header, unsigned options)
{
    CXTranslationUnit unit = NULL;
    enum CXErrorCode code = clang_parseTranslationUnit2(index, NULL, arguments.items, (int)arguments.count, header,
                                                        header != NULL, options, &unit);
    if (code != CXError_Success)
        fatal("libclang %s", code == CXError_Crashed ? "crashed" : "could not read the source");
    return unit;
}

static void send_description(CXIndex index, strings arguments)
{
    struct CXUnsavedFile poison = {"/clbake-poison.h", poisoning_header(), 0};
    poison.Length = strlen(poison.Contents);
    ADD(&arguments, "-include", poison.Filename, "-w", "-ferror-limit=0", "-Wno-fatal-errors");
    CXTranslationUnit unit =
        parse(index, arguments, &poison,
              CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies);
    description found = {0};
    clang_visitChildren(clang_getTranslationUnitCursor(unit), note_inclusion, &found);
    IndexerCallbacks callbacks = {.indexDeclaration = note_declaration};
    clang_indexTranslationUnit(clang_IndexAction_create(index), &found, &callbacks, sizeof callbacks, 0, unit);
    find_tests(&found, unit);
    message_send(description_fields, &found);
}

static diagnostic diagnostic_of(CXDiagnostic reported)
{
    enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(reported);
    diagnostic made = {severity >= CXDiagnostic_Error     ? "error"
                       : severity == CXDiagnostic_Warning ? "warning"
                                                          : "note",
                       place_at(clang_getDiagnosticLocation(reported)),
                       .message = take(clang_getDiagnosticSpelling(reported))};
    CXDiagnosticSet children = clang_getChildDiagnostics(reported);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(children); i++)
        PUSH(&made.notes, diagnostic_of(clang_getDiagnosticInSet(children, i)));
    return made;
}

static void send_complaints(CXIndex index, strings arguments)
{
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(parse(index, arguments, NULL, 0));
    complaints found = {0};
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        CXDiagnostic reported = clang_getDiagnosticInSet(all, i);
        PUSH(&found.diagnostics, diagnostic_of(reported));
        // Warnings have an option to turn them off. That category holds #error and #warning.
        bool is_warning = after(take(clang_getDiagnosticOption(reported, NULL)), "-W");
        found.warned |= is_warning && clang_getDiagnosticSeverity(reported) >= CXDiagnostic_Error;
        found.refuses |= !is_warning && same(take(clang_getDiagnosticCategoryText(reported)), "User-Defined Issue");
    }
    message_send(complaints_fields, &found);
}

int main(int argc, char **argv)
{
    stay_resident(&argc, &argv, NULL);
    json_start();
    if (argc < 3)
        usage_error("clbake-describe is run by clbake, with a report's name and clang's arguments");
    strings arguments = {0};
    ADD(&arguments, "-isystem", CLBAKE_CLANG_HEADERS); // Debian's libclang does not find its own headers
    strings_add(&arguments, (const char *const *)argv + 2);
    (same(argv[1], "complaints") ? send_complaints : send_description)(clang_createIndex(0, 0), arguments);
    _exit(0); // LLVM's destructors would only cost time
}
