// A recording is a folder with a file for each build: what a program asked of its driver, and what the driver answered.
#ifndef LAYER_RECORDING_H
#define LAYER_RECORDING_H

#include "layer/format/container.h"

#define RECORDED_SUFFIX ".build"

typedef struct header_file {
    const char *path; // as a compiler would open it, or the name that clCompileProgram was given for it
    clb_part text;    // its data and checksum are set
} header_file;

// A source text with all that it was compiled with. A build has one unit, and a link has one for each input.
typedef struct build_unit {
    const char *text, *options;
    const char *folder; // the working folder
    uint32_t given_count, header_count;
    header_file *given;   // the headers passed to clCompileProgram
    header_file *headers; // every file that it may include
    const char *macros;   // lines of "NAME VALUE": the words of the source that the driver defines
    const char *log;      // of clCompileProgram
} build_unit;

// What a driver says of a kernel, and may not say of the same kernel in another kind of image.
typedef struct kernel_answers {
    const char *name, *attributes;
    uint32_t withholds_arguments; // clGetKernelArgInfo gave CL_KERNEL_ARG_INFO_NOT_AVAILABLE
    uint32_t error_past_last;     // what it gave for the argument after the last, negated
} kernel_answers;

typedef struct build_answers {
    const char *log;
    uint32_t kernel_count;
    kernel_answers *kernels; // in the driver's order
    uint64_t microseconds;
} build_answers;

typedef struct recorded_build {
    uint32_t unit_count;
    build_unit *units;
    uint32_t linked; // made by clLinkProgram
    const char *link_options;
    const char *profile, *identity; // of the device
    const char *trouble;            // why it cannot be baked, such as that the driver refused it; else empty
    build_answers answers;
} recorded_build;

extern const clb_field answers_fields[];
extern const container_format recorded_format;

// Returns NULL, or what is wrong with the file.
const char *recorded_read(recorded_build *build, int file);

// A hash of texts and options, which names a unit or a build in a pack. Headers on disk are compared apart from it.
typedef struct program_key {
    uint64_t halves[2];
} program_key;

program_key unit_key(const build_unit *unit);
program_key build_key(const recorded_build *build);
bool same_key(program_key a, program_key b);
// Covers the key and the headers on disk.
uint64_t build_content_hash(const recorded_build *build);

// For messages, like "program 5a1c09e2 (blur, sharpen, 3 more)".
const char *program_name(const build_answers *answers, program_key key);

#endif
