#include "format/signature.h"

#include <string.h>

extern const clb_field clb_type_fields[]; // a type holds members, and a member a type

static const clb_field enumerator_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_enumerator, name),
    CLB_FIELD(CLB_TEXT, clb_enumerator, value),
    {0},
};

static const clb_field member_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_member, name),
    CLB_FIELD(CLB_U64, clb_member, offset),
    CLB_RECORD_FIELD(clb_member, type, clb_type_fields),
    {0},
};

const clb_field clb_type_fields[] = {
    CLB_FIELD(CLB_U32, clb_type, kind),
    CLB_FIELD(CLB_TEXT, clb_type, name),
    CLB_FIELD(CLB_U64, clb_type, size),
    CLB_FIELD(CLB_U64, clb_type, align),
    CLB_FIELD(CLB_U64, clb_type, length),
    CLB_LIST_FIELD(clb_type, element, element_count, clb_type, clb_type_fields),
    CLB_LIST_FIELD(clb_type, members, member_count, clb_member, member_fields),
    CLB_LIST_FIELD(clb_type, enumerators, enumerator_count, clb_enumerator, enumerator_fields),
    CLB_FIELD(CLB_TEXT, clb_type, header),
    CLB_FIELD(CLB_TEXT, clb_type, guard),
    CLB_FIELD(CLB_TEXT, clb_type, spelling),
    {0},
};

static const clb_field argument_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_argument, name),
    CLB_FIELD(CLB_U32, clb_argument, kind),
    CLB_FIELD(CLB_U32, clb_argument, address_space),
    CLB_FIELD(CLB_U32, clb_argument, access),
    CLB_FIELD(CLB_U32, clb_argument, qualifiers),
    CLB_FIELD(CLB_TEXT, clb_argument, type_name),
    CLB_RECORD_FIELD(clb_argument, type, clb_type_fields),
    {0},
};

static const clb_field signature_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_signature, name),
    CLB_LIST_FIELD(clb_signature, arguments, argument_count, clb_argument, argument_fields),
    {0},
};

const clb_field clb_variant_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_variant, name),
    CLB_LIST_FIELD(clb_variant, kernels, kernel_count, clb_signature, signature_fields),
    {0},
};

static const clb_field header_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_header, name),
    CLB_FIELD(CLB_TEXT, clb_header, text),
    {0},
};

const clb_field clb_signatures_fields[] = {
    CLB_LIST_FIELD(clb_signatures, variants, variant_count, clb_variant, clb_variant_fields),
    CLB_LIST_FIELD(clb_signatures, headers, header_count, clb_header, header_fields),
    {0},
};

static bool type_is_sound(const clb_type *type)
{
    bool has_element = type->kind == CLB_ARRAY || type->kind == CLB_ENUM;
    bool sound = type->kind < CLB_TYPE_KINDS && type->element_count == has_element &&
                 (!has_element || type_is_sound(type->element));
    for (uint32_t i = 0; sound && i < type->member_count; i++)
        sound = type_is_sound(&type->members[i].type);
    return sound;
}

static bool signature_is_sound(const clb_signature *kernel)
{
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].kind >= CLB_ARGUMENT_KINDS || !type_is_sound(&kernel->arguments[i].type))
            return false;
    return true;
}

bool clb_signatures_parse(clb_signatures *signatures, const void *bytes, size_t size, clb_arena *arena)
{
    *signatures = (clb_signatures){0};
    clb_reader in = {.at = bytes, .left = size, .arena = arena};
    bool sound = !size || (clb_read_record(&in, clb_signatures_fields, signatures) && !in.left);
    for (uint32_t v = 0; sound && v < signatures->variant_count; v++)
        for (uint32_t k = 0; sound && k < signatures->variants[v].kernel_count; k++)
            sound = signature_is_sound(&signatures->variants[v].kernels[k]);
    return sound;
}

clb_variant *clb_variant_named(const clb_signatures *signatures, const char *name)
{
    for (uint32_t i = 0; i < signatures->variant_count; i++)
        if (strcmp(signatures->variants[i].name, name) == 0)
            return &signatures->variants[i];
    return NULL;
}

clb_signature *clb_signature_named(const clb_variant *variant, const char *kernel)
{
    for (uint32_t i = 0; variant && i < variant->kernel_count; i++)
        if (strcmp(variant->kernels[i].name, kernel) == 0)
            return &variant->kernels[i];
    return NULL;
}

clbake_arg_kind clb_launch_kind_of(const clb_argument *argument)
{
    bool read_only = clb_argument_is_read_only(argument);
    switch (argument->kind) {
    case CLB_BUFFER:
    case CLB_PIPE: return read_only ? CLBAKE_ARG_CONST_BUFFER : CLBAKE_ARG_BUFFER;
    case CLB_IMAGE: return read_only ? CLBAKE_ARG_CONST_IMAGE : CLBAKE_ARG_IMAGE;
    case CLB_SAMPLER: return CLBAKE_ARG_SAMPLER;
    case CLB_LOCAL: return CLBAKE_ARG_LOCAL;
    default: return CLBAKE_ARG_VALUE;
    }
}
