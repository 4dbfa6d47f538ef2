// What a loaded kernel takes.
#include "launch/program.h"

// NULL on failure.
static const clb_signature *find_signature(clbake_program *program, const char *name, clbake_error *err)
{
    clb_code *code = &program->code;
    if (program->from_source || code->bundle.version == 1) {
        clb_set_error(
            err, CLBAKE_BAD_ARGUMENT, CL_SUCCESS,
            "only a bundle of format 2 tells what its kernels take; `clbake merge OLD OLD -o NEW` converts one");
        return NULL;
    }
    clb_lock(code->mutex);
    bool read = program->signatures.variants || clb_bundle_signatures(&code->bundle, &program->signatures, err);
    if (!read)
        program->signatures = (clb_signatures){0};
    const clb_signature *found =
        clb_signature_named(clb_variant_named(&program->signatures, code->candidates->image->variant), name);
    clb_unlock(code->mutex);
    if (!found)
        clb_set_error(err, CLBAKE_NO_KERNEL, CL_SUCCESS, "%s has no kernel '%s'", code->bundle.name, name);
    return found;
}

bool clbake_describe(clbake_program *program, const char *kernel, unsigned index, clbake_parameter *parameter,
                     clbake_error *err)
{
    if (clb_failed(err) || !program || !kernel || !parameter)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT,
                        "clbake_describe needs a program, a kernel and a place for its answer");
    const clb_signature *signature = find_signature(program, kernel, err);
    if (!signature || index >= signature->argument_count)
        return false;
    const clb_argument *argument = &signature->arguments[index];
    const clb_type *type = argument->type.kind == CLB_ENUM ? argument->type.element : &argument->type;
    *parameter = (clbake_parameter){argument->name, type->name, clb_launch_kind_of(argument), (size_t)type->size};
    return true;
}
