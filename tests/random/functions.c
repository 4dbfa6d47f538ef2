#include "functions.h"

enum { STRUCTS = 6, LARGEST_VARIABLE = 256, DEPTH = 2 };

// The function being written.
typedef struct writer {
    dice chance;
    types structs;
    unsigned number, names;
    buffer before, body; // its tables and helpers, and itself
    bool has_barriers;   // then no work-item may leave early
} writer;

typedef struct place {
    int nesting;
    bool in_loop;
} place;

static void add_statements(writer *w, scope within, place at, unsigned count);

static const char *fresh_name(writer *w, const char *stem)
{
    return format("%s%u_%u", stem, w->number, w->names++);
}

static void hash_part_of(writer *w, const scope *within, variable whole)
{
    buffer_print(&w->body, "h = h * 33 + fold(%s);\n", number_within(within, whole, 0).name);
}

static void declare_variable(writer *w, scope *within)
{
    variable fresh = {fresh_name(w, "v"), random_type(&w->chance, w->structs, LARGEST_VARIABLE), true};
    const char *value = fresh.type->kind == NUMBER ? expression(within, fresh.type, DEPTH)
                                                   : initialiser(within, fresh.type, one_in(&w->chance, 3));
    buffer_print(&w->body, "%s%s = %s;\n", one_in(&w->chance, 20) && fresh.type->kind == NUMBER ? "volatile " : "",
                 declaration(fresh.type, fresh.name), value);
    PUSH(&within->variables, fresh);
}

static variable writable_variable(const scope *within)
{
    for (;;) {
        variable chosen = within->variables.items[below(within->chance, within->variables.count)];
        if (chosen.writable)
            return chosen;
    }
}

static void assign(writer *w, const scope *within)
{
    variable whole = writable_variable(within);
    FOR_EACH (other, within->variables)
        if (whole.type->kind == STRUCT && other->type == whole.type && other->name != whole.name &&
            one_in(&w->chance, 2)) {
            buffer_print(&w->body, "%s = %s;\n", whole.name, other->name);
            return;
        }
    variable target = number_within(within, whole, 1);
    unsigned width = target.type->length;
    if (width > 1 && one_in(&w->chance, 3)) {
        static const char *const halves[] = {"lo", "hi", "even", "odd"};
        bool single = width == 3 || one_in(&w->chance, 2);
        target.name = single ? format("%s.s%x", target.name, below(&w->chance, width))
                             : format("%s.%s", target.name, ANY_OF(&w->chance, halves));
        target.type = number_type(target.type->scalar, single ? 1 : width / 2);
    }
    const char *sign = !one_in(&w->chance, 3) ? "=" : is_real(target.type) ? "+=" : "^=";
    buffer_print(&w->body, "%s %s %s;\n", target.name, sign, expression(within, target.type, DEPTH));
}

// Each of a function's loops turns at most seven times.
static void add_loop(writer *w, scope within, place at)
{
    static const char *const hints[] = {"",
                                        "",
                                        "",
                                        "#pragma unroll\n",
                                        "#pragma unroll 2\n",
                                        "#pragma nounroll\n",
                                        "__attribute__((opencl_unroll_hint(3)))\n",
                                        "__attribute__((opencl_unroll_hint(1)))\n"};
    const char *i = fresh_name(w, "i"), *hint = ANY_OF(&w->chance, hints);
    const char *limit = one_in(&w->chance, 2) ? "turns" : index_below(&within, 4, 1);
    unsigned form = below(&w->chance, 4);
    buffer_print(&w->body, "int %s = 0;\n%s", i, hint);
    if (form == 0)
        buffer_print(&w->body, "do {\n");
    else if (form == 1)
        buffer_print(&w->body, "while (1) {\nif (%s++ > %s) break;\n", i, limit);
    else
        buffer_print(&w->body, "for (; %s < %s; %s++) {\n", i, limit, i);
    PUSH(&within.variables, (variable){i, number_type(INT, 1), false});
    add_statements(w, within, (place){at.nesting + 1, true}, 1 + below(&w->chance, 2));
    buffer_print(&w->body, "}%s\n", form == 0 ? format(" while (++%s < %s);", i, limit) : "");
}

static void add_branch(writer *w, const scope *within, place at)
{
    place inside = {at.nesting + 1, at.in_loop};
    if (one_in(&w->chance, 4)) {
        buffer_print(&w->body, "switch (%s & 7) {\n", expression(within, number_type(INT, 1), 1));
        for (unsigned label = below(&w->chance, 3); label < 8; label += 1 + below(&w->chance, 5)) {
            buffer_print(&w->body, label == 7 ? "default: {\n" : "case %u: {\n", label);
            add_statements(w, *within, (place){inside.nesting + 1, at.in_loop}, below(&w->chance, 2));
            buffer_print(&w->body, "}%s\n", one_in(&w->chance, 3) ? "" : " break;");
        }
    } else {
        buffer_print(&w->body, "if (%s) {\n", condition(within, 1));
        add_statements(w, *within, inside, 1);
        if (one_in(&w->chance, 2)) {
            buffer_print(&w->body, "} else {\n");
            add_statements(w, *within, inside, 1);
        }
    }
    buffer_print(&w->body, "}\n");
}

static void add_jump(writer *w, const scope *within, place at)
{
    static const char *const jumps[] = {"return h", "goto done", "break", "continue"};
    if (w->has_barriers && !at.in_loop)
        return;
    const char *jump = jumps[at.in_loop ? 2 + below(&w->chance, 2) : below(&w->chance, 2)];
    buffer_print(&w->body, "if (%s && h %% 3 == 0) %s;\n", condition(within, 0), jump);
}

// Each item reads what another wrote, and keeps it while that memory is used again.
static void add_exchange(writer *w, scope *within)
{
    variable got = {fresh_name(w, "got"), number_type(UINT, 1), true};
    const char *value = expression(within, got.type, 1);
    buffer_print(&w->body, "shared[item] = %s;\nbarrier(CLK_LOCAL_MEM_FENCE);\nuint %s = shared[item ^ %u];\n", value,
                 got.name, 1 + below(&w->chance, ITEMS - 1));
    buffer_print(&w->body, "barrier(CLK_LOCAL_MEM_FENCE);\n");
    PUSH(&within->variables, got);
}

static void add_pointer(writer *w, scope *within)
{
    variable a = writable_variable(within), b = a;
    FOR_EACH (other, within->variables)
        b = other->type == a.type && other->writable ? *other : b;
    if (a.type->kind == ARRAY_OF || a.name[0] != 'v')
        return;
    const char *name = fresh_name(w, "p");
    buffer_print(&w->body, "private %s *%s = %s ? (private %s *)&%s : (private %s *)&%s;\n", a.type->name, name,
                 condition(within, 0), a.type->name, a.name, a.type->name, b.name[0] == 'v' ? b.name : a.name);
    PUSH(&within->variables, (variable){format("(*%s)", name), a.type, true});
}

static void add_statements(writer *w, scope within, place at, unsigned count)
{
    size_t outer = within.variables.count;
    while (count--)
        switch (below(&w->chance, at.nesting < 2 ? 12 : 7)) {
        case 0:
        case 1: declare_variable(w, &within); break;
        case 2: add_jump(w, &within, at); break;
        case 7: add_pointer(w, &within); break;
        case 8:
        case 9: add_loop(w, within, at); break;
        case 10:
        case 11: add_branch(w, &within, at); break;
        default: assign(w, &within);
        }
    for (size_t i = outer; i < within.variables.count; i++)
        hash_part_of(w, &within, within.variables.items[i]);
}

static void define_table(writer *w, scope *within)
{
    const type *element = random_type(&w->chance, w->structs, LARGEST_VARIABLE / 2);
    variable table = {fresh_name(w, "table"), array_type(element, 1 + below(&w->chance, 4)), false};
    buffer_print(&w->before, "constant %s = %s;\n", declaration(table.type, table.name),
                 initialiser(within, table.type, true));
    if (element->kind != ARRAY_OF && one_in(&w->chance, 3)) {
        const char *pointers = fresh_name(w, "pointers");
        buffer_print(&w->before, "constant struct { char tag; constant %s *at; } %s[] = {", element->name, pointers);
        for (unsigned i = 0; i < ITEMS; i++)
            buffer_print(&w->before, "{%u, %s + %u}, ", i, table.name, below(&w->chance, table.type->length));
        buffer_print(&w->before, "};\n");
        table = (variable){format("(*%s[item].at)", pointers), element, false};
    }
    PUSH(&within->variables, table);
    hash_part_of(w, within, table);
}

static const type *passable_type(writer *w)
{
    for (;;) {
        const type *chosen = random_type(&w->chance, w->structs, LARGEST_VARIABLE);
        if (chosen->kind != ARRAY_OF)
            return chosen;
    }
}

static void define_helper(writer *w, scope *within)
{
    static const char *const stems[] = {"helper", "convert_", "vload_", "atomic_", "work_group_", "read_image"};
    static const char *const attributes[] = {"static", "inline __attribute__((always_inline))",
                                             "__attribute__((noinline))", "__attribute__((noinline, overloadable))"};
    helper made = {.name = fresh_name(w, ANY_OF(&w->chance, stems))};
    made.result = passable_type(w);
    scope inside = {.chance = &w->chance};
    strings parameters = {0};
    for (unsigned left = one_in(&w->chance, 2) ? 1 : 2; left; left--) {
        variable parameter = {format("a%u", left), passable_type(w), true};
        PUSH(&made.parameters, parameter.type);
        PUSH(&inside.variables, parameter);
        PUSH(&parameters, declaration(parameter.type, parameter.name));
    }
    buffer_print(&w->before, "%s %s %s(%s)\n{\n", ANY_OF(&w->chance, attributes), made.result->name, made.name,
                 strings_join(parameters, ", "));
    variable changed = number_within(&inside, inside.variables.items[0], 0); // which its caller must not see
    buffer_print(&w->before, "%s = %s;\n", changed.name, expression(&inside, changed.type, 1));
    buffer_print(&w->before, "%s result = %s;\nreturn result;\n}\n", made.result->name,
                 initialiser(&inside, made.result, false));
    PUSH(&within->helpers, made);
}

static void define_function(writer *w, const type *argument, buffer *out)
{
    const type *word = number_type(UINT, 1);
    scope within = {.chance = &w->chance};
    PUSH(&within.variables, (variable){"(*argument)", argument, false});
    PUSH(&within.variables, (variable){"own", array_type(word, OWN_WORDS), true});
    PUSH(&within.variables, (variable){"in", array_type(word, INPUT_WORDS), false});
    if (one_in(&w->chance, 2))
        define_table(w, &within);
    if (one_in(&w->chance, 3))
        define_helper(w, &within);
    w->has_barriers = one_in(&w->chance, 25);
    declare_variable(w, &within);
    if (w->has_barriers)
        add_exchange(w, &within);
    declare_variable(w, &within);
    buffer_print(&w->body, "{\n");
    add_statements(w, within, (place){0}, 2 + below(&w->chance, 3));
    buffer_print(&w->body, "}\n");
    if (w->has_barriers)
        add_exchange(w, &within);
    buffer_print(&w->body, "done:\n");
    FOR_EACH (each, within.variables)
        if (each->writable)
            hash_part_of(w, &within, *each);
    buffer_print(out,
                 "\n%sstatic %sulong f%u(global const uint *in, global uint *own, local uint *shared, "
                 "private const %s *argument, uint item, int turns)\n{\nulong h = in[0];\n%sreturn h;\n}\n",
                 buffer_text(w->before), !w->has_barriers && !one_in(&w->chance, 4) ? "__attribute__((noinline)) " : "",
                 w->number, argument->name, w->body.data);
}

// The kernel may change its argument. From source, both PoCLs let work-items share it and would outvote the truth, so
// those builds define OWN_COPY.
static void define_kernel(writer *w, const char *name, const type *argument, const char *calls, buffer *out)
{
    scope within = {.chance = &w->chance};
    PUSH(&within.variables, (variable){"in", array_type(number_type(UINT, 1), INPUT_WORDS), false});
    buffer_print(out, "\nkernel void %s(global const uint *in, global uint *memory, global ulong *out, %s given)\n{\n",
                 name, argument->name);
    buffer_print(
        out, "local uint shared[%d];\nuint item = get_local_id(0);\nint turns = in[0] %% 4 + 2;\nin += %d * item;\n",
        ITEMS, INPUT_WORDS);
    PUSH(&within.variables, (variable){"argument", argument, true});
    variable changed = number_within(&within, within.variables.items[1], 1);
    buffer_print(out, "#ifdef OWN_COPY\n%s argument = given;\n#else\n#define argument given\n#endif\n", argument->name);
    if (one_in(&w->chance, 2))
        buffer_print(out, "%s = %s;\n", changed.name, expression(&within, changed.type, 1));
    buffer_print(out, "%s#undef argument\n}\n", calls);
}

program random_program(uint64_t seed, unsigned functions, int only)
{
    static const char *const options[] = {"", "-g", "", "-cl-std=CL3.0", "", "-g", "", "-cl-opt-disable"};
    dice chance = {seed};
    buffer text = {0}, calls = {0};
    types structs = {0};
    buffer_print(&text, "%s", program_prelude);
    for (unsigned i = 0; i < STRUCTS; i++) {
        const type *made = define_random_struct(&chance, structs, format("s%u", i), &text);
        PUSH(&structs, made);
    }
    const type *argument = structs.items[STRUCTS - 1];
    program made = {.options = options[seed % COUNT(options)], .argument_size = argument->size};
    for (unsigned f = 0; f < functions; f++) {
        writer w = {{roll(&chance)}, structs, .number = f};
        if (only < 0 || f == (unsigned)only) {
            define_function(&w, argument, &text);
            buffer_print(&calls,
                         "out[%u + item] = f%u(in, memory + (%u + item) * %d, shared, &argument, item, turns);\n",
                         f * ITEMS, f, f * ITEMS, OWN_WORDS);
        }
        if ((f + 1) % FUNCTIONS_IN_KERNEL && f + 1 < functions)
            continue;
        w.chance.state = roll(&chance);
        if (calls.size) {
            PUSH(&made.kernels, format("k%u", f / FUNCTIONS_IN_KERNEL));
            define_kernel(&w, made.kernels.items[made.kernels.count - 1], argument, calls.data, &text);
        }
        calls = (buffer){0};
    }
    made.source = text.data;
    return made;
}
