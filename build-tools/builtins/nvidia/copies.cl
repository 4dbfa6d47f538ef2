// The asynchronous copies that libclc lacks. A 3-vector is copied as a 4-vector, and halves as their bits.
#include "library.clh"

#define COPIES(To, From, T, As)                                                                                        \
    BUILTIN event_t async_work_group_strided_copy(To As *to, const From As *from, size_t count, size_t stride, event_t event); \
    BUILTIN event_t async_work_group_strided_copy(To T *to, const From T *from, size_t count, size_t stride, event_t event) \
    {                                                                                                                  \
        return async_work_group_strided_copy((To As *)to, (const From As *)from, count, stride, event);                \
    }                                                                                                                  \
    BUILTIN event_t async_work_group_copy(To T *to, const From T *from, size_t count, event_t event)                   \
    {                                                                                                                  \
        return async_work_group_strided_copy(to, from, count, 1, event);                                               \
    }
#define COPIED_AS(T, As)                                                                                               \
    COPIES(local, global, T, As) COPIES(global, local, T, As) BUILTIN void prefetch(const global T *p, size_t count) {}

#define THREE_WIDE(T) COPIED_AS(T##3, T##4)
THREE_WIDE(char) THREE_WIDE(uchar) THREE_WIDE(short) THREE_WIDE(ushort) THREE_WIDE(int) THREE_WIDE(uint)
THREE_WIDE(long) THREE_WIDE(ulong) THREE_WIDE(float) THREE_WIDE(double)

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
COPIED_AS(half, ushort) COPIED_AS(half2, ushort2) COPIED_AS(half3, ushort4) COPIED_AS(half4, ushort4)
COPIED_AS(half8, ushort8) COPIED_AS(half16, ushort16)
