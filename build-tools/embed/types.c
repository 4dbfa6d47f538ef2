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
    buffer_print(writer->out, "%stypedef %s %s {\n%s} %s;\n%s", packed ? "#pragma pack(push, 1)\n" : "",
                 is_union ? "union" : "struct", name, buffer_text(body), name, packed ? "#pragma pack(pop)\n" : "");
    buffer_print(writer->out, "static_assert(sizeof(%s) == %lld, \"differs from the device's layout\");\n%s\n", name,
                 (long long)size, buffer_text(checks));
}

const char *host_type(type_writer *writer, const clb_type *type)
{
    if (type->kind == CLB_ARRAY)
        return host_type(writer, type->element);
    if (type->kind == CLB_BUILTIN || type->kind == CLB_OPAQUE)
        return builtin_type(type);
    FOR_EACH (known, writer->known)
        if (same(known->description->name, type->name) && records_same(clb_type_fields, known->description, type))
            return known->name;
    const char *name = c_claim(writer->taken, format("%s_%s", writer->prefix, type->name));
    PUSH(&writer->known, (known_type){type, name});
    (type->kind == CLB_ENUM ? write_enum : write_record)(writer, type, name);
    return name;
}
