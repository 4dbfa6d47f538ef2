// NVIDIA's machine code for one compute capability, from the PTX through ptxas.
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "support/process.h"
#include "targets/target.h"

const tool ptxas_tool = {"ptxas", "CLBAKE_PTXAS", "bin",
                         .package = "conda-forge's cuda-nvcc-tools, or the CUDA toolkit"};

buffer assemble_ptx(making *job, unsigned sm)
{
    const char *output = scratch_path("kernels.cubin");
    command ptxas = {0};
    ADD(&ptxas.argv, tool_path(&ptxas_tool), format("-arch=sm_%u", sm), "-o", output, unit_output(job->unit, "ptx"));
    if (job->request->verbose)
        PUSH(&ptxas.argv, "-v");
    outcome result = run(ptxas);
    if (!result.ok)
        fatal("ptxas cannot assemble %s for sm_%u:\n%s", job->request->sources.items[0], sm, result.errors.data);
    if (job->request->verbose)
        buffer_print(&job->notes, "%s%s", result.output.data, result.errors.data);
    return read_file(output, SIZE_MAX);
}

static void make(making *job)
{
    ptx_target.make(job);
    set_image_bytes(&job->image, assemble_ptx(job, job->target->sm));
    job->image.architecture = format("sm_%u", job->target->sm);
}

const target_kind cubin_target = {"cubin", &ptx_family, .make = make};
