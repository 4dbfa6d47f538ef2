// Kernels for test_buffers.c.
kernel void add(global uint *x, uint amount) { x[get_global_id(0)] += amount; }
kernel void add_bytes(global uchar *x, global const uchar *y) { x[get_global_id(0)] += y[get_global_id(0)]; }
kernel void sum(global const uint *x, global const uint *y, global uint *out)
{
    out[get_global_id(0)] = x[get_global_id(0)] + y[get_global_id(0)];
}

// Where `to` is one past `from`, each step reads what the last one wrote.
kernel void count_on(global const uint *from, global uint *to, uint count)
{
    for (uint i = 0; i < count; i++)
        to[i] = from[i] + 1;
}

kernel void spin(global uint *x, uint rounds)
{
    uint value = x[get_global_id(0)];
    while (rounds--)
        value = value * value + 7;
    x[get_global_id(0)] = value;
}

kernel void halve(read_only image2d_t in, sampler_t sampler, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, sampler, (float2)(at.x + 1.5f, at.y + 0.5f)) / 2);
}
