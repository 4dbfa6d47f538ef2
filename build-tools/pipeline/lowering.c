#include "pipeline/lowering.h"

#include "pipeline/toolchain.h"

static buffer run_helper(const stage *self)
{
    return run_or_die(*(const command *)self->context).output;
}

// Only a bundle has room for them, and a debugger should see the kernel as it was written.
static bool wants_forms(const exploration *search)
{
    const char *setting = clb_setting("CLBAKE_FORMS");
    return search->request->goal == MAKE_BUNDLE && !search->one_slice && !(setting && same(setting, "off"));
}

// Decodes the result into `report`, unless that is NULL.
static buffer run_step(const compilation *subject, const char *step, buffer input, const clb_field *fields,
                       void *report)
{
    // What is only needed to ask would otherwise pile up, once for each kernel.
    arena passing = {0}, *callers = arena_switch(&passing);
    const family *shared = subject->exploration->family;
    command helper = resident_command(&lower_tool);
    stage wanted = {.input = helper.input = input, .work = run_helper, .context = &helper};
    PUSH(&helper.argv, shared->backend);
    PUSH(&wanted.settings, tool_identity(&lower_tool));
    strings libraries = shared->libraries ? shared->libraries() : (strings){0};
    FOR_EACH (path, libraries) {
        ADD(&helper.argv, "--library", *path);
        PUSH(&wanted.settings, file_identity(*path));
    }
    helper.resident_words = helper.argv.count;
    strings_extend(&helper.argv, options_of(subject)->lowering);
    if (same(step, "lower") && wants_forms(subject->exploration))
        PUSH(&helper.argv, "--forms");
    PUSH(&helper.argv, step);
    strings_extend(&wanted.settings, helper.argv);
    buffer result = stage_result(subject->exploration->stages, &wanted);
    arena_switch(callers);
    if (report && !message_decode(fields, report, result))
        die_of_tool(helper, "gave no report", "");
    arena_free(&passing);
    return result;
}

analysis run_analysis(const compilation *subject, bool keep_lines)
{
    const exploration *search = subject->exploration;
    analysis_input input = {
        .lacks = features_lacked(subject), .one_slice = search->one_slice, .keeps_lines = keep_lines};
    for (const source_result *each = subject->sources; each < subject->sources + search->request->sources.count; each++)
        PUSH(&input.sources,
             (compiled_source){part_of(each->bitcode), each->description.declared, each->description.inlined});
    analysis report = {0};
    run_step(subject, "analyse", message_encode(analysis_input_fields, &input), analysis_fields, &report);
    return report;
}

lowered_slice run_back_end(const compilation *subject, clb_part slice)
{
    lowered_slice report = {0};
    run_step(subject, "lower", bytes_in(slice), lowered_slice_fields, &report);
    return report;
}

buffer join_bitcode(const compilation *subject, parts outputs)
{
    return run_step(subject, "join", message_encode(join_input_fields, &(join_input){outputs}), NULL, NULL);
}
