// Running NVIDIA's assembler.
#include "targets/nvidia/nvidia.h"

#include "support/files.h"

#include <stdint.h>
#include <string.h>
#include <unistd.h>

const tool ptxas_tool = {"ptxas", "CLBAKE_PTXAS", "bin",
                         .package = "conda-forge's cuda-nvcc-tools, or the CUDA toolkit"};

void check_architecture(const char *architecture)
{
    command help = {0};
    ADD(&help.argv, tool_path(&ptxas_tool), "--help");
    strings words = split(run(help).output.data, "' ,\n"), taken = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *digits = after(words.items[i], "sm_");
        if (digits && *digits && !digits[strspn(digits, "0123456789")])
            strings_add_once(&taken, words.items[i]);
    }
    if (taken.count && !strings_have(taken, architecture))
        fatal("ptxas cannot assemble for %s: %s takes %s. The ptx target serves every card from sm_50, or "
              "CLBAKE_PTXAS can name another version",
              architecture, tool_path(&ptxas_tool), strings_join(taken, ", "));
}

typedef struct assembling {
    const compilation *from;
    const char *architecture;
    buffer *notes; // NULL unless they are wanted
} assembling;

static buffer run_ptxas(const stage *self)
{
    const assembling *job = self->context;
    const char *input = scratch_file("kernels.ptx", self->input), *output = scratch_path("kernels.cubin");
    command ptxas = {0};
    ADD(&ptxas.argv, tool_path(&ptxas_tool), format("-arch=%s", job->architecture), "-o", output, input);
    if (options_of(job->from)->debug)
        PUSH(&ptxas.argv, "--generate-line-info");
    if (job->notes)
        PUSH(&ptxas.argv, "-v");
    outcome result = run(ptxas);
    if (!result.ok)
        fatal("ptxas cannot assemble %s for %s:\n%s", job->from->exploration->request->sources.items[0],
              job->architecture, result.errors.data);
    if (job->notes)
        buffer_print(job->notes, "%s%s", result.output.data, result.errors.data);
    buffer cubin = read_file(output, SIZE_MAX);
    if (!scratch_is_kept()) {
        unlink(input);
        unlink(output);
    }
    return cubin;
}

buffer assemble_ptx(const compilation *from, buffer text, const char *architecture)
{
    stage assembly = {.input = text, .work = run_ptxas, .context = &(assembling){from, architecture, NULL}};
    ADD(&assembly.settings, "ptxas", tool_identity(&ptxas_tool), architecture);
    return stage_result(from->exploration->stages, &assembly);
}

void note_resources(image_job *job, const char *architecture)
{
    const compilation *from = job->compilation;
    parts modules = {0};
    for (uint32_t i = 0; i < from->analysis.slices.count; i++)
        FOR_EACH (module, from->slices[i].lowered.modules)
            if (module == from->slices[i].lowered.modules.items)
                PUSH(&modules, part_of(output_named(module, ptx_target.output)));
    run_ptxas(&(stage){.input = join_ptx(from, modules), .context = &(assembling){from, architecture, &job->notes}});
}
