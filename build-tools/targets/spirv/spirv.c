// SPIR-V, through the Khronos translator, in the lowest version that validates.
#include "base/hash.h"
#include "load/kinds.h"
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "support/process.h"
#include "targets/target.h"

enum { FIRST_VERSION = 10, LAST_VERSION = 14, HEADER_SIZE = 20 };

// The translator turns to these only for builtins that have no other spelling.
static const char extensions[] =
    "--spirv-ext=+SPV_KHR_bit_instructions,+SPV_KHR_integer_dot_product,+SPV_KHR_subgroup_rotate,"
    "+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_subgroups";

static const tool optimiser_tool = {"spirv-opt", "CLBAKE_SPIRV_OPT", .package = "Debian's spirv-tools"};

typedef struct pipeline {
    command last;
    outcome outcome;
    unsigned version;
} pipeline;

static command command_of(const tool *program, const char *input, const char *const *arguments)
{
    command made = {.input = input ? read_file(input, SIZE_MAX) : (buffer){0}};
    PUSH(&made.argv, tool_path(program));
    strings_add(&made.argv, arguments);
    return made;
}

static command translation(const char *module, unsigned version)
{
    const char *limit = format("--spirv-max-version=%u.%u", version / 10, version % 10);
    command made = resident_command(&translator_tool);
    ADD(&made.argv, limit, extensions, "-", "-o", "-");
    made.input = read_file(module, SIZE_MAX);
    return made;
}

// The translator takes longer to start than to translate a typical file.
static void prepare(void)
{
    command nothing = {0};
    if (tool_find(&translator_tool)) {
        nothing = resident_command(&translator_tool);
        PUSH(&nothing.argv, "--version");
        start_early(nothing);
    }
}

static bool step(pipeline *steps, command next)
{
    // The translator aborts on some things that only a later version can say.
    next.may_crash = steps->version < LAST_VERSION;
    steps->last = next;
    steps->outcome = run(next);
    return steps->outcome.ok;
}

// The translator gives every image read the same name, and spirv-val takes time quadratic in names that repeat.
static buffer without_idle_names(buffer module)
{
    static const char name[] = "TempSampledImage";
    enum { OP_NAME = 5, NAME_AT = 8, INSTRUCTION_SIZE = NAME_AT + (sizeof name + 3) / 4 * 4 };
    buffer kept = {0};
    for (size_t at = 0, size = HEADER_SIZE; size && at + size <= module.size;) {
        const unsigned char *bytes = (const unsigned char *)module.data + at;
        if (size != INSTRUCTION_SIZE || clb_get_le(bytes, 2) != OP_NAME || !same((const char *)bytes + NAME_AT, name))
            buffer_add(&kept, bytes, size);
        at += size;
        size = at + 4 <= module.size ? 4 * clb_get_le((const unsigned char *)module.data + at + 2, 2) : 0;
    }
    return kept;
}

static bool translate(pipeline *steps, const char *module, const char *output)
{
    if (!step(steps, translation(module, steps->version)))
        return false;
    buffer translated = without_idle_names(steps->outcome.output);
    write_file(output, translated.data, translated.size);
    return true;
}

// The translator sometimes repeats a type, or lists variables in entry points that do not use them.
static bool validate(pipeline *steps, const char *module)
{
    command check = command_of(&validator_tool, NULL, (const char *[]){module, NULL});
    const char *const mending[] = {
        "--skip-validation", "--remove-unused-interface-variables", "--remove-duplicates", module, "-o", module, NULL};
    return step(steps, check) || (step(steps, command_of(&optimiser_tool, NULL, mending)) && step(steps, check));
}

// The translator's debug information does not validate, so the module without it stands in.
static bool make_valid(pipeline *steps, const unit *compiled, const char *output)
{
    return translate(steps, unit_output(compiled, "for-spirv"), output) && validate(steps, output) &&
           (!compiled->setting->options->debug || translate(steps, unit_output(compiled, "for-spirv-debug"), output));
}

static void make(making *job)
{
    const unit *compiled = job->unit;
    const char *output = scratch_path("module.spv");
    pipeline steps = {.version = FIRST_VERSION};
    while (!make_valid(&steps, compiled, output))
        if (++steps.version > LAST_VERSION)
            die_of_tool(steps.last, "rejected the module", steps.outcome.errors.data);
    buffer bytes = read_file(output, SIZE_MAX);
    if (bytes.size < HEADER_SIZE)
        die_of_tool(steps.last, "left no module", steps.outcome.errors.data);
    set_image_bytes(&job->image, bytes);
    uint32_t word = (uint32_t)clb_get_le((const unsigned char *)bytes.data + 4, 4);
    job->image.format_version = (word >> 16 & 0xFF) * 10 + (word >> 8 & 0xFF);
    job->image.producer = format("LLVM %d", CLBAKE_LLVM);

    const clb_profile *device = compiled->setting->device;
    clbake_error why = {0};
    if (device && *device->il_versions && !clb_kind_named("spirv")->readable(&job->image, device, &why))
        fatal("the module cannot be made for %s: %s", device->name, why.message);
}

const target_kind spirv_target = {"spirv", &spir_family, make, .prepare = prepare};
