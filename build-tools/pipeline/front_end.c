#include "pipeline/front_end.h"

#include "pipeline/clang_arguments.h"
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "support/jobs.h"

#include <string.h>

// One tool's reading of one source file.
typedef struct reading {
    void (*read)(const struct reading *self);
    const compilation *subject;
    strings arguments; // they end with the file
    source_result *result;
} reading;

static void ask_libclang(const reading *job, const char *report_name, const clb_field *fields, void *report)
{
    command describe = resident_command(&describe_tool);
    PUSH(&describe.argv, report_name);
    strings_extend(&describe.argv, job->arguments);
    outcome result = run(describe);
    if (result.ok && !message_decode(fields, report, result.output))
        die_of_tool(describe, "gave no report", result.errors.data);
    // If clang refused the file too, its message is the better one.
    if (!result.ok)
        job->result->describer_log = result.errors.data;
}

static void describe_source(const reading *job)
{
    ask_libclang(job, "description", description_fields, &job->result->description);
}

static void compile_source(const reading *job)
{
    command clang = resident_command(&clang_tool);
    // Line tables let clbake-lower point at the source. A family's own arguments may ask for another kind.
    ADD(&clang.argv, "-Xclang",
        options_of(job->subject)->debug ? "-debug-info-kind=limited" : "-debug-info-kind=line-tables-only");
    strings_extend(&clang.argv, job->arguments);
    // clbake-lower does the optimising.
    ADD(&clang.argv, "-fdebug-compilation-dir=.", "-fno-crash-diagnostics", "-Xclang", "-disable-llvm-passes",
        "-Xclang", "-no-emit-llvm-uselists", "-c", "-emit-llvm", "-o", "-");
    outcome result = run(clang);
    job->result->compiled = result.ok;
    job->result->bitcode = result.output;
    job->result->log = result.errors.data;
    if (*job->result->log)
        ask_libclang(job, "complaints", complaints_fields, &job->result->complaints);
}

static void do_reading(void *item)
{
    const reading *job = item;
    job->read(job);
}

static strings followed_by(strings arguments, const char *file)
{
    strings longer = {0};
    strings_extend(&longer, arguments);
    PUSH(&longer, file);
    return longer;
}

// `inputs` stand for the request's sources.
static source_result *read_sources(const compilation *subject, strings arguments, strings inputs, bool *all_compiled)
{
    source_result *results = allocate(inputs.count * sizeof *results);
    ARRAY(reading) jobs = {0};
    for (size_t i = 0; i < inputs.count; i++) {
        results[i].path = subject->exploration->request->sources.items[i];
        PUSH(&jobs, (reading){compile_source, subject, followed_by(arguments, inputs.items[i]), &results[i]});
        PUSH(&jobs, (reading){describe_source, subject, followed_by(arguments, inputs.items[i]), &results[i]});
    }
    side_by_side(do_reading, jobs.items, jobs.count, sizeof *jobs.items);
    *all_compiled = true;
    for (const source_result *each = results; each < results + inputs.count; each++) {
        if (each->compiled && each->describer_log)
            fatal("libclang cannot read %s, though clang can:\n%s", each->path, each->describer_log);
        *all_compiled &= each->compiled;
    }
    return results;
}

// clang refuses other processors' operands in assembly for SPIR, which has no assembly at all.
static bool has_foreign_assembly(const compilation *subject)
{
    const exploration *search = subject->exploration;
    bool was_read_as_spir = subject->sources && after(search->family->triple_64, "spir");
    for (size_t i = 0; was_read_as_spir && i < search->request->sources.count; i++)
        FOR_EACH (complaint, subject->sources[i].complaints.diagnostics)
            if (after(complaint->message, "invalid output constraint") ||
                after(complaint->message, "invalid input constraint"))
                return true;
    return false;
}

static outcome preprocess(const compilation *subject, feature_set usable, const char *prelude, const char *source)
{
    command clang = resident_command(&clang_tool);
    strings_extend(&clang.argv, source_arguments(subject, usable, prelude));
    // Emptied, assembly compiles, and the back end leaves out only the kernels that have it.
    if (has_foreign_assembly(subject))
        ADD(&clang.argv, "-D__asm__(...)=__asm__(\"\")", "-D__asm=__asm__", "-Dvolatile(...)=volatile(\"\")",
            "-D__volatile__=volatile", "-D__volatile=volatile");
    ADD(&clang.argv, source, "-w", "-E", "-fno-crash-diagnostics");
    return run(clang);
}

outcome expand_source(const compilation *subject, const char *source)
{
    static const char end_of_headers[] = " \"<built-in>\" 2\n";
    const char *prelude = scratch_file("device.h", device_prelude(subject));
    outcome result = preprocess(subject, ALL_FEATURES & ~features_hidden(subject), prelude, source);
    const char *start = result.output.data;
    for (const char *mark; (mark = strstr(start, end_of_headers));)
        start = mark + strlen(end_of_headers);
    // The next line returns to the source, by a flag 2 that means nothing without the lines before.
    size_t marker = strcspn(start, "\n");
    result.output = buffer_copy(start, marker > 2 ? marker - 2 : marker);
    buffer_print(&result.output, "%s", start + marker);
    return result;
}

// A file may use a feature in one kernel without testing for it. To save the other kernels, it is preprocessed with
// the device's macros and compiled with every feature; the analysis then leaves out the kernels that use one.
static bool compile_leniently(compilation *subject, const char *prelude)
{
    // Generic pointers change code that does not ask for them, so they come back last.
    feature_set attempts[] = {ALL_FEATURES & ~with_dependents(features_hidden(subject) & ONLY(GENERIC_POINTERS)),
                              ALL_FEATURES};
    for (size_t a = attempts[0] == attempts[1]; a < COUNT(attempts); a++) {
        strings expanded = {0};
        FOR_EACH (source, subject->exploration->request->sources) {
            outcome text = preprocess(subject, attempts[a], prelude, *source);
            if (!text.ok)
                return false;
            PUSH(&expanded, scratch_file("expanded.cl", text.output));
        }
        // The text now holds clang's header, but the builtins are declared by its macros, which -E dropped.
        strings arguments = target_arguments(subject, attempts[a]);
        ADD(&arguments, "-w", "-cl-no-stdinc", "-Xclang", "-fdeclare-opencl-builtins", "-imacros", "opencl-c-base.h");
        bool compiled = false;
        source_result *results = read_sources(subject, arguments, expanded, &compiled);
        for (size_t i = 0; compiled && i < expanded.count; i++) {
            // The first reading knew the headers and the macros, and this one knows the declarations.
            const description *first = &subject->sources[i].description;
            results[i].description.inclusions = first->inclusions;
            results[i].description.headers = first->headers;
            results[i].description.tests_drivers_macro = first->tests_drivers_macro;
            subject->sources[i] = results[i];
        }
        if (compiled)
            return true;
    }
    return false;
}

void run_front_end(compilation *subject)
{
    strings sources = subject->exploration->request->sources;
    feature_set hidden = features_hidden(subject);
    const char *prelude = scratch_file("device.h", device_prelude(subject));
    bool promotes_warnings = options_of(subject)->promotes_warnings || subject->exploration->request->constants.count;
    bool compiled = false, refused = false, lenient = true;
    subject->sources =
        read_sources(subject, source_arguments(subject, ALL_FEATURES & ~hidden, prelude), sources, &compiled);
    for (const source_result *each = subject->sources; each < subject->sources + sources.count; each++) {
        subject->tested |= each->description.tested;
        subject->tests_version |= each->description.tests_version;
        refused |= each->complaints.refuses;
        lenient &= !(promotes_warnings && each->complaints.warned);
    }
    lenient &= hidden || has_foreign_assembly(subject);
    subject->state = compiled                                         ? BUILT
                     : refused                                        ? REFUSED
                     : lenient && compile_leniently(subject, prelude) ? BUILT
                                                                      : FAILED;
}
