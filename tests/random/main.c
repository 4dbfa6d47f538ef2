// Usage: random-kernels write|options SEED FUNCTIONS    prints a random program, or the options to build it with
//        random-kernels run SEED FUNCTIONS [BUNDLE]     runs it, from source or from a bundle, and prints the hashes
//        random-kernels vote DRIVER.KIND...             compares files of such hashes; KIND is `source` or an image's
// ONLY=N leaves all but function N out of the program. UNOPTIMISED=1 turns off the optimiser of a build from source.
#include "functions.h"
#include "vote.h"

#include <clbake.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static clbake_program *load(clbake_device *device, const program *generated, const char *bundle, clbake_error *err)
{
    if (bundle)
        return clbake_load(device, &(clbake_bundle){.path = bundle}, NULL, err);
    const char *standard = after(generated->options, "-cl-std") ? generated->options : "";
    return clbake_load_source(device, generated->source,
                              format("-w -DOWN_COPY %s %s", standard, getenv("UNOPTIMISED") ? "-cl-opt-disable" : ""),
                              err);
}

static int run_program(const program *generated, uint64_t seed, size_t functions, const char *bundle)
{
    dice chance = {~seed};
    size_t slots = functions * ITEMS;
    cl_uint in[ITEMS * INPUT_WORDS], *memory = allocate(slots * OWN_WORDS * sizeof *memory);
    cl_ulong *out = allocate(slots * sizeof *out);
    unsigned char *argument = allocate(generated->argument_size);
    for (size_t i = 0; i < COUNT(in); i++)
        in[i] = (cl_uint)(roll(&chance) >> (i % 3 ? 32 : 56));
    for (size_t i = 0; i < slots * OWN_WORDS; i++)
        memory[i] = (cl_uint)roll(&chance);
    for (size_t i = 0; i < generated->argument_size; i++)
        argument[i] = (unsigned char)(0x38 + below(&chance, 16)); // as reals, these are of ordinary size

    clbake_error err = {0};
    clbake_device *device = clbake_open(NULL, &err);
    clbake_program *loaded = load(device, generated, bundle, &err);
    clbake_buffer d_in = clbake_upload(device, in, sizeof in, &err);
    clbake_buffer d_memory = clbake_upload(device, memory, slots * OWN_WORDS * sizeof *memory, &err);
    clbake_buffer d_out = clbake_upload(device, out, slots * sizeof *out, &err);
    clbake_arg args[] = {{CLBAKE_ARG_BUFFER, &d_in, 0},
                         {CLBAKE_ARG_BUFFER, &d_memory, 0},
                         {CLBAKE_ARG_BUFFER, &d_out, 0},
                         {CLBAKE_ARG_VALUE, argument, generated->argument_size}};
    FOR_EACH (kernel, generated->kernels)
        clbake_launch(loaded, *kernel, &(clbake_grid){.dimensions = 1, .global = {ITEMS}, .local = {ITEMS}}, args,
                      COUNT(args), &err);
    clbake_download(d_memory, memory, &err);
    clbake_download(d_out, out, &err);
    clbake_close(device);
    if (err.status)
        fatal("%s", err.message);
    for (size_t f = 0; f < functions; f++) {
        uint64_t hash = 0;
        for (size_t slot = f * ITEMS; slot < (f + 1) * ITEMS; slot++) {
            hash = hash * 1000003 + out[slot];
            for (size_t word = 0; word < OWN_WORDS; word++)
                hash = hash * 1000003 + memory[slot * OWN_WORDS + word];
        }
        printf("%016llx\n", (unsigned long long)hash);
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 2 && same(argv[1], "vote"))
        return vote(argv + 2, (size_t)argc - 2) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (argc < 4)
        usage_error("random-kernels takes write, options or run, with a seed and a number of functions; or vote");
    uint64_t seed = strtoull(argv[2], NULL, 10);
    unsigned functions = (unsigned)strtoul(argv[3], NULL, 10);
    const char *only = getenv("ONLY");
    program generated = random_program(seed, functions, only && *only ? (int)strtol(only, NULL, 10) : -1);
    if (same(argv[1], "run"))
        return run_program(&generated, seed, functions, argv[4]);
    return puts(same(argv[1], "options") ? generated.options : generated.source) < 0;
}
