// The generated header and source: loaders, and a launcher and a tuner for each kernel.
#include "embed/embed.h"

#include "pipeline/constants.h"

#include <ctype.h>
#include <string.h>

// The launchers of the variants that share their signatures.
typedef struct launcher_set {
    const char *handle;  // the type's name, and the prefix of all else
    const char *variant; // NULL where the caller may choose
    const clb_variant *signatures;
} launcher_set;

typedef struct writer {
    const char *bundle;
    strings taken;
    buffer types, declarations, definitions;
    const char *usage_example;
    const char *constants_type; // NULL if the bundle has no constants
    const char *constants_list; // statements that put a struct `constants` into the options `chosen`
} writer;

// A value has its own type.
static const char *const handle_types[CLB_ARGUMENT_KINDS] = {
    [CLB_BUFFER] = "clbake_buffer",   [CLB_PIPE] = "clbake_buffer", [CLB_IMAGE] = "clbake_image",
    [CLB_SAMPLER] = "clbake_sampler", [CLB_LOCAL] = "clbake_local", [CLB_QUEUE] = "cl_command_queue",
};

#define NAMED(constant) [constant] = #constant
static const char *const launch_kinds[] = {
    NAMED(CLBAKE_ARG_VALUE),       NAMED(CLBAKE_ARG_BUFFER),  NAMED(CLBAKE_ARG_CONST_BUFFER), NAMED(CLBAKE_ARG_IMAGE),
    NAMED(CLBAKE_ARG_CONST_IMAGE), NAMED(CLBAKE_ARG_SAMPLER), NAMED(CLBAKE_ARG_LOCAL),
};

static void add_function(writer *out, const char *comment, const char *prototype, const char *body)
{
    if (comment)
        buffer_print(&out->declarations, "\n// %s\n", c_comment(comment));
    buffer_print(&out->declarations, "%s;\n", prototype);
    buffer_print(&out->definitions, "\n%s\n{\n%s}\n", prototype, body);
}

// How a struct is passed depends on its definition, so a function that takes a shared one is compiled with its caller.
static void add_inline(writer *out, const char *comment, const char *prototype, const char *body)
{
    if (comment)
        buffer_print(&out->declarations, "\n// %s\n", c_comment(comment));
    buffer_print(&out->declarations, "static inline %s\n{\n%s}\n", prototype, body);
}

// In capitals, a name such as N would meet the host program's own macros.
static const char *parameter_name(const writer *out, strings *taken, const char *name)
{
    char *lower = format("%s", name);
    bool all_capitals = !strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
    for (char *at = lower; all_capitals && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    bool hides_a_type = after(lower, "cl_") || after(lower, "clbake_") || strings_have(out->taken, lower);
    return c_claim(taken, hides_a_type ? format("the_%s", lower) : lower);
}

static void add_kernel(writer *out, type_writer *types, const launcher_set *set, const clb_signature *kernel,
                       const char *launcher)
{
    buffer parameters = {0}, table = {0};
    void (*add)(writer *, const char *, const char *, const char *) = add_function;
    strings taken = {0};
    ADD(&taken, "program", "grid", "args", "tuning", "err");
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        const clb_argument *argument = &kernel->arguments[i];
        // A buffer's element type is defined too, for the host's own arrays.
        const char *described = host_type(types, &argument->type);
        const char *name = parameter_name(out, &taken, argument->name);
        if (argument->kind == CLB_VALUE && is_shareable(types, &argument->type))
            add = add_inline;
        buffer_print(&parameters, ", %s %s", argument->kind == CLB_VALUE ? described : handle_types[argument->kind],
                     name);
        buffer_print(&table, "        {%s, &%s, sizeof %s},\n", launch_kinds[clb_launch_kind_of(argument)], name, name);
    }
    const char *name = kernel->name;
    const char *start = table.size ? format("    const clbake_arg args[] = {\n%s    };\n", table.data) : "";
    const char *call = format("((clbake_program *)program, %s, &grid, %s, %u", c_string(name, strlen(name)),
                              table.size ? "args" : "NULL", kernel->argument_count);
    const char *head = format("(%s *program, clbake_grid grid%s", set->handle, buffer_text(parameters));
    add(out, format("kernel void %s", signature_text(kernel)), format("bool %s%s, clbake_error *err)", launcher, head),
        format("%s    return clbake_launch%s, err);\n", start, call));
    add(out, NULL,
        format("bool %s%s, clbake_tuning *tuning, clbake_error *err)",
               c_claim(&out->taken, format("%s_tune_%s", set->handle, name)), head),
        format("%s    return clbake_tune%s, tuning, err);\n", start, call));
}

static const char *c_literal(const clb_constant *constant)
{
    const char *text = constant_default_text(constant);
    if (same(constant->type, "float") || same(constant->type, "double"))
        return format("%s%s%s", text, strpbrk(text, ".e") ? "" : ".0", *constant->type == 'f' ? "f" : "");
    if (same(constant->type, "long") && constant->bits == (uint64_t)INT64_MIN)
        return "CL_LONG_MIN";
    return format("%s%s", text, *constant->type == 'u' ? "u" : "");
}

static void add_constants(writer *out, const char *prefix, const clb_bundle *bundle)
{
    const char *type = out->constants_type = c_claim(&out->taken, format("%s_constants", prefix));
    buffer list = {0}, defaults = {0};
    strings members = {0};
    buffer_print(&out->types, "typedef struct %s {\n", type);
    for (const clb_constant *each = bundle->constants; each && each < bundle->constants + bundle->constant_count;
         each++) {
        if (!clb_scalar_size(each->type))
            fatal("constant %s has the type '%s', which this clbake does not know", each->name, each->type);
        const char *member = parameter_name(out, &members, each->name);
        buffer_print(&out->types, "    cl_%s %s;\n", each->type, member);
        buffer_print(&defaults, "%s%s", defaults.size ? ", " : "", c_literal(each));
        buffer_print(&list, "        {%s, \"%s\", &constants.%s},\n", c_string(each->name, strlen(each->name)),
                     each->type, member);
    }
    buffer_print(&out->types, "} %s;\n\n", type);
    out->constants_list = format("    const clbake_constant list[] = {\n%s    };\n"
                                 "    clbake_load_options chosen = options ? *options : (clbake_load_options){0};\n"
                                 "    chosen.constants = list;\n    chosen.constant_count = %u;\n",
                                 list.data, bundle->constant_count);
    add_function(out, "The constants as they were given to --constant.",
                 format("%s %s(void)", type, c_claim(&out->taken, format("%s_default_constants", prefix))),
                 format("    return (%s){%s};\n", type, defaults.data));
    add_function(out, NULL,
                 format("cl_program %s(cl_context context, %s constants, const clbake_load_options *options, "
                        "clbake_error *err)",
                        c_claim(&out->taken, format("%s_build_constants", prefix)), type),
                 format("%s    return clbake_build(context, &%s, &chosen, err);\n", out->constants_list, out->bundle));
}

static void add_loaders(writer *out, const launcher_set *set)
{
    const char *handle = set->handle, *load_with = c_claim(&out->taken, format("%s_load_with", handle));
    const char *choice =
        format("    clbake_load_options chosen = options ? *options : (clbake_load_options){0};\n"
               "    chosen.lasting = true;\n%s",
               set->variant ? format("    chosen.variant = %s;\n", c_string(set->variant, strlen(set->variant))) : "");
    buffer_print(&out->types, "typedef struct %s %s;\n\n", handle, handle);
    add_function(out,
                 "Loads the best image for the device. The program lasts until it is unloaded or the device is closed.",
                 format("%s *%s(clbake_device *device, const clbake_load_options *options, clbake_error *err)", handle,
                        load_with),
                 format("%s    return (%s *)clbake_load(device, &%s, &chosen, err);\n", choice, handle, out->bundle));
    add_function(out, NULL,
                 format("%s *%s(clbake_device *device, clbake_error *err)", handle,
                        c_claim(&out->taken, format("%s_load", handle))),
                 format("    return %s(device, NULL, err);\n", load_with));
    if (out->constants_type)
        add_function(out, NULL,
                     format("%s *%s(clbake_device *device, %s constants, const clbake_load_options *options, "
                            "clbake_error *err)",
                            handle, c_claim(&out->taken, format("%s_load_constants", handle)), out->constants_type),
                     format("%s    return %s(device, &chosen, err);\n", out->constants_list, load_with));
    add_function(out, NULL, format("void %s(%s *program)", c_claim(&out->taken, format("%s_unload", handle)), handle),
                 "    clbake_unload((clbake_program *)program);\n");
    add_function(out, NULL,
                 format("cl_program %s(%s *program)", c_claim(&out->taken, format("%s_handle", handle)), handle),
                 "    return clbake_program_handle((clbake_program *)program);\n");
}

static void add_set(writer *out, const launcher_set *set)
{
    add_loaders(out, set);
    // Kernels get first pick of the names that remain.
    strings launchers = {0};
    const clb_signature *kernels = set->signatures->kernels;
    for (uint32_t k = 0; k < set->signatures->kernel_count; k++)
        PUSH(&launchers, c_claim(&out->taken, format("%s_%s", set->handle, kernels[k].name)));
    type_writer types = {.prefix = set->handle, .taken = &out->taken, .out = &out->types, .may_share = !set->variant};
    for (size_t k = 0; k < launchers.count; k++)
        add_kernel(out, &types, set, &kernels[k], launchers.items[k]);
    // After the kernels, one of which may be named, or have a type named, "info".
    add_function(
        out, "The image that was last loaded from.",
        format("clbake_load_info %s(%s *program)", c_claim(&out->taken, format("%s_info", set->handle)), set->handle),
        "    return clbake_program_info((clbake_program *)program);\n");
    if (!out->usage_example)
        out->usage_example =
            format("//   %s *program = %s_load(device, &err);\n//   %s(program, clbake_range(n), ..., &err);\n",
                   set->handle, set->handle, launchers.count ? launchers.items[0] : "KERNEL");
}

// How a type is spelled in the source makes no difference to a launcher.
static bool same_launchers(const clb_variant *a, const clb_variant *b)
{
    bool alike = a->kernel_count == b->kernel_count;
    for (uint32_t k = 0; alike && k < a->kernel_count; k++) {
        const clb_signature *left = &a->kernels[k], *right = &b->kernels[k];
        alike = same(signature_text(left), signature_text(right)) && left->argument_count == right->argument_count;
        for (uint32_t i = 0; alike && i < left->argument_count; i++)
            alike = types_same(&left->arguments[i].type, &right->arguments[i].type);
    }
    return alike;
}

// Variants whose signatures differ each get a type of their own, so that one's launchers cannot call another's kernels.
static void add_sets(writer *out, const char *prefix, const clb_signatures *all)
{
    const clb_variant none = {0}, *first = all->variant_count ? all->variants : &none;
    bool alike = true;
    for (uint32_t v = 1; v < all->variant_count; v++)
        alike = alike && same_launchers(first, &all->variants[v]);
    if (alike) {
        add_set(out, &(launcher_set){c_claim(&out->taken, prefix), NULL, first});
        return;
    }
    for (const clb_variant *each = all->variants; each && each < all->variants + all->variant_count; each++)
        add_set(out, &(launcher_set){c_claim(&out->taken, format("%s_%s", prefix, each->name)), each->name, each});
}

generated embed_generate(const char *name, const stored_bundle *bundle, const char *bytes)
{
    const char *prefix = c_identifier(name);
    writer out = {0};
    ADD(&out.taken, "bundle_bytes", "expect_bundle", "forget_bundle", "main");
    out.bundle = c_claim(&out.taken, format("%s_bundle", prefix));
    const char *build = c_claim(&out.taken, format("%s_build", prefix));
    add_function(&out, "For a context of your own: replaces clCreateProgramWithSource and clBuildProgram.",
                 format("cl_program %s(cl_context context, clbake_error *err)", build),
                 format("    return clbake_build(context, &%s, NULL, err);\n", out.bundle));
    if (bundle->bundle.constant_count)
        add_constants(&out, prefix, &bundle->bundle);
    add_sets(&out, prefix, &bundle->signatures);

    generated files = {0};
    const char *notice =
        format(GENERATED_MARK " from the kernels of %s. Do not edit.\n", c_comment(bundle->bundle.name));
    buffer_print(
        &files.header,
        "%s//\n//   clbake_error err = {0};\n//   clbake_device *device = clbake_open(NULL, &err);\n%s"
        "//   if (err.status) puts(err.message);\n"
        "#ifndef CLBAKE_GENERATED_%s\n#define CLBAKE_GENERATED_%s\n\n#include <assert.h>\n#include <clbake.h>\n\n"
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n%sextern const clbake_bundle %s;\n%s\n"
        "#ifdef __cplusplus\n}\n#endif\n\n#endif\n",
        notice, out.usage_example, prefix, prefix, buffer_text(out.types), out.bundle, out.declarations.data);
    buffer_print(&files.source, "%s#include \"%s.h\"\n\n%s\nconst clbake_bundle %s = {bundle_bytes, %zu, NULL};\n%s",
                 notice, name, bytes, out.bundle, bundle->bytes.size, out.definitions.data);
    buffer_print(&files.source,
                 "\n// So that clbake_open prefers a device on which these kernels load.\n#ifdef __GNUC__\n"
                 "__attribute__((constructor)) static void expect_bundle(void)\n{\n    clbake_expect(&%s);\n}\n\n"
                 "__attribute__((destructor)) static void forget_bundle(void)\n{\n    clbake_forget(&%s);\n}\n#endif\n",
                 out.bundle, out.bundle);
    return files;
}
