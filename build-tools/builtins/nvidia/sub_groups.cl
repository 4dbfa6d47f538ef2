// Sub-groups, which are warps: cl_khr_subgroups and the cl_khr_subgroup_ extensions.
#include "warp.clh"

// ---- For all of a sub-group together

BUILTIN uint get_sub_group_size(void) { return lanes(); }
BUILTIN uint get_max_sub_group_size(void) { return WARP; }
BUILTIN uint get_num_sub_groups(void) { return (group_size() + WARP - 1) / WARP; }
BUILTIN uint get_enqueued_num_sub_groups(void) { return get_num_sub_groups(); }
BUILTIN uint get_sub_group_id(void) { return warp(); }
BUILTIN uint get_sub_group_local_id(void) { return lane(); }

// The hardware's barrier orders all memory among the lanes that meet at it.
BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope);
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { __nvvm_bar_warp_sync(members()); }
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if (flags && scope != __OPENCL_MEMORY_SCOPE_SUB_GROUP)
        atomic_work_item_fence(flags, memory_order_seq_cst, scope);
    sub_group_barrier(flags);
}

BUILTIN int sub_group_all(int predicate) { return __nvvm_vote_all_sync(members(), predicate); }
BUILTIN int sub_group_any(int predicate) { return __nvvm_vote_any_sync(members(), predicate); }

// In a whole warp, a butterfly leaves the total in every lane.
#define BUTTERFLY(operation, x, size)                                                                                  \
    _Pragma("unroll") for (uint distance = WARP / 2; distance; distance /= 2)                                          \
        if (distance < size)                                                                                           \
            x = operation##_of(x, from_xor_lane(WHOLE_WARP, x, distance));

#define UNIFORM(T, operation, identity)                                                                                \
    BUILTIN T sub_group_scan_inclusive_##operation(T x) { return warp_scan_##operation(x); }                           \
    BUILTIN T sub_group_scan_exclusive_##operation(T x)                                                                \
    {                                                                                                                  \
        T previous = from_lower_lane(members(), warp_scan_##operation(x), 1);                                          \
        return lane() ? previous : (T)(identity);                                                                      \
    }                                                                                                                  \
    BUILTIN T sub_group_reduce_##operation(T x)                                                                        \
    {                                                                                                                  \
        if (__builtin_expect(lanes() < WARP, 0))                                                                       \
            return from_lane(members(), warp_scan_##operation(x), lanes() - 1);                                        \
        BUTTERFLY(operation, x, WARP)                                                                                  \
        return x;                                                                                                      \
    }

// ---- For those of its items that are active

// clbake-lower knows by the name that this needs PTX 6.3, and that two calls may not be merged.
BUILTIN uint __clbake_active_lanes(void)
{
    uint mask;
    __asm__ volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}
#define ACTIVE __clbake_active_lanes()

HELPER uint up_to(uint lane) { return WHOLE_WARP >> (WARP - 1 - lane); }
HELPER uint lower_lanes(void) { return up_to(lane()) >> 1; }
HELPER int highest(uint mask) { return mask ? WARP - 1 - __builtin_clz(mask) : -1; }
HELPER int lowest(uint mask) { return mask ? __builtin_ctz(mask) : -1; }

BUILTIN int sub_group_elect(void) { return !(ACTIVE & lower_lanes()); }
BUILTIN int sub_group_non_uniform_all(int predicate) { return __nvvm_vote_all_sync(ACTIVE, predicate); }
BUILTIN int sub_group_non_uniform_any(int predicate) { return __nvvm_vote_any_sync(ACTIVE, predicate); }

HELPER uint4 as_ballot(uint mask) { return (uint4)(mask, 0, 0, 0); }
BUILTIN uint4 sub_group_ballot(int predicate) { return as_ballot(__nvvm_vote_ballot_sync(ACTIVE, predicate)); }
BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index) { return ballot.x >> index & 1; }
BUILTIN int sub_group_inverse_ballot(uint4 ballot) { return sub_group_ballot_bit_extract(ballot, lane()); }
BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) { return __builtin_popcount(ballot.x & members()); }
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) { return __builtin_popcount(ballot.x & up_to(lane())); }
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) { return __builtin_popcount(ballot.x & lower_lanes()); }
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) { return lowest(ballot.x & members()); }
BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) { return highest(ballot.x & members()); }
BUILTIN uint4 get_sub_group_eq_mask(void) { return as_ballot(1u << lane()); }
BUILTIN uint4 get_sub_group_le_mask(void) { return as_ballot(up_to(lane())); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return as_ballot(lower_lanes()); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return as_ballot(members() & ~lower_lanes()); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return as_ballot(members() & ~up_to(lane())); }

HELPER uint cluster_of(uint size) { return WHOLE_WARP >> (WARP - size) << (lane() & -size); }

// The scan among `peers` follows links from each to the one below, and halves the chain at each step.
#define NON_UNIFORM(T, operation, identity)                                                                            \
    HELPER T chain_##operation(uint active, uint peers, T x)                                                           \
    {                                                                                                                  \
        int link = highest(peers & lower_lanes());                                                                     \
        _Pragma("unroll") for (uint reach = 1; reach < WARP; reach *= 2) {                                             \
            uint other = link < 0 ? lane() : link;                                                                     \
            T lower = from_lane(active, x, other);                                                                     \
            x = link < 0 ? x : operation##_of(lower, x);                                                               \
            link = from_lane(active, link, other);                                                                     \
        }                                                                                                              \
        return x;                                                                                                      \
    }                                                                                                                  \
    BUILTIN T sub_group_non_uniform_scan_inclusive_##operation(T x)                                                    \
    {                                                                                                                  \
        uint active = ACTIVE;                                                                                          \
        return chain_##operation(active, active, x);                                                                   \
    }                                                                                                                  \
    BUILTIN T sub_group_non_uniform_scan_exclusive_##operation(T x)                                                    \
    {                                                                                                                  \
        uint active = ACTIVE, lower = active & lower_lanes();                                                          \
        T previous = from_lane(active, chain_##operation(active, active, x), lower ? highest(lower) : lane());         \
        return lower ? previous : (T)(identity);                                                                       \
    }                                                                                                                  \
    BUILTIN T sub_group_clustered_reduce_##operation(T x, uint size)                                                   \
    {                                                                                                                  \
        uint active = ACTIVE, peers = active & cluster_of(size);                                                       \
        if (active != WHOLE_WARP)                                                                                      \
            return from_lane(active, chain_##operation(active, peers, x), highest(peers));                             \
        BUTTERFLY(operation, x, size)                                                                                  \
        return x;                                                                                                      \
    }                                                                                                                  \
    BUILTIN T sub_group_non_uniform_reduce_##operation(T x) { return sub_group_clustered_reduce_##operation(x, WARP); }

// ---- For each type

#define BROADCASTS(n, l, h, T)                                                                                         \
    BUILTIN T##n sub_group_broadcast(T##n x, uint other) { return (T##n)(sub_group_broadcast(x.l, other), sub_group_broadcast(x.h, other)); } \
    BUILTIN T##n sub_group_non_uniform_broadcast(T##n x, uint other)                                                   \
    {                                                                                                                  \
        return (T##n)(sub_group_non_uniform_broadcast(x.l, other), sub_group_non_uniform_broadcast(x.h, other));       \
    }

#define ANY_TYPE(T, least, most, unused)                                                                               \
    UNIFORM(T, add, 0) UNIFORM(T, min, most) UNIFORM(T, max, least)                                                    \
    NON_UNIFORM(T, add, 0) NON_UNIFORM(T, mul, 1) NON_UNIFORM(T, min, most) NON_UNIFORM(T, max, least)                 \
    BUILTIN T sub_group_shuffle(T x, uint other) { return from_lane(ACTIVE, x, other); }                               \
    BUILTIN T sub_group_shuffle_xor(T x, uint mask) { return from_xor_lane(ACTIVE, x, mask); }                         \
    BUILTIN T sub_group_shuffle_up(T x, uint distance) { return from_lower_lane(ACTIVE, x, distance); }                \
    BUILTIN T sub_group_shuffle_down(T x, uint distance) { return from_higher_lane(ACTIVE, x, distance); }             \
    BUILTIN T sub_group_clustered_rotate(T x, int distance, uint size)                                                 \
    {                                                                                                                  \
        return sub_group_shuffle(x, (lane() & -size) | ((lane() + distance) & (size - 1)));                            \
    }                                                                                                                  \
    BUILTIN T sub_group_rotate(T x, int distance) { return sub_group_clustered_rotate(x, distance, WARP); }            \
    BUILTIN T sub_group_broadcast(T x, uint other) { return from_lane(members(), x, other); }                          \
    BUILTIN T sub_group_non_uniform_broadcast(T x, uint other) { return sub_group_shuffle(x, other); }                 \
    BUILTIN T sub_group_broadcast_first(T x)                                                                           \
    {                                                                                                                  \
        uint active = ACTIVE;                                                                                          \
        return from_lane(active, x, lowest(active));                                                                   \
    }                                                                                                                  \
    BUILTIN int sub_group_non_uniform_all_equal(T x) { return sub_group_non_uniform_all(x == sub_group_broadcast_first(x)); } \
    EACH_WIDTH(BROADCASTS, T)
EACH_INTEGER(ANY_TYPE, ) EACH_REAL(ANY_TYPE, )

#define BITWISE(T, ...) NON_UNIFORM(T, and, -1) NON_UNIFORM(T, or, 0) NON_UNIFORM(T, xor, 0)
EACH_INTEGER(BITWISE, )

// `verdict` is in terms of `peers`, the lanes that count, and `yes`, those of them whose predicate holds.
#define LOGICAL(operation, verdict)                                                                                    \
    HELPER int logical_##operation(int predicate, uint among)                                                          \
    {                                                                                                                  \
        uint active = ACTIVE, peers = active & among, yes = __nvvm_vote_ballot_sync(active, predicate) & peers;        \
        return verdict;                                                                                                \
    }                                                                                                                  \
    BUILTIN int sub_group_non_uniform_reduce_logical_##operation(int p) { return logical_##operation(p, WHOLE_WARP); } \
    BUILTIN int sub_group_non_uniform_scan_inclusive_logical_##operation(int p) { return logical_##operation(p, up_to(lane())); } \
    BUILTIN int sub_group_non_uniform_scan_exclusive_logical_##operation(int p) { return logical_##operation(p, lower_lanes()); } \
    BUILTIN int sub_group_clustered_reduce_logical_##operation(int p, uint size) { return logical_##operation(p, cluster_of(size)); }
LOGICAL(and, yes == peers) LOGICAL(or, yes != 0) LOGICAL(xor, __builtin_popcount(yes) & 1)
