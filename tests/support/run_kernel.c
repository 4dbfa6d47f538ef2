// Usage: run-kernel BUNDLE KERNEL N [VARIANT]
// Runs a kernel of one `global int *` over N zeros, and prints them. GROUP in the environment is the local size.
#include <clbake.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 1 << 17 };

int main(int argc, char **argv)
{
    size_t n = argc > 3 ? strtoul(argv[3], NULL, 10) : 0;
    if (n < 1 || n > MOST)
        return 2;
    static cl_int values[MOST];
    clbake_error err = {0};
    clbake_device *device = clbake_open(NULL, &err);
    clbake_program *program =
        clbake_load(device, &(clbake_bundle){.path = argv[1]}, &(clbake_load_options){.variant = argv[4]}, &err);
    clbake_buffer d_values = clbake_upload(device, values, n * sizeof *values, &err);
    const char *group = getenv("GROUP");
    clbake_grid grid = clbake_in_groups(clbake_range(n), group ? strtoul(group, NULL, 10) : 0, 0, 0);
    clbake_launch(program, argv[2], &grid, &(clbake_arg){CLBAKE_ARG_BUFFER, &d_values, 0}, 1, &err);
    clbake_download(d_values, values, &err);
    clbake_close(device);
    for (size_t i = 0; i < n && !err.status; i++)
        printf("%d%c", values[i], i + 1 < n ? ' ' : '\n');
    if (err.status)
        fprintf(stderr, "%s\n", err.message);
    return err.status != CLBAKE_OK;
}
