#include "bundle/signature.h"

bool types_same(const clb_type *a, const clb_type *b)
{
    bool alike = a->kind == b->kind && same(a->name, b->name) && a->size == b->size && a->align == b->align &&
                 a->length == b->length && a->member_count == b->member_count &&
                 a->enumerator_count == b->enumerator_count &&
                 (!a->element_count || types_same(a->element, b->element));
    for (uint32_t i = 0; alike && i < a->member_count; i++)
        alike = same(a->members[i].name, b->members[i].name) && a->members[i].offset == b->members[i].offset &&
                types_same(&a->members[i].type, &b->members[i].type);
    for (uint32_t i = 0; alike && i < a->enumerator_count; i++)
        alike = same(a->enumerators[i].name, b->enumerators[i].name) &&
                same(a->enumerators[i].value, b->enumerators[i].value);
    return alike;
}

static const char *first_difference(const clb_signature *known, const clb_signature *found)
{
    for (uint32_t i = 0; i < known->argument_count && i < found->argument_count; i++) {
        const clb_argument *a = &known->arguments[i], *b = &found->arguments[i];
        if (a->kind != b->kind)
            return format("argument '%s' is a %s, then a %s", a->name, argument_kind_name(a), argument_kind_name(b));
        if (!same(a->type.name, b->type.name))
            return format("the type of argument '%s' is %s, then %s", a->name, a->type.name, b->type.name);
        if (!types_same(&a->type, &b->type))
            return format("the layout of %s, in argument '%s', differs", a->type.name, a->name);
    }
    return known->argument_count != found->argument_count ? "the number of arguments differs" : NULL;
}

// What either writes counts as written, and a qualifier holds only if both have it.
static void merge_access(clb_argument *known, const clb_argument *found)
{
    known->qualifiers &= found->qualifiers;
    if (known->address_space != found->address_space)
        known->address_space = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    if (known->access != found->access)
        known->access = CL_KERNEL_ARG_ACCESS_READ_WRITE;
}

const char *signature_merge(clb_variant *variant, const clb_signature *found)
{
    clb_signature *known = clb_signature_named(variant, found->name);
    if (!known) {
        known = APPEND(variant->kernels, variant->kernel_count, (clb_signature){.name = found->name});
        for (uint32_t i = 0; i < found->argument_count; i++)
            (void)APPEND(known->arguments, known->argument_count, found->arguments[i]);
    }
    const char *difference = first_difference(known, found);
    for (uint32_t i = 0; !difference && i < known->argument_count; i++)
        merge_access(&known->arguments[i], &found->arguments[i]);
    return difference;
}

static const char *type_text(const clb_type *type)
{
    if (type->kind != CLB_ARRAY)
        return type->name;
    return format("%s[%llu]", type_text(type->element), (unsigned long long)type->length);
}

const char *signature_text(const clb_signature *kernel)
{
    strings parameters = {0};
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        const clb_argument *argument = &kernel->arguments[i];
        const char *access = argument_access_name(argument);
        PUSH(&parameters,
             format("%s%s%s %s%s", access, *access ? " " : "", type_text(&argument->type),
                    argument->kind == CLB_BUFFER || argument->kind == CLB_LOCAL ? "*" : "", argument->name));
    }
    return format("%s(%s)", kernel->name, strings_join(parameters, ", "));
}
