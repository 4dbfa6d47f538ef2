// SPIR-V, through the Khronos translator, in the lowest version that validates.
#include "format/spirv.h"
#include "base/hash.h"
#include "driver/kinds.h"
#include "pipeline/lowering.h"
#include "pipeline/toolchain.h"
#include "targets/target.h"

#define UNIFORM_GROUPS "-cl-uniform-work-group-size"
enum { FIRST_VERSION = 10, LAST_VERSION = 14, ID_COUNT_AT = 12, HEADER_SIZE = 20 };

// Beside wrap hints, the translator turns to these only for builtins that have no other spelling.
static const char extensions[] =
    "--spirv-ext=+SPV_KHR_bit_instructions,+SPV_KHR_integer_dot_product,+SPV_KHR_subgroup_rotate,"
    "+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_subgroups,+" CLB_WRAP_EXTENSION;

static const tool optimiser_tool = {"spirv-opt", "CLBAKE_SPIRV_OPT", .package = "Debian's spirv-tools"};

// The making of a module in one version of SPIR-V.
typedef struct attempt {
    unsigned version;
    command last;
    outcome outcome;
} attempt;

static void prepare(const target *wanted)
{
    (void)wanted;
    if (!tool_find(&translator_tool))
        return;
    command nothing = resident_command(&translator_tool);
    PUSH(&nothing.argv, "--version");
    start_early(nothing);
}

static bool step(attempt *now, const tool *program, buffer input, const char *const *arguments)
{
    now->last = resident_command(program);
    strings_add(&now->last.argv, arguments);
    now->last.input = input;
    // The translator aborts on some things that only a later version can say.
    now->last.may_crash = now->version < LAST_VERSION;
    now->outcome = run(now->last);
    return now->outcome.ok;
}

// The translator gives every image read the same name, and spirv-val takes time quadratic in names that repeat.
static bool is_idle_name(clb_spirv_instruction instruction)
{
    static const char name[] = "TempSampledImage";
    enum { OP_NAME = 5, NAME_AT = 4 };
    return instruction.opcode == OP_NAME && instruction.operands_size >= NAME_AT + sizeof name &&
           same((const char *)instruction.operands + NAME_AT, name);
}

// It also repeats a wrap hint where a phi names the value first, which newer validators refuse. `hinted` has two flags
// for each id.
static bool is_needless(clb_spirv_instruction instruction, void *hinted)
{
    enum { OP_DECORATE = 71 };
    if (instruction.opcode != OP_DECORATE || !clb_is_wrap_hint(instruction, NULL))
        return is_idle_name(instruction);
    bool *flag = (bool *)hinted + 2 * clb_get_le(instruction.operands, 4) + instruction.operands[4] % 2;
    bool repeats = *flag;
    *flag = true;
    return repeats;
}

static bool translate(attempt *now, buffer bitcode, buffer *module)
{
    const char *limit = format("--spirv-max-version=%u.%u", now->version / 10, now->version % 10);
    if (!step(now, &translator_tool, bitcode, (const char *[]){limit, extensions, "-", "-o", "-", NULL}))
        return false;
    buffer made = now->outcome.output;
    *module = buffer_copy(made.data, made.size);
    size_t ids = made.size < HEADER_SIZE ? 0 : clb_get_le((const unsigned char *)made.data + ID_COUNT_AT, 4);
    module->size = clb_spirv_without(module->data, made.data, made.size, is_needless, allocate(2 * ids));
    return true;
}

// The translator sometimes repeats a type, or lists variables in entry points that do not use them.
static bool validate(attempt *now, buffer *module)
{
    static const char *const checking[] = {"-", NULL};
    static const char *const mending[] = {
        "--skip-validation", "--remove-unused-interface-variables", "--remove-duplicates", "-", "-o", "-", NULL};
    if (step(now, &validator_tool, *module, checking))
        return true;
    return step(now, &optimiser_tool, *module, mending) &&
           step(now, &validator_tool, *module = now->outcome.output, checking);
}

static buffer make_module(const stage *self)
{
    // The translator's debug information does not validate, so the module without it stands in.
    buffer plain = output_named(self->context, spirv_target.output), module = {0};
    bool has_debug = self->input.data != plain.data;
    attempt now = {.version = FIRST_VERSION};
    while (!translate(&now, plain, &module) || !validate(&now, &module) ||
           (has_debug && !translate(&now, self->input, &module)))
        if (++now.version > LAST_VERSION)
            die_of_tool(now.last, "rejected the module", now.outcome.errors.data);
    if (module.size < HEADER_SIZE)
        die_of_tool(now.last, "left no module", now.outcome.errors.data);
    return module;
}

static buffer finish(const compilation *from, const target *wanted, const lowered_module *module)
{
    (void)wanted;
    stage translation = {.input = output_named(module, "for-spirv-debug"), .work = make_module, .context = module};
    if (!translation.input.size)
        translation.input = output_named(module, spirv_target.output);
    ADD(&translation.settings, "spirv", tool_identity(&translator_tool), tool_identity(&validator_tool),
        tool_identity(&optimiser_tool));
    return stage_result(from->exploration->stages, &translation);
}

static uint32_t version_of(clb_part module)
{
    const unsigned char *header = module.data;
    return header[6] * 10U + header[5];
}

static void complete(image_job *job)
{
    clb_image *image = &job->image;
    image->format_version = version_of(image->part);
    for (uint32_t m = 0; m < image->module_count; m++)
        if (version_of(image->modules[m].part) > image->format_version)
            image->format_version = version_of(image->modules[m].part);
    image->producer = format("LLVM %d", CLBAKE_LLVM);
    // Some drivers allow uneven work-groups only by these options.
    const build_options *given = options_of(job->compilation);
    if (options_standard(given) >= 200)
        image->options = format("%s%s-cl-std=CL2.0%s", image->options, *image->options ? " " : "",
                                strings_have(given->recorded, UNIFORM_GROUPS) ? " " UNIFORM_GROUPS : "");

    const clb_profile *device = job->compilation->exploration->device;
    clbake_error why = {0};
    if (device && *device->il_versions && !clb_kind_named("spirv")->readable(image, device, &why))
        fatal("the module cannot be made for %s: %s", device->name, why.message);
}

static buffer disassemble(const clb_image *image, buffer code)
{
    static const tool disassembler = {"spirv-dis", "CLBAKE_SPIRV_DIS", .package = "Debian's spirv-tools"};
    (void)image;
    command printing = {.input = code};
    ADD(&printing.argv, tool_path(&disassembler), "--no-color", "-");
    return run_or_die(printing).output;
}

const target_kind spirv_target = {
    "spirv",          &spir_family,         .prepare = prepare,      .output = "for-spirv",     .join = join_bitcode,
    .finish = finish, .complete = complete, .takes_constants = true, .disassemble = disassemble};
