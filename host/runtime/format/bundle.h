// The bundle format (docs/bundle-format.md) and its one reader.
#ifndef CLB_BUNDLE_H
#define CLB_BUNDLE_H

#include "format/constants.h"
#include "format/facts.h"
#include "format/form.h"
#include "format/signature.h"

#include <stdio.h>

#define CLB_MAGIC "\211CLB\r\n\032\n"
enum {
    CLB_FORMAT_VERSION = 2,
    CLB_MAGIC_SIZE = 8,
    CLB_VERSION_AT = 8,
    CLB_INDEX_SIZE_AT = 12,
    CLB_TOTAL_SIZE_AT = 16,
    CLB_CHECKSUM_AT = 24,
    CLB_HEADER_SIZE = 32,
    CLB_LARGEST_INDEX = 64 << 20,
};

// What the compiler saw of a kernel, for people and for choosing among equals. No result may depend on a hint.
typedef struct clb_hints {
    uint64_t local_bytes;      // of the local arrays that it declares
    uint32_t required_size[3]; // zero unless it has reqd_work_group_size
} clb_hints;

typedef struct clb_kernel_entry {
    const char *name;
    const char *omitted; // why the image lacks this kernel; empty if it has it
    clb_facts facts;
    clb_hints hints;
    uint32_t module; // counts from 1 in the image's modules; 0 if only the whole program holds the kernel
} clb_kernel_entry;

// Some of an image's kernels, which a driver can load without the rest. Kernels that share a program-scope variable
// are in one module.
typedef struct clb_module {
    clb_part part;
    clb_form form; // if it holds a fast form instead
} clb_module;

// The program in one kind of code, for one class of devices.
typedef struct clb_image {
    const char *kind, *variant;
    const char *features; // each needed, or after "!" needed to be absent; separated by spaces
    const char *options;  // for clBuildProgram
    const char *driver;   // the identity that a native image was made by
    const char *producer;
    const char *architecture; // such as "sm_90"; empty where the kind has none
    uint32_t address_bits;    // 0: any
    uint32_t little_endian;
    uint32_t opencl_from, opencl_below; // as in __OPENCL_VERSION__; 0: no bound
    uint32_t format_version;            // by kind: SPIR-V 1.2 is 12, LLVM 15 is 15
    clb_part part;                      // the whole program: every kernel, in one piece
    uint32_t kernel_count;
    clb_kernel_entry *kernels;
    uint32_t module_count;
    clb_module *modules;
    uint32_t constants_open; // 0 if the bundle's constants are compiled in at their defaults
    uint32_t site_count;
    clb_site *sites;
} clb_image;

typedef struct clb_bundle {
    const char *name;
    uint64_t source_id; // equal for bundles of the same source and options
    clb_part signatures;
    uint32_t image_count;
    clb_image *images;
    uint32_t constant_count;
    clb_constant *constants;
    uint32_t recipe_count; // one for each variant
    clb_recipe *recipes;

    // Set by the reader.
    unsigned version;
    uint64_t size;
    clb_arena arena; // holds the index, its texts and its lists
    const unsigned char *memory;
    FILE *file;
} clb_bundle;

extern const clb_field clb_bundle_fields[], clb_kernel_fields[], clb_module_fields[];

uint64_t clb_index_checksum(const unsigned char *header, const void *index, size_t index_size);

// Reads the header and the index, and nothing else. Close the bundle whether or not this succeeds.
bool clb_bundle_open(clb_bundle *bundle, const clbake_bundle *where, clbake_error *err);
// The same, with the index in memory from `lender` (see clb_arena), where it outlasts the closing.
bool clb_bundle_open_in(clb_bundle *bundle, const clbake_bundle *where, void *(*lender)(size_t), clbake_error *err);
void clb_bundle_close(clb_bundle *bundle);

// A checked copy of a part, aligned and followed by a zero byte, for the caller to free.
unsigned char *clb_bundle_read(const clb_bundle *bundle, const clb_part *part, clbake_error *err);

// Copies a part's bytes into the bundle's own memory. After clb_bundle_detach, only such parts can be read.
bool clb_bundle_keep(clb_bundle *bundle, clb_part *part, clbake_error *err);
// Lets go of the file or the memory that the bundle was opened from.
void clb_bundle_detach(clb_bundle *bundle);

// They last as long as the bundle. Those of format 1 are JSON, which only the command reads: here it has none.
bool clb_bundle_signatures(clb_bundle *bundle, clb_signatures *signatures, clbake_error *err);

const clb_kernel_entry *clb_image_kernel(const clb_image *image, const char *name);

#endif
