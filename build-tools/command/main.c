#include "command/command.h"

#include "packs/step.h"
#include "support/files.h"
#include "support/process.h"
#include "targets/native/driver.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char compiling_help[] =
    "\nOptions of check, compile and build:\n"
    "  -D NAME[=VALUE], -U NAME, -I FOLDER, -cl-std=CL1.2|CL2.0|CL3.0|CL3.1, -cl-fast-relaxed-math, -w, -Werror, -g\n"
    "                          and the other options of clBuildProgram\n"
    "  -WNAME, -Wno-NAME       clang's warning options, such as -Wall and -Werror=NAME\n"
    "  -o FILE                 the output; - is standard output\n"
    "  -E                      with compile, only preprocess\n"
    "  --target LIST           of spirv, spir, ptx, sm_NN, amd, gfxNNN, intel, intel:NAME, native and source;\n"
    "                          by default spirv,spir,ptx\n"
    "  --variant NAME:OPTIONS  a configuration to choose by name at load; may be repeated\n"
    "  --constant NAME:TYPE=DEFAULT\n"
    "                          a number that is given at load, and then compiled in; may be repeated\n"
    "  --require FEATURE       take a feature such as cl_khr_fp64 for granted; may be repeated\n"
    "  --device DEVICE         compile for this device of this machine\n"
    "  --profile FILE          compile for a device saved by `clbake devices --save`\n"
    "  --local-size X[,Y[,Z]]  a work-group size that a native image should hold code for\n"
    "  --save-spirv FILE       also write the bundle's SPIR-V for a typical device\n"
    "  -MD, -MF FILE           write the dependencies, by default to the output's name with .d\n"
    "  --json                  print the diagnostics as JSON\n"
    "  -v                      show each command, and what each kernel needs on NVIDIA\n";

static const struct command_entry {
    const char *name;
    command_function *run;
    const char *usage, *summary;
    bool compiles;
} commands[] = {
    {"check", run_check, "K.cl... [OPTIONS]", "report errors in each file; write nothing", true},
    {"compile", run_compile, "K.cl... [--target TARGET] -o OUT [OPTIONS]", "make one plain image", true},
    {"build", run_build, "K.cl... [--target LIST] -o K.clb [OPTIONS]", "make a bundle of images", true},
    {"compile-commands", run_compile_commands, "K.cl... -o compile_commands.json [OPTIONS]",
     "add the files to a compilation database, for clangd", true},
    {"merge", run_merge, "A.clb B.clb... -o K.clb", "join bundles of one source from several machines", false},
    {"embed", run_embed, "K.clb -o DIR/NAME", "write NAME.c and NAME.h, with typed launchers", false},
    {"load", run_load, "K.clb [--device DEVICE] [--variant NAME] [--json]", "load a bundle and create its kernels",
     false},
    {"inspect", run_inspect, "FILE [--json]", "list the images and kernels in a bundle or an executable", false},
    {"disassemble", run_disassemble, "FILE [--target KIND] [--kernel NAME] [--variant NAME]",
     "show the code in a bundle, a pack or an executable", false},
    {"record", run_record, "-o RECORDING -- PROGRAM ARG...",
     "run any OpenCL program, and add its builds to a recording", false},
    {"bake", run_bake, "RECORDING [--target LIST] [--device DEVICE] -o PACK", "build a recording into a pack", false},
    {"run", run_run, "--pack PACK [--strict] [--report] -- PROGRAM ARG...",
     "run it with its builds served from the pack; --strict fails on a miss", false},
    {"debug", run_debug, "[OCLGRIND-OPTIONS] -- PROGRAM ARG...",
     "run it on Oclgrind, and fail if a kernel overruns or races", false},
    {"devices", run_devices, "[--device DEVICE] [--save FILE] [--json]", "list devices, or save one's profile", false},
    {"cache", run_cache, "[clear] [--json]", "show or clear the cache", false},
    {STEP_COMMAND, run_bake_step, NULL, NULL, false},
    {DRIVER_COMMAND, run_driver_binaries, NULL, NULL, false},
};

static void print_help(const struct command_entry *only)
{
    puts(only ? "Usage:"
              : "clbake checks and compiles OpenCL kernels at build time, and embeds them in programs.\n\nUsage:");
    for (const struct command_entry *each = commands; each < commands + COUNT(commands); each++)
        if (each->usage && (!only || only == each))
            printf("  clbake %s %s\n      %s\n", each->name, each->usage, each->summary);
    if (!only)
        puts("  clbake --mode=spir-v|binary --source=F --output=F --cl-device-info=F -- OPTIONS\n"
             "      act as the offline compiler of the Khronos conformance suite");
    printf("%s\nA DEVICE is P:D, cpu, gpu, or part of a device's or platform's name.\n"
           "Exit status: 0, 1 for a failed job, 2 for wrong usage.\n",
           !only || only->compiles ? compiling_help : "");
}

static int dispatch(const char *const *words)
{
    if (!*words)
        usage_error("no command was given");
    const struct command_entry *chosen = NULL;
    for (size_t i = 0; i < COUNT(commands); i++)
        if (same(commands[i].name, *words))
            chosen = &commands[i];
    bool help = same(*words, "help");
    for (const char *const *word = words; *word && !same(*word, "--"); word++)
        help |= same(*word, "--help") || same(*word, "-h");
    if (help)
        print_help(chosen);
    else if (same(*words, "--version"))
        printf("clbake " CLBAKE_VERSION " (LLVM %d, bundle format %d)\n", CLBAKE_LLVM, CLB_FORMAT_VERSION);
    else if (chosen)
        return chosen->run(words + 1);
    else if (after(*words, "--"))
        return run_conformance_compiler(words);
    else
        usage_error("unknown command '%s'", *words);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    json_start();
    // A program that is recorded, run or debugged inherits the signals as clbake found them.
    if (argc < 2 || (!same(argv[1], "record") && !same(argv[1], "run") && !same(argv[1], "debug")))
        process_start(argv);
    if (clb_setting("CLBAKE_KEEP"))
        scratch_keep_in(clb_setting("CLBAKE_KEEP"));
    int status = dispatch((const char *const *)argv + (argc > 0));
    if (fflush(stdout) != 0 || ferror(stdout))
        fatal("cannot write to standard output: %s", strerror(errno));
    return status;
}
