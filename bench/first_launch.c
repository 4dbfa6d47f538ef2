// Usage: first-launch launcher|clbake_build FILE.cl|FILE.clb KERNEL[=ARGUMENTS]...
// Prints the milliseconds from an open context until each kernel has been launched and has finished, and the image
// used.
//
// The first kernel is vadd or darktable's exposure, whose result is checked. The others run as one item, on zeros in
// memory and ones in integers. Their ARGUMENTS are separated by commas: r and w for images, b for a buffer, l for local
// memory, and a number for a value of so many bytes.
//
// This uses only calls that 0.1.0 had, so that it can be linked with that release for comparison.
#include <clbake.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 512, VALUES = SIDE * 8, MOST_ARGS = 64 };

static clbake_error err;
static clbake_device *device;

static void must(bool ok, const char *what)
{
    if (ok && !err.status)
        return;
    fprintf(stderr, "first-launch: %s failed. %s\n", what, err.message);
    exit(1);
}

static clbake_image new_image(float *pixels)
{
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = 2};
    cl_mem image = clCreateImage(clbake_info(device)->context, CL_MEM_COPY_HOST_PTR,
                                 &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, pixels, NULL);
    must(image, "clCreateImage");
    return clbake_raw_image(image);
}

static char *read_source(const char *path)
{
    static char text[1 << 20];
    FILE *file = fopen(path, "rb");
    must(file && fread(text, 1, sizeof text - 1, file) && feof(file), path);
    fclose(file);
    return text;
}

// One of the two is NULL.
typedef struct loaded {
    clbake_program *program;
    cl_program raw;
} loaded;

static void launch(loaded kernels, const char *name, clbake_grid grid, const clbake_arg *args, unsigned count)
{
    if (kernels.program) {
        must(clbake_launch(kernels.program, name, &grid, args, count, &err), name);
        return;
    }
    cl_kernel kernel = clCreateKernel(kernels.raw, name, NULL);
    for (unsigned i = 0; i < count; i++)
        must(clSetKernelArg(kernel, i, args[i].size, args[i].kind == CLBAKE_ARG_LOCAL ? NULL : args[i].value) ==
                 CL_SUCCESS,
             name);
    must(clEnqueueNDRangeKernel(clbake_info(device)->queue, kernel, grid.dimensions, NULL, grid.global,
                                grid.local[0] ? grid.local : NULL, 0, NULL, NULL) == CL_SUCCESS,
         name);
    clReleaseKernel(kernel);
}

static void launch_one_item(loaded kernels, char *described, const clbake_image images[2], const clbake_buffer *d_spare)
{
    static const cl_int value[256] = {1};
    const clbake_local local = clbake_local_bytes(sizeof value);
    clbake_arg args[MOST_ARGS];
    unsigned count = 0;
    const char *name = strtok(described, "=");
    for (const char *word; count < MOST_ARGS && (word = strtok(NULL, ","));)
        args[count++] = *word == 'r' || *word == 'w'
                            ? (clbake_arg){CLBAKE_ARG_IMAGE, &images[*word == 'w'], sizeof(cl_mem)}
                        : *word == 'b' ? (clbake_arg){CLBAKE_ARG_BUFFER, d_spare, sizeof(cl_mem)}
                        : *word == 'l' ? (clbake_arg){CLBAKE_ARG_LOCAL, &local, local.bytes}
                                       : (clbake_arg){CLBAKE_ARG_VALUE, value, strtoul(word, NULL, 10)};
    launch(kernels, name, (clbake_grid){.dimensions = 2, .global = {1, 1}, .local = {1, 1}}, count ? args : NULL,
           count);
}

static loaded load(bool raw, const char *path, const char *source, clbake_load_info *info)
{
    char options[4200];
    const char *slash = strrchr(path, '/');
    snprintf(options, sizeof options, "-I %.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    const clbake_bundle bundle = {.path = path};
    const clbake_load_options told = {.info = info};
    loaded kernels = {0};
    if (source)
        kernels.program = clbake_load_source(device, source, options, &err);
    else if (raw)
        kernels.raw = clbake_build(clbake_info(device)->context, &bundle, &told, &err);
    else
        kernels.program = clbake_load(device, &bundle, &told, &err);
    must(true, "loading");
    return kernels;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    device = clbake_open(NULL, &err);
    must(device, "clbake_open");
    static float ones[VALUES], result[VALUES];
    for (size_t i = 0; i < VALUES; i++)
        ones[i] = 1;
    // Both kernels make twos: 1 + 1, and darktable's exposure (1 - black) * scale.
    bool is_vadd = strcmp(argv[3], "vadd") == 0;
    cl_int n = VALUES, width = SIDE, height = 2;
    float black = 0.5f, scale = 4;
    clbake_buffer d_in = clbake_upload(device, ones, sizeof ones, &err),
                  d_out = clbake_upload(device, ones, sizeof ones, &err),
                  d_spare = clbake_upload(device, result, sizeof result, &err);
    const clbake_image in = new_image(ones), out = new_image(ones), spares[] = {new_image(result), new_image(result)};
    const size_t handle = sizeof(cl_mem);
    const clbake_arg vadd[] = {{CLBAKE_ARG_BUFFER, &d_in, handle},
                               {CLBAKE_ARG_BUFFER, &d_in, handle},
                               {CLBAKE_ARG_BUFFER, &d_out, handle},
                               {CLBAKE_ARG_VALUE, &n, 4}};
    const clbake_arg exposure[] = {{CLBAKE_ARG_IMAGE, &in, handle}, {CLBAKE_ARG_IMAGE, &out, handle},
                                   {CLBAKE_ARG_VALUE, &width, 4},   {CLBAKE_ARG_VALUE, &height, 4},
                                   {CLBAKE_ARG_VALUE, &black, 4},   {CLBAKE_ARG_VALUE, &scale, 4}};
    clbake_grid grid = clbake_guarded(is_vadd ? clbake_range(VALUES) : clbake_range2(SIDE, 2));
    const char *path = argv[2], *ending = strrchr(path, '.');
    const char *source = ending && strcmp(ending, ".clb") == 0 ? NULL : read_source(path);
    clbake_load_info info = {.image = "source"};

    double start = clbake_seconds();
    loaded kernels = load(strcmp(argv[1], "clbake_build") == 0, path, source, &info);
    launch(kernels, argv[3], grid, is_vadd ? vadd : exposure, is_vadd ? 4 : 6);
    for (int i = 4; i < argc; i++)
        launch_one_item(kernels, argv[i], spares, &d_spare);
    clbake_finish(device, &err);
    double seconds = clbake_seconds() - start;

    if (is_vadd)
        clbake_download(d_out, result, &err);
    else
        clEnqueueReadImage(clbake_info(device)->queue, out.mem, CL_TRUE, (size_t[3]){0}, (size_t[3]){SIDE, 2, 1}, 0, 0,
                           result, 0, NULL, NULL);
    must(result[0] == 2 && result[VALUES - 2] == 2, "checking the result");
    printf("%f %s\n", 1e3 * seconds, info.image);
    const cl_mem images[] = {in.mem, out.mem, spares[0].mem, spares[1].mem};
    for (int i = 0; i < 4; i++)
        clReleaseMemObject(images[i]);
    if (kernels.raw)
        clReleaseProgram(kernels.raw);
    clbake_close(device);
    return 0;
}
