// Each sub-group builtin beside its meaning: X(the call in OpenCL C, the same in serial C).
// x is an item's value, y one that is safe to multiply, p its predicate, and `lane` its place in the sub-group.
// clang-format off
#define SPANS(X, name, operation, operand) \
    X(sub_group_##name##reduce_##operation(operand), fold(operation##_of, operand##s, ALL)) \
    X(sub_group_##name##scan_inclusive_##operation(operand), fold(operation##_of, operand##s, UP_TO(lane))) \
    X(sub_group_##name##scan_exclusive_##operation(operand), fold(operation##_of, operand##s, BELOW(lane)))
#define ACTIVE_SPANS(X, operation, operand) \
    SPANS(X, non_uniform_, operation, operand) \
    X(sub_group_clustered_reduce_##operation(operand, 4), fold(operation##_of, operand##s, 15ull << (lane & ~3u)))

// All items call these.
#define UNIFORM_CALLS(X) \
    SPANS(X, , add, x) SPANS(X, , min, x) SPANS(X, , max, x) \
    X(sub_group_broadcast(x, get_sub_group_size() - 1), from(size - 1)) \
    X(sub_group_broadcast((T3)(y, y, x), 0).z, from(0))

// Only the active ones call these.
#define ACTIVE_CALLS(X) \
    ACTIVE_SPANS(X, add, x) ACTIVE_SPANS(X, mul, y) ACTIVE_SPANS(X, min, x) ACTIVE_SPANS(X, max, x) \
    X(sub_group_shuffle(x, (lane * 5 + 1) % get_sub_group_size()), from((lane * 5 + 1) % size)) \
    X(sub_group_shuffle_xor(x, 3), from(lane ^ 3)) \
    X(sub_group_shuffle_up(x, 2), from(lane - 2)) \
    X(sub_group_shuffle_down(x, 1), from(lane + 1)) \
    X(sub_group_rotate(x, 3), from((lane + 3) % widest)) \
    X(sub_group_clustered_rotate(x, 3, 4), from((lane & ~3u) + (lane + 3) % 4)) \
    X(sub_group_non_uniform_broadcast(x, 1), from(1)) \
    X(sub_group_broadcast_first(x), from(lowest(active))) \
    X(sub_group_non_uniform_all_equal(x) != 0, fold(min_of, xs, ALL) == fold(max_of, xs, ALL)) \
    X(sub_group_non_uniform_all_equal((T)get_sub_group_id()) != 0, 1)
#define INTEGER_CALLS(X) ACTIVE_SPANS(X, and, x) ACTIVE_SPANS(X, or, x) ACTIVE_SPANS(X, xor, x)

// These take no value.
#define UNIFORM_VOTES(X) \
    X(get_sub_group_size(), size) X(get_max_sub_group_size(), widest) X(get_sub_group_local_id(), lane) \
    X(get_sub_group_id(), number) X(get_num_sub_groups(), count) X(get_enqueued_num_sub_groups(), count) \
    X(sub_group_all(p) != 0, ballot == active) X(sub_group_any(p) != 0, ballot != 0) \
    X(sub_group_all(lane < 99) != 0, 1) X(sub_group_any(lane > 99) != 0, 0) \
    X(through_local_memory(x, shared), from((lane + 1) % size))
#define ACTIVE_VOTES(X) \
    ACTIVE_SPANS(X, logical_and, p) ACTIVE_SPANS(X, logical_or, p) ACTIVE_SPANS(X, logical_xor, p) \
    X(sub_group_elect() != 0, lane == lowest(active)) \
    X(sub_group_non_uniform_all(p) != 0, ballot == active) X(sub_group_non_uniform_any(p) != 0, ballot != 0) \
    X(sub_group_ballot(p).x, ballot) \
    X(sub_group_inverse_ballot(PATTERN) != 0, PATTERN >> lane & 1) \
    X(sub_group_ballot_bit_extract(PATTERN, lane / 2) != 0, PATTERN >> lane / 2 & 1) \
    X(sub_group_ballot_bit_count(PATTERN), ones(PATTERN & BELOW(size))) \
    X(sub_group_ballot_inclusive_scan(PATTERN), ones(PATTERN & UP_TO(lane))) \
    X(sub_group_ballot_exclusive_scan(PATTERN), ones(PATTERN & BELOW(lane))) \
    X(sub_group_ballot_find_lsb(PATTERN), lowest(PATTERN & BELOW(size))) \
    X(sub_group_ballot_find_msb(PATTERN), highest(PATTERN & BELOW(size))) \
    X(get_sub_group_eq_mask().x, 1ull << lane) X(get_sub_group_le_mask().x, UP_TO(lane)) \
    X(get_sub_group_lt_mask().x, BELOW(lane)) X(get_sub_group_ge_mask().x, BELOW(size) & ~BELOW(lane)) \
    X(get_sub_group_gt_mask().x, BELOW(size) & ~UP_TO(lane))
// clang-format on

#define PATTERN_BITS 0x5A3C96E6u
#define RESULTS_OF_ITEM 64
