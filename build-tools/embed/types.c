// Host definitions of the device's structs, unions and enums. Padding is spelled out, so that the layout does not
// depend on how the host's compiler aligns vectors.
#include "embed/embed.h"

#include <stdlib.h>
#include <string.h>

static const char *builtin_type(const clb_type *type)
{
    const char *name = type->name;
    if (same(name, "pointer"))
        return type->size == 4 ? "cl_uint" : "cl_ulong";
    if (same(name, "void") || same(name, "opaque"))
        return "void";
    return same(name, "bool") ? "cl_uchar" : c_identifier(format("cl_%s", name));
}

static void write_enum(type_writer *writer, const clb_type *type, const char *name)
{
    buffer_print(writer->out, "typedef %s %s;\n", builtin_type(type->element), name);
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        const clb_enumerator *value = &type->enumerators[i];
        const char *constant = c_claim(writer->taken, format("%s_%s", writer->prefix, value->name));
        const char *digits = value->value;
        long long number = strtoll(digits, NULL, 10);
        // A C enumerator is an int.
        if (number > INT32_MIN && number <= INT32_MAX)
            buffer_print(writer->out, "enum { %s = %lld };\n", constant, number);
        else
            buffer_print(writer->out, "#define %s ((%s)0x%llxull)\n", constant, name, strtoull(digits, NULL, 10));
    }
    buffer_print(writer->out, "\n");
}

static const char *declarator(type_writer *writer, const clb_type *type, const char *name)
{
    if (type->kind == CLB_ARRAY)
        return declarator(writer, type->element, format("%s[%lld]", name, (long long)type->length));
    return format("%s %s", host_type(writer, type), name);
}

static void add_padding(buffer *body, strings *members, uint64_t from, uint64_t to)
{
    if (to > from)
        buffer_print(body, "    cl_uchar %s[%lld];\n", c_claim(members, format("padding_at_%lld", (long long)from)),
                     (long long)(to - from));
}

static bool has_host_definition(const type_writer *writer, const clb_type *type)
{
    return writer->may_share && type->size && type->member_count && *type->header;
}

bool is_shareable(const type_writer *writer, const clb_type *type)
{
    bool shareable =
        has_host_definition(writer, type) || (type->kind == CLB_ARRAY && is_shareable(writer, type->element));
    for (uint32_t i = 0; !shareable && i < type->member_count; i++)
        shareable = is_shareable(writer, &type->members[i].type);
    return shareable;
}

// Asserts the place and size of each member, at every depth. `path` leads from the type `name` to `type`, at `start`.
static void assert_members(buffer *out, const char *name, const char *path, const clb_type *type, uint64_t start)
{
    if (type->kind == CLB_ARRAY)
        assert_members(out, name, format("%s[0]", path), type->element, start);
    for (uint32_t i = 0; i < type->member_count; i++) {
        const clb_member *member = &type->members[i];
        bool anonymous = member->type.member_count && same(member->name, format("unnamed%u", i));
        const char *inner = anonymous ? path : format("%s%s%s", path, *path ? "." : "", c_identifier(member->name));
        unsigned long long offset = start + member->offset, size = member->type.size;
        if (size && !anonymous)
            buffer_print(out,
                         "static_assert(offsetof(%s, %s) == %llu && sizeof(((%s *)0)->%s) == %llu,\n"
                         "              \"on the device, %s has %llu bytes at offset %llu\");\n",
                         name, inner, offset, name, inner, size, inner, size, offset);
        if (size)
            assert_members(out, name, inner, &member->type, offset);
    }
}

// Leaves an #else open, for our own definition.
static void write_shared(type_writer *writer, const clb_type *type, const char *name)
{
    const char *asked = c_identifier(format("%s_SHARES_%s", writer->prefix, type->header));
    strings words = split(type->spelling, " ");
    FOR_EACH (word, words)
        *word = c_identifier(*word);
    buffer_print(writer->out, "// To pass your own %s, include %s first%s.\n#if defined(%s)", c_comment(type->spelling),
                 c_comment(type->header), *type->guard ? "" : format(", and define %s", asked), asked);
    if (*type->guard)
        buffer_print(writer->out, " || (defined(%s) && !defined(CLBAKE_OWN_TYPES))", c_identifier(type->guard));
    buffer_print(writer->out,
                 "\ntypedef %s %s;\nstatic_assert(sizeof(%s) == %llu, \"on the device, it has %llu bytes\");\n",
                 strings_join(words, " "), name, name, (unsigned long long)type->size, (unsigned long long)type->size);
    assert_members(writer->out, name, "", type, 0);
    buffer_print(writer->out, "#else\n");
}

static void write_record(type_writer *writer, const clb_type *type, const char *name)
{
    bool is_union = type->kind == CLB_UNION, packed = false;
    uint64_t size = type->size, end = 0;
    buffer body = {0}, checks = {0};
    strings members = {0};
    for (uint32_t i = 0; i < type->member_count; i++) {
        const clb_type *member = &type->members[i].type;
        uint64_t offset = type->members[i].offset, align = member->align, bytes = member->size;
        if (!bytes)
            continue;
        packed |= align && (offset % align || size % align);
        add_padding(&body, &members, end, offset);
        const char *member_name = c_claim(&members, type->members[i].name);
        buffer_print(&body, "    %s;\n", declarator(writer, member, member_name));
        buffer_print(&checks, "static_assert(offsetof(%s, %s) == %lld, \"differs from the device's layout\");\n", name,
                     member_name, (long long)offset);
        end = offset + bytes > end ? offset + bytes : end;
    }
    add_padding(&body, &members, is_union && end < size ? 0 : end, size);
    if (!size) { // only GNU C has empty structs
        buffer_print(writer->out, "typedef struct %s {\n    cl_uchar unused;\n} %s;\n\n", name, name);
        return;
    }
    bool shared = has_host_definition(writer, type);
    if (shared)
        write_shared(writer, type, name);
    buffer_print(writer->out, "%stypedef %s %s {\n%s} %s;\n%s", packed ? "#pragma pack(push, 1)\n" : "",
                 is_union ? "union" : "struct", name, buffer_text(body), name, packed ? "#pragma pack(pop)\n" : "");
    buffer_print(writer->out, "static_assert(sizeof(%s) == %lld, \"differs from the device's layout\");\n%s%s\n", name,
                 (long long)size, buffer_text(checks), shared ? "#endif\n" : "");
}

const char *host_type(type_writer *writer, const clb_type *type)
{
    if (type->kind == CLB_ARRAY)
        return host_type(writer, type->element);
    if (type->kind == CLB_BUILTIN || type->kind == CLB_OPAQUE)
        return builtin_type(type);
    FOR_EACH (known, writer->known)
        if (types_same(known->description, type))
            return known->name;
    const char *name = c_claim(writer->taken, format("%s_%s", writer->prefix, type->name));
    PUSH(&writer->known, (known_type){type, name});
    (type->kind == CLB_ENUM ? write_enum : write_record)(writer, type, name);
    return name;
}
