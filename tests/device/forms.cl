// With `in` where `out` is, each trip doubles the element, so a form that assumed them apart would show.
kernel void accumulate(global uint *out, global const uint *in, int shift, int trips)
{
    int i = get_global_id(0);
    for (int k = 0; k < trips; k++)
        out[i + shift] += in[i];
}

// No guard, so an item outside the range would show.
kernel void product(global uint *c, global const uint *a, global const uint *b, int n)
{
    int j = get_global_id(0), i = get_global_id(1);
    for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

#include "forms_loops.h"

kernel void loops(global uint *out, global const uint *in)
{
    int n = get_global_id(0);
    global uint *own = out + n * LOOP_KINDS;
    RUN_LOOPS
}
