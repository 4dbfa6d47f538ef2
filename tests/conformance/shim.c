// Preloaded into a program that compiles OpenCL C online, this makes it go through clbake instead.
//   SHIM_CLBAKE    the command
//   SHIM_BUNDLES   a folder of bundles, named by a hash of the source and options; those missing are built
//   SHIM_ONLY_BUILD  exit after that, to prepare the folder for a machine without clang
#include "base/hash.h"
#include "driver/opencl.h"
#include "pipeline/options.h"
#include "support/files.h"

#include <dlfcn.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

// The program under test builds one program at a time.
static cl_program placeholder, baked;

static cl_program actual(cl_program program)
{
    return program == placeholder && baked ? baked : program;
}

static void build_bundle(const char *stem, const char *source, const char *options)
{
    const char *file = format("%s.%d.cl", stem, getpid());
    write_file(file, source, strlen(source));
    strings argv = {0};
    ADD(&argv, getenv("SHIM_CLBAKE"), "build", file, "-o", format("%s.clb", stem));
    options_split(&argv, options);
    pid_t child = 0;
    int status = 0;
    unsetenv("LD_PRELOAD");
    if (posix_spawn(&child, argv.items[0], NULL, NULL, (char *const *)argv.items, environ) != 0 ||
        waitpid(child, &status, 0) != child || !WIFEXITED(status))
        fatal("cannot run %s", argv.items[0]);
    rename(file, format("%s.%s", stem, WEXITSTATUS(status) ? "failed" : "cl"));
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    static bool loading;
    if (loading)
        return REAL(clBuildProgram)(program, count, devices, options, notify, user);
    size_t size = 0;
    cl_context context = NULL;
    REAL(clGetProgramInfo)(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), &context, NULL);
    REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = allocate(size + 1);
    REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, size, source, NULL);
    options = options ? options : "";

    const char *stem = format("%s/%016llx", getenv("SHIM_BUNDLES"),
                              (unsigned long long)clb_hash_text(options, clb_hash_text(source, 0)));
    const char *bundle = format("%s.clb", stem);
    if (access(bundle, F_OK) != 0 && access(format("%s.failed", stem), F_OK) != 0)
        build_bundle(stem, source, options);
    if (getenv("SHIM_ONLY_BUILD"))
        exit(EXIT_SUCCESS);
    if (access(bundle, F_OK) != 0) {
        puts("shim: image refused");
        return CL_BUILD_PROGRAM_FAILURE;
    }
    clbake_error err = {0};
    clbake_load_info info;
    loading = true;
    baked = clbake_build(context, &(clbake_bundle){.path = bundle}, &(clbake_load_options){.info = &info}, &err);
    loading = false;
    if (!baked) // not a build failure, which a test might be expecting
        fatal("%s", err.message);
    placeholder = program;
    printf("shim: image %s\n", info.image);
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code)
{
    return REAL(clCreateKernel)(actual(program), name, code);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info query, size_t size,
                             void *value, size_t *needed)
{
    return REAL(clGetProgramBuildInfo)(actual(program), device, query, size, value, needed);
}
