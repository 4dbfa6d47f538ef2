// Kernels for test_groups.c. Each is right only at some work-group sizes.

// A copy, in groups of up to 16 x 16.
kernel void tile(global const uint *in, global uint *out)
{
    local uint held[16][16];
    size_t x = get_local_id(0), y = get_local_id(1), at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    held[y][x] = in[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[at] = held[y][x];
}

// A sum, at powers of two up to 256.
kernel void tree(global const uint *in, global uint *total)
{
    local uint sums[256];
    size_t item = get_local_id(0);
    sums[item] = in[get_global_id(0)];
    for (size_t half_size = get_local_size(0) / 2; half_size; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < half_size)
            sums[item] += sums[item + half_size];
    }
    if (!item)
        atomic_add(total, sums[0]);
}

// One output for each group, though it never asks for the group's id.
kernel void leaders(global const uint *in, global uint *out)
{
    if (!get_local_id(0))
        out[get_global_id(0) / get_local_size(0)] = in[get_global_id(0)];
}

// On zeros, every size gives the same result.
kernel void relative(global const uint *in, global uint *out)
{
    size_t i = get_global_id(0);
    out[i] = in[i] - in[i - get_local_id(0)];
}

__attribute__((noinline)) uint far_away(uint dimension) { return get_local_size(dimension); }
kernel void by_helper(global const uint *in, global uint *out) { out[get_global_id(0)] = far_away(in[0]); }
kernel void by_group_id(global const uint *in, global uint *out) { out[get_global_id(0)] = get_group_id(0); }
kernel void by_group_count(global const uint *in, global uint *out) { out[get_global_id(0)] = get_num_groups(0); }

kernel void by_barrier(global uint *in, global uint *out)
{
    in[get_global_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = in[get_global_id(0) ^ 1];
}

kernel void by_counter(global const uint *in, global uint *out)
{
    local uint counter;
    atomic_xchg(&counter, 0);
    out[get_global_id(0)] = atomic_inc(&counter);
}

kernel void by_copy(global const uint *in, global uint *out)
{
    local uint held[4];
    event_t done = async_work_group_copy(held, in, 4, 0);
    wait_group_events(1, &done);
    out[get_global_id(0)] = held[3];
}

// Right at any size, which it reports.
kernel void note_size(global uint *out) { out[get_global_id(0)] = get_local_size(0); }

// The same work at any size, but in groups of 64 it is a hundred times as quick.
kernel void quick_at_64(global uint *out)
{
    uint value = get_global_id(0);
    for (uint i = get_local_size(0) == 64 ? 20 : 2000; i; i--)
        value = value * value + 7;
    out[get_global_id(0)] = value * value == 2; // no square is
    if (out[get_global_size(0)])
        out[get_global_id(0)] = get_local_size(0);
}
