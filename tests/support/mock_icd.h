// A driver that only keeps records. Tests steer it through this struct, which it exports as `mock`.
#ifndef MOCK_ICD_H
#define MOCK_ICD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { MOCK_IMAGE_SIZE = 256 };

typedef struct mock_state {
    const char *platform, *version, *driver_version;
    const char *il_versions[2], *extensions; // a second device exists if it has an entry here
    unsigned address_bits, compute_capability;
    bool big_endian, refuses_il, builds_no_kernels, refuses_own_binaries;
    const char *kernels;  // of every program; by default "first;second"
    unsigned local_bytes; // of every kernel
    const char *gpu;      // unless NULL, the devices are GPUs of this name

    atomic_uint loads, khr_loads, flushes;
    char options[MOCK_IMAGE_SIZE];  // of the last build that had any
    char launched[MOCK_IMAGE_SIZE]; // the image that the last launch's kernel came from
    size_t global, local;           // that launch's, in the first dimension; `local` is 0 if it gave none
    atomic_bool saw_damage;         // images in tests are lower-case text
} mock_state;

// A program's log is the image that it came from, with "binary of " before it if it went through the driver's own
// binary. An image with "broken" in it does not build, and one with "barren" builds but makes no kernel. Kernels take
// no arguments.

#endif
