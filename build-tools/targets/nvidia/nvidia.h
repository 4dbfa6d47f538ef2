// What the PTX and cubin targets share.
#ifndef TARGETS_NVIDIA_H
#define TARGETS_NVIDIA_H

#include "pipeline/toolchain.h"
#include "targets/target.h"

const char *ptx_producer(void);

// The compute capability that the text names, such as 50.
unsigned ptx_needs(buffer text);
buffer join_ptx(const compilation *from, parts modules);

extern const tool ptxas_tool;
// Fails with those that this ptxas does take.
void check_architecture(const char *architecture);
buffer assemble_ptx(const compilation *from, buffer text, const char *architecture);
// Adds each kernel's registers, spills and memory to the notes.
void note_resources(image_job *job, const char *architecture);

#endif
