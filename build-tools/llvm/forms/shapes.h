// How each value of an item's code differs among the items of one tile.
#ifndef LLVM_FORMS_SHAPES_H
#define LLVM_FORMS_SHAPES_H

#include "llvm/forms/item.h"

enum side { ALONG, ACROSS };

// The items that one thread runs. Each has a lane, named by its place along and across.
typedef struct tile {
    unsigned dimension[2], items[2];
    unsigned width; // lanes along that share one vector; 1 for no vectors
    bool folds[2];  // lanes on that side that are past an edge repeat one that is not (edges.c); only without vectors
} tile;

typedef struct shape {
    bool varies[2];
    bool has_stride; // from each lane to the next along, it grows by `stride`, in its low 32 bits
    uint32_t stride;
    bool gradual; // as a condition, it changes only at a few edges of the range
    bool cheap;   // integer arithmetic on the ids, which each lane can do by itself
    // A clamp, a quotient or a remainder may be taken to meet no edge within the tile. That is checked when it runs.
    bool guessed;
    LLVMValueRef follows; // the operand that it is then taken to equal or to rise with
} shape;

// A branch that the lanes may take differently. Where they do, each goes on alone.
typedef struct lane_fork {
    bool restarts;             // nothing that matters has happened yet, so each lane runs its item from the start
    LLVMBasicBlockRef meeting; // else each runs `region`, and all go on together from here
    block_list region;
} lane_fork;

typedef struct shapes {
    const item_code *item;
    tile tile;
    control_flow *flow;
    pointer_map *of_values, *forks;
    obstacle obstacle; // to running the tile's items together
} shapes;

shapes find_shapes(const item_code *item, tile wanted);
void shapes_free(shapes *all);

shape shape_of(const shapes *all, LLVMValueRef value);
// NULL unless the block ends in such a branch.
const lane_fork *fork_at(const shapes *all, LLVMBasicBlockRef block);
// Whether neighbours along load or store neighbouring elements.
bool is_contiguous(const shapes *all, LLVMValueRef load_or_store);
bool is_division(LLVMValueRef instruction);
bool blocks_have(block_list list, LLVMBasicBlockRef block);

static inline bool is_uniform(shape subject)
{
    return !subject.varies[ALONG] && !subject.varies[ACROSS];
}

// Where the branches that restart cut through tiles (edges.c).
typedef struct edges {
    bool foldable; // two lanes may have the same ids
    bool straight; // each comparison is of one side's id, so folding leaves no tile cut
    bool aligned;  // along, they fall between tiles of four, provided that these arguments are multiples:
    uint64_t multiples;
} edges;
edges find_edges(const shapes *all);

// ---- For shapes.c

// The stride of an instruction that varies along, from its operands' (strides.c).
void find_stride(const shapes *all, LLVMValueRef instruction, shape *found);
void guess_stride(const shapes *all, LLVMValueRef instruction, shape *found);

#endif
