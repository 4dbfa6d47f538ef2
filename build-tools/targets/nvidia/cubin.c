// NVIDIA's machine code for one compute capability, from the PTX through ptxas.
#include "targets/nvidia/nvidia.h"

#include "support/files.h"

#include <elf.h>
#include <string.h>

static strings parse(const char *word)
{
    strings architectures = {0};
    const char *digits = after(word, "sm_");
    if (digits && strlen(digits) >= 2 && strlen(digits) <= 3 && !digits[strspn(digits, "0123456789")])
        PUSH(&architectures, word);
    return architectures;
}

static void prepare(const target *wanted)
{
    check_architecture(wanted->architecture);
}

// printf in a cubin kills the process. The driver takes PTX by the same call, so such a module stays PTX.
static buffer finish(const compilation *from, const target *wanted, const lowered_module *module)
{
    static const char printing[] = " vprintf";
    buffer text = output_named(module, ptx_target.output), cubin = assemble_ptx(from, text, wanted->architecture);
    return memmem(text.data, text.size, printing, strlen(printing)) ? text : cubin;
}

static void complete(image_job *job)
{
    job->image.producer = ptx_producer();
    if (job->compilation->exploration->request->verbose)
        note_resources(job, job->target->architecture);
}

static buffer disassemble(const clb_image *image, buffer code)
{
    static const tool disassembler = {"nvdisasm", "CLBAKE_NVDISASM", "bin",
                                      .package = "conda-forge's cuda-nvdisasm, or the CUDA toolkit"};
    if (!code.size || *code.data != *ELFMAG) // it prints, and so stayed PTX
        return code_as_it_is(image, code);
    command printing = {0};
    ADD(&printing.argv, tool_path(&disassembler), "--print-code", scratch_file("module.cubin", code));
    return run_or_die(printing).output;
}

const target_kind cubin_target = {"cubin",
                                  &ptx_family,
                                  "sm_NN",
                                  parse,
                                  prepare,
                                  .output = "ptx",
                                  .join = join_ptx,
                                  .finish = finish,
                                  .complete = complete,
                                  .disassemble = disassemble};
