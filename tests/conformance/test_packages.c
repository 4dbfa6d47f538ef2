// Usage: test_packages K.cl K.clb [KERNEL...]
// Runs each kernel but those named, built both ways, as one work-group on made-up inputs: small sizes and indices, and
// reals between 0 and 1. A kernel that changes nothing on these, or takes images, is skipped.
#include "both_ways.h"
#include "bundle/stored.h"

enum { ITEMS = 64, SIZE = 16, BUFFER_BYTES = 1 << 20, LOCAL_BYTES = 1 << 13, MOST_ARGS = 48 };

static clbake_program *programs[2];

// The type that a buffer's or a value's bytes are filled and compared as. A struct counts as its first member.
static clbake_type element_type(const clb_type *type, size_t *size)
{
    static const struct {
        const char *name;
        clbake_type type;
        size_t size;
    } known[] = {{"float", CLBAKE_FLOAT, 4},
                 {"double", CLBAKE_DOUBLE, 8},
                 {"char", CLBAKE_INT8, 1},
                 {"short", CLBAKE_INT16, 2},
                 {"long", CLBAKE_INT64, 8}};
    if (type->member_count || type->element_count)
        return element_type(type->member_count ? &type->members[0].type : type->element, size);
    for (size_t i = 0; i < LENGTH(known); i++)
        if (strstr(type->name, known[i].name))
            return *size = known[i].size, known[i].type;
    return *size = 4, CLBAKE_INT32;
}

static void *made_up(const clb_argument *argument, size_t bytes, uint64_t *seed)
{
    size_t size = 0;
    clbake_type type = element_type(&argument->type, &size);
    char *data = allocate(bytes + size);
    for (size_t at = 0; at < bytes; at += size) {
        union {
            float single;
            double twice;
            uint64_t whole;
        } value = {.whole = SIZE};
        if (type == CLBAKE_FLOAT)
            value.single = 0.1f + 0.8f * random_unit(seed);
        else if (type == CLBAKE_DOUBLE)
            value.twice = 0.1 + 0.8 * random_unit(seed);
        else if (argument->kind == CLB_BUFFER)
            value.whole = size == 1 ? next_random(seed) % 8 == 0 : at / size % (2 * (size_t)ITEMS); // masks, or indices
        else if (size == 1)
            value.whole = 1;
        memcpy(data + at, &value, size);
    }
    return data;
}

// Fills in what each buffer holds afterwards, and returns whether any has changed.
static bool run_kernel(clbake_program *program, const clb_signature *kernel, void **results)
{
    clbake_arg args[MOST_ARGS];
    clbake_buffer buffers[MOST_ARGS];
    const void *before[MOST_ARGS] = {0};
    clbake_local scratch = clbake_local_bytes(LOCAL_BYTES);
    uint64_t seed = 13;
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        const clb_argument *argument = &kernel->arguments[i];
        if (argument->kind == CLB_BUFFER) {
            size_t bytes = argument->address_space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? LOCAL_BYTES : BUFFER_BYTES;
            buffers[i] = clbake_upload(device, before[i] = made_up(argument, bytes, &seed), bytes, &err);
            args[i] = (clbake_arg)BUFFER_ARG(buffers[i]);
        } else if (argument->kind == CLB_LOCAL) {
            args[i] = (clbake_arg){CLBAKE_ARG_LOCAL, &scratch, 0};
        } else {
            args[i] =
                (clbake_arg){CLBAKE_ARG_VALUE, made_up(argument, argument->type.size, &seed), argument->type.size};
        }
    }
    clbake_launch(program, kernel->name, &(clbake_grid){.dimensions = 1, .global = {ITEMS}, .local = {ITEMS}}, args,
                  kernel->argument_count, &err);
    bool changed = false;
    for (unsigned i = 0; i < kernel->argument_count; i++)
        if (before[i]) {
            clbake_download(buffers[i], results[i] = allocate(BUFFER_BYTES), &err);
            changed |= memcmp(results[i], before[i], buffers[i].size) != 0;
            clbake_free(buffers[i]);
        }
    assert_ok(err);
    return changed;
}

static void kernel_agrees(void **state)
{
    const clb_signature *kernel = *state;
    for (unsigned i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].kind > CLB_LOCAL || i >= MOST_ARGS)
            skip();
    void *results[2][MOST_ARGS] = {0};
    bool changed = run_kernel(programs[ONLINE], kernel, results[ONLINE]);
    run_kernel(programs[OFFLINE], kernel, results[OFFLINE]);
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        size_t size = 0;
        clbake_tolerance tolerance = {.type = element_type(&kernel->arguments[i].type, &size)};
        if (tolerance.type == CLBAKE_FLOAT || tolerance.type == CLBAKE_DOUBLE)
            tolerance.absolute = tolerance.relative = 1e-4;
        if (results[ONLINE][i] &&
            !clbake_compare(results[OFFLINE][i], results[ONLINE][i], BUFFER_BYTES / size, &tolerance, NULL, &err))
            fail_msg("%s: %s", kernel->arguments[i].name, err.message);
    }
    if (!changed)
        skip();
}

int main(int argc, char **argv)
{
    if (argc < 3 || open_device(NULL))
        return 1;
    strings left_out = {0};
    strings_add(&left_out, (const char *const *)argv + 3);
    const clb_variant *variant = bundle_read(argv[2]).signatures.variants;
    ARRAY(struct CMUnitTest) tests = {0};
    for (clb_signature *kernel = variant->kernels; kernel < variant->kernels + variant->kernel_count; kernel++)
        if (!strings_have(left_out, kernel->name))
            PUSH(&tests, (struct CMUnitTest){kernel->name, kernel_agrees, fresh_error, NULL, kernel});
    build_both_ways(programs, argv[1], argv[2]);
    return _cmocka_run_group_tests("packages", tests.items, tests.count, NULL, close_device);
}
