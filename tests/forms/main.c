// Usage: random-forms write FIRST COUNT         prints the random kernels of these seeds
//        random-forms run FIRST COUNT BUNDLE    runs each fast form of each, and compares it with the plain form
#include "loops.h"

#include "launch/launch_form.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum sharing { SEPARATE, ONE_INPUT, IN_PLACE, OVERLAPPING_PARTS, SHARINGS } sharing;

typedef struct trial {
    clbake_device *device;
    clbake_program *program;
    loop_kernel kernel;
    const char *name;
    dice chance;
    clbake_buffer d_a, d_b, d_own, d_out;
    void *start, *results[2]; // of d_out
    clbake_error err;
} trial;

typedef struct tally {
    unsigned kernels, comparisons, differences;
} tally;

static void *random_elements(dice *chance, const type *element, size_t count)
{
    unsigned char *bytes = allocate(count * element->size);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = roll(chance);
        double real = one_in(chance, 50) ? 0 : (double)(int32_t)bits / 1e9;
        if (element->scalar == FLOAT)
            ((float *)bytes)[i] = (float)real;
        else
            memcpy(bytes + i * element->size, element->scalar == DOUBLE ? (void *)&real : &bits, element->size);
    }
    return bytes;
}

static clbake_buffer random_buffer(trial *run, const type *element, size_t count)
{
    return clbake_upload(run->device, random_elements(&run->chance, element, count), count * element->size, &run->err);
}

// A NaN's sign and payload are not kept: IEEE 754 leaves them to the order of the operands.
static size_t first_difference(const type *element, const char *a, const char *b, size_t count)
{
    for (size_t i = 0; i < count; i++, a += element->size, b += element->size) {
        bool both_nan = (element->scalar == FLOAT && isnan(*(const float *)a) && isnan(*(const float *)b)) ||
                        (element->scalar == DOUBLE && isnan(*(const double *)a) && isnan(*(const double *)b));
        if (!both_nan && memcmp(a, b, element->size) != 0)
            return i;
    }
    return count;
}

static const char *bits_at(const type *element, const char *elements, size_t index)
{
    uint64_t bits = 0;
    memcpy(&bits, elements + index * element->size, element->size);
    return format("0x%llx", (unsigned long long)bits);
}

static clbake_grid random_grid(trial *run, cl_int n)
{
    dice *chance = &run->chance;
    bool whole = one_in(chance, 2);
    const size_t limits[3] = {(size_t)n, MOST_ROWS, MOST_PLANES};
    clbake_grid grid = {.dimensions = run->kernel.dimensions};
    for (unsigned d = 0; d < grid.dimensions && d < COUNT(limits); d++) {
        size_t limit = limits[d < 2 && run->kernel.transposed ? !d : d];
        grid.offset[d] = whole ? 0 : below(chance, limit / 4 + 1);
        grid.global[d] = limit - grid.offset[d] - (whole ? 0 : below(chance, limit / 4 + 1));
    }
    return grid;
}

// Returns whether a fast form ran.
static bool launch(trial *run, uint32_t form, const clbake_grid *grid, const clbake_arg *args, unsigned count,
                   void *result)
{
    run->program->code.forms = form;
    clbake_write(run->d_out, run->start, &run->err);
    clbake_launch(run->program, run->name, grid, args, count, &run->err);
    clbake_download(run->d_out, result, &run->err);
    clb_kernel *kernel = clb_kernel_acquire(run->program, run->name, count, &run->err);
    if (!kernel || run->err.status)
        fatal("%s: %s", run->name, run->err.message);
    bool fast = clb_choose_form(kernel, grid, args, &kernel->plan, NULL, &(clb_plan){0}) != NULL;
    clb_unlock(kernel->mutex);
    return fast;
}

static void compare_forms(trial *run, unsigned forms, sharing how, bool aligned, unsigned *served, tally *sum)
{
    const type *element = run->kernel.out;
    cl_int n = LONGEST_ROW - (cl_int)below(&run->chance, 200), m = MOST_TRIPS - (cl_int)below(&run->chance, 30);
    cl_float s = 0.3f;
    if (aligned)
        n -= n % 4, m -= m % 4;
    else if (one_in(&run->chance, 3))
        m = (cl_int)below(&run->chance, 10);
    size_t size = OUTPUT_ELEMENTS * element->size;
    clbake_buffer d_out = clbake_part(run->d_out, 0, size, &run->err);
    clbake_buffer d_own = how == IN_PLACE ? d_out : how == OVERLAPPING_PARTS ? run->d_out : run->d_own;
    const clbake_buffer *d_b = how == ONE_INPUT && run->kernel.a == run->kernel.b ? &run->d_a : &run->d_b;
    const clbake_arg args[] = {{CLBAKE_ARG_CONST_BUFFER, &run->d_a, 0}, {CLBAKE_ARG_CONST_BUFFER, d_b, 0},
                               {CLBAKE_ARG_CONST_BUFFER, &d_own, 0},    {CLBAKE_ARG_BUFFER, &d_out, 0},
                               {CLBAKE_ARG_VALUE, &n, sizeof n},        {CLBAKE_ARG_VALUE, &m, sizeof m},
                               {CLBAKE_ARG_VALUE, &s, sizeof s}};
    clbake_grid grid = random_grid(run, n);
    if (launch(run, forms + 1, &grid, args, COUNT(args), run->results[0]) ||
        memcmp(run->results[0], run->start, size) == 0)
        fatal("%s: the plain form did not run", run->name);
    for (unsigned form = 1; form <= forms; form++) {
        *served |= (unsigned)launch(run, form, &grid, args, COUNT(args), run->results[1]) << form;
        size_t count = run->d_out.size / element->size;
        size_t at = first_difference(element, run->results[0], run->results[1], count);
        sum->comparisons++;
        sum->differences += at < count;
        if (at < count)
            printf("%s: form %u gives %s for %s at element %zu, with n %d, m %d, sharing %d, and %zu x %zu items from "
                   "%zu, %zu\n",
                   run->name, form, bits_at(element, run->results[1], at), bits_at(element, run->results[0], at), at, n,
                   m, how, grid.global[0], grid.global[1], grid.offset[0], grid.offset[1]);
    }
}

static void try_kernel(trial *run, tally *sum)
{
    enum { ARGUMENTS = 7, SPARE = 64 };
    clb_kernel *kernel = clb_kernel_acquire(run->program, run->name, ARGUMENTS, &run->err);
    if (!kernel)
        fatal("%s", run->err.message);
    unsigned forms = kernel->forms.count, served = 0;
    clb_unlock(kernel->mutex);
    if (!forms)
        return;
    const type *element = run->kernel.out;
    run->d_a = random_buffer(run, run->kernel.a, INPUT_ELEMENTS);
    run->d_b = random_buffer(run, run->kernel.b, INPUT_ELEMENTS);
    run->d_own = random_buffer(run, element, OUTPUT_ELEMENTS);
    run->start = random_elements(&run->chance, element, OUTPUT_ELEMENTS + SPARE);
    run->d_out = clbake_alloc(run->device, (OUTPUT_ELEMENTS + SPARE) * element->size, &run->err);
    for (int i = 0; i < 2; i++)
        run->results[i] = allocate(run->d_out.size);
    for (sharing how = SEPARATE; how < SHARINGS; how++)
        for (int aligned = 0; aligned < 2; aligned++)
            compare_forms(run, forms, how, aligned, &served, sum);
    if (served >> 1 != (1u << forms) - 1 && !(kernel->forms.all[0].record->multiples >> ARGUMENTS)) {
        printf("%s: one of its %u forms never ran\n", run->name, forms);
        sum->differences++;
    }
    sum->kernels++;
    clbake_free(run->d_a);
    clbake_free(run->d_b);
    clbake_free(run->d_own);
    clbake_free(run->d_out);
}

static int run_kernels(uint64_t first, uint64_t count, const char *bundle)
{
    trial run = {0};
    run.device = clbake_open(NULL, &run.err);
    run.program =
        clbake_load(run.device, &(clbake_bundle){.path = bundle}, &(clbake_load_options){.forms = "on"}, &run.err);
    if (!run.program)
        fatal("%s", run.err.message);
    tally sum = {0};
    for (uint64_t seed = first; seed < first + count; seed++) {
        run.kernel = random_loop_kernel(seed);
        run.name = format("k%llu", (unsigned long long)seed);
        run.chance.state = ~seed;
        try_kernel(&run, &sum);
    }
    printf("compared %u functions in %u kernels, %u times, with %u differences\n", sum.kernels * FUNCTIONS_IN_KERNEL,
           sum.kernels, sum.comparisons, sum.differences);
    clbake_close(run.device);
    return sum.differences ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    bool runs = argc == 5 && same(argv[1], "run");
    if (!runs && !(argc == 4 && same(argv[1], "write")))
        usage_error("random-forms takes write FIRST COUNT, or run FIRST COUNT BUNDLE");
    uint64_t first = strtoull(argv[2], NULL, 10), count = strtoull(argv[3], NULL, 10);
    if (runs)
        return run_kernels(first, count, argv[4]);
    for (uint64_t seed = first; seed < first + count; seed++)
        puts(random_loop_kernel(seed).source);
    return fflush(stdout) != 0;
}
