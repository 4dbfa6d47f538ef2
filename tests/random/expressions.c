// Random expressions. Signed arithmetic goes through unsigned types, divisors are positive, and reals become integers
// only by saturating, so that none is undefined.
#include "language.h"

#include <string.h>

const char program_prelude[] =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#pragma OPENCL FP_CONTRACT OFF\n"
    "#define FOLD static __attribute__((overloadable)) ulong fold\n"
    "#define HALVES(T, low, high) FOLD(T x) { return fold(x.low) * 31 + fold(x.high); }\n"
    "#define FOLDS(T, bits) FOLD(T x) { return bits; } HALVES(T##2, x, y) HALVES(T##3, xy, z) HALVES(T##4, lo, hi) \\\n"
    "    HALVES(T##8, even, odd) HALVES(T##16, lo, hi)\n"
    "FOLDS(char, x) FOLDS(uchar, x) FOLDS(short, x) FOLDS(ushort, x) FOLDS(int, x) FOLDS(uint, x) FOLDS(long, x)\n"
    "FOLDS(ulong, x) FOLDS(float, x < 0 || x > 0 ? as_uint(x) : x == 0) FOLDS(double, x < 0 || x > 0 ? as_ulong(x) : x "
    "== 0)\n";

// In a pattern, these stand for a new expression each time:
//   $x  of the wanted type      $m  of the signed integers of its shape      $b  a condition
//   $i  of other integers       $r  of other reals                           $y  of one other type throughout
// and these for words:
//   $T  the type     $E  its element     $R  a rounding mode, or none
//   $C  a conversion to it     $V  a cast to unsigned integers that are not promoted     $A  a cast back
typedef struct patterns {
    const char *const *all;
    size_t count, operators; // those that call no builtin come first
} patterns;

static const char *const integer_patterns[] = {
    "$A($V($x) + $V($x))",
    "$A($V($x) - $V($x))",
    "$A($V($x) * $V($x))",
    "$A($V($x) << $V($x))",
    "$A($x >> $x)",
    "$A($x & $x)",
    "$A($x | $x)",
    "$A($x ^ $x)",
    "$A(~$x)",
    "$A($x / $A(($x & ($E)63) + ($E)1))",
    "$A($x % $A(($x & ($E)63) + ($E)2))",
    "$A($b ? $x : $x)",
    "$A($m ? $x : $x)",
    "$C($i)",
    "$C($y < $y)",
    "$C($y != $y)",
    "$A($V($x) + $V($x))",
    "$A($x ^ $x)",
    "convert_$T_sat($i)",
    "convert_$T_sat$R($r)",
    "convert_$T_sat$R($r)",
    "min($x, $x)",
    "max($x, $x)",
    "clamp($x, ($T)3, ($T)99)",
    "$A(abs_diff($x, $x))",
    "add_sat($x, $x)",
    "sub_sat($x, $x)",
    "hadd($x, $x)",
    "rotate($x, $x)",
    "clz($x)",
    "popcount($x)",
    "mul_hi($x, $x)",
    "bitselect($x, $x, $x)",
    "select($x, $x, $m)",
};
static const char *const real_patterns[] = {
    "($x + $x)",
    "($x - $x)",
    "($x * $x)",
    "($x * $x + $x)",
    "(-$x)",
    "($b ? $x : $x)",
    "$C($i)",
    "$C($r)",
    "convert_$T$R($i)",
    "convert_$T$R($r)",
    "fabs($x)",
    "fmin($x, $x)",
    "fmax($x, $x)",
    "floor($x)",
    "rint($x)",
    "fma($x, $x, $x)",
    "select($x, $x, $m)",
};
static const patterns for_integers = {integer_patterns, COUNT(integer_patterns), 18},
                      for_reals = {real_patterns, COUNT(real_patterns), 8};

static const char *scalar_literal(dice *chance, const type *number)
{
    static const uint64_t edges[] = {0, 1, 0x7F, 0x80, 0xFF, 0x8000, 0x7FFFFFFF, 0x80000000, ~0ull, ~0ull >> 1};
    if (is_real(number))
        return format("(%.3f%s)", ((int)below(chance, 4001) - 2000) / 8.0, number->scalar == FLOAT ? "f" : "");
    uint64_t bits = one_in(chance, 4) ? ANY_OF(chance, edges) : one_in(chance, 2) ? below(chance, 100) : roll(chance);
    return format("(%s)0x%llxUL", number->name, (unsigned long long)(bits & ~0ull >> (64 - 8 * number->size)));
}

const char *literal(dice *chance, const type *number)
{
    const type *element = number_type(number->scalar, 1);
    if (number == element)
        return scalar_literal(chance, number);
    strings parts = {0};
    for (unsigned left = one_in(chance, 4) ? 1 : number->length; left; left--)
        PUSH(&parts, scalar_literal(chance, element));
    return format("((%s)(%s))", number->name, strings_join(parts, ", "));
}

static const char *swizzle(dice *chance, const char *vector, unsigned from, unsigned to)
{
    buffer text = {0};
    buffer_print(&text, "(%s).s", vector);
    while (to--)
        buffer_print(&text, "%x", below(chance, from));
    return text.data;
}

static const char *converted(const scope *within, variable value, const type *wanted)
{
    const char *text = value.name;
    unsigned width = value.type->length == 1 ? 1 : wanted->length;
    if (width != value.type->length)
        text = swizzle(within->chance, text, value.type->length, width);
    const char *name = number_type(wanted->scalar, width)->name;
    if (is_real(value.type) && !is_real(wanted))
        text = format("convert_%s_sat(%s)", name, text);
    else if (value.type->scalar != wanted->scalar)
        text = format(width == 1 ? "(%s)(%s)" : "convert_%s(%s)", name, text);
    return width == wanted->length ? text : format("((%s)(%s))", wanted->name, text);
}

const char *index_below(const scope *within, unsigned limit, int depth)
{
    if (depth < 0 || limit == 1 || one_in(within->chance, 3))
        return format("%u", below(within->chance, limit));
    return format("%s %% %u", expression(within, number_type(UINT, 1), depth - 1), limit);
}

variable number_within(const scope *within, variable whole, int depth)
{
    while (whole.type->kind != NUMBER)
        if (whole.type->kind == ARRAY_OF) {
            whole.name = format("%s[%s]", whole.name, index_below(within, whole.type->length, depth));
            whole.type = whole.type->element;
        } else {
            unsigned member = below(within->chance, whole.type->length);
            whole.name = format("%s.m%u", whole.name, member);
            whole.type = whole.type->members[member];
        }
    return whole;
}

static const char *operand(const scope *within, const type *wanted, int depth)
{
    size_t count = within->variables.count;
    if (!count || one_in(within->chance, 6))
        return literal(within->chance, wanted);
    // The later of two, since what was computed last would otherwise seldom be used.
    unsigned a = below(within->chance, count), b = below(within->chance, count);
    return converted(within, number_within(within, within->variables.items[a > b ? a : b], depth), wanted);
}

static const type *integers_like(const type *number, bool is_signed)
{
    scalar element = number->scalar == FLOAT ? INT : number->scalar == DOUBLE ? LONG : number->scalar & ~1u;
    return number_type(element + !is_signed, number->length);
}

static const char *word_for(dice *chance, char letter, const type *wanted)
{
    static const char *const modes[] = {"", "_rte", "_rtz", "_rtp", "_rtn"};
    bool is_scalar = wanted->length == 1;
    switch (letter) {
    case 'T': return wanted->name;
    case 'E': return number_type(wanted->scalar, 1)->name;
    case 'R': return ANY_OF(chance, modes);
    case 'C': return format(is_scalar ? "(%s)" : "convert_%s", wanted->name);
    case 'A': return format(is_scalar ? "(%s)" : "as_%s", wanted->name);
    default:
        return !is_scalar          ? format("as_%s", integers_like(wanted, false)->name)
               : wanted->size == 8 ? "(ulong)"
                                   : "(uint)";
    }
}

static const char *filled_in(const scope *within, const char *pattern, const type *wanted, int depth)
{
    dice *chance = within->chance;
    const type *other = number_type(below(chance, SCALARS), wanted->length);
    buffer text = {0};
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 2) {
        buffer_add(&text, pattern, (size_t)(mark - pattern));
        char letter = mark[1];
        const type *part = letter == 'x'   ? wanted
                           : letter == 'y' ? other
                           : letter == 'm' ? integers_like(wanted, true)
                           : letter == 'i' ? number_type(below(chance, FLOAT), wanted->length)
                           : letter == 'r' ? number_type(FLOAT + below(chance, 2), wanted->length)
                                           : NULL;
        buffer_print(&text, "%s",
                     part            ? expression(within, part, depth - 1)
                     : letter == 'b' ? condition(within, depth - 1)
                                     : word_for(chance, letter, wanted));
    }
    buffer_print(&text, "%s", pattern);
    return text.data;
}

static const char *joined_from_parts(const scope *within, const type *vector, int depth)
{
    static const unsigned widths[] = {1, 2, 3, 4, 8};
    strings parts = {0};
    for (unsigned left = vector->length; left;) {
        unsigned width = ANY_OF(within->chance, widths);
        if (width <= left && width < vector->length && width * 8 >= left) {
            PUSH(&parts, expression(within, number_type(vector->scalar, width), depth - 2));
            left -= width;
        }
    }
    return format("((%s)(%s))", vector->name, strings_join(parts, ", "));
}

// The same bytes as integers of another size; NULL if there are none such. A 3-vector's padding is undefined.
static const char *recast(const scope *within, const type *wanted, int depth)
{
    const type *element = number_type(below(within->chance, FLOAT), 1);
    size_t width = wanted->size / element->size;
    if (is_real(wanted) || wanted->length == 3 || !width || width > 16)
        return NULL;
    return format("as_%s(%s)", wanted->name, expression(within, number_type(element->scalar, width), depth - 1));
}

static const char *call_of_helper(const scope *within, const type *wanted, int depth)
{
    const helper *called = &within->helpers.items[below(within->chance, within->helpers.count)];
    strings arguments = {0};
    FOR_EACH (parameter, called->parameters) {
        const char *argument = NULL;
        FOR_EACH (each, within->variables)
            argument = each->type == *parameter ? each->name : argument;
        if ((*parameter)->kind == NUMBER)
            argument = expression(within, *parameter, depth - 2);
        PUSH(&arguments,
             argument ? argument : format("(%s)%s", (*parameter)->name, initialiser(within, *parameter, true)));
    }
    variable result = {format("%s(%s)", called->name, strings_join(arguments, ", ")), called->result, false};
    return converted(within, number_within(within, result, -1), wanted);
}

const char *expression(const scope *within, const type *number, int depth)
{
    dice *chance = within->chance;
    if (depth <= 0 || one_in(chance, 6))
        return operand(within, number, depth);
    const char *special = NULL;
    switch (below(chance, 12)) {
    case 0: special = number->length > 1 ? joined_from_parts(within, number, depth) : NULL; break;
    case 1: special = recast(within, number, depth); break;
    case 2: special = within->helpers.count ? call_of_helper(within, number, depth) : NULL; break;
    default: break;
    }
    if (special)
        return special;
    const patterns *choice = is_real(number) ? &for_reals : &for_integers;
    size_t count = within->without_builtins || one_in(chance, 3) ? choice->operators : choice->count;
    return filled_in(within, choice->all[below(chance, count)], number, depth);
}

const char *condition(const scope *within, int depth)
{
    static const char *const of_scalars[] = {"($y < $y)",  "($y >= $y)", "($x & 1)", "($x & 4)",
                                             "($b && $b)", "($b || $b)", "(!$b)"};
    static const char *const of_vectors[] = {"any($y > $y)", "all($y <= $y)"};
    enum { PLAIN_TESTS = 4 };
    dice *chance = within->chance;
    if (!within->without_builtins && one_in(chance, 10)) {
        const type *shape = number_type(INT, 2 + below(chance, 3));
        return filled_in(within, ANY_OF(chance, of_vectors), shape, depth);
    }
    return filled_in(within, of_scalars[below(chance, depth > 0 ? COUNT(of_scalars) : PLAIN_TESTS)],
                     number_type(UINT, 1), depth);
}

const char *initialiser(const scope *within, const type *initialised, bool constant)
{
    dice *chance = within->chance;
    if (initialised->kind == NUMBER)
        return constant ? literal(chance, initialised) : expression(within, initialised, 0);
    strings parts = {0};
    unsigned count = one_in(chance, 5) ? 1 + below(chance, initialised->length) : initialised->length;
    for (unsigned i = 0; i < count; i++)
        PUSH(&parts, initialiser(within, initialised->kind == STRUCT ? initialised->members[i] : initialised->element,
                                 constant || (i && !one_in(chance, 3))));
    return format("{%s}", strings_join(parts, ", "));
}
