#include "pipeline/constants.h"

#include "base/hash.h"
#include "model/constants.h"
#include "model/message.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_real(const char *type)
{
    return same(type, "float") || same(type, "double");
}

static bool parse_real(clb_constant *constant, const char *text)
{
    char *end = NULL;
    float narrow = strtof(text, &end);
    double wide = strtod(text, NULL);
    bool is_float = same(constant->type, "float");
    constant->bits = is_float ? clb_scalar_bits(&narrow, sizeof narrow) : clb_scalar_bits(&wide, sizeof wide);
    return end > text && (!*end || (is_float && same(end, "f"))) && (is_float ? isfinite(narrow) : isfinite(wide));
}

static bool parse_integer(clb_constant *constant, const char *text)
{
    uint64_t all = UINT64_MAX >> (64 - 8 * clb_scalar_size(constant->type));
    bool is_signed = *constant->type != 'u', negative = *text == '-';
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(text + negative, &end, 0);
    constant->bits = (negative ? 0 - magnitude : magnitude) & all;
    return isdigit((unsigned char)text[negative]) && !*end && !errno && (is_signed || !negative) &&
           magnitude <= (is_signed ? all / 2 + negative : all);
}

void request_add_constant(request *asked, const char *text)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    const char *equals = strchr(text, '=');
    if (!length || isdigit((unsigned char)*text) || text[length] != ':' || !equals)
        usage_error("--constant takes NAME:TYPE=DEFAULT, like WIDTH:int=1024; it was given '%s'", text);
    const char *type = text + length + 1;
    clb_constant fresh = {format("%.*s", (int)length, text), format("%.*s", (int)(equals - type), type), 0};
    if (!clb_scalar_size(fresh.type))
        usage_error("constant %s has the type '%s'; the types are char, short, int, long, the same with u, float and "
                    "double",
                    fresh.name, fresh.type);
    if (!(is_real(fresh.type) ? parse_real : parse_integer)(&fresh, equals + 1))
        usage_error("constant %s has the default '%s', which is not a number that %s holds", fresh.name, equals + 1,
                    fresh.type);
    FOR_EACH (known, asked->constants)
        if (same(known->name, fresh.name))
            usage_error("constant %s is given twice", fresh.name);
    FOR_EACH (chosen, asked->variants)
        FOR_EACH (option, chosen->options.front_end) {
            const char *rest = after(*option, format("-D%s", fresh.name));
            if (rest && (!*rest || *rest == '='))
                usage_error("%s is given by both -D and --constant", fresh.name);
        }
    if (asked->constants.count == MOST_CONSTANTS)
        usage_error("a bundle holds at most %d constants", MOST_CONSTANTS);
    PUSH(&asked->constants, fresh);
}

const char *constant_default_text(const clb_constant *constant)
{
    size_t size = clb_scalar_size(constant->type);
    if (is_real(constant->type)) {
        float narrow = 0;
        double wide = 0;
        clb_scalar_from_bits(size == sizeof narrow ? (void *)&narrow : &wide, size, constant->bits);
        return size == sizeof narrow ? format("%.9g", narrow) : format("%.17g", wide);
    }
    uint64_t sign = size && *constant->type != 'u' ? constant->bits & (uint64_t)1 << (8 * size - 1) : 0;
    return format("%s%llu", sign ? "-" : "", (unsigned long long)(sign ? 2 * sign - constant->bits : constant->bits));
}

const char *constant_macros(const request *asked, constant_origin origin)
{
    buffer text = {0};
    if (asked->constants.count && origin == FROM_CALL)
        buffer_print(&text, "ulong " CONSTANT_FUNCTION "(uint) __attribute__((const));\n");
    for (uint32_t i = 0; i < asked->constants.count; i++) {
        const clb_constant *each = &asked->constants.items[i];
        uint64_t literal = origin == FROM_MARKER ? constant_marker(i) : each->bits;
        const char *bits = origin == FROM_CALL ? format(CONSTANT_FUNCTION "(%u)", i)
                                               : format("0x%016llxUL", (unsigned long long)literal);
        if (is_real(each->type))
            buffer_print(&text, "#define %s as_%s((%s)%s)\n", each->name, each->type,
                         same(each->type, "float") ? "uint" : "ulong", bits);
        else
            buffer_print(&text, "#define %s ((%s)%s)\n", each->name, each->type, bits);
    }
    return buffer_text(text);
}

static void add_site(const request *asked, clb_image *image, buffer code, clb_site site, uint64_t found)
{
    if (found - constant_marker(0) >= asked->constants.count)
        return;
    site.constant = (uint32_t)(found - constant_marker(0));
    if (clb_fill_site(&site, asked->constants.items[site.constant].bits, (unsigned char *)code.data, code.size))
        (void)APPEND(image->sites, image->site_count, site);
}

// Bitcode is packed bit by bit, so a marker can start anywhere in a byte.
static void find_in_part(const request *asked, clb_image *image, clb_part *part, uint32_t module)
{
    enum { SIZE = sizeof(uint64_t), DIGITS = 16 };
    buffer code = buffer_copy(part->data, part->size);
    const unsigned char *bytes = part->data;
    for (size_t at = 0; at + SIZE <= code.size; at++) {
        uint64_t low = clb_get_le(bytes + at, SIZE), high = at + SIZE < code.size ? bytes[at + SIZE] : 0;
        for (unsigned shift = 0; shift < 8; shift++)
            add_site(asked, image, code, (clb_site){.module = module, .offset = 8 * at + shift},
                     low >> shift | (shift ? high << (64 - shift) : 0));
        if (at + 2 + DIGITS <= code.size && bytes[at] == '0' && bytes[at + 1] == 'x') {
            char digits[DIGITS + 1] = "";
            add_site(asked, image, code, (clb_site){.module = module, .offset = 8 * (at + 2), .is_text = true},
                     strtoull(memcpy(digits, bytes + at + 2, DIGITS), NULL, 16));
        }
    }
    *part = part_of(code);
}

void find_constant_sites(const request *asked, clb_image *image)
{
    image->constants_open = true;
    find_in_part(asked, image, &image->part, 0);
    for (uint32_t m = 0; m < image->module_count; m++)
        find_in_part(asked, image, &image->modules[m].part, m + 1);
}
