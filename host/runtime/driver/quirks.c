#include "driver/quirks.h"

#include "base/error.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define POCL "Portable Computing Language"
#define ANY CL_DEVICE_TYPE_ALL
// The platform's version names the LLVM that it was built with.
#define ITS_OWN_LLVM UINT_MAX
#define POCL_QUIRKS                                                                                                    \
    .spir_llvm = ITS_OWN_LLVM, .compiles_per_local_size = true, .unpacks_each_kernel = true, .fragile_sub_buffers = true

// The first row that matches holds.
static const struct driver {
    const char *platform; // part of the platform's name
    cl_device_type types;
    clb_quirks quirks;
} drivers[] = {
    {POCL, CL_DEVICE_TYPE_GPU, {POCL_QUIRKS, .indirect = true}},
    {POCL, CL_DEVICE_TYPE_CPU, {POCL_QUIRKS, .runs_forms = true, .vectorises_loops = true, .reads_wrap_hints = true}},
    {POCL, ANY, {POCL_QUIRKS}},
    {"NVIDIA",
     ANY,
     {.takes_ptx = true, .runs_forms = true, .signed_offsets = true, .loose_sub_buffers = true, .idle_local_bytes = 1}},
    {"Intel",
     CL_DEVICE_TYPE_CPU,
     {.spir_llvm = 19, .runs_forms = true, .reads_wrap_hints = true, .rounding_varies = true, .worth_caching = true}},
    {"Intel", CL_DEVICE_TYPE_GPU, {.takes_intel_code = true}},
    {"AMD Accelerated", CL_DEVICE_TYPE_GPU, {.takes_amd_code = true}},
    {"Oclgrind", ANY, {.spir_llvm = 15}},
    {"ARM Platform", ANY, {.worth_caching = true}}, // Mali
    {"QUALCOMM", ANY, {.worth_caching = true}},     // Adreno
    {"OpenCLOn12", ANY, {.indirect = true}},
    {"clvk", ANY, {.indirect = true}},
};

clb_quirks clb_quirks_of(const char *platform_name, const char *platform_version, cl_device_type type)
{
    clb_quirks quirks = {0};
    for (size_t i = 0; i < CLB_COUNT(drivers); i++)
        if (strstr(platform_name, drivers[i].platform) && (drivers[i].types == ANY || (drivers[i].types & type))) {
            quirks = drivers[i].quirks;
            break;
        }
    if (quirks.spir_llvm == ITS_OWN_LLVM) {
        const char *llvm = strstr(platform_version, "LLVM ");
        quirks.spir_llvm = llvm ? (unsigned)strtoul(llvm + strlen("LLVM "), NULL, 10) : 0;
    }
    return quirks;
}
