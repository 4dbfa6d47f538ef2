// An ordinary OpenCL program that knows nothing of clbake. It prints all that it can see of its programs and kernels,
// so that a run under the layer can be compared with one without.
//   layer-client build FILE OPTIONS...   builds the file once for each set of options, and runs its kernel "k"
//   layer-client SCENARIO                one of the table at the end
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { VALUES = 8, MOST_DEVICES = 4, THREADS = 4, TEXT_SIZE = 1 << 16 };

static cl_context context;
static cl_device_id devices[MOST_DEVICES];
static cl_uint device_count;

#define MUST(call) must(call, #call)
static void must(cl_int status, const char *call)
{
    if (status == CL_SUCCESS)
        return;
    printf("%s gave %d\n", call, status);
    exit(EXIT_FAILURE);
}

#define SHOW(call) printf("%s: %d\n", #call, call)

static cl_program from_text(const char *text)
{
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &status);
    MUST(status);
    return program;
}

static cl_program built(const char *text, const char *options)
{
    cl_program program = from_text(text);
    MUST(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

static cl_kernel kernel_of(cl_program program, const char *name)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    MUST(status);
    return kernel;
}

static void run_on(cl_kernel kernel, cl_device_id device, cl_int values[VALUES])
{
    const size_t items = VALUES;
    memset(values, 0x55, VALUES * sizeof *values);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem d_values = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, VALUES * sizeof *values, values, NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &d_values));
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL));
    MUST(clEnqueueReadBuffer(queue, d_values, CL_TRUE, 0, VALUES * sizeof *values, values, 0, NULL, NULL));
    clReleaseMemObject(d_values);
    clReleaseCommandQueue(queue);
}

static void show_run(cl_kernel kernel, cl_device_id device)
{
    cl_int values[VALUES];
    run_on(kernel, device, values);
    for (int i = 0; i < VALUES; i++)
        printf("%d%c", values[i], i + 1 < VALUES ? ' ' : '\n');
}

static void run_and_release(cl_program program)
{
    cl_kernel kernel = kernel_of(program, "k");
    for (cl_uint d = 0; d < device_count; d++)
        show_run(kernel, devices[d]);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static void show_build(const char *label, cl_program program, cl_device_id device)
{
    char options[TEXT_SIZE] = "";
    cl_build_status status = 1;
    cl_program_binary_type type = 99;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL);
    printf("%s: status %d, type %u, options '%s'\n", label, status, type, options);
}

static void show_log(cl_program program)
{
    char log[TEXT_SIZE] = "";
    MUST(clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    printf("log: %s\n", log);
}

static void CL_CALLBACK on_built(cl_program program, void *calls)
{
    cl_build_status status = 1;
    clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    __atomic_fetch_add((int *)calls, status == CL_BUILD_SUCCESS ? 1 : 100, __ATOMIC_SEQ_CST);
}

static void await_callback(const int *calls)
{
    for (int tries = 0; tries < 6000 && !__atomic_load_n(calls, __ATOMIC_SEQ_CST); tries++)
        usleep(10000);
    printf("callbacks: %d\n", __atomic_load_n(calls, __ATOMIC_SEQ_CST));
}

static void show_references(const char *label, cl_program program)
{
    cl_uint of_program = 0, of_context = 0;
    MUST(clGetProgramInfo(program, CL_PROGRAM_REFERENCE_COUNT, sizeof of_program, &of_program, NULL));
    MUST(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof of_context, &of_context, NULL));
    printf("references %s: program %u, context %u\n", label, of_program, of_context);
}

static void show_kernel(cl_kernel kernel, cl_program program)
{
    char name[256] = "", text[256] = "";
    cl_uint count = 0, references = 0;
    cl_program owner = NULL;
    size_t required[3] = {9, 9, 9};
    MUST(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
    MUST(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof text, text, NULL));
    MUST(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    MUST(clGetKernelInfo(kernel, CL_KERNEL_REFERENCE_COUNT, sizeof references, &references, NULL));
    MUST(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &owner, NULL));
    MUST(clGetKernelWorkGroupInfo(kernel, devices[0], CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required,
                                  NULL));
    printf("kernel %s [%s], %u references, own program %d, group %zu\n", name, text, references, owner == program,
           required[0]);
    for (cl_uint i = 0; i <= count; i++) {
        cl_uint space = 0, access = 0;
        cl_kernel_arg_type_qualifier qualifiers = 0;
        *name = *text = 0;
        cl_int status = clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL);
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
        printf("  %d: %s %s, %x %x %x\n", status, text, name, space, access, (unsigned)qualifiers);
    }
}

static const char several_kernels[] =
    "typedef struct { int a; float b; } pair;\ntypedef float real;\nstruct tagged { char c; };\n"
    "kernel void zebra(global const real *restrict in, local volatile unsigned int *scratch, constant pair *table,\n"
    "                  const float4 v, pair p, struct tagged t, read_only image2d_t image, sampler_t s, ulong n) {}\n"
    "__attribute__((reqd_work_group_size(8, 1, 1))) kernel void k(global int *out)\n"
    "{ out[get_global_id(0)] = VALUE + get_local_id(0); }\n"
    "kernel void alone(void) {}\n";

static void queries(void)
{
    int calls = 0;
    char text[TEXT_SIZE] = "";
    size_t count = 0;
    cl_int status = CL_SUCCESS;
    cl_program program = from_text(several_kernels);
    show_build("before", program, devices[0]);
    SHOW(clBuildProgram(program, 1, NULL, "-DVALUE=1", NULL, NULL));
    SHOW(clBuildProgram(program, 0, NULL, "-DVALUE=1", NULL, &calls));
    SHOW(clBuildProgram(program, 0, NULL, "-DVALUE=1 -cl-kernel-arg-info", on_built, &calls));
    await_callback(&calls);
    show_build("after", program, devices[0]);
    show_log(program);
    show_references("when built", program);
    SHOW(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL));
    SHOW(strcmp(text, several_kernels));
    SHOW(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 2, text, NULL));
    MUST(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof text, text, NULL));
    MUST(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL));
    printf("%zu kernels: %s\n", count, text);
    printf("no such kernel: %d", clCreateKernel(program, "absent", &status) == NULL);
    printf(", %d\n", status);

    cl_kernel kernels[3];
    SHOW(clCreateKernelsInProgram(program, 2, kernels, NULL));
    MUST(clCreateKernelsInProgram(program, 3, kernels, NULL));
    show_references("with kernels", program);
    SHOW(clBuildProgram(program, 0, NULL, "-DVALUE=2", NULL, NULL));
    for (int i = 0; i < 3; i++) {
        show_kernel(kernels[i], program);
        clReleaseKernel(kernels[i]);
    }
    show_references("without kernels", program);

    SHOW(clBuildProgram(program, 0, NULL, "-DVALUE=2", NULL, NULL));
    cl_kernel kernel = kernel_of(program, "k");
    clRetainKernel(kernel);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    show_kernel(kernel, program);
    show_run(kernel, devices[0]);
    clReleaseKernel(kernel);
}

static cl_program reloaded(cl_program program)
{
    size_t sizes[MOST_DEVICES];
    unsigned char *binaries[MOST_DEVICES];
    cl_int status = CL_SUCCESS;
    MUST(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    for (cl_uint d = 0; d < device_count; d++)
        binaries[d] = malloc(sizes[d]);
    MUST(clGetProgramInfo(program, CL_PROGRAM_BINARIES, device_count * sizeof *binaries, binaries, NULL));
    clReleaseProgram(program);
    program = clCreateProgramWithBinary(context, device_count, devices, sizes, (const unsigned char **)binaries, NULL,
                                        &status);
    MUST(status);
    for (cl_uint d = 0; d < device_count; d++)
        free(binaries[d]);
    return program;
}

static const char one_kernel[] = "kernel void k(global int *out) { out[get_global_id(0)] = VALUE; }";

static void binaries(void)
{
    cl_program program = reloaded(built(one_kernel, "-DVALUE=3"));
    MUST(clBuildProgram(program, 0, NULL, "-DVALUE=3", NULL, NULL));
    run_and_release(program);
}

static cl_program object(const char *text, const char *options, const char *header_text)
{
    cl_program program = from_text(text), header = from_text(header_text);
    const char *name = "given/value.h";
    int calls = 0;
    MUST(clCompileProgram(program, 0, NULL, options, 1, &header, &name, on_built, &calls));
    await_callback(&calls);
    clReleaseProgram(header);
    show_build("object", program, devices[0]);
    return program;
}

static cl_program linked(const char *options, cl_uint count, const cl_program *inputs)
{
    cl_int status = CL_SUCCESS;
    int calls = 0;
    cl_program program = clLinkProgram(context, 0, NULL, options, count, inputs, on_built, &calls, &status);
    MUST(status);
    await_callback(&calls);
    show_build("linked", program, devices[0]);
    return program;
}

// With LINK_OTHERWISE, the same objects are linked in a way that a recording without it does not hold.
static void linking(void)
{
    const char *header = "#define GIVEN 100\nint part(int);\n";
    cl_program parts[] = {
        object("#include \"given/value.h\"\nkernel void k(global int *out) { out[get_global_id(0)] = part(OWN); }",
               "-DOWN=1", header),
        object("#include \"given/value.h\"\nint part(int x) { return GIVEN + OWN * x; }", "-DOWN=20", header)};
    cl_int status = CL_SUCCESS;
    clCreateKernel(parts[0], "k", &status);
    printf("a kernel of an object: %d\n", status);
    run_and_release(linked("", 2, parts));
    cl_program library = linked("-create-library", 1, &parts[1]);
    clReleaseProgram(parts[1]);
    parts[1] = library;
    if (getenv("LINK_OTHERWISE"))
        run_and_release(linked("", 2, (cl_program[]){parts[1], parts[0]}));
    cl_program whole = linked("", 2, parts);
    clReleaseProgram(parts[0]);
    clReleaseProgram(parts[1]);
    run_and_release(whole);
}

static void several_devices(void)
{
    printf("%u devices\n", device_count);
    run_and_release(built(one_kernel, "-DVALUE=4"));
    binaries();
    cl_program program = from_text(one_kernel);
    MUST(clBuildProgram(program, 1, &devices[device_count - 1], "-DVALUE=5", NULL, NULL));
    show_build("last", program, devices[device_count - 1]);
    cl_kernel kernel = kernel_of(program, "k");
    show_run(kernel, devices[device_count - 1]);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static void *build_and_check(void *number)
{
    char options[32];
    cl_int values[VALUES], wanted = *(int *)number % 2;
    snprintf(options, sizeof options, "-DVALUE=%d", wanted);
    for (int round = 0; round < 3; round++) {
        cl_program program = built(one_kernel, options);
        cl_kernel kernel = kernel_of(program, "k");
        clReleaseProgram(program);
        run_on(kernel, devices[0], values);
        clReleaseKernel(kernel);
        MUST(values[VALUES - 1] != wanted);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t all[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        MUST(pthread_create(&all[i], NULL, build_and_check, &numbers[i]));
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(all[i], NULL);
    puts("every thread had its own values");
}

// ---- Launches that a fast form may take, and launches that it must not

enum { SIDE = 128, CELLS = SIDE * SIDE };
static const char product[] = "kernel void product(global const int *a, global const int *b, global int *c, int n)\n"
                              "{\n    int x = get_global_id(0), y = get_global_id(1);\n"
                              "    if (x < n && y < n)\n        for (int i = 0; i < n; i++)\n"
                              "            c[y * n + x] += a[y * n + i] * b[i * n + x];\n}\n";

static void show_product(const char *label, cl_kernel kernel, cl_mem d_b, cl_mem d_c, size_t group)
{
    static cl_uint result[CELLS];
    const size_t range[] = {SIDE, SIDE}, local[] = {group, 1};
    cl_command_queue queue = clCreateCommandQueue(context, devices[0], CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_event gate = clCreateUserEvent(context, NULL), done = NULL;
    if (d_b)
        MUST(clSetKernelArg(kernel, 1, sizeof(cl_mem), &d_b));
    MUST(clSetKernelArg(kernel, 2, sizeof(cl_mem), &d_c));
    fprintf(stderr, "-- %s\n", label);
    cl_int status = clEnqueueNDRangeKernel(queue, kernel, 2, NULL, range, local, 1, &gate, &done), waiting = 0;
    cl_command_type type = 0;
    cl_ulong start = 0, end = 0;
    cl_uint sum = 0;
    clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof waiting, &waiting, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    MUST(clEnqueueReadBuffer(queue, d_c, CL_TRUE, 0, sizeof result, result, 0, NULL, NULL));
    clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    for (size_t i = 0; i < CELLS; i++)
        sum = sum * 31 + result[i];
    printf("%s: %d, command %x, waited %d, timed %d, sum %u\n", label, status, type, waiting > CL_RUNNING, end > start,
           sum);
    clReleaseEvent(gate);
    if (done)
        clReleaseEvent(done);
    clReleaseCommandQueue(queue);
}

static cl_mem part_of(cl_mem whole, size_t first)
{
    cl_buffer_region region = {first * sizeof(cl_int), CELLS * sizeof(cl_int)};
    return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

// Where b and c overlap, the result is still defined: a is zero there, so every item stores what it loaded.
static void launches(void)
{
    static _Alignas(4096) cl_int host[3 * CELLS], zeros[CELLS];
    for (int i = 0; i < 3 * CELLS; i++)
        host[i] = i * 7 % 13;
    const cl_int n = SIDE;
    cl_program program = built(product, NULL);
    cl_kernel kernel = kernel_of(program, "product");
    cl_mem d_a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, host, NULL);
    cl_mem d_zeros = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    cl_mem d_whole = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof host, host, NULL);
    cl_mem d_parts[] = {part_of(d_whole, 0), part_of(d_whole, CELLS / 2), part_of(d_whole, 2 * (size_t)CELLS)};
    cl_mem d_hosted[] = {clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof zeros, host, NULL),
                         clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof zeros, host + CELLS / 2, NULL)};
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &d_a));
    show_product("an argument missing", kernel, d_parts[0], d_parts[2], 32);
    MUST(clSetKernelArg(kernel, 3, sizeof n, &n));
    show_product("parts apart", kernel, d_parts[0], d_parts[2], 32);
    show_product("a group that does not divide", kernel, d_parts[0], d_parts[2], 48);
    cl_kernel clone = clCloneKernel(kernel, NULL);
    show_product("a clone", clone ? clone : kernel, NULL, d_parts[2], 32);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &d_zeros));
    show_product("parts that overlap", kernel, d_parts[0], d_parts[1], 32);
    show_product("apart again", kernel, d_parts[0], d_parts[2], 32);
    show_product("host memory that overlaps", kernel, d_hosted[0], d_hosted[1], 32);
    show_product("apart once more", kernel, d_parts[0], d_parts[2], 32);
    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof zeros, 0);
    if (shared) {
        MUST(clSetKernelArgSVMPointer(kernel, 1, shared));
        show_product("shared virtual memory", kernel, NULL, d_parts[2], 32);
    }
}

static void build_file(const char *path, char **options)
{
    static char text[TEXT_SIZE];
    FILE *file = fopen(path, "rb");
    MUST(!file || !fread(text, 1, sizeof text - 1, file) || fclose(file));
    for (; *options; options++) {
        cl_program program = from_text(text);
        cl_int status = clBuildProgram(program, 0, NULL, *options, NULL, NULL);
        if (getenv("SHOW_LOG"))
            show_log(program);
        if (status == CL_SUCCESS)
            run_and_release(program);
        else
            printf("refused: %d, %d\n", status, clReleaseProgram(program));
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"queries", queries},         {"binaries", binaries}, {"linking", linking},
                     {"devices", several_devices}, {"threads", threads},   {"launches", launches}};
    cl_platform_id platform = NULL;
    cl_int status = CL_SUCCESS;
    MUST(argc < 2 || clGetPlatformIDs(1, &platform, NULL));
    MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &device_count));
    device_count = device_count < MOST_DEVICES ? device_count : MOST_DEVICES;
    context = clCreateContext(NULL, device_count, devices, NULL, NULL, &status);
    MUST(status);
    bool known = argc > 2 && strcmp(argv[1], "build") == 0;
    if (known)
        build_file(argv[2], argv + 3);
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        if (strcmp(scenarios[i].name, argv[1]) == 0) {
            scenarios[i].run();
            known = true;
        }
    clReleaseContext(context);
    return !known;
}
