// What a compiling command is asked to do, and what comes of it.
#ifndef PIPELINE_REQUEST_H
#define PIPELINE_REQUEST_H

#include "format/bundle.h"
#include "pipeline/diagnostics.h"
#include "pipeline/exploration.h"

enum { LARGEST_SOURCE = 64 << 20, MOST_VARIANTS = 64 };

typedef struct variant {
    const char *name; // empty without --variant
    build_options options;
} variant;

typedef struct target {
    const struct target_kind *kind;
    const char *name; // as the user wrote it
    unsigned sm;      // for a cubin
} target;

typedef struct request {
    strings sources;
    ARRAY(variant) variants;
    ARRAY(target) targets;
    bool targets_named;               // then a kernel that one cannot take is an error
    const clb_profile *device;        // portable images are for this alone; NULL for all devices
    const clb_profile *native_device; // for the native target
    const char *native_number;        // its "P:D"
    strings local_sizes;              // "X,Y,Z" for a native image to hold code for
    feature_set required;
    bool check_only, verbose;
} request;

// One variant, explored for one family or device.
typedef struct branch {
    const variant *variant;
    exploration exploration;
    bool strict;       // it feeds a named target
    bool has_all;      // it feeds the source target, which lacks no kernel
    const char *unfit; // why it was not explored
} branch;

typedef struct program {
    const request *request;
    ARRAY(branch) branches;
    strings files; // the sources, then every header
    diagnostics diagnostics;
    clb_signatures signatures;
    clb_bundle bundle;
} program;

// Compiles and checks. Unless that fails, or is all that was asked, it also fills in the bundle.
void program_build(program *built);

// The steps of program_build that stand in files of their own.
void check_encodings(program *built);
void report_findings(program *built);
void collect_signatures(program *built);
void identify_source(program *built);

// A Make rule of `output` on the program's files.
const char *depfile_text(const program *built, const char *output);

#endif
