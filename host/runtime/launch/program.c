#include "launch/program.h"

#include "base/hash.h"
#include "load/choice.h"

#include <stdlib.h>
#include <string.h>

static void release_program(clb_owned *owned)
{
    clbake_program *program = (clbake_program *)owned;
    for (size_t i = 0; i < program->kernel_count; i++) {
        clb_kernel *kernel = &program->kernels[i];
        clb_entry_close(&kernel->plain);
        clb_forms_close(&kernel->forms);
        for (clb_size_class *known = kernel->size_classes, *next; known; known = next) {
            next = known->next;
            free(known);
        }
        clb_mutex_free(kernel->mutex);
    }
    if (program->from_source)
        program->device->driver.cl->clReleaseProgram(program->from_source);
    clb_code_close(&program->code);
    free(program->kernels);
    free(program->names);
    free(program->log);
    free(program);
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

// The kernels that the driver lists in `built`, unless that is NULL, and those of all the images that may be loaded.
static bool name_kernels(clbake_program *program, cl_program built, clbake_error *err)
{
    if (built && !(program->names = clb_kernel_names(program->device->driver.cl, built)))
        return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    const clb_candidate *candidates = program->code.candidates;
    size_t most = built ? strlen(program->names) / 2 + 1 : 0;
    for (uint32_t i = 0; i < program->code.candidate_count; i++)
        most += candidates[i].image->kernel_count;
    if (!(program->kernels = clb_allocate(most, sizeof *program->kernels, err)))
        return false;
    for (char *name = program->names, *next; name && *name; name = next) {
        next = name + strcspn(name, ";");
        if (next > name)
            program->kernels[program->kernel_count++].name = name;
        if (*next)
            *next++ = 0;
    }
    for (uint32_t i = 0; i < program->code.candidate_count; i++)
        for (uint32_t k = 0; k < candidates[i].image->kernel_count; k++)
            program->kernels[program->kernel_count++].name = candidates[i].image->kernels[k].name;
    return true;
}

static bool list_kernels(clbake_program *program, cl_program built, clbake_error *err)
{
    if (!name_kernels(program, built, err))
        return false;
    clb_kernel *kernels = program->kernels;
    qsort(kernels, program->kernel_count, sizeof *kernels, by_name);
    size_t named = program->kernel_count, kept = 0;
    for (size_t i = 0; i < named; i++)
        if (!kept || by_name(&kernels[kept - 1], &kernels[i]) != 0)
            kernels[kept++].name = kernels[i].name;
    program->kernel_count = kept;
    for (size_t i = 0; i < kept; i++)
        if (!(kernels[i].mutex = clb_mutex_new()))
            return clb_fail(err, CLBAKE_NO_MEMORY, "out of host memory");
    return true;
}

static clbake_program *finish_program(clbake_program *program, bool ok)
{
    if (!ok) {
        release_program(&program->owned);
        return NULL;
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
    clbake_load_options chosen = options ? *options : (clbake_load_options){0};
    clb_code *code = &program->code;
    bool ok = clb_code_open(code, &device->destination, bundle, &chosen, err) && clb_code_prepare(code, err) &&
              (chosen.lasting || clb_code_detach(code, err));
    cl_program built = ok && code->candidates->kind->kernels_may_vary ? clb_code_whole(code, NULL, err) : NULL;
    ok = ok && list_kernels(program, built, err);
    if (ok && chosen.info)
        *chosen.info = code->info;
    return finish_program(program, ok);
}

clbake_program *clbake_load_source(clbake_device *device, const char *source, const char *build_options,
                                   clbake_error *err)
{
    if (!source)
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "clbake_load_source was given no source");
    clbake_program *program = source ? new_program(device, err) : NULL;
    if (!program)
        return NULL;
    // Some drivers put text of their own first, after which a byte order mark is a syntax error.
    if (strncmp(source, "\xEF\xBB\xBF", 3) == 0)
        source += 3;
    const char *options = build_options ? build_options : "";
    cl_program built =
        clb_load_source(&device->destination, (const unsigned char *)source, strlen(source), options, err);
    program->from_source = built;
    program->log = built ? clb_build_log(device->driver.cl, built, device->info.device) : NULL;
    program->source_id = clb_hash_text(source, clb_hash_text(options, 0));
    return finish_program(program, built && list_kernels(program, built, err));
}

const char *clbake_program_log(const clbake_program *program)
{
    return program && program->log ? program->log : "";
}

cl_program clbake_program_handle(clbake_program *program)
{
    if (!program)
        return NULL;
    return program->from_source ? program->from_source : clb_code_whole(&program->code, NULL, NULL);
}

clbake_load_info clbake_program_info(clbake_program *program)
{
    if (!program || program->from_source)
        return (clbake_load_info){.image = program ? "source" : ""};
    return clb_code_info(&program->code);
}

void clbake_unload(clbake_program *program)
{
    if (program)
        clb_device_release(program->device, &program->owned);
}

static bool open_from_source(const clbake_program *program, clb_kernel *kernel, clbake_error *err)
{
    const clbake_device *device = program->device;
    cl_int code = CL_SUCCESS;
    cl_kernel handle = device->driver.cl->clCreateKernel(program->from_source, kernel->name, &code);
    if (!handle)
        return clb_fail_driver(err, code, "creating kernel '%s' on %s", kernel->name, device->info.name);
    if (!clb_entry_open(&kernel->plain, &device->destination, handle, kernel->name, err))
        return false;
    kernel->code_id = program->source_id;
    kernel->plain.limits.driver_may_choose = kernel->plain.local_arrays_size <= device->profile.quirks.idle_local_bytes;
    kernel->plain.limits.unproved = "it has local memory";
    return true;
}

static bool open_from_bundle(clbake_program *program, clb_kernel *kernel, clbake_error *err)
{
    const clbake_device *device = program->device;
    clb_found_kernel found;
    if (!clb_code_kernel(&program->code, kernel->name, &found, err) ||
        !clb_entry_open(&kernel->plain, &device->destination, found.handle, kernel->name, err))
        return false;
    kernel->from = found.from;
    clb_forms_open(&kernel->forms, &program->code, found.from, kernel->name);
    kernel->record = found.entry;
    kernel->facts = found.entry ? found.entry->facts : (clb_facts){.unproved = "only the driver's macros define it"};
    const clb_piece *piece = &found.from->pieces[found.entry ? found.entry->module : 0];
    kernel->code_id = clb_hash_text(found.from->options, piece->part.checksum);
    clb_group_limits *limits = &kernel->plain.limits;
    // PoCL's remote client does not tell a kernel's required size, and hides the launch that then fails.
    for (int d = 0; found.entry && !found.from->kind->kernels_may_vary && d < 3; d++)
        if (!limits->required[d])
            limits->required[d] = found.entry->hints.required_size[d];
    limits->ignores_group = kernel->facts.ignores_group;
    limits->ignores_range = kernel->facts.ignores_range;
    limits->unproved = kernel->facts.unproved;
    limits->precompiled = device->profile.quirks.compiles_per_local_size && found.from->kind->machine_code;
    return true;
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

clb_kernel *clb_kernel_acquire(clbake_program *program, const char *name, unsigned count, clbake_error *err)
{
    clb_kernel *kernel = find_kernel(program, name);
    if (!kernel) {
        if (!program->from_source)
            clb_explain_missing_kernel(&program->code.bundle, &program->device->profile, name, err);
        clb_set_error(err, CLBAKE_NO_KERNEL, CL_SUCCESS, "the source has no kernel '%s'", name);
        return NULL;
    }
    clb_lock(kernel->mutex);
    bool open = kernel->plain.handle || (program->from_source ? open_from_source(program, kernel, err)
                                                              : open_from_bundle(program, kernel, err));
    if (open && count == kernel->plain.arg_count)
        return kernel;
    if (open)
        clb_set_error(err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS, "kernel '%s' takes %u arguments, and was given %u", name,
                      (unsigned)kernel->plain.arg_count, count);
    clb_unlock(kernel->mutex);
    return NULL;
}
