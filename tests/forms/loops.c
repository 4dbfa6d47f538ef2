#include "loops.h"

#include <string.h>

enum { MARGIN = 4 * LONGEST_ROW }; // inputs are read from here on, so that an index may be negative

typedef struct writing {
    dice *chance;
    const loop_kernel *kernel;
    buffer text;
    scope scope;
    const char *counter, *cell;
    unsigned function, loops_left;
    bool vectorises; // only operations that have vector forms, and neighbouring accesses
    bool wild;       // also branches on data
} writing;

// In a pattern, K is the innermost loop's counter.
static const char *with_counter(const writing *out, const char *pattern)
{
    buffer text = {0};
    for (; *pattern; pattern++)
        buffer_print(&text, "%s", *pattern == 'K' ? out->counter : (char[]){*pattern, 0});
    return text.data;
}

static const char *random_load(const writing *out, const type **loaded)
{
    enum { NEIGHBOURING = 8, NEIGHBOURING_BUT_AT_EDGES = 13 };
    static const char *const indices[] = {
        "x",
        "y * n + x",
        "K * n + x",
        "x + K",
        "y * n + K",
        "K",
        "(y + 1) * n + x - 1",
        "(z * m + y) * n + x + 2",
        "y * n + clamp((int)x + K - 3, 0, n - 1)",
        "(x + K + n - 1) % n",
        "min((int)x + 1, n - 1) + K * n",
        "((int)x < 2 ? 0 : (int)x - 2)",
        "(y * n + x) / (n + 1)",
        "x * n + K",
        "x * n + y",
        "2 * x + 1",
        "n - 1 - x",
        "x * 4 + K",
        "(x * 7 + K) & 63",
        "mad24((int)y, n, (int)x)",
        "(int)x - K - 1",
        "x / 3",
    };
    bool is_a = one_in(out->chance, 2);
    *loaded = is_a ? out->kernel->a : out->kernel->b;
    size_t choices = !out->vectorises ? COUNT(indices) : out->function ? NEIGHBOURING : NEIGHBOURING_BUT_AT_EDGES;
    const char *index = indices[below(out->chance, choices)];
    return format("%s[%d + %s]", is_a ? "a" : "b", MARGIN, with_counter(out, index));
}

static const char *own_cell(const writing *out, const char *name)
{
    unsigned number = out->function * CELLS_OF_FUNCTION + below(out->chance, CELLS_OF_FUNCTION);
    return format("%s[%s %u]", name, out->cell, number);
}

static const char *leaf(const writing *out, const type *wanted)
{
    const type *found = out->kernel->out;
    const char *text = NULL;
    switch (below(out->chance, 8)) {
    case 0: return literal(out->chance, wanted);
    case 1: text = own_cell(out, one_in(out->chance, 2) ? "own_in" : "out"); break;
    case 2: return format("(%s)(%s)", wanted->name, with_counter(out, one_in(out->chance, 2) ? "x + K" : "y"));
    case 3: {
        variable known = out->scope.variables.items[below(out->chance, out->scope.variables.count)];
        text = known.name;
        found = known.type;
        break;
    }
    default: text = random_load(out, &found);
    }
    // A real becomes an integer only by a comparison, which is defined for all of them.
    return format(is_real(found) && !is_real(wanted) ? "(%s)(%s > 0.25f)" : "(%s)%s", wanted->name, text);
}

// The patterns are those in which compilers may round as they please.
static const char *arithmetic(const writing *out, const type *wanted, int depth)
{
    enum { EXACT = 11 };
    static const char *const of_reals[] = {
        "@ * @ + @",
        "@ - @ * @",
        "@ * @ - @ * @",
        "@ + @",
        "@ * @",
        "@ / (fabs(@) + 1)",
        "sqrt(fabs(@))",
        "fmax(@, @)",
        "mad(@, @, @)",
        "@ < @ ? @ : @",
        "-@ * s",
        "exp(-fabs(@)) * @",
        "rsqrt(fabs(@) + 1) + @",
        "sin(@)",
    };
    static const char *const of_integers[] = {
        "(uint)@ * (uint)@ + (uint)@", "(uint)@ - (uint)@", "min(@, @)", "@ ^ @ >> 3",
        "@ / ((@ & 7) + 1)",           "@ > @ ? @ : @"};
    if (depth <= 0)
        return leaf(out, wanted);
    const char *pattern = is_real(wanted) ? of_reals[below(out->chance, out->vectorises ? EXACT : COUNT(of_reals))]
                                          : ANY_OF(out->chance, of_integers);
    buffer text = {0};
    for (; *pattern; pattern++)
        buffer_print(&text, "%s",
                     *pattern == '@' ? arithmetic(out, wanted, depth - 1 - (int)below(out->chance, 3))
                                     : (char[]){*pattern, 0});
    return format("(%s)(%s)", wanted->name, text.data);
}

static const char *value(const writing *out, const type *wanted)
{
    if (!out->vectorises && one_in(out->chance, 8))
        return expression(&out->scope, wanted, 2);
    return arithmetic(out, wanted, 1 + one_in(out->chance, 4));
}

static const char *test(const writing *out)
{
    static const char *const of_ids[] = {"x > 0", "(int)x + K < n - 2", "(int)x != K", "y < 5 && x > 3",  "K & 1",
                                         "m > 9", "(int)y >= K",        "x == y",      "x < 7 || y == 2", "x + y < 40"};
    if (out->wild && one_in(out->chance, 2))
        return one_in(out->chance, 3) ? "(x ^ y) & 1" : format("%s > 0.5f", leaf(out, number_type(FLOAT, 1)));
    return with_counter(out, ANY_OF(out->chance, of_ids));
}

static void write_statements(writing *out, unsigned count, int depth, bool in_loop);

static void write_loop(writing *out, int depth, bool in_loop)
{
    enum { SHORT_LOOPS = 4 };
    static const char *const heads[] = {
        "int K = 0; K < 3; K++",     "int K = -1; K <= 1; K++", "int K = 0; K <= (int)y; K++",
        "int K = 0; K < m / 8; K++", "int K = 0; K < m; K++",   "int K = 0; K < m; K++",
        "int K = 0; K < m; K++",     "int K = m; K > 0; K--",   "int K = 1; K < m; K += 3",
        "int K = x / 4; K < m; K++", "int K = 0; K < 40; K++",
    };
    const char *outer = out->counter;
    out->counter = format("k%u", out->loops_left--);
    buffer_print(&out->text, "for (%s) {\n",
                 with_counter(out, heads[below(out->chance, in_loop ? SHORT_LOOPS : COUNT(heads))]));
    write_statements(out, 1 + below(out->chance, 2), depth - 1, true);
    buffer_print(&out->text, "}\n");
    out->counter = outer;
}

static void write_assignment(writing *out)
{
    variable target = {own_cell(out, "out"), out->kernel->out, true};
    if (!one_in(out->chance, 3))
        target = out->scope.variables.items[below(out->chance, out->scope.variables.count)];
    const char *how = one_in(out->chance, 4) ? "=" : is_real(target.type) ? "+=" : "^=";
    buffer_print(&out->text, "%s %s %s;\n", target.name, how, value(out, target.type));
}

static void write_statements(writing *out, unsigned count, int depth, bool in_loop)
{
    while (count--) {
        unsigned kind = depth > 0 ? below(out->chance, 12) : 11;
        if (kind < (in_loop ? 1 : 7) && out->loops_left) {
            write_loop(out, depth, in_loop);
        } else if (kind == 7 || kind == 8) {
            buffer_print(&out->text, "if (%s) {\n", test(out));
            write_statements(out, 1, depth - 1, in_loop);
            if (in_loop && one_in(out->chance, 4))
                buffer_print(&out->text, one_in(out->chance, 2) ? "break;\n" : "continue;\n");
            buffer_print(&out->text, "} else {\n");
            write_statements(out, below(out->chance, 2), 0, in_loop);
            buffer_print(&out->text, "}\n");
        } else {
            write_assignment(out);
        }
    }
}

static const type *random_scalar(dice *chance)
{
    static const scalar common[] = {FLOAT, FLOAT, FLOAT, DOUBLE, DOUBLE, INT, UINT, UCHAR, SHORT, ULONG};
    return number_type(ANY_OF(chance, common), 1);
}

static void write_function(writing *out, bool has_loops)
{
    out->scope = (scope){.chance = out->chance};
    out->loops_left = has_loops ? 1 + below(out->chance, 2) : 0;
    buffer_print(&out->text, "{\n");
    for (unsigned i = 0, count = 1 + below(out->chance, 2); i < count; i++) {
        variable fresh = {format("v%u", i), i ? random_scalar(out->chance) : out->kernel->out, true};
        buffer_print(&out->text, "%s %s = %s;\n", fresh.type->name, fresh.name,
                     i ? leaf(out, fresh.type) : literal(out->chance, fresh.type));
        PUSH(&out->scope.variables, fresh);
    }
    write_statements(out, 1 + below(out->chance, 2), 3, false);
    const char *result = arithmetic(out, out->kernel->out, 1);
    buffer_print(&out->text, "%s = v0 %s %s;\n}\n", own_cell(out, "out"), is_real(out->kernel->out) ? "+" : "^",
                 result);
}

static void write_ids(writing *out)
{
    static const char *const index_types[] = {"int", "int", "uint", "size_t", "long"};
    static const char *const guards[] = {"", "", "if (x >= n - 3) return;", "if (x < 1 || y > 9) return;",
                                         "if (x + 1 == get_global_offset(0) + get_global_size(0)) return;"};
    const loop_kernel *kernel = out->kernel;
    const char *const ids[] = {"get_global_id(0)", "get_global_id(1)", "get_global_id(2)"};
    const char *index_type = ANY_OF(out->chance, index_types);
    buffer_print(&out->text, "%s x = %s, y = %s, z = %s;\n%s\n", index_type, ids[kernel->transposed],
                 kernel->dimensions > 1 ? ids[!kernel->transposed] : "0", kernel->dimensions > 2 ? ids[2] : "0",
                 ANY_OF(out->chance, guards));
    const char *item = format("((z * %d + y) * n + x)", MOST_ROWS);
    out->cell = out->vectorises || !one_in(out->chance, 4)
                    ? format("%s + %d *", item, MOST_ITEMS)
                    : format("%s * %d +", item, FUNCTIONS_IN_KERNEL * CELLS_OF_FUNCTION);
}

loop_kernel random_loop_kernel(uint64_t seed)
{
    dice chance = {seed};
    loop_kernel made = {.out = random_scalar(&chance)};
    made.a = one_in(&chance, 2) ? made.out : random_scalar(&chance);
    made.b = one_in(&chance, 2) ? made.a : random_scalar(&chance);
    made.dimensions = one_in(&chance, 8) ? 3 : 1 + below(&chance, 2);
    made.transposed = made.dimensions > 1 && one_in(&chance, 4);
    bool has_loops = !one_in(&chance, 4);
    writing out = {&chance, &made, .counter = "1"};
    out.vectorises = !has_loops || one_in(&chance, 2);
    out.wild = one_in(&chance, 8);
    buffer_print(&out.text,
                 "kernel void k%llu(global const %s *a, global const %s *b, global const %s *own_in, global %s *out, "
                 "int n, int m, float s)\n{\n",
                 (unsigned long long)seed, made.a->name, made.b->name, made.out->name, made.out->name);
    write_ids(&out);
    for (; out.function < FUNCTIONS_IN_KERNEL; out.function++)
        write_function(&out, has_loops);
    buffer_print(&out.text, "}\n");
    made.source = out.text.data;
    return made;
}
