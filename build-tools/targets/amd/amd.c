// Code objects for AMD's driver. Each processor is a family of its own, since a source sees its macros.
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "targets/amd/processors.h"
#include "targets/target.h"

#include <stdint.h>
#include <string.h>

// What AMD's driver lists, less enqueuing from the device.
#define PROVIDED                                                                                                       \
    (COMMON_FEATURES | ONLY(FP16) | ONLY(DEPTH_IMAGES) | ONLY(SUB_GROUPS) | (OPENCL_2_FEATURES & ~ONLY(DEVICE_ENQUEUE)))

// The libraries must not come from a newer LLVM than ours, and an older one's lack the newer processors.
#if CLBAKE_LLVM == 15
#define LIBRARY_SOURCE .folder = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode", .package = "Debian's rocm-device-libs"
enum { OBJECT_VERSION = 4 };
#else
#define LIBRARY_SOURCE .folder = "/opt/rocm/amdgcn/bitcode", .package = "conda-forge's rocm-device-libs 6.4"
enum { OBJECT_VERSION = 5 };
#endif
enum { GENERIC_OBJECT_VERSION = 6 };

static const tool device_libraries[] = {
    {"opencl.bc", "CLBAKE_AMD_OPENCL", LIBRARY_SOURCE},
    {"ocml.bc", "CLBAKE_AMD_OCML", LIBRARY_SOURCE},
    {"ockl.bc", "CLBAKE_AMD_OCKL", LIBRARY_SOURCE},
};
static const tool linker_tool = {MATCHING("ld.lld-"), "CLBAKE_LLD", .package = MATCHING("Debian's lld-")};
static const tool disassembler_tool = {MATCHING("llvm-objdump-"), "CLBAKE_OBJDUMP",
                                       .package = MATCHING("Debian's llvm-")};

// clang declares AMD's own builtins only in its long header, which takes longer to read than most programs.
static const char media_builtins[] =
    "# 1 \"/opencl-c-amd.h\" 3\n"
    "#define cl_amd_media_ops 1\n"
    "#define cl_amd_media_ops2 1\n"
    "#define __PURE __attribute__((overloadable, const))\n"
    "#define __OF_THREE(f, n) int##n __PURE f(int##n, int##n, int##n); uint##n __PURE f(uint##n, uint##n, uint##n); "
    "float##n __PURE f(float##n, float##n, float##n);\n"
    "#define __BITS(f, n) uint##n __PURE f(uint##n, uint##n, uint##n);\n"
    "#define __QUADS(f, n) ulong##n __PURE f(ulong##n, uint##n, ulong##n);\n"
    "#define __BYTE(f, n) float##n __PURE f(uint##n);\n"
    "#define __MEDIA(n) __OF_THREE(amd_min3, n) __OF_THREE(amd_max3, n) __OF_THREE(amd_median3, n) "
    "__BITS(amd_bitalign, n) __BITS(amd_bytealign, n) __BITS(amd_lerp, n) __BITS(amd_sad, n) __BITS(amd_sadhi, n) "
    "__BITS(amd_sadd, n) __BITS(amd_sadw, n) __BITS(amd_msad, n) __BITS(amd_bfe, n) "
    "__QUADS(amd_qsad, n) __QUADS(amd_mqsad, n) "
    "__BYTE(amd_unpack0, n) __BYTE(amd_unpack1, n) __BYTE(amd_unpack2, n) __BYTE(amd_unpack3, n) "
    "int##n __PURE amd_bfe(int##n, uint##n, uint##n); uint##n __PURE amd_bfm(uint##n, uint##n);\n"
    "__MEDIA() __MEDIA(2) __MEDIA(3) __MEDIA(4) __MEDIA(8) __MEDIA(16)\n"
    "uint __PURE amd_pack(float4); uint __PURE amd_sad4(uint4, uint4, uint);\n"
    "#undef __PURE\n#undef __OF_THREE\n#undef __BITS\n#undef __QUADS\n#undef __BYTE\n#undef __MEDIA\n";

static strings parse(const char *word)
{
    if (same(word, "amd"))
        return amd_set();
    strings ids = {0};
    if (after(word, "gfx") && amd_processor_of(word))
        PUSH(&ids, word);
    return ids;
}

static strings libraries(void)
{
    strings paths = {0};
    for (size_t i = 0; i < COUNT(device_libraries); i++)
        PUSH(&paths, tool_path(&device_libraries[i]));
    return paths;
}

static void prepare(const target *wanted)
{
    (void)wanted;
    libraries();
    tool_path(&linker_tool);
}

static unsigned object_version(const char *target_id)
{
    return strstr(target_id, "-generic") ? GENERIC_OBJECT_VERSION : OBJECT_VERSION;
}

static const family *family_for(const char *target_id)
{
    const amd_processor *processor = amd_processor_of(target_id);
    feature_set images = with_dependents(ONLY(IMAGES)), absent = processor->images == NO_IMAGES ? images : 0;
    family *made = allocate(sizeof *made);
    *made = (family){
        .backend = "amd",
        .name = target_id,
        // The driver reads the arguments' names and qualifiers from the code object. clang's driver would refuse
        // version 6 as unfinished, so the version goes past it.
        .clang_arguments = {format("-mcpu=%s", target_id), "-nogpulib", "-cl-kernel-arg-info", "-Xclang",
                            format("-mcode-object-version=%u", object_version(target_id))},
        .prelude = media_builtins,
        .triple_64 = "amdgcn-amd-amdhsa",
        .always = PROVIDED & ~(processor->images == WITH_IMAGES ? 0 : images),
        .never = (ALL_FEATURES & ~PROVIDED) | absent,
        .not_in_hardware = absent,
        .versions = {200, 120},
        .libraries = libraries,
    };
    return made;
}

static buffer run_linker(const stage *self)
{
    const char *output = scratch_path("kernels.hsaco");
    command linker = {0};
    ADD(&linker.argv, tool_path(&linker_tool), "-shared", "--no-undefined", "--threads=1", "-o", output,
        scratch_file("kernels.o", self->input));
    run_or_die(linker);
    return read_file(output, SIZE_MAX);
}

static buffer finish(const compilation *from, const target *wanted, const lowered_module *module)
{
    (void)wanted;
    stage linking = {.input = output_named(module, amd_target.output), .work = run_linker};
    if (!linking.input.size) // no kernel is left
        return linking.input;
    ADD(&linking.settings, "lld", tool_identity(&linker_tool));
    return stage_result(from->exploration->stages, &linking);
}

static void complete(image_job *job)
{
    job->serves_no_device = !job->image.part.size;
    job->image.format_version = object_version(job->target->architecture);
    job->image.producer = format("LLVM %d", CLBAKE_LLVM);
}

static buffer disassemble(const clb_image *image, buffer code)
{
    command printing = {.input = code};
    ADD(&printing.argv, tool_path(&disassembler_tool), "--disassemble",
        format("--mcpu=%.*s", (int)strcspn(image->architecture, ":"), image->architecture), "-");
    return run_or_die(printing).output;
}

// There is no `join`: a code object loads with no compiling, so modules would only double the build.
const target_kind amd_target = {"amd",
                                .family_for = family_for,
                                .spelling = "amd, gfxNNN",
                                .parse = parse,
                                .prepare = prepare,
                                .output = "object",
                                .finish = finish,
                                .complete = complete,
                                .disassemble = disassemble};
