// Random types, laid out as OpenCL C does.
#include "language.h"

enum { WIDEST = 16, LARGEST_MEMBER = 128 };

// SplitMix64.
uint64_t roll(dice *chance)
{
    uint64_t bits = chance->state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

unsigned below(dice *chance, size_t limit)
{
    return limit ? (unsigned)(roll(chance) % limit) : 0;
}

bool one_in(dice *chance, unsigned n)
{
    return below(chance, n) == 0;
}

const type *number_type(scalar element, unsigned width)
{
    static const char *const names[SCALARS] = {"char", "uchar", "short", "ushort", "int",
                                               "uint", "long",  "ulong", "float",  "double"};
    static const size_t sizes[SCALARS] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    static type all[SCALARS][WIDEST + 1];
    type *number = &all[element][width];
    size_t size = sizes[element] * (width == 3 ? 4 : width);
    if (!number->name)
        *number = (type){NUMBER,       width > 1 ? format("%s%u", names[element], width) : names[element],
                         element,      width,
                         .size = size, .alignment = size};
    return number;
}

const type *array_type(const type *element, unsigned length)
{
    type *array = allocate(sizeof *array);
    *array = (type){ARRAY_OF, .length = length, .element = element, .size = length * element->size,
                    .alignment = element->alignment};
    return array;
}

bool is_real(const type *number)
{
    return number->scalar >= FLOAT;
}

const type *random_number_type(dice *chance)
{
    static const unsigned widths[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 8, 16};
    scalar element = below(chance, SCALARS);
    return number_type(element, ANY_OF(chance, widths));
}

const type *random_type(dice *chance, types structs, size_t largest)
{
    for (;;) {
        const type *chosen = structs.count && one_in(chance, 4) ? structs.items[below(chance, structs.count)]
                                                                : random_number_type(chance);
        while (one_in(chance, 4))
            chosen = array_type(chosen, 1 + below(chance, 7));
        if (chosen->size <= largest)
            return chosen;
    }
}

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

const type *define_random_struct(dice *chance, types earlier, const char *name, buffer *out)
{
    type *made = allocate(sizeof *made);
    *made = (type){STRUCT, name, .length = 1 + below(chance, 5), .alignment = 1};
    made->members = allocate(made->length * sizeof(const type *));
    bool packed = one_in(chance, 4);
    buffer_print(out, "typedef struct %s{", packed ? "__attribute__((packed)) " : "");
    for (unsigned i = 0; i < made->length; i++) {
        const type *member = made->members[i] = random_type(chance, earlier, LARGEST_MEMBER);
        size_t alignment = packed ? 1 : member->alignment, asked = one_in(chance, 8) ? 2u << below(chance, 5) : 0;
        buffer_print(out, " %s%s;", declaration(member, format("m%u", i)),
                     asked ? format(" __attribute__((aligned(%zu)))", asked) : "");
        alignment = asked > alignment ? asked : alignment;
        made->size = round_up(made->size, alignment) + member->size;
        made->alignment = alignment > made->alignment ? alignment : made->alignment;
    }
    made->size = round_up(made->size, made->alignment);
    buffer_print(out, " } %s;\n", name);
    return made;
}

const char *declaration(const type *declared, const char *name)
{
    return declared->kind == ARRAY_OF ? declaration(declared->element, format("%s[%u]", name, declared->length))
                                      : format("%s %s", declared->name, name);
}
