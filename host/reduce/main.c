// A reduction: local memory sized by the work-group, a stated set of sizes, and tuning.
#include "../example.h"
#include "reduce_cl.h"

enum { VALUES_PER_ITEM = 32 };

int main(int argc, char **argv)
{
    (void)argc;
    size_t n = example_size(argv, 1, 1000003, 1, 1u << 30, "reduce [N]");
    cl_uint *values = example_array(n, sizeof *values), expected = 0, zero = 0;
    for (size_t i = 0; i < n; i++)
        expected += values[i] = (cl_uint)(i * i % 1009);
    printf("the sum of %zu values, modulo 2^32, is %u\n", n, (unsigned)expected);

    clbake_error err = {0};
    clbake_load_info loaded = {0};
    clbake_device *device = NULL;
    if (!example_is_serial()) {
        device = clbake_open(NULL, &err);
        reduce_cl *kernels = reduce_cl_load_with(device, &(clbake_load_options){.info = &loaded}, &err);
        clbake_buffer d_values = clbake_upload(device, values, n * sizeof *values, &err);
        clbake_buffer d_total = clbake_upload(device, &zero, sizeof zero, &err);
        // The kernel sees its work-group, so only we can say which sizes are right: here, any that the device has.
        clbake_grid grid =
            clbake_any_size(clbake_guarded(clbake_range((n + VALUES_PER_ITEM - 1) / VALUES_PER_ITEM)), 0);
        clbake_local partial = clbake_local_per_item(sizeof(cl_uint));

        clbake_tuning tuning = {.budget_seconds = 0.5};
        if (reduce_cl_tune_reduce(kernels, grid, d_values, n, partial, d_total, &tuning, &err))
            printf("tuned: groups of %zu, out of %u sizes tried\n", tuning.local[0], tuning.tried);
        reduce_cl_reduce(kernels, grid, d_values, n, partial, d_total, &err);
        clbake_verify(d_total, &expected, &(clbake_tolerance){.type = CLBAKE_UINT32}, NULL, &err);
    }
    free(values);
    return example_finish(device, &loaded, &err);
}
