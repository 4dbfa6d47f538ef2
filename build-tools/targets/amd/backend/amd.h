// What the files of AMD's back end share.
#ifndef TARGETS_AMD_BACKEND_H
#define TARGETS_AMD_BACKEND_H

#include "llvm/lower/lower.h"

enum { CONSTANT_SPACE = 4 };

// Before any optimising: turns each printf into calls of the device library, and a format in the metadata.
void lower_amd_printf(lowering *job, LLVMTargetMachineRef machine);

#endif
