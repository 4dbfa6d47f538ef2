// The linear system of the conjugate-gradient example, shared by its kernels and its serial path.
#ifndef CG_H
#define CG_H

// The five-point matrix of a square grid whose surroundings are zero.
typedef struct {
    unsigned side;
    float centre, neighbour;
} cg_matrix;

// A dot product is added up in this many interleaved sums. So its order, and its result, are the same everywhere.
enum { CG_SUMS = 1024 };

// One element of the product with a vector. Each operation is a statement, so that no C compiler fuses two.
static inline float cg_row(cg_matrix a, float here, float left, float right, float above, float below)
{
    float own = a.centre * here;
    float others = a.neighbour * (left + right + above + below);
    return own + others;
}

#endif
