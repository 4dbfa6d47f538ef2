// What is known of each driver and cannot be asked of it. Drivers are recognised by name here, and nowhere else.
#ifndef CLB_QUIRKS_H
#define CLB_QUIRKS_H

#include "clbake.h"

// The width of work-groups on a CPU. Native images for drivers that compile each local size hold this one, and 1.
enum { CLB_CPU_GROUP = 1024 };

// Zero is what an unknown driver gets.
typedef struct clb_quirks {
    unsigned spir_llvm;           // the newest LLVM whose bitcode it reads; cl_khr_spir promises only LLVM 3.2's
    bool takes_ptx;               // other drivers for NVIDIA's hardware tell a compute capability, but take none
    bool takes_amd_code;          // Mesa's drivers for AMD's hardware take no code objects
    bool takes_intel_code;        // the archives that ocloc makes
    bool worth_caching;           // it keeps no cache of compiled programs, and hands over binaries cheaply
    bool compiles_per_local_size; // a local size that it has not seen costs a compilation
    bool unpacks_each_kernel;     // it writes files for every kernel of a binary, so a large one loads slowly
    bool indirect;                // it works through another API, and the device's own driver is better
    bool signed_offsets;          // a range's offset reaches the kernel in a signed 32-bit register
    bool fragile_sub_buffers;     // it may crash if a sub-buffer is released while its parent is in use
    bool loose_sub_buffers;       // a sub-buffer may start anywhere, whatever alignment the device reports
    bool runs_forms;              // its compiler is known to keep the arithmetic of fast forms as it is written
    bool reads_wrap_hints;        // in SPIR-V, though it does not list their extension
    bool vectorises_loops;        // along an item's own loop, where the order of a sum does not matter
    bool rounding_varies;         // the bits of mad and of inexact math depend on the code around them
    unsigned idle_local_bytes;    // what CL_KERNEL_LOCAL_MEM_SIZE answers for a kernel with no local memory
} clb_quirks;

clb_quirks clb_quirks_of(const char *platform_name, const char *platform_version, cl_device_type type);

#endif
