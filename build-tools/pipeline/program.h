// From a request to a bundle.
#ifndef PIPELINE_PROGRAM_H
#define PIPELINE_PROGRAM_H

#include "pipeline/compilation.h"
#include "pipeline/diagnostics.h"

typedef struct program {
    const request *request;
    ARRAY(exploration) explorations;
    strings files; // the sources, then every header
    diagnostics diagnostics;
    clb_signatures signatures;
    clb_bundle bundle;
} program;

// Compiles and checks. Unless that fails, or is all that was asked, it also fills in the bundle. All is allocated from
// the caller's arena, and several threads may each build a program.
void program_build(program *built);

// The steps of program_build that stand in files of their own.
void plan_explorations(program *built, stages *shared);
void check_encodings(program *built);
void report_messages(program *built);
void report_findings(program *built);
void collect_signatures(program *built);
void identify_source(program *built);

// The place of a kernel's definition, and its signature. NULL if the sources define no function of that name.
const clb_signature *find_kernel(const compilation *compiled, const char *name, place *where);

#endif
