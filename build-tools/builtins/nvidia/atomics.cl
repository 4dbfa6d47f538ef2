// Fences, barriers and atomics. An ordered atomic is a relaxed one between fences of its scope.
#include "library.clh"

HELPER void fence(memory_scope scope)
{
    if (scope == memory_scope_all_svm_devices)
        __nvvm_membar_sys();
    else if (scope == memory_scope_device)
        __nvvm_membar_gl();
    else
        __nvvm_membar_cta();
}

// Programs use a global fence to publish data to other work-groups, so it spans the device.
BUILTIN void mem_fence(cl_mem_fence_flags flags)
{
    fence(flags & ~CLK_LOCAL_MEM_FENCE ? memory_scope_device : memory_scope_work_group);
}
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    if (order != memory_order_relaxed)
        fence(flags & ~CLK_LOCAL_MEM_FENCE ? scope : memory_scope_work_group);
}

// The hardware's barrier orders all memory within the work-group.
BUILTIN void barrier(cl_mem_fence_flags flags) { __syncthreads(); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { __syncthreads(); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if ((flags & ~CLK_LOCAL_MEM_FENCE) && (scope == memory_scope_device || scope == memory_scope_all_svm_devices))
        fence(scope);
    __syncthreads();
}

// ---- OpenCL 1.x

#define SPACE_global ".global"
#define SPACE_local ".shared"
#define SPACE_private ""

#define ATOM(S, scope, T, r, name, instruction)                                                                        \
    BUILTIN T name(volatile S T *p, T value)                                                                           \
    {                                                                                                                  \
        T old;                                                                                                         \
        __asm__ volatile("atom" scope SPACE_##S "." instruction " %0, [%1], %2;" : "=" r(old) : "l"(p), r(value) : "memory"); \
        return old;                                                                                                    \
    }

#define CLASSIC(S, scope, T, sign, bits, r, prefix)                                                                    \
    ATOM(S, scope, T, r, prefix##add, "add.u" bits) ATOM(S, scope, T, r, prefix##xchg, "exch.b" bits)                  \
    ATOM(S, scope, T, r, prefix##min, "min." sign bits) ATOM(S, scope, T, r, prefix##max, "max." sign bits)            \
    ATOM(S, scope, T, r, prefix##and, "and.b" bits) ATOM(S, scope, T, r, prefix##or, "or.b" bits)                      \
    ATOM(S, scope, T, r, prefix##xor, "xor.b" bits)                                                                    \
    BUILTIN T prefix##sub(volatile S T *p, T value) { return prefix##add(p, (T)-(ulong)value); }                       \
    BUILTIN T prefix##inc(volatile S T *p) { return prefix##add(p, (T)1); }                                            \
    BUILTIN T prefix##dec(volatile S T *p) { return prefix##add(p, (T)-1); }                                           \
    BUILTIN T prefix##cmpxchg(volatile S T *p, T expected, T value)                                                    \
    {                                                                                                                  \
        T old;                                                                                                         \
        __asm__ volatile("atom" scope SPACE_##S ".cas.b" bits " %0, [%1], %2, %3;"                                     \
                         : "=" r(old) : "l"(p), r(expected), r(value) : "memory");                                     \
        return old;                                                                                                    \
    }
#define CLASSIC_32(S, scope, prefix) CLASSIC(S, scope, int, "s", "32", "r", prefix) CLASSIC(S, scope, uint, "u", "32", "r", prefix)
#define CLASSIC_64(S, scope, prefix) CLASSIC(S, scope, long, "s", "64", "l", prefix) CLASSIC(S, scope, ulong, "u", "64", "l", prefix)

// A plain `atom` spans one device. No other can see local memory. clbake-lower knows by the names that these need sm_60.
#define SYSTEM_global ".sys"
#define SYSTEM_local ""
#define SYSTEM_private ".sys"

#define ALL_CLASSIC(S, unused)                                                                                         \
    CLASSIC_32(S, "", atomic_) CLASSIC_32(S, "", atom_) CLASSIC_64(S, "", atom_) ATOM(S, "", float, "f", atomic_xchg, "exch.b32") \
    CLASSIC_32(S, SYSTEM_##S, __clbake_pascal_) CLASSIC_64(S, SYSTEM_##S, __clbake_pascal_)
EACH_SPACE(ALL_CLASSIC, )

// ---- OpenCL 2.0 and 3.0

HELPER void release(memory_order order, memory_scope scope)
{
    if (order != memory_order_relaxed && order != memory_order_acquire)
        fence(scope);
}

HELPER void acquire(memory_order order, memory_scope scope)
{
    if (order != memory_order_relaxed && order != memory_order_release)
        fence(scope);
}

#define LIST(...) __VA_ARGS__
#define SCOPED(operation, ...) (scope == memory_scope_all_svm_devices ? __clbake_pascal_##operation(__VA_ARGS__) : atom_##operation(__VA_ARGS__))

// The three forms of one operation: with an order and a scope, with an order, and with neither.
#define ORDERED(R, name, parameters, arguments, value)                                                                 \
    BUILTIN R name##_explicit(LIST parameters, memory_order order, memory_scope scope)                                 \
    {                                                                                                                  \
        release(order, scope);                                                                                         \
        R result = value;                                                                                              \
        acquire(order, scope);                                                                                         \
        return result;                                                                                                 \
    }                                                                                                                  \
    SHORT_FORMS(R, name, parameters, arguments)
#define SHORT_FORMS(R, name, parameters, arguments)                                                                    \
    BUILTIN R name##_explicit(LIST parameters, memory_order order) { return name##_explicit(LIST arguments, order, memory_scope_device); } \
    BUILTIN R name(LIST parameters) { return name##_explicit(LIST arguments, memory_order_seq_cst); }

#define COMPARE_EXCHANGE(E, S, T, Bits, name)                                                                          \
    BUILTIN bool name##_explicit(volatile S atomic_##T *p, E T *expected, T value, memory_order success,               \
                                 memory_order failure, memory_scope scope)                                             \
    {                                                                                                                  \
        release(success, scope);                                                                                       \
        Bits wanted = as_##Bits(*expected), found = SCOPED(cmpxchg, (volatile S Bits *)p, wanted, as_##Bits(value));   \
        acquire(success == memory_order_release || success == memory_order_relaxed ? failure : success, scope);        \
        if (found != wanted)                                                                                           \
            *expected = as_##T(found);                                                                                 \
        return found == wanted;                                                                                        \
    }                                                                                                                  \
    BUILTIN bool name##_explicit(volatile S atomic_##T *p, E T *expected, T value, memory_order success, memory_order failure) \
    {                                                                                                                  \
        return name##_explicit(p, expected, value, success, failure, memory_scope_device);                             \
    }                                                                                                                  \
    BUILTIN bool name(volatile S atomic_##T *p, E T *expected, T value)                                                \
    {                                                                                                                  \
        return name##_explicit(p, expected, value, memory_order_seq_cst, memory_order_seq_cst);                        \
    }
#define BOTH_COMPARE_EXCHANGES(E, S, T, Bits)                                                                          \
    COMPARE_EXCHANGE(E, S, T, Bits, atomic_compare_exchange_strong)                                                    \
    COMPARE_EXCHANGE(E, S, T, Bits, atomic_compare_exchange_weak)

#define LOAD_AND_STORE(S, T)                                                                                           \
    BUILTIN void atomic_init(volatile S atomic_##T *p, T value) { *(volatile S T *)p = value; }                        \
    BUILTIN void atomic_store_explicit(volatile S atomic_##T *p, T value, memory_order order, memory_scope scope)      \
    {                                                                                                                  \
        release(order, scope);                                                                                         \
        atomic_init(p, value);                                                                                         \
        acquire(order, scope);                                                                                         \
    }                                                                                                                  \
    SHORT_FORMS(void, atomic_store, (volatile S atomic_##T *p, T value), (p, value))                                   \
    ORDERED(T, atomic_load, (volatile S atomic_##T *p), (p), *(volatile S T *)p)

#define ANY_TYPE(S, T, Bits)                                                                                           \
    LOAD_AND_STORE(S, T)                                                                                               \
    ORDERED(T, atomic_exchange, (volatile S atomic_##T *p, T value), (p, value),                                       \
            as_##T(SCOPED(xchg, (volatile S Bits *)p, as_##Bits(value))))                                              \
    BOTH_COMPARE_EXCHANGES(global, S, T, Bits) BOTH_COMPARE_EXCHANGES(local, S, T, Bits)                               \
    BOTH_COMPARE_EXCHANGES(private, S, T, Bits)

#define ORDERED_FETCH(S, T, Operand, operation)                                                                        \
    ORDERED(T, atomic_fetch_##operation, (volatile S atomic_##T *p, Operand value), (p, value),                        \
            SCOPED(operation, (volatile S T *)p, (T)value))

#define INTEGER_TYPE(S, T)                                                                                             \
    ANY_TYPE(S, T, T) ORDERED_FETCH(S, T, T, add) ORDERED_FETCH(S, T, T, sub) ORDERED_FETCH(S, T, T, min)              \
    ORDERED_FETCH(S, T, T, max) ORDERED_FETCH(S, T, T, and) ORDERED_FETCH(S, T, T, or) ORDERED_FETCH(S, T, T, xor)

#define ALL_ORDERED(S, unused)                                                                                         \
    INTEGER_TYPE(S, int) INTEGER_TYPE(S, uint) INTEGER_TYPE(S, long) INTEGER_TYPE(S, ulong)                            \
    ANY_TYPE(S, float, uint) ANY_TYPE(S, double, ulong)                                                                \
    ORDERED_FETCH(S, ulong, ptrdiff_t, add) ORDERED_FETCH(S, ulong, ptrdiff_t, sub)                                    \
    ORDERED(bool, atomic_flag_test_and_set, (volatile S atomic_flag *p), (p), SCOPED(xchg, (volatile S int *)p, 1) != 0) \
    BUILTIN void atomic_flag_clear_explicit(volatile S atomic_flag *p, memory_order order, memory_scope scope)         \
    {                                                                                                                  \
        atomic_store_explicit(p, 0, order, scope);                                                                     \
    }                                                                                                                  \
    SHORT_FORMS(void, atomic_flag_clear, (volatile S atomic_flag *p), (p))
EACH_SPACE(ALL_ORDERED, )

// ---- cl_ext_float_atomics

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Replaces the bits at `p` by an expression of `old`, and gives that. Nothing is written if they would stay the same.
#define UPDATE(S, T, Bits, name, updated)                                                                              \
    HELPER T name(volatile S T *p, T value, memory_scope scope)                                                        \
    {                                                                                                                  \
        for (Bits seen = *(volatile S Bits *)p, found;; seen = found) {                                                \
            T old = as_##T(seen);                                                                                      \
            Bits wanted = as_##Bits((T)(updated));                                                                     \
            if (wanted == seen || (found = exchange_bits((volatile S Bits *)p, seen, wanted, scope)) == seen)          \
                return old;                                                                                            \
        }                                                                                                              \
    }

// A half is exchanged within its 32-bit word.
#define EXCHANGE_BITS(S, unused)                                                                                       \
    HELPER uint exchange_bits(volatile S uint *p, uint seen, uint wanted, memory_scope scope) { return SCOPED(cmpxchg, p, seen, wanted); } \
    HELPER ulong exchange_bits(volatile S ulong *p, ulong seen, ulong wanted, memory_scope scope) { return SCOPED(cmpxchg, p, seen, wanted); } \
    HELPER ushort exchange_bits(volatile S ushort *p, ushort seen, ushort wanted, memory_scope scope)                  \
    {                                                                                                                  \
        uint shift = ((ulong)p & 2) * 8;                                                                               \
        volatile S uint *word = (volatile S uint *)(p - shift / 16);                                                   \
        for (uint both = *word, found;; both = found)                                                                  \
            if ((ushort)(both >> shift) != seen ||                                                                     \
                (found = exchange_bits(word, both, both ^ (uint)(seen ^ wanted) << shift, scope)) == both)             \
                return both >> shift;                                                                                  \
    }
EACH_SPACE(EXCHANGE_BITS, )

#define REAL_FETCH(S, T, operation, fetch)                                                                             \
    ORDERED(T, atomic_fetch_##operation, (volatile S atomic_##T *p, T value), (p, value), fetch)
#define REAL_TYPE(S, T, Bits, suffix)                                                                                  \
    UPDATE(S, T, Bits, fetch_min, __builtin_fmin##suffix(old, value)) UPDATE(S, T, Bits, fetch_max, __builtin_fmax##suffix(old, value)) \
    REAL_FETCH(S, T, min, fetch_min((volatile S T *)p, value, scope)) REAL_FETCH(S, T, max, fetch_max((volatile S T *)p, value, scope)) \
    REAL_FETCH(S, T, add, fetch_add((volatile S T *)p, value, scope)) REAL_FETCH(S, T, sub, fetch_add((volatile S T *)p, -value, scope))

#define ALL_REALS(S, unused)                                                                                           \
    ATOM(S, "", float, "f", atom_add, "add.f32") ATOM(S, SYSTEM_##S, float, "f", __clbake_pascal_add, "add.f32")       \
    ATOM(S, "", double, "d", __clbake_pascal_device_add, "add.f64") ATOM(S, SYSTEM_##S, double, "d", __clbake_pascal_add, "add.f64") \
    HELPER double atom_add(volatile S double *p, double value) { return __clbake_pascal_device_add(p, value); }        \
    HELPER float fetch_add(volatile S float *p, float value, memory_scope scope) { return SCOPED(add, p, value); }     \
    HELPER double fetch_add(volatile S double *p, double value, memory_scope scope) { return SCOPED(add, p, value); }  \
    UPDATE(S, half, ushort, fetch_add, old + value) UPDATE(S, half, ushort, fetch_and_set, value)                      \
    REAL_TYPE(S, half, ushort, f) REAL_TYPE(S, float, uint, f) REAL_TYPE(S, double, ulong, )                           \
    LOAD_AND_STORE(S, half)                                                                                            \
    ORDERED(half, atomic_exchange, (volatile S atomic_half *p, half value), (p, value), fetch_and_set((volatile S half *)p, value, scope))
EACH_SPACE(ALL_REALS, )

// clang declares these with an atomic_half for the value, which OpenCL C itself cannot spell.
#define MANGLED_global "U3AS1"
#define MANGLED_local "U3AS3"
#define MANGLED_private ""
#define HALF_STORE(S, name, symbol, more, parameters, arguments)                                                       \
    BUILTIN void store_half(volatile S atomic_half *p, LIST parameters) __asm__(symbol "P" MANGLED_##S "VU7_AtomicDhS_" more); \
    BUILTIN void store_half(volatile S atomic_half *p, LIST parameters) { name(p, LIST arguments); }
#define HALF_STORES(S, unused)                                                                                         \
    HALF_STORE(S, atomic_store, "_Z12atomic_store", "", (half x), (x))                                                 \
    HALF_STORE(S, atomic_store_explicit, "_Z21atomic_store_explicit", "12memory_order", (half x, memory_order order), (x, order)) \
    HALF_STORE(S, atomic_store_explicit, "_Z21atomic_store_explicit", "12memory_order12memory_scope",                  \
               (half x, memory_order order, memory_scope scope), (x, order, scope))
EACH_SPACE(HALF_STORES, )
