// A kernel's signature, with each type spelled out in full and laid out as the device has it.
#include "llvm/describe/describe.h"

#include <string.h>

// libclang's numbering of OpenCL's address spaces.
enum { SPACE_LOCAL = 2, SPACE_CONSTANT = 3 };

static cJSON *describe_type(CXType written, const char *fallback_name);

static const char *scalar_name(enum CXTypeKind kind)
{
    switch (kind) {
    case CXType_Void: return "void";
    case CXType_Bool: return "bool";
    case CXType_Char_S:
    case CXType_SChar: return "char";
    case CXType_Char_U:
    case CXType_UChar: return "uchar";
    case CXType_Short: return "short";
    case CXType_UShort: return "ushort";
    case CXType_Int: return "int";
    case CXType_UInt: return "uint";
    case CXType_Long: return "long";
    case CXType_ULong: return "ulong";
    case CXType_Half:
    case CXType_Float16: return "half";
    case CXType_Float: return "float";
    case CXType_Double: return "double";
    default: return NULL;
    }
}

static bool is_identifier(const char *name)
{
    return *name && !strpbrk(name, " (:");
}

// The name that the user knows a struct or an enum by: its tag, else its typedef.
static const char *declared_name(CXType canonical, const char *fallback)
{
    CXCursor declaration = clang_getTypeDeclaration(canonical);
    const char *tag = take(clang_getCursorSpelling(declaration));
    const char *alias = take(clang_getTypeSpelling(clang_getCursorType(declaration)));
    return is_identifier(tag) ? tag : is_identifier(alias) ? alias : fallback;
}

// The macro of an include guard: "#ifndef NAME" or "#if !defined(NAME)" comes first, and then "#define NAME".
static const char *guard_of(CXTranslationUnit unit, CXFile file)
{
    enum { WORDS_READ = 12 };
    size_t size = 0;
    if (!clang_getFileContents(unit, file, &size))
        return "";
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(unit,
                   clang_getRange(clang_getLocationForOffset(unit, file, 0),
                                  clang_getLocationForOffset(unit, file, (unsigned)size)),
                   &tokens, &count);
    strings words = {0};
    for (unsigned i = 0; i < count && words.count < WORDS_READ; i++) {
        const char *word = take(clang_getTokenSpelling(unit, tokens[i]));
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment && !same(word, "(") && !same(word, ")"))
            PUSH(&words, word);
    }
    clang_disposeTokens(unit, tokens, count);
    const char *start = format("%s ", strings_join(words, " "));
    start = after(start, "# pragma once ") ? after(start, "# pragma once ") : start;
    const char *rest = after(start, "# ifndef ") ? after(start, "# ifndef ") : after(start, "# if ! defined ");
    const char *name = rest ? format("%.*s", (int)strcspn(rest, " "), rest) : "";
    return rest && after(rest, format("%s # define %s ", name, name)) ? name : "";
}

static void describe_origin(cJSON *out, CXType record)
{
    CXCursor declaration = clang_getCursorDefinition(clang_getTypeDeclaration(record));
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(declaration);
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(declaration), &file, NULL, NULL, NULL);
    // In C++, a struct that is declared within another has another name.
    bool is_nested = clang_getCursorKind(clang_getCursorLexicalParent(declaration)) != CXCursor_TranslationUnit;
    const char *spelling = take(clang_getTypeSpelling(clang_getCursorType(declaration)));
    if (!file || is_nested || strpbrk(spelling, "(:") ||
        clang_File_isEqual(file, clang_getFile(unit, take(clang_getTranslationUnitSpelling(unit)))))
        return;
    json_set_text(out, "header", base_name(take(clang_getFileName(file))));
    json_set_text(out, "guard", guard_of(unit, file));
    json_set_text(out, "spelling", spelling);
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data)
{
    cJSON *record = data, *fields = json_get(record, "fields");
    const char *name = take(clang_getCursorSpelling(field));
    if (!is_identifier(name))
        name = format("unnamed%d", cJSON_GetArraySize(fields));
    cJSON *entry = json_append(fields);
    json_set_text(entry, "name", name);
    long long offset = clang_Cursor_getOffsetOfField(field) / 8;
    json_set_number(entry, "offset", (double)offset);
    cJSON_AddItemToObject(entry, "type",
                          describe_type(clang_getCursorType(field), format("%s_%s", json_text(record, "name"), name)));
    return CXVisit_Continue;
}

static enum CXChildVisitResult add_enumerator(CXCursor constant, CXCursor parent, CXClientData values)
{
    if (clang_getCursorKind(constant) != CXCursor_EnumConstantDecl)
        return CXChildVisit_Continue;
    const char *base = scalar_name(clang_getCanonicalType(clang_getEnumDeclIntegerType(parent)).kind);
    cJSON *entry = json_append(values);
    json_set_text(entry, "name", take(clang_getCursorSpelling(constant)));
    // As text, since JSON's numbers do not hold 64 bits.
    json_set_text(entry, "value",
                  base && *base == 'u' ? format("%llu", clang_getEnumConstantDeclUnsignedValue(constant))
                                       : format("%lld", clang_getEnumConstantDeclValue(constant)));
    return CXChildVisit_Continue;
}

static cJSON *describe_type(CXType written, const char *fallback_name)
{
    CXType type = clang_getCanonicalType(written);
    if (type.kind == CXType_Atomic)
        return describe_type(clang_Type_getValueType(type), fallback_name);
    cJSON *out = cJSON_CreateObject();
    long long size = clang_Type_getSizeOf(type), align = clang_Type_getAlignOf(type);
    const char *element = scalar_name(clang_getCanonicalType(clang_getElementType(type)).kind);
    const char *kind = "builtin", *name = scalar_name(type.kind);
    if ((type.kind == CXType_ExtVector || type.kind == CXType_Vector) && element) {
        name = format("%s%lld", element, clang_getNumElements(type));
    } else if (type.kind == CXType_ConstantArray) {
        kind = name = "array";
        json_set_number(out, "count", (double)clang_getArraySize(type));
        cJSON_AddItemToObject(out, "element", describe_type(clang_getArrayElementType(type), fallback_name));
    } else if (type.kind == CXType_Enum || (type.kind == CXType_Record && size >= 0)) {
        enum CXCursorKind declaration = clang_getCursorKind(clang_getTypeDeclaration(type));
        kind = declaration == CXCursor_EnumDecl ? "enum" : declaration == CXCursor_UnionDecl ? "union" : "struct";
        name = declared_name(type, fallback_name);
    } else if (!name) {
        kind = "opaque";
        name = type.kind == CXType_Pointer ? "pointer" : "opaque";
    }
    json_set_text(out, "kind", kind);
    json_set_text(out, "name", name);
    json_set_number(out, "size", size > 0 ? (double)size : 0);
    json_set_number(out, "align", align > 0 ? (double)align : 1);
    if (same(kind, "enum")) {
        CXCursor declaration = clang_getTypeDeclaration(type);
        cJSON_AddItemToObject(out, "element", describe_type(clang_getEnumDeclIntegerType(declaration), ""));
        clang_visitChildren(declaration, add_enumerator, cJSON_AddArrayToObject(out, "values"));
    } else if (same(kind, "struct") || same(kind, "union")) {
        describe_origin(out, type);
        cJSON_AddArrayToObject(out, "fields");
        clang_Type_visitFields(type, add_field, out);
    }
    return out;
}

static void describe_handle(cJSON *argument, const char *kind, CXType type)
{
    // Spelled like "__private __read_only image2d_t", in varying order.
    const char *spelling = take(clang_getTypeSpelling(type)), *name = kind;
    strings words = split(spelling, " ");
    FOR_EACH (word, words)
        if (strlen(*word) > 2 && same(*word + strlen(*word) - 2, "_t"))
            name = *word;
    json_set_text(argument, "kind", kind);
    json_set_text(argument, "access",
                  strstr(spelling, "read_only")    ? "read_only"
                  : strstr(spelling, "write_only") ? "write_only"
                  : strstr(spelling, "read_write") ? "read_write"
                                                   : "");
    json_set_text(cJSON_AddObjectToObject(argument, "type"), "name", name);
}

static void describe_argument(cJSON *argument, CXType written, const char *fallback_name)
{
    CXType type = clang_getCanonicalType(written);
    if (type.kind == CXType_Pointer || type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray) {
        CXType pointee = type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
        unsigned space = clang_getAddressSpace(pointee);
        json_set_text(argument, "kind", space == SPACE_LOCAL ? "local" : "buffer");
        json_set_text(argument, "access",
                      space == SPACE_LOCAL                  ? "local"
                      : space == SPACE_CONSTANT             ? "constant"
                      : clang_isConstQualifiedType(pointee) ? "global const"
                                                            : "global");
        if (type.kind != CXType_Pointer)
            pointee = clang_getArrayElementType(type);
        cJSON_AddItemToObject(argument, "type", describe_type(pointee, fallback_name));
    } else if (type.kind == CXType_OCLSampler) {
        describe_handle(argument, "sampler", type);
    } else if (type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW) {
        describe_handle(argument, "image", type);
    } else if (type.kind == CXType_Pipe) {
        describe_handle(argument, "pipe", type);
    } else if (type.kind == CXType_OCLQueue) {
        describe_handle(argument, "queue", type);
    } else {
        json_set_text(argument, "kind", "value");
        cJSON_AddItemToObject(argument, "type", describe_type(type, fallback_name));
    }
}

// The type as clGetKernelArgInfo names it: as written, but with no qualifier, and "uint" for "unsigned int".
static const char *written_name(CXType type)
{
    if (type.kind == CXType_Pointer)
        return format("%s*", written_name(clang_getPointeeType(type)));
    if (type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray)
        return format("%s*", written_name(clang_getArrayElementType(type)));
    if (scalar_name(type.kind))
        return scalar_name(type.kind);
    static const char left_out[] = " const volatile restrict pipe read_only write_only read_write __read_only"
                                   " __write_only __read_write __private __global __local __constant __generic ";
    strings words = split(take(clang_getTypeSpelling(type)), " "), kept = {0};
    FOR_EACH (word, words)
        if (!strstr(left_out, format(" %s ", *word)))
            PUSH(&kept, *word);
    const char *name = strings_join(kept, " ");
    return after(name, "unsigned ") ? format("u%s", after(name, "unsigned ")) : name;
}

static strings qualifiers_of(CXType written)
{
    CXType type = clang_getCanonicalType(written),
           pointee = type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
    bool points =
        type.kind == CXType_Pointer || type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
    strings names = {0};
    if (points && clang_isConstQualifiedType(pointee))
        PUSH(&names, "const");
    if (points && clang_isRestrictQualifiedType(type))
        PUSH(&names, "restrict");
    if (points && clang_isVolatileQualifiedType(pointee))
        PUSH(&names, "volatile");
    if (type.kind == CXType_Pipe)
        PUSH(&names, "pipe");
    return names;
}

cJSON *describe_kernel(CXCursor function)
{
    // Kernels have a calling convention that libclang has no name for. So have SPIR's other functions: the module
    // has the last word on what is a kernel.
    if (clang_getFunctionTypeCallingConv(clang_getCursorType(function)) != CXCallingConv_Unexposed)
        return NULL;
    cJSON *kernel = cJSON_CreateObject();
    const char *name = take(clang_getCursorSpelling(function));
    json_set_text(kernel, "name", name);
    cJSON *arguments = cJSON_AddArrayToObject(kernel, "args");
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, (unsigned)i);
        cJSON *argument = json_append(arguments);
        json_set_text(argument, "name", take(clang_getCursorSpelling(parameter)));
        describe_argument(argument, clang_getCursorType(parameter), format("%s_%s", name, json_text(argument, "name")));
        json_set_text(argument, "type_name", written_name(clang_getCursorType(parameter)));
        json_set_strings(argument, "qualifiers", qualifiers_of(clang_getCursorType(parameter)));
    }
    return kernel;
}
