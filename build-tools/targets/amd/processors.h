// AMD's processors, as far as this LLVM and its device libraries know them.
#ifndef TARGETS_AMD_PROCESSORS_H
#define TARGETS_AMD_PROCESSORS_H

#include "support/text.h"

typedef struct amd_processor {
    const char *name;
    unsigned first_llvm;
    unsigned in_set_until; // the last LLVM whose `amd` includes it; 0 for none
    enum { WITH_IMAGES, MAYBE_IMAGES, NO_IMAGES } images;
} amd_processor;

// The processor of a target id such as "gfx90a:xnack-". Wrong usage unless this toolchain can build for that id.
const amd_processor *amd_processor_of(const char *target_id);
// What `--target amd` stands for.
strings amd_set(void);

#endif
