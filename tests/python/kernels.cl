// Kernels for test_module.py and python.bats.
typedef struct { int count; float gain; } settings;
typedef enum { LOW = 1, HIGH = 7 } level;

kernel void add(global int *x, int amount) { x[get_global_id(0)] += amount; }
kernel void is_null(global const float *maybe, global int *out) { *out = maybe == 0; }

kernel void values(char a, ushort b, long c, double d, float3 e, settings f, level g, global long *out)
{
    vstore8((long8)(a, b, c, (long)d, (long)e.z, f.count, (long)f.gain, g), 0, out);
}

kernel void total(global const int *x, local int *held, global int *sum)
{
    held[get_local_id(0)] = x[get_global_id(0)];
    for (size_t step = get_local_size(0) / 2; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) < step)
            held[get_local_id(0)] += held[get_local_id(0) + step];
    }
    if (!get_local_id(0))
        atomic_add(sum, held[0]);
}

kernel void peek(read_only image2d_t in, sampler_t sampler, global float *out)
{
    *out = read_imagef(in, sampler, (float2)(1.5f, 0.5f)).y;
}

kernel void product(global const float *a, global const float *b, global float *c, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    for (int k = 0; k < n; k++)
        c[y * n + x] += a[y * n + k] * b[k * n + x];
}
