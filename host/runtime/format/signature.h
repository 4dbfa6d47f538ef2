// Kernels' signatures: what each argument is, with its type laid out as the device has it.
#ifndef CLB_FORMAT_SIGNATURE_H
#define CLB_FORMAT_SIGNATURE_H

#include "format/record.h"

// These numbers are stored.
enum clb_type_kind { CLB_BUILTIN, CLB_OPAQUE, CLB_ARRAY, CLB_ENUM, CLB_STRUCT, CLB_UNION, CLB_TYPE_KINDS };
enum clb_argument_kind {
    CLB_VALUE,
    CLB_BUFFER,
    CLB_LOCAL,
    CLB_IMAGE,
    CLB_SAMPLER,
    CLB_PIPE,
    CLB_QUEUE,
    CLB_ARGUMENT_KINDS
};

typedef struct clb_enumerator {
    const char *name;
    const char *value; // in decimal, since it may be any signed or unsigned 64-bit number
} clb_enumerator;

typedef struct clb_type {
    uint32_t kind;    // clb_type_kind
    const char *name; // "float4", "image2d_t", or a struct's tag or typedef
    uint64_t size, align;
    uint64_t length;          // of an array
    uint32_t element_count;   // 1 for an array or an enum, else 0
    struct clb_type *element; // what an array holds, or an enum is stored as
    uint32_t member_count;
    struct clb_member *members;
    uint32_t enumerator_count;
    clb_enumerator *enumerators;
    // For a struct or union that a header declares and names, which the host may include too; else empty.
    const char *header;   // the file's name, without its folder
    const char *guard;    // the macro that guards the file; empty if it has none
    const char *spelling; // "struct tag", or the typedef
} clb_type;

typedef struct clb_member {
    const char *name;
    uint64_t offset;
    clb_type type;
} clb_member;

typedef struct clb_argument {
    const char *name;
    uint32_t kind; // clb_argument_kind
    // The answers of clGetKernelArgInfo: CL_KERNEL_ARG_ADDRESS_*, _ACCESS_*, _TYPE_*, and the type as it is written.
    uint32_t address_space, access, qualifiers;
    const char *type_name;
    clb_type type; // of a value, or of what a pointer points to
} clb_argument;

typedef struct clb_signature {
    const char *name;
    uint32_t argument_count;
    clb_argument *arguments;
} clb_signature;

typedef struct clb_variant {
    const char *name; // empty without --variant
    uint32_t kernel_count;
    clb_signature *kernels;
} clb_variant;

// A header that the source read, by which `merge` tells that bundles belong together. Both are hashes, in hexadecimal.
typedef struct clb_header {
    const char *name, *text;
} clb_header;

// All that a bundle's signatures part holds.
typedef struct clb_signatures {
    uint32_t variant_count;
    clb_variant *variants;
    uint32_t header_count;
    clb_header *headers;
} clb_signatures;

extern const clb_field clb_variant_fields[], clb_signatures_fields[];

// Texts point into `bytes`. Fails on a kind that is not one of the above.
bool clb_signatures_parse(clb_signatures *signatures, const void *bytes, size_t size, clb_arena *arena);

// NULL if there is none.
clb_variant *clb_variant_named(const clb_signatures *signatures, const char *name);
clb_signature *clb_signature_named(const clb_variant *variant, const char *kernel);

// How a launch passes it.
clbake_arg_kind clb_launch_kind_of(const clb_argument *argument);

// Whether the kernel promises not to write through this buffer or image.
static inline bool clb_argument_is_read_only(const clb_argument *argument)
{
    return argument->kind == CLB_BUFFER
               ? argument->qualifiers & CL_KERNEL_ARG_TYPE_CONST
               : argument->kind == CLB_IMAGE && argument->access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

#endif
