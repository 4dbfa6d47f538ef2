// The sizes and inputs of extensions.cl, for both of the programs that time it.
#ifndef BENCH_EXTENSIONS_H
#define BENCH_EXTENSIONS_H

#define GROUP 256
#define ROW 32
#define BINS 4096
#define ROUNDS 64

// Small whole numbers, whose sums are exact in any order.
#define SCRAMBLED(i) ((unsigned)(i)*2654435761u)
#define VALUE_AT(i) ((float)(SCRAMBLED(i) >> 29))
#define BIN_OF(i) (SCRAMBLED(i) >> 8 & (BINS - 1))

#endif
