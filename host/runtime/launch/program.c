#include "launch/program.h"

#include "base/hash.h"
#include "driver/opencl.h"

#include <stdlib.h>
#include <string.h>

static void release_program(clb_owned *owned)
{
    clbake_program *program = (clbake_program *)owned;
    for (size_t i = 0; i < program->kernel_count; i++) {
        clb_kernel *kernel = &program->kernels[i];
        if (kernel->handle)
            clb_cl.clReleaseKernel(kernel->handle);
        for (clb_size_class *known = kernel->size_classes, *next; known; known = next) {
            next = known->next;
            free(known);
        }
        clb_mutex_free(kernel->mutex);
        free(kernel->args);
    }
    if (program->handle)
        clb_cl.clReleaseProgram(program->handle);
    clb_bundle_close(&program->bundle);
    free(program->deferred.binary);
    free(program->deferred.options);
    free(program->kernels);
    free(program->names);
    free(program->log);
    free(program);
}

static clb_destination destination_of(const clbake_device *device)
{
    return (clb_destination){device->info.context, &device->info.device, 1, &device->profile};
}

static clbake_program *new_program(clbake_device *device, clbake_error *err)
{
    if (clb_failed(err) || !device) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "kernels cannot be loaded without a device");
        return NULL;
    }
    clbake_program *program = clb_allocate(1, sizeof *program, err);
    if (program)
        program->device = device;
    return program;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const clb_kernel *)left)->name, ((const clb_kernel *)right)->name);
}

static bool add_kernel(clbake_program *program, const char *name, clb_facts facts, clbake_error *err)
{
    clb_kernel *kernel = &program->kernels[program->kernel_count++];
    *kernel = (clb_kernel){.name = name, .facts = facts, .mutex = clb_mutex_new()};
    return kernel->mutex || clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
}

static bool list_from_image(clbake_program *program, const clb_image *image, clbake_error *err)
{
    bool ok = (program->kernels = clb_allocate(image->kernel_count, sizeof *program->kernels, err)) != NULL;
    for (const clb_kernel_entry *entry = image->kernels; ok && entry < image->kernels + image->kernel_count; entry++)
        ok = *entry->omitted || add_kernel(program, entry->name, entry->facts, err);
    return ok;
}

// For source, where the driver's own macros decide which kernels there are.
static bool list_from_driver(clbake_program *program, clbake_error *err)
{
    if (!(program->names = clb_kernel_names(program->handle)))
        return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    size_t most = 1;
    for (const char *at = program->names; *at; at++)
        most += *at == ';';
    bool ok = (program->kernels = clb_allocate(most, sizeof *program->kernels, err)) != NULL;
    for (char *name = program->names, *next; ok && *name; name = next) {
        next = name + strcspn(name, ";");
        if (*next)
            *next++ = 0;
        ok = add_kernel(program, name, (clb_facts){0}, err);
    }
    return ok;
}

static clbake_program *finish_program(clbake_program *program, const clb_image *image, clbake_error *err)
{
    bool from_image = image && !clb_kind_named(image->kind)->kernels_may_vary;
    if (!program->handle || !(from_image ? list_from_image(program, image, err) : list_from_driver(program, err))) {
        release_program(&program->owned);
        return NULL;
    }
    qsort(program->kernels, program->kernel_count, sizeof *program->kernels, by_name);
    if (program->deferred.binary) {
        clb_cl.clReleaseProgram(program->handle);
        program->handle = NULL;
    }
    clb_device_adopt(program->device, &program->owned, release_program);
    return program;
}

clbake_program *clbake_load(clbake_device *device, const clbake_bundle *bundle, const clbake_load_options *options,
                            clbake_error *err)
{
    clbake_program *program = new_program(device, err);
    if (!program)
        return NULL;
    clb_destination to = destination_of(device);
    clbake_load_options chosen = options ? *options : (clbake_load_options){0};
    clb_loaded loaded = {0};
    if (clb_bundle_open(&program->bundle, bundle, err) &&
        clb_load_best(&loaded, &program->deferred, &to, &program->bundle, &chosen, err)) {
        program->handle = loaded.program;
        program->code_id = clb_hash_text(loaded.image->options, loaded.image->part.checksum);
        program->precompiled = device->profile.compiles_per_local_size && *loaded.image->driver;
        if (chosen.info)
            *chosen.info = loaded.info;
    }
    if (program->bundle.file)
        fclose(program->bundle.file);
    program->bundle.file = NULL;
    program->bundle.memory = NULL;
    return finish_program(program, loaded.image, err);
}

clbake_program *clbake_load_source(clbake_device *device, const char *source, const char *build_options,
                                   clbake_error *err)
{
    if (!source)
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "clbake_load_source was given no source");
    clbake_program *program = source ? new_program(device, err) : NULL;
    if (!program)
        return NULL;
    clb_destination to = destination_of(device);
    // Some drivers put text of their own first, after which a byte order mark is a syntax error.
    if (strncmp(source, "\xEF\xBB\xBF", 3) == 0)
        source += 3;
    const char *options = build_options ? build_options : "";
    program->handle = clb_load_source(&to, (const unsigned char *)source, strlen(source), options, err);
    program->log = program->handle ? clb_build_log(program->handle, device->info.device) : NULL;
    program->code_id = clb_hash_text(source, clb_hash_text(options, 0));
    return finish_program(program, NULL, err);
}

const char *clbake_program_log(const clbake_program *program)
{
    return program && program->log ? program->log : "";
}

cl_program clbake_program_handle(clbake_program *program)
{
    if (!program)
        return NULL;
    clb_destination to = destination_of(program->device);
    clb_lock(program->device->mutex);
    if (!program->handle)
        program->handle = clb_load_deferred(&program->deferred, &to, NULL, NULL);
    clb_unlock(program->device->mutex);
    return program->handle;
}

void clbake_unload(clbake_program *program)
{
    if (program)
        clb_device_release(program->device, &program->owned);
}

static bool create_kernel(const clbake_program *program, clb_kernel *kernel, clbake_error *err)
{
    const clbake_device *device = program->device;
    clb_group_limits *limits = &kernel->limits;
    *limits = (clb_group_limits){
        .kernel = kernel->name,
        .largest_default = kernel->facts.ignores_group ? 0 : 256,
        // NVIDIA's driver hands offsets to the kernel in signed 32-bit registers.
        .largest_offset = device->profile.compute_capability ? INT32_MAX : SIZE_MAX,
        .compute_units = device->profile.compute_units,
        .cpu = device->info.type & CL_DEVICE_TYPE_CPU,
        .splittable = kernel->facts.ignores_group && kernel->facts.ignores_range,
        .precompiled = program->precompiled,
    };
    memcpy(limits->most_items, device->most_items, sizeof limits->most_items);
    const struct {
        cl_kernel_work_group_info query;
        size_t size;
        void *value;
    } queries[] = {
        {CL_KERNEL_WORK_GROUP_SIZE, sizeof limits->most_in_group, &limits->most_in_group},
        {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof limits->required, limits->required},
        {CL_KERNEL_LOCAL_MEM_SIZE, sizeof kernel->local_arrays_size, &kernel->local_arrays_size},
    };
    clb_destination to = destination_of(device);
    cl_program owner =
        program->deferred.binary ? clb_load_deferred(&program->deferred, &to, kernel->name, err) : program->handle;
    if (!owner)
        return false;
    cl_int code = CL_SUCCESS;
    cl_kernel handle = clb_cl.clCreateKernel(owner, kernel->name, &code);
    if (program->deferred.binary)
        clb_cl.clReleaseProgram(owner); // the kernel holds it
    if (handle)
        code = clb_cl.clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof kernel->arg_count, &kernel->arg_count, NULL);
    for (size_t i = 0; code == CL_SUCCESS && i < CLB_COUNT(queries); i++)
        code = clb_cl.clGetKernelWorkGroupInfo(handle, device->info.device, queries[i].query, queries[i].size,
                                               queries[i].value, NULL);
    if (code == CL_SUCCESS && (kernel->args = clb_allocate(kernel->arg_count, sizeof *kernel->args, err))) {
        kernel->handle = handle;
        return true;
    }
    if (handle)
        clb_cl.clReleaseKernel(handle);
    return clb_fail_driver(err, code, "creating kernel '%s' on %s", kernel->name, device->info.name);
}

// Not bsearch and strcmp, whose calls cost a launch more than the comparing does.
static clb_kernel *find_kernel(const clbake_program *program, const char *name)
{
    for (size_t low = 0, high = program->kernel_count; low < high;) {
        size_t middle = (low + high) / 2;
        const unsigned char *a = (const unsigned char *)name, *b = (const unsigned char *)program->kernels[middle].name;
        for (; *a == *b; a++, b++)
            if (!*a)
                return &program->kernels[middle];
        if (*a < *b)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

clb_kernel *clb_kernel_acquire(clbake_program *program, const char *name, const clbake_grid *grid,
                               const clbake_arg *args, unsigned count, clbake_error *err)
{
    if (clb_failed(err) || !program || !name || !grid || (count && !args)) {
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "a launch needs a program, a kernel, a grid and arguments");
        return NULL;
    }
    clb_kernel *kernel = find_kernel(program, name);
    if (!kernel) {
        if (program->bundle.name)
            clb_explain_missing_kernel(&program->bundle, &program->device->profile, name, err);
        clb_set_error(err, CLBAKE_NO_KERNEL, CL_SUCCESS, "the source has no kernel '%s'", name);
        return NULL;
    }
    clb_lock(kernel->mutex);
    if ((kernel->handle || create_kernel(program, kernel, err)) &&
        (count == kernel->arg_count ||
         clb_fail(err, CLBAKE_BAD_ARGUMENT, "kernel '%s' takes %u arguments, and was given %u", name,
                  (unsigned)kernel->arg_count, count)))
        return kernel;
    clb_unlock(kernel->mutex);
    return NULL;
}
