// c = a + b on an OpenCL device, from kernels compiled into this executable.
#include "report.h"
#include "vadd_cl.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    POISON = 0xFF,             // as a float, a NaN: an element that is never written cannot pass
    LAUNCHES_IN_FLIGHT = 4096, // drivers keep memory for each launch until it has run
    LARGEST_SOURCE = 16 << 20,
};

static int fail(const char *message)
{
    fprintf(stderr, "vadd: %s\n", message);
    return EXIT_FAILURE;
}

static int conclude(const options *chosen, outcome *run, const float *c)
{
    run->verdict = check_result(chosen, c);
    print_report(chosen, run);
    return run->verdict.mismatches || fflush(stdout) != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int run_serially(const options *chosen)
{
    size_t n = chosen->n;
    // One allocation, so that the system refuses it if the three together are too large.
    float *a = malloc(3 * n * sizeof *a);
    if (!a)
        return fail("N is too large for this machine's memory");
    float *b = a + n, *c = b + n;
    make_inputs(chosen, 0, n, a, b);
    memset(c, POISON, n * sizeof *c);
    // Called through a volatile pointer, so that no compiler can merge the passes.
    void (*volatile add)(const float *, const float *, float *, size_t) = add_serially;
    double start = clbake_seconds();
    for (size_t loop = 0; loop < chosen->loops; loop++)
        add(a, b, c, n);
    int status = conclude(chosen, &(outcome){.image = "none", .seconds = clbake_seconds() - start}, c);
    free(a);
    return status;
}

static clbake_program *compile_online(clbake_device *device, const char *path, clbake_error *err)
{
    FILE *file = fopen(path, "rb");
    char *source = file ? calloc(LARGEST_SOURCE + 1, 1) : NULL;
    size_t size = source ? fread(source, 1, LARGEST_SOURCE, file) : 0;
    clbake_program *program = NULL;
    if (!source || ferror(file) || !feof(file) || strlen(source) != size) {
        err->status = CLBAKE_UNREADABLE;
        snprintf(err->message, sizeof err->message, "cannot read %s: %s", path,
                 !source || ferror(file) ? strerror(errno) : "it is not UTF-8 text of under 16 MiB");
    } else {
        // Lets the file include headers that lie beside it. Drivers disagree about quoting, so not if that needs any.
        char options[1024] = "";
        const char *slash = strrchr(path, '/');
        if (slash && slash > path && !strpbrk(path, " \t\"'"))
            snprintf(options, sizeof options, "-I %.*s", (int)(slash - path), path);
        program = clbake_load_source(device, source, options, err);
    }
    const char *log = clbake_program_log(program);
    if (log[strspn(log, " \r\n")])
        fprintf(stderr, "%s\n", log);
    if (file)
        fclose(file);
    free(source);
    return program;
}

// A user's kernel may have no range guard, so it gets exactly one item for each element.
static bool launch_online(clbake_program *program, const options *chosen, const clbake_buffer d[3], clbake_error *err)
{
    cl_int n = (cl_int)chosen->n;
    clbake_grid grid = clbake_range(chosen->n);
    grid.local[0] = chosen->local;
    clbake_arg args[] = {{CLBAKE_ARG_BUFFER, &d[0], 0},
                         {CLBAKE_ARG_BUFFER, &d[1], 0},
                         {CLBAKE_ARG_BUFFER, &d[2], 0},
                         {CLBAKE_ARG_VALUE, &n, sizeof n}};
    return clbake_launch(program, "vadd", &grid, args, 4, err);
}

static bool launch_baked(vadd_cl *kernels, const options *chosen, const clbake_buffer d[3], clbake_error *err)
{
    clbake_grid grid = clbake_guarded(clbake_range(chosen->n));
    grid.local[0] = chosen->local;
    return chosen->n > INT32_MAX ? vadd_cl_vadd_long(kernels, grid, d[0], d[1], d[2], chosen->n, err)
                                 : vadd_cl_vadd(kernels, grid, d[0], d[1], d[2], (cl_int)chosen->n, err);
}

static bool fits(const clbake_device_info *info, size_t n)
{
    cl_ulong most = (info->largest_buffer < info->memory / 3 ? info->largest_buffer : info->memory / 3) / sizeof(float);
    if (n > most)
        fprintf(stderr, "vadd: N is too large for %s, whose memory holds N up to %llu\n", info->name,
                (unsigned long long)most);
    return n <= most;
}

static int run_on(clbake_device *device, const options *chosen, clbake_error *err)
{
    const clbake_device_info *info = clbake_info(device);
    if (!fits(info, chosen->n))
        return EXIT_FAILURE;
    clbake_load_info loaded = {.image = "online source"};
    clbake_program *online = chosen->online ? compile_online(device, chosen->online, err) : NULL;
    vadd_cl *kernels = chosen->online ? NULL : vadd_cl_load_with(device, &(clbake_load_options){.info = &loaded}, err);

    // Mapped buffers are pinned memory on a GPU, and the buffers themselves on a CPU.
    clbake_buffer d[3];
    float *host[3];
    for (int i = 0; i < 3; i++) {
        d[i] = clbake_alloc(device, chosen->n * sizeof(float), err);
        if (!(host[i] = clbake_map(d[i], CLBAKE_WRITE, err)))
            return fail(err->message);
    }
    make_inputs(chosen, 0, chosen->n, host[0], host[1]);
    memset(host[2], POISON, d[2].size);
    clbake_unmap(d[2], err);

    double start = clbake_seconds();
    clbake_unmap(d[0], err);
    clbake_unmap(d[1], err);
    for (size_t loop = 1; loop <= chosen->loops && !err->status; loop++) {
        if (online)
            launch_online(online, chosen, d, err);
        else
            launch_baked(kernels, chosen, d, err);
        if (loop % LAUNCHES_IN_FLIGHT == 0)
            clbake_finish(device, err);
    }
    const float *c = clbake_map(d[2], CLBAKE_READ, err);
    if (!c)
        return fail(err->message);
    return conclude(chosen, &(outcome){.device = info, .image = loaded.image, .seconds = clbake_seconds() - start}, c);
}

int main(int argc, char **argv)
{
    options chosen = parse_options(argc, argv);
    if (chosen.serial)
        return run_serially(&chosen);
    clbake_error err = {0};
    clbake_device *device = clbake_open(&(clbake_options){.device = chosen.device}, &err);
    int status = device ? run_on(device, &chosen, &err) : fail(err.message);
    if (err.status == CLBAKE_NO_DRIVER)
        fprintf(stderr, "vadd: `vadd %zu %zu -1 0` runs the serial path, which needs no driver\n", chosen.n,
                chosen.loops);
    clbake_close(device);
    return status;
}
