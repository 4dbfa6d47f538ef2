// Signatures as JSON: what clbake-describe reports, format 1 stored, and `inspect --json` prints.
#include "bundle/signature.h"

#include <string.h>

static const char *const type_kinds[CLB_TYPE_KINDS] = {"builtin", "opaque", "array", "enum", "struct", "union"};
static const char *const argument_kinds[CLB_ARGUMENT_KINDS] = {"value",   "buffer", "local", "image",
                                                               "sampler", "pipe",   "queue"};

static const struct access_name {
    const char *name;
    uint32_t address_space, access, qualifiers;
} access_names[] = {
    {"", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE, 0},
    {"global const", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_NONE, CL_KERNEL_ARG_TYPE_CONST},
    {"global", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_NONE, 0},
    {"constant", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ACCESS_NONE, CL_KERNEL_ARG_TYPE_CONST},
    {"local", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_ACCESS_NONE, 0},
    {"read_only", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_READ_ONLY, 0},
    {"write_only", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0},
    {"read_write", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_READ_WRITE, 0},
};

static const struct {
    const char *name;
    uint32_t bit;
} qualifier_names[] = {{"const", CL_KERNEL_ARG_TYPE_CONST},
                       {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
                       {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
                       {"pipe", CL_KERNEL_ARG_TYPE_PIPE}};

const char *argument_kind_name(const clb_argument *argument)
{
    return argument_kinds[argument->kind];
}

const char *argument_access_name(const clb_argument *argument)
{
    for (const struct access_name *row = access_names; row < access_names + COUNT(access_names); row++)
        if (row->address_space == argument->address_space && row->access == argument->access &&
            !(row->qualifiers & ~argument->qualifiers))
            return row->name;
    return "";
}

// ---- Decoding. Each getter clears `sound` where its field is missing or of the wrong type.

static const char *get_text(const cJSON *object, const char *key, bool *sound)
{
    const char *text = cJSON_GetStringValue(json_get(object, key));
    *sound = *sound && text;
    return format("%s", text ? text : "");
}

static uint64_t get_size(const cJSON *object, const char *key, bool *sound)
{
    double number = cJSON_GetNumberValue(json_get(object, key));
    *sound = *sound && number >= 0 && number < 0x1p53;
    return *sound ? (uint64_t)number : 0;
}

static uint32_t get_choice(const cJSON *object, const char *key, const char *const *names, uint32_t count, bool *sound)
{
    const char *name = get_text(object, key, sound);
    for (uint32_t i = 0; i < count; i++)
        if (same(names[i], name))
            return i;
    *sound = false;
    return 0;
}

// Returns the first item of the array, and gives room for them all.
#define GET_LIST(object, key, items, sound) get_list(object, key, (void *)&(items), sizeof(__typeof__(*(items))), sound)
static const cJSON *get_list(const cJSON *object, const char *key, void *items, size_t item_size, bool *sound)
{
    const cJSON *array = json_get(object, key);
    *sound = *sound && cJSON_IsArray(array);
    void *room = allocate((size_t)cJSON_GetArraySize(array) * item_size);
    memcpy(items, (void *)&room, sizeof room);
    return *sound ? array->child : NULL;
}

static clb_type decode_type(const cJSON *from, bool *sound)
{
    clb_type type = {.kind = get_choice(from, "kind", type_kinds, CLB_TYPE_KINDS, sound),
                     .name = get_text(from, "name", sound),
                     .size = get_size(from, "size", sound),
                     .align = get_size(from, "align", sound)};
    bool in_header = json_get(from, "header");
    type.header = in_header ? get_text(from, "header", sound) : "";
    type.guard = in_header ? get_text(from, "guard", sound) : "";
    type.spelling = in_header ? get_text(from, "spelling", sound) : "";
    if (type.kind == CLB_ARRAY)
        type.length = get_size(from, "count", sound);
    if (type.kind == CLB_ARRAY || type.kind == CLB_ENUM)
        (void)APPEND(type.element, type.element_count, decode_type(json_get(from, "element"), sound));
    if (type.kind == CLB_ENUM)
        for (const cJSON *item = GET_LIST(from, "values", type.enumerators, sound); item; item = item->next)
            type.enumerators[type.enumerator_count++] =
                (clb_enumerator){get_text(item, "name", sound), get_text(item, "value", sound)};
    if (type.kind == CLB_STRUCT || type.kind == CLB_UNION)
        for (const cJSON *item = GET_LIST(from, "fields", type.members, sound); item; item = item->next)
            type.members[type.member_count++] =
                (clb_member){get_text(item, "name", sound), get_size(item, "offset", sound),
                             decode_type(json_get(item, "type"), sound)};
    return type;
}

static bool is_pointer(const clb_argument *argument)
{
    return argument->kind == CLB_BUFFER || argument->kind == CLB_LOCAL;
}

static bool is_handle(const clb_argument *argument)
{
    return argument->kind != CLB_VALUE && !is_pointer(argument);
}

static clb_argument decode_argument(const cJSON *from, bool *sound)
{
    clb_argument argument = {.name = get_text(from, "name", sound),
                             .kind = get_choice(from, "kind", argument_kinds, CLB_ARGUMENT_KINDS, sound)};
    const cJSON *type = json_get(from, "type");
    argument.type = is_handle(&argument) ? (clb_type){.kind = CLB_OPAQUE, .name = get_text(type, "name", sound)}
                                         : decode_type(type, sound);
    const char *access = argument.kind == CLB_VALUE ? "" : get_text(from, "access", sound);
    const struct access_name *row = access_names;
    while (row + 1 < access_names + COUNT(access_names) && !same(row->name, access))
        row++;
    *sound = *sound && same(row->name, access);
    argument.address_space = row->address_space;
    argument.access = row->access;
    argument.qualifiers = row->qualifiers;

    // Format 1 has neither of these.
    for (size_t i = 0; i < COUNT(qualifier_names); i++)
        if (strings_have(json_strings(from, "qualifiers"), qualifier_names[i].name))
            argument.qualifiers |= qualifier_names[i].bit;
    argument.type_name = json_get(from, "type_name")
                             ? get_text(from, "type_name", sound)
                             : format("%s%s", argument.type.name, is_pointer(&argument) ? "*" : "");
    return argument;
}

bool signature_decode(clb_signature *kernel, const cJSON *described)
{
    bool sound = true;
    *kernel = (clb_signature){.name = get_text(described, "name", &sound)};
    for (const cJSON *item = GET_LIST(described, "args", kernel->arguments, &sound); item; item = item->next)
        kernel->arguments[kernel->argument_count++] = decode_argument(item, &sound);
    return sound;
}

bool signatures_decode(clb_signatures *signatures, const cJSON *stored)
{
    bool sound = true;
    *signatures = (clb_signatures){0};
    for (const cJSON *item = GET_LIST(stored, "variants", signatures->variants, &sound); item; item = item->next) {
        clb_variant *variant = &signatures->variants[signatures->variant_count++];
        variant->name = get_text(item, "name", &sound);
        for (const cJSON *kernel = GET_LIST(item, "kernels", variant->kernels, &sound); kernel; kernel = kernel->next)
            sound = signature_decode(&variant->kernels[variant->kernel_count++], kernel) && sound;
    }
    const cJSON *headers = json_get(stored, "headers"), *header;
    sound = sound && cJSON_IsObject(headers);
    for (header = sound ? headers->child : NULL; header; header = header->next)
        (void)APPEND(signatures->headers, signatures->header_count,
                     (clb_header){format("%s", header->string), get_text(headers, header->string, &sound)});
    return sound;
}

// ---- Encoding

static cJSON *type_json(const clb_type *type)
{
    cJSON *out = cJSON_CreateObject();
    json_set_text(out, "kind", type_kinds[type->kind]);
    json_set_text(out, "name", type->name);
    json_set_number(out, "size", (double)type->size);
    json_set_number(out, "align", (double)type->align);
    if (type->member_count && *type->header) {
        json_set_text(out, "header", type->header);
        json_set_text(out, "guard", type->guard);
        json_set_text(out, "spelling", type->spelling);
    }
    if (type->kind == CLB_ARRAY)
        json_set_number(out, "count", (double)type->length);
    if (type->element_count)
        cJSON_AddItemToObject(out, "element", type_json(type->element));
    cJSON *values = type->kind == CLB_ENUM ? cJSON_AddArrayToObject(out, "values") : NULL;
    for (uint32_t i = 0; values && i < type->enumerator_count; i++) {
        cJSON *value = json_append(values);
        json_set_text(value, "name", type->enumerators[i].name);
        json_set_text(value, "value", type->enumerators[i].value);
    }
    cJSON *fields = type->kind == CLB_STRUCT || type->kind == CLB_UNION ? cJSON_AddArrayToObject(out, "fields") : NULL;
    for (uint32_t i = 0; fields && i < type->member_count; i++) {
        cJSON *field = json_append(fields);
        json_set_text(field, "name", type->members[i].name);
        json_set_number(field, "offset", (double)type->members[i].offset);
        cJSON_AddItemToObject(field, "type", type_json(&type->members[i].type));
    }
    return out;
}

cJSON *arguments_json(const clb_signature *kernel)
{
    cJSON *all = cJSON_CreateArray();
    for (uint32_t a = 0; a < kernel->argument_count; a++) {
        const clb_argument *argument = &kernel->arguments[a];
        cJSON *out = json_append(all);
        json_set_text(out, "name", argument->name);
        json_set_text(out, "kind", argument_kind_name(argument));
        json_set_text(out, "access", argument_access_name(argument));
        strings qualifiers = {0};
        for (size_t i = 0; i < COUNT(qualifier_names); i++)
            if (argument->qualifiers & qualifier_names[i].bit)
                PUSH(&qualifiers, qualifier_names[i].name);
        json_set_strings(out, "qualifiers", qualifiers);
        json_set_text(out, "type_name", argument->type_name);
        cJSON_AddItemToObject(out, "type", type_json(&argument->type));
    }
    return all;
}
