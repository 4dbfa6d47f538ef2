// The bundle format (docs/bundle-format.md) and its one reader.
#ifndef CLB_BUNDLE_H
#define CLB_BUNDLE_H

#include "base/error.h"

#include <stdio.h>

#define CLB_MAGIC "\211CLB\r\n\032\n"
enum {
    CLB_FORMAT_VERSION = 1,
    CLB_MAGIC_SIZE = 8,
    CLB_VERSION_AT = 8,
    CLB_INDEX_SIZE_AT = 12,
    CLB_TOTAL_SIZE_AT = 16,
    CLB_CHECKSUM_AT = 24,
    CLB_HEADER_SIZE = 32,
    CLB_LARGEST_INDEX = 64 << 20,
};

// What the compiler has proved about a kernel. Zero promises nothing.
enum clb_kernel_flags {
    CLB_SPLITTABLE = 1,      // of the work-item functions it calls get_global_id alone; no barrier, no local memory
    CLB_NO_LOCAL_ARRAYS = 2, // declares no local memory
    CLB_NO_GROUP_ID = 4,     // does not depend on how many work-groups there are
    CLB_NO_SIDE_EFFECTS = 8, // writes only through its arguments: no printf, no program-scope variable
};

// The 4 bits of the flags from here, unless 0: the kernel's local arrays have room for groups of 2 to that power.
enum { CLB_GROUP_BOUND_SHIFT = 8 };

static inline size_t clb_group_bound(uint32_t flags)
{
    unsigned power = flags >> CLB_GROUP_BOUND_SHIFT & 15;
    return power ? (size_t)1 << power : SIZE_MAX;
}

typedef struct clb_kernel_entry {
    const char *name;
    const char *omitted; // why the image lacks this kernel; empty if it has it
    uint32_t flags;
} clb_kernel_entry;

typedef struct clb_part {
    uint64_t size, checksum;
    uint64_t offset;  // set by the reader
    const void *data; // given to the writer
} clb_part;

typedef struct clb_image {
    const char *kind, *variant;
    const char *features; // each needed, or after "!" needed to be absent; separated by spaces
    const char *options;  // for clBuildProgram
    const char *driver;   // the identity that a native image was made by
    const char *producer;
    uint32_t address_bits; // 0: any
    uint32_t little_endian;
    uint32_t opencl_from, opencl_below; // as in __OPENCL_VERSION__; 0: no bound
    uint32_t format_version;            // by kind: SPIR-V 1.2 is 12, LLVM 15 is 15, sm_90 is 90
    clb_part part;
    uint32_t kernel_count;
    clb_kernel_entry *kernels;
} clb_image;

typedef struct clb_bundle {
    const char *name;
    uint64_t source_id;  // equal for bundles of the same source and options
    clb_part signatures; // JSON, for the tool
    uint32_t image_count;
    clb_image *images;

    uint64_t size;
    unsigned char *index; // the strings point into this
    const unsigned char *memory;
    FILE *file;
} clb_bundle;

// The index's records, field by field, for the reader and the writer. Each list ends with CLB_END.
typedef struct clb_field {
    enum { CLB_END, CLB_TEXT, CLB_U32, CLB_U64 } type;
    size_t offset;
} clb_field;
extern const clb_field clb_bundle_fields[], clb_image_fields[], clb_kernel_fields[];

uint64_t clb_index_checksum(const unsigned char *header, const void *index, size_t index_size);

// Reads the header and the index, and nothing else. Close the bundle whether or not this succeeds.
bool clb_bundle_open(clb_bundle *bundle, const clbake_bundle *where, clbake_error *err);
void clb_bundle_close(clb_bundle *bundle);

// A checked copy of a part, aligned and followed by a zero byte, for the caller to free.
unsigned char *clb_bundle_read(const clb_bundle *bundle, const clb_part *part, clbake_error *err);

const clb_kernel_entry *clb_image_kernel(const clb_image *image, const char *name);

#endif
