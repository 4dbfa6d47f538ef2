// Ordinary kernels that some compiler or driver gets wrong. `o` has 64 ints, and starts as o[i] = i.
// test_language_values.c has what each must leave there.

// ---- Tables

constant float3 axes[2] = {(float3)(1, 2, 3), (float3)(4, 5, 6)};
constant char3 small[2][2] = {{(char3)(1, 2, 3), (char3)(4, 5, 6)}, {(char3)(7, 8, 9), (char3)(10, 11, 12)}};
typedef struct { char tag; double3 far; short3 near[2]; int last; } record;
constant record records[] = {{1, (double3)(2, 3, 4), {(short3)(5, 6, 7), (short3)(8, 9, 10)}, 11}, {12, 13, {14, 15}, 16}};
kernel void three_vectors(global int *o)
{
    int one = o[1];
    long3 own[] = {(long3)(20, 21, 22), (long3)(23, 24, 25), (long3)(26, 27, 28)};
    o[0] = axes[one].x;
    o[1] = small[one][one].y;
    o[2] = records[one - 1].near[one].x;
    o[3] = records[one].last + records[one].far.z;
    o[4] = own[one + 1].y;
}

#if __OPENCL_C_VERSION__ >= 200 // which keeps them from Oclgrind: it cannot put an address in an initialiser
constant char *constant words[] = {"north", "east", "south", "west"};
constant int primes[] = {2, 3, 5, 7};
typedef struct { constant int *at; float4 after; constant char *name; } pointers;
constant pointers entries[] = {{primes + 1, (float4)(1, 2, 3, 4), "a"}, {&primes[3], (float4)(5, 6, 7, 8), "bc"}};
kernel void pointer_tables(global int *o)
{
    int one = o[1];
    o[0] = words[one - 1][1];
    o[1] = words[one + 2][one + 2];
    o[2] = *entries[one].at + entries[one - 1].at[one];
    o[3] = entries[one].after.y + entries[one].name[one];
}

typedef struct node { int value; constant struct node *next; } node;
constant node ring[3] = {{10, &ring[2]}, {20, &ring[0]}, {30, &ring[1]}};
extern constant node pong;
constant node ping = {1, &pong}, pong = {2, &ping};
kernel void rings(global int *o)
{
    constant node *a = ring, *b = &ping;
    for (int i = 0; i < o[5]; i++)
        a = a->next, b = b->next;
    o[0] = a->value;
    o[1] = b->value;
}
#endif

kernel void partly_constant(global int *o)
{
    int one = o[1];
    float m[2][5] = {{one, 0, 0, 0, 0}, {1, 2, 3, 4, 5}};
    struct { int n; uchar3 v[6]; long w[5]; } s = {one, {1, 2, 3, 4, 5, 6}, {10, 20, 30, 40, 50}};
    o[0] = m[one][one];
    o[1] = s.v[one + 3].z + s.w[one + s.n];
}

kernel void recast_literals(global int *o)
{
    ((global uchar4 *)o)[7] &= as_uchar4(0x00ff0003u);
    o[0] = (as_short4(0x0004000300020001L) * (short)o[2]).z;
    o[1] = as_long(as_uchar8(1.0) + (uchar)o[1]) >> 56;
    o[2] = as_ushort2(2.0f).y + o[2];
}

// ---- Control flow

kernel void conversions_in_loops(global int *o)
{
    short sum = 0;
    uchar2 pair = 0;
    float rounded = 0;
    for (int i = 0; i < o[8]; i++) {
        sum = convert_short_sat(sum + 5000 * o[i]);
        pair = convert_uchar2_sat(convert_int2(pair) + (int2)(o[i], 100));
        rounded = convert_float_rtp((1 << 24) + o[1] + (rounded < 0));
    }
    o[0] = sum;
    o[1] = pair.x + pair.y;
    o[2] = (int)rounded - (1 << 24);
}

kernel void hinted_loops(global int *o)
{
    int a = o[0], b = 0, c = 0, d = 0, n = o[11];
#pragma nounroll
    while (1)
        if (++a % 7 == 0)
            break;
#pragma unroll 4
    for (int i = 0; i < n; i++) {
#pragma nounroll
        do
            b += i;
        while (b % 3);
    }
    __attribute__((opencl_unroll_hint)) for (int i = 0;; i++) {
        if (i % 2)
            continue;
        if (i > n)
            break;
        c += o[i];
    }
    __attribute__((opencl_unroll_hint(1))) for (; d < n; d += 4)
        ;
    vstore4((int4)(a, b, c, d), 0, o);
}

kernel void flags(global int *o)
{
    bool big = o[2] > 5;
    char narrow = o[3] + 1;
    o[0] = big ? 7 : o[1] + narrow;
}

// ---- Names and arguments

__attribute__((overloadable, noinline)) int convert_to_level(float x) { return x * 255; }
__attribute__((overloadable, noinline)) int vload_twice(global int *p) { return 2 * *p; }
__attribute__((overloadable, noinline)) int work_group_total(int x) { return x + 1; }
__attribute__((overloadable, noinline)) int atomic_add(int x, int y) { return x - y; }
__attribute__((noinline)) float sinf(float x) { return x + 40; }
kernel void builtin_like_names(global int *o)
{
    o[0] = convert_to_level(o[1] * 0.5f);
    o[1] = vload_twice(o + 9) + work_group_total(o[1]);
    o[2] = atomic_add(o[9], o[2]) + sinf(1);
}

static size_t size_in(uint d) { return get_global_size(d); }
kernel void past_the_dimensions(global int *o)
{
    uint d = o[3];
    o[0] = get_global_size(d) + 10 * get_local_size(d + 1) + 100 * get_num_groups(-d);
    o[1] = get_global_id(d) + get_local_id(d) + get_group_id(d) + get_global_offset(d);
    o[2] = get_global_size(3) + size_in(4) + get_local_id(7) + get_global_size(d - 3);
}

typedef struct { int offset, bins[8]; } parameters;
static __attribute__((noinline)) void count_in(int *bins, size_t i) { bins[i % 8] += i; }
kernel void written_arguments(global int *o, parameters direct, parameters lent)
{
    size_t i = get_global_id(0);
    direct.bins[i % 8] += i;
    count_in(lent.bins, i);
    o[i] = direct.offset;
    for (int k = 0; k < 8; k++)
        o[i] += direct.bins[k] + lent.bins[k];
}

// ---- Values that outlive a change to the memory they came from

kernel void late_load(global int *o)
{
    int n = o[6], t[12];
    for (int i = 0; i < 12; i++)
        t[i] = 0;
    t[n - 1] = 50;
    int a = t[o[5]];
    for (int i = 0; i < n; i++)
        o[i] = 0;
    for (int i = 0; i < n - 2; i++)
        o[7 + i] = o[8 + i];
    o[0] = a * 100;
}

kernel void exchange_at_barriers(global int *o)
{
    local float2 shared[4];
    size_t i = get_local_id(0);
    int old = o[i];
    int2 pair = vload2(i, o + 4);
    shared[i] = (float2)(old, 1);
    barrier(o[63] ? CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE : 0);
    float2 other = shared[3 - i];
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[i] = 9;
    o[3 - i] = o[4 + 2 * i] = o[5 + 2 * i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    o[i] = 1000 * old + 100 * other.x + pair.y + shared[(i + 1) % 4].y;
}

// The maximum is compared with one of its own operands, a zero that is found only once the vectors are taken apart.
kernel void short_extremes(global int *o)
{
    short three = ((global short *)o)[6];
    short4 all = max(convert_short4((int4)((short)o[1]) < (int4)(5, 6, 7, -99999)), (short4)(three));
    float x = all.w;
    o[0] = x < 0 || x > 0 ? as_int(x) : x == 0;
    o[1] = all.x + all.y + all.z;
}

// The second helper's array must not take the place of the first's while other items still need that.
__attribute__((noinline)) int kept_over_a_barrier(int item, int index)
{
    int own[4] = {item * 1000, item * 1000 + 1, item * 1000 + 2, item * 1000 + 3};
    barrier(CLK_LOCAL_MEM_FENCE);
    return own[index];
}
__attribute__((noinline)) int filled_later(int value, int index)
{
    int own[16];
    for (int i = 0; i < 16; i++)
        own[i] = value + i;
    return own[index];
}
kernel void arrays_in_helpers(global int *o)
{
    int item = get_local_id(0), first = kept_over_a_barrier(item, o[item]);
    o[item] = first + filled_later(100, o[35] - 32);
}

// ---- Builtins

kernel void classic_atomics(global int *o)
{
    global uint *u = (global uint *)o;
    int i = get_global_id(0);
    atomic_sub(o, i);
    atomic_min(o + 1, -i);
    atomic_max(u + 2, -i);
    atomic_dec(o + 3);
    atomic_cmpxchg(o + 4, 4, 44);
    atomic_xchg((global float *)o + 5, 0.0f);
    atom_xor((global long *)o + 3, 1L << (31 + i));
}

kernel void double_edges(global int *o)
{
    ulong zero = o[0];
    o[0] = isfinite(hypot(zero + 0x1p64, DBL_MAX));
    o[1] = isnan(acospi(as_double(0xfff0400000000000UL + zero)));
}

kernel void prints(global int *o) { o[0] = 5 + printf("item %d\n", o[3]); }

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void half_conversions(global int *o)
{
    int one = o[1];
    half h = one;
    o[0] = as_ushort(convert_half_rtz(2048 + one));
    o[1] = as_ushort(convert_half_rtp((short)(2048 + one)));
    o[2] = as_ushort(convert_half4((float4)(2050 + one)).w);
    o[3] = as_ushort(convert_half_rtn(-2048.0 - one));
    o[4] = as_ushort(convert_half_rtz(70000L * one));
    o[5] = as_ushort(convert_half(70000u * one));
    o[6] = convert_char_sat_rte(300 * h) + convert_uchar_sat(-3 * h);
    o[7] = convert_int3_rtn((half3)(h * -1.5h)).z;
    o[8] = convert_double(h * 0.1h) * 16384;
}

kernel void half_arithmetic(global int *o)
{
    half one = o[1], whole, ulp = one / 1024;
    half3 a = (half3)(1, 2, 3) * one, b = a + 3;
    o[0] = (one * 2048 + one) - 2048;
    o[1] = as_ushort(fma(one + ulp, one - ulp, -one));
    o[2] = as_ushort(one / 3);
    o[3] = as_ushort(nextafter(one, 2 * one)) + as_ushort(nextafter(one - one, -one));
    o[4] = as_ushort(fract(-ulp / 16, &whole)) + (int)whole;
    o[5] = dot(a, b) + 10 * length((half2)(a.z, b.x)) + 100 * distance((half2)(a.x, 0), (half2)(b.z, 0));
    o[6] = cross(a, b).y + 10 * normalize((half2)(0, b.z)).y;
    o[7] = mix(a, b, 0.5h).x * 2 + 10 * clamp(b, one, 5.0h).z + 100 * step(2.5h, a).z;
    o[8] = 16 * smoothstep(0.0h, 4.0h, a).y + maxmag(-b.x, a.x) + copysign(a.z, -one) + 100 * sign(b.y);
}

kernel void half_relations(global int *o)
{
    local half3 shared[2];
    half one = o[1], tiny = one / 32768;
    half4 v = (half4)(-one, INFINITY, nan((ushort)0), tiny);
    o[0] = isnormal(tiny) + 2 * isnormal(one) + 4 * isfinite(v.y) + 8 * islessgreater(one, tiny);
    o[1] = as_int(convert_char4(signbit(fabs(v) * (half4)(-1, 1, 0, -1)) & (short4)(1, 1, 0, 1)));
    o[2] = as_int(convert_char4(isinf(v) + (short)2 * isnan(v) + (short)4 * isless(v, (half4)0)));
    o[3] = select((half2)(2), (half2)(3), (short2)(1, -1)).x + 10 * select(one, 5.0h, (ushort)1);
    vstore3(shuffle(v, (ushort4)(3, 0, 0, 1)).xyz * 7, 1, (global half *)(o + 8));
    barrier(CLK_GLOBAL_MEM_FENCE);
    event_t copied = async_work_group_copy(shared, (global half3 *)(o + 8), 2, 0);
    wait_group_events(1, &copied);
    o[4] = shared[1].y + vload2(2, (global half *)(o + 8)).x;
}
#endif

kernel void fast_branches(global int *o)
{
    o[0] = 0;
#ifdef cl_khr_fp16
    o[0] += 1;
#endif
#if defined(cl_khr_subgroups) || defined(__opencl_c_subgroups)
    o[0] += 2;
#endif
#ifdef cl_ext_float_atomics
    o[0] += 4;
#endif
#ifdef __opencl_c_generic_address_space
    o[0] += 8;
#endif
}

#if __OPENCL_C_VERSION__ >= 300
#ifdef __opencl_c_generic_address_space
static __attribute__((noinline)) int space_of(int *p)
{
    return (to_global(p) ? 100 * *to_global(p) : 0) + (to_local(p) ? 10 * *to_local(p) : 0) + (to_private(p) ? *to_private(p) : 0);
}
kernel void address_spaces(global int *o)
{
    local int first[2], second[2];
    int own[] = {o[3], o[4]};
    first[0] = 5, second[0] = 6;
    int *all[] = {o + 7, first, second, own};
    for (int i = 0, count = o[4]; i < count; i++)
        o[i] = space_of(all[i]);
    o[4] = to_local(all[o[5] - 4]) == first;
}
#endif

#define ADD_BY_EXCHANGE(T, at, strength)                                                                               \
    for (T seen = 0; !atomic_compare_exchange_##strength##_explicit((volatile global atomic_##T *)(at), &seen, seen + 1.5f, \
                                                                    memory_order_relaxed, memory_order_relaxed,        \
                                                                    memory_scope_work_group);)
kernel void real_exchanges(global int *o)
{
    if (get_local_id(0) == 0)
        o[2] = o[3] = 0;
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, o[63] ? memory_scope_work_group : memory_scope_device);
    ADD_BY_EXCHANGE(float, o, strong);
    ADD_BY_EXCHANGE(double, o + 2, weak);
}

#ifdef cl_khr_subgroup_rotate
kernel void rotated(global int *o) { o[get_global_id(0)] = sub_group_rotate(o[get_global_id(0)], 1); }
#endif
#endif
