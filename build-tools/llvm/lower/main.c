// Usage: clbake-lower BACKEND [--library FILE]... [OPTION]... analyse|lower|join
// It reads its input from standard input, and writes its report to standard output (model/).
#include "llvm/lower/steps.h"

#include "support/resident.h"
#include "targets/table.h"
#include "llvm/lower/copying.h"

#include <stdio.h>
#include <unistd.h>

#define DECLARE(name) extern const backend name##_backend;
#define ADDRESS(name) &name##_backend,
#define NOTHING(name)
TARGET_TABLE(NOTHING, DECLARE)
static const backend *const backends[] = {TARGET_TABLE(NOTHING, ADDRESS)};

static const backend *chosen;

// All the jobs of a resident process name the same back end and libraries.
static void prepare_for_job(int argc, char **argv)
{
    if (chosen) {
        read_libraries_ahead(chosen);
        return;
    }
    for (size_t i = 0; argc > 2 && i < COUNT(backends); i++)
        if (same(backends[i]->name, argv[1]))
            chosen = backends[i];
    if (!chosen)
        usage_error("clbake-lower is run by clbake, with a back end and a step");
    for (int i = 2; i + 1 < argc && same(argv[i], "--library"); i += 2)
        add_library(argv[i + 1]);
    if (chosen->start)
        chosen->start();
}

static void take_options(lowering *job, char **words)
{
    const struct {
        const char *name;
        bool *flag;
    } options[] = {
        {"--forms", &job->with_forms},
        {"--debug", &job->debug},
        {"--unoptimised", &job->unoptimised},
        {"--fast-math", &job->fast_math},
        {"--flush-denormals", &job->flush_denormals},
        {"--exact-division", &job->exact_division},
    };
    for (; *words; words++)
        for (size_t i = 0; i < COUNT(options); i++)
            *options[i].flag |= same(options[i].name, *words);
}

static void send_analysis(lowering *job)
{
    analysis_input input = {0};
    message_receive(analysis_input_fields, &input);
    job->lacks = input.lacks;
    watch_llvm(job);
    link_sources(job, &input);
    if (!job->failed && job->backend->prepare)
        job->backend->prepare(job);
    if (!job->failed)
        analyse(job);
    analysis report = {0};
    if (!job->failed)
        report.slices = cut_slices(job, &input);
    FOR_EACH (each, job->kernels)
        PUSH(&report.kernels, each->report);
    report.errors = job->errors;
    message_send(analysis_fields, &report);
}

static void send_joined(void)
{
    join_input input = {0};
    message_receive(join_input_fields, &input);
    ARRAY(LLVMModuleRef) modules = {0};
    FOR_EACH (output, input.outputs)
        PUSH(&modules, parse_module(bytes_in(*output)));
    LLVMModuleRef joined = join_modules(modules.items, modules.count);
    buffer bytes = joined ? bitcode_of(joined) : (buffer){0};
    if (!joined || fwrite(bytes.data, 1, bytes.size, stdout) != bytes.size)
        fatal("cannot join the modules");
}

int main(int argc, char **argv)
{
    stay_resident(&argc, &argv, prepare_for_job);
    if (!chosen)
        prepare_for_job(argc, argv);
    lowering job = {.backend = chosen};
    take_options(&job, argv);
    // Blocks would be named after the helpers inlined into them, and spirv-val is quadratic in names that repeat.
    LLVMContextSetDiscardValueNames(LLVMGetGlobalContext(), !job.debug);
    if (same(argv[argc - 1], "analyse")) {
        send_analysis(&job);
    } else if (same(argv[argc - 1], "join")) {
        send_joined();
    } else {
        lowered_slice report = lower_slice(&job, read_standard_input());
        message_send(lowered_slice_fields, &report);
    }
    _exit(fflush(stdout) != 0); // LLVM's destructors would only cost time
}
