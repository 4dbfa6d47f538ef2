#include "driver/kinds.h"

#include "driver/amd.h"
#include "format/spirv.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// Reports a failed step with the driver's log, and releases the program.
static cl_program refused(const clb_destination *to, cl_program program, const char *step, cl_int code,
                          clbake_error *err)
{
    clb_set_error(err, CLBAKE_DRIVER_ERROR, code, "%s failed on %s", step, to->profile->name);
    if (!program)
        return NULL;
    char *log = clb_build_log(to->driver->cl, program, to->devices[0]);
    if (err && log && *log)
        clb_append(err->message, sizeof err->message, "\n%s", log);
    free(log);
    to->driver->cl->clReleaseProgram(program);
    return NULL;
}

static cl_program build(const clb_destination *to, cl_program program, const char *options, clbake_error *err)
{
    cl_int code = to->driver->cl->clBuildProgram(program, to->count, to->devices, options, NULL, NULL);
    return code == CL_SUCCESS ? program : refused(to, program, "clBuildProgram", code, err);
}

cl_program clb_load_binaries(const clb_destination *to, const unsigned char **binaries, const size_t *sizes,
                             const char *options, clbake_error *err)
{
    cl_int code = CL_SUCCESS;
    cl_program program =
        to->driver->cl->clCreateProgramWithBinary(to->context, to->count, to->devices, sizes, binaries, NULL, &code);
    return program ? build(to, program, options, err) : refused(to, NULL, "clCreateProgramWithBinary", code, err);
}

cl_program clb_load_binary(const clb_destination *to, const unsigned char *bytes, size_t size, const char *options,
                           clbake_error *err)
{
    const unsigned char **binaries = clb_allocate(to->count, sizeof *binaries, err);
    size_t *sizes = clb_allocate(to->count, sizeof *sizes, err);
    cl_program program = NULL;
    if (binaries && sizes) {
        for (cl_uint i = 0; i < to->count; i++) {
            binaries[i] = bytes;
            sizes[i] = size;
        }
        program = clb_load_binaries(to, binaries, sizes, options, err);
    }
    free(binaries);
    free(sizes);
    return program;
}

static cl_program load_il(const clb_destination *to, const unsigned char *bytes, size_t size, const char *options,
                          clbake_error *err)
{
    clCreateProgramWithILKHR_fn create =
        to->profile->opencl_version >= 210 ? to->driver->cl->clCreateProgramWithIL : NULL;
    if (!create && to->driver->cl->clGetExtensionFunctionAddressForPlatform) {
        void *address =
            to->driver->cl->clGetExtensionFunctionAddressForPlatform(to->profile->platform, "clCreateProgramWithILKHR");
        memcpy(&create, &address, sizeof create);
    }
    unsigned char *copy = NULL;
    if (!to->profile->quirks.reads_wrap_hints &&
        !clb_profile_has(to->profile, "cl_khr_spirv_no_integer_wrap_decoration")) {
        if (!(copy = clb_allocate(size, 1, err)))
            return NULL;
        size = clb_spirv_without(copy, bytes, size, clb_is_wrap_hint, NULL);
    }
    cl_int code = CL_INVALID_OPERATION;
    cl_program program = create ? create(to->context, copy ? copy : bytes, size, &code) : NULL;
    free(copy);
    return program ? build(to, program, options, err) : refused(to, NULL, "clCreateProgramWithIL", code, err);
}

static cl_program create_from_text(const clb_destination *to, const char *text, clbake_error *err)
{
    cl_int code = CL_SUCCESS;
    cl_program program = to->driver->cl->clCreateProgramWithSource(to->context, 1, &text, NULL, &code);
    return program ? program : refused(to, NULL, "clCreateProgramWithSource", code, err);
}

static cl_program compile_and_link(const clb_destination *to, const char *text, cl_uint count, const char *options,
                                   clbake_error *err)
{
    if (!to->driver->cl->clCompileProgram || !to->driver->cl->clLinkProgram)
        return refused(to, NULL, "clCompileProgram", CL_INVALID_OPERATION, err);
    cl_program *units = clb_allocate(count, sizeof(cl_program), err), program = NULL;
    cl_uint made = 0;
    for (; units && made < count && (units[made] = create_from_text(to, text, err)); made++) {
        cl_int code =
            to->driver->cl->clCompileProgram(units[made], to->count, to->devices, options, 0, NULL, NULL, NULL, NULL);
        if (code != CL_SUCCESS) {
            refused(to, units[made], "clCompileProgram", code, err);
            break;
        }
        text += strlen(text) + 1;
    }
    if (made == count) {
        cl_int code = CL_SUCCESS;
        program =
            to->driver->cl->clLinkProgram(to->context, to->count, to->devices, "", count, units, NULL, NULL, &code);
        if (code != CL_SUCCESS)
            program = refused(to, program, "clLinkProgram", code, err);
    }
    while (made--)
        to->driver->cl->clReleaseProgram(units[made]);
    free(units);
    return program;
}

// Several source files are separated by zero bytes.
cl_program clb_load_source(const clb_destination *to, const unsigned char *bytes, size_t size, const char *options,
                           clbake_error *err)
{
    cl_uint files = 1;
    for (size_t i = 0; i < size; i++)
        files += bytes[i] == 0;
    if (files > 1)
        return compile_and_link(to, (const char *)bytes, files, options, err);
    cl_program program = create_from_text(to, (const char *)bytes, err);
    return program ? build(to, program, options, err) : NULL;
}

static bool any_driver(const clb_profile *profile)
{
    (void)profile;
    return true;
}

static bool takes_spir(const clb_profile *profile)
{
    return profile->spir_llvm != 0;
}

static bool is_nvidia(const clb_profile *profile)
{
    return profile->compute_capability != 0;
}

// Older drivers, which name a device "Ellesmere" or the like, have another compiler and format.
static bool is_amd(const clb_profile *profile)
{
    return profile->quirks.takes_amd_code && strncmp(profile->name, "gfx", strlen("gfx")) == 0;
}

static bool is_intel_gpu(const clb_profile *profile)
{
    return profile->quirks.takes_intel_code;
}

static bool amd_readable(const clb_image *image, const clb_profile *profile, clbake_error *why)
{
    return clb_amd_runs_on(image->architecture, profile->name) ||
           clb_fail(why, CLBAKE_NO_IMAGE, "it is for %s", image->architecture);
}

static bool native_readable(const clb_image *image, const clb_profile *profile, clbake_error *why)
{
    return strcmp(image->driver, profile->identity) == 0 ||
           clb_fail(why, CLBAKE_NO_IMAGE, "it was made for another device or driver version (%s)", image->driver);
}

// 90 for "sm_90". An architecture of another form gives a number that no device has.
static unsigned sm_of(const clb_image *image)
{
    char *end = NULL;
    unsigned long number = strncmp(image->architecture, "sm_", 3) == 0 ? strtoul(image->architecture + 3, &end, 10) : 0;
    return end && !*end && number < UINT_MAX ? (unsigned)number : UINT_MAX;
}

static bool cubin_readable(const clb_image *image, const clb_profile *profile, clbake_error *why)
{
    unsigned made_for = sm_of(image), device = profile->compute_capability;
    return (made_for / 10 == device / 10 && made_for <= device) ||
           clb_fail(why, CLBAKE_NO_IMAGE, "it is for %s, and the device is sm_%u", image->architecture, device);
}

static bool spirv_readable(const clb_image *image, const clb_profile *profile, clbake_error *why)
{
    // Drivers that list only their newest version read the older ones too.
    for (unsigned version = image->format_version; version < 20; version++) {
        char name[32];
        snprintf(name, sizeof name, "SPIR-V_%u.%u", version / 10, version % 10);
        if (clb_has_word(profile->il_versions, name, strlen(name)))
            return true;
    }
    return clb_fail(why, CLBAKE_NO_IMAGE, "it is SPIR-V %u.%u, and the driver takes %s",
                    (unsigned)image->format_version / 10, (unsigned)image->format_version % 10, profile->il_versions);
}

static bool ptx_readable(const clb_image *image, const clb_profile *profile, clbake_error *why)
{
    return sm_of(image) <= profile->compute_capability ||
           clb_fail(why, CLBAKE_NO_IMAGE, "it needs %s, and the device is sm_%u", image->architecture,
                    (unsigned)profile->compute_capability);
}

static bool spir_readable(const clb_image *image, const clb_profile *profile, clbake_error *why)
{
    return image->format_version <= profile->spir_llvm ||
           clb_fail(why, CLBAKE_NO_IMAGE, "it is LLVM %u bitcode, and the driver reads up to LLVM %u",
                    (unsigned)image->format_version, profile->spir_llvm);
}

const clb_kind clb_kinds[] = {
    {"native", any_driver, native_readable, clb_load_binary, .machine_code = true},
    {"cubin", is_nvidia, cubin_readable, clb_load_binary, .machine_code = true},
    {"amd", is_amd, amd_readable, clb_load_binary, .machine_code = true},
    {"intel", is_intel_gpu, NULL, clb_load_binary, .machine_code = true}, // only the driver knows its own
    {"spirv", clb_takes_spirv, spirv_readable, load_il, "SPIR-V ", .dotted_version = true},
    {"ptx", is_nvidia, ptx_readable, clb_load_binary, .format_name = "from "},
    {"spir", takes_spir, spir_readable, clb_load_binary, .format_name = "bitcode of LLVM "},
    {"source", any_driver, NULL, clb_load_source, .kernels_may_vary = true},
    {0},
};

const clb_kind *clb_kind_named(const char *name)
{
    for (const clb_kind *kind = clb_kinds; kind->name; kind++)
        if (strcmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

// Features that begin with `excused`, unless it is NULL, may be present though the image is for their absence.
static bool requirements_met(const clb_image *image, const clb_profile *profile, const char *excused, clbake_error *why)
{
    if (image->address_bits && image->address_bits != profile->address_bits)
        return clb_fail(why, CLBAKE_NO_IMAGE, "it needs %u-bit addresses, and the device has %u",
                        (unsigned)image->address_bits, (unsigned)profile->address_bits);
    if (!image->little_endian != !profile->little_endian)
        return clb_fail(why, CLBAKE_NO_IMAGE, "it needs the other byte order");
    char lacking[512] = "", unwanted[512] = "";
    for (const char *word = image->features; *(word += strspn(word, " "));) {
        bool absent = *word == '!';
        size_t length = strcspn(word += absent, " ");
        char *unmet = absent ? unwanted : lacking;
        bool is_provided = *word == '+';
        bool is_excused = is_provided || (absent && excused && strncmp(word, excused, strlen(excused)) == 0);
        if (!is_excused && clb_has_word(profile->features, word, length) == absent)
            clb_append(unmet, sizeof lacking, "%s%.*s", *unmet ? " and " : "", (int)length, word);
        word += length;
    }
    if (*lacking)
        return clb_fail(why, CLBAKE_NO_IMAGE, "it needs %s, which the device lacks", lacking);
    bool too_old = profile->opencl_version < image->opencl_from;
    unsigned bound = too_old ? image->opencl_from : image->opencl_below;
    if (too_old || (bound && profile->opencl_version >= bound))
        return clb_fail(why, CLBAKE_NO_IMAGE, "it is for OpenCL %s %u.%u", too_old ? "from" : "before", bound / 100,
                        bound / 10 % 10);
    return !*unwanted || clb_fail(why, CLBAKE_NO_IMAGE, "it is for devices without %s", unwanted);
}

bool clb_requirements_met(const clb_image *image, const clb_profile *profile, clbake_error *why)
{
    return requirements_met(image, profile, NULL, why);
}

// The instructions of cl_khr_subgroup_shuffle and its kin came with SPIR-V 1.3. A driver may have them for source only.
bool clb_stands_in(const clb_image *image, const clb_profile *profile)
{
    return strcmp(image->kind, "spirv") == 0 && !spirv_readable(&(clb_image){.format_version = 13}, profile, NULL) &&
           spirv_readable(image, profile, NULL) && requirements_met(image, profile, "cl_khr_subgroup_", NULL);
}
