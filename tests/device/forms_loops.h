// Loops that count down or end by wrapping, for the device and the host. Each runs about n trips.
#define LOOP_KINDS 8
#define TRIP(kind) own[kind] = own[kind] * 3 + in[n];
#define RUN_LOOPS                                                                                                      \
    for (int k = n; k > 0; k--)                                                                                        \
        TRIP(0)                                                                                                        \
    for (int k = n; k >= 0; k -= 3)                                                                                    \
        TRIP(1)                                                                                                        \
    for (unsigned k = (unsigned)n - 1; k < (unsigned)n; k--)                                                           \
        TRIP(2)                                                                                                        \
    for (unsigned k = (unsigned)n; k < 0xfffffff0u; k -= 4)                                                            \
        TRIP(3)                                                                                                        \
    for (size_t k = (size_t)n; k < 1000; k -= 2)                                                                       \
        TRIP(4)                                                                                                        \
    for (unsigned k = 0 - (unsigned)n; k > 5; k += 2)                                                                  \
        TRIP(5)                                                                                                        \
    for (unsigned short k = (unsigned short)n; k < 60000; k--)                                                         \
        TRIP(6)                                                                                                        \
    for (unsigned k = (unsigned)n; k-- > 0;)                                                                           \
    TRIP(7)
