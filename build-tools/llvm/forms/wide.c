// Merging neighbouring accesses into wide ones. A GPU needs those aligned, which is proved from the launch's promise
// that buffers are aligned and that the arguments which set the length of rows are multiples of four.
#include "llvm/forms/wide.h"

#include "llvm/forms/polynomial.h"
#include "llvm/lower/lower.h"

enum { MOST_ELEMENTS = 4 };

typedef struct access {
    LLVMValueRef instruction; // NULL once it is replaced
    const polynomial *address;
} access;

typedef ARRAY(access) accesses;

typedef struct merging {
    const item_code *item;
    polynomials *addresses;
    uint64_t *multiples; // NULL where nothing may be assumed
    unsigned merged;
} merging;

static bool are_neighbours(access a, access b)
{
    return a.instruction && b.instruction && accessed_type(a.instruction) == accessed_type(b.instruction) &&
           differ_by_a_constant(a.address, b.address);
}

static int32_t distance(access from, access to)
{
    return (int32_t)(to.address->constant - from.address->constant);
}

static bool may_be_wide(const merging *run, access first, unsigned count)
{
    uint64_t bytes = count * size_of(run->item->function, accessed_type(first.instruction));
    return run->multiples && bytes <= CLB_FORM_ALIGNMENT &&
           prove_multiple(run->addresses, first.address, (unsigned)bytes, run->multiples);
}

// ---- Loads

// The first of the loads that reads `bytes` past `from`.
static access *load_at(accesses loads, access from, int32_t bytes)
{
    FOR_EACH (each, loads)
        if (are_neighbours(from, *each) && distance(from, *each) == bytes)
            return each;
    return NULL;
}

static void replace_loads(accesses loads, access from, int32_t bytes, LLVMValueRef value)
{
    for (access *each; (each = load_at(loads, from, bytes));) {
        LLVMReplaceAllUsesWith(each->instruction, value);
        each->instruction = NULL;
    }
}

static unsigned widest_from(const merging *run, accesses loads, access start)
{
    int32_t size = (int32_t)size_of(run->item->function, accessed_type(start.instruction));
    unsigned present = 1;
    while (present < MOST_ELEMENTS && load_at(loads, start, (int32_t)present * size))
        present++;
    for (unsigned count = MOST_ELEMENTS; count > 1; count /= 2)
        if (count <= present && may_be_wide(run, start, count))
            return count;
    return 1;
}

// Reads all of the leader's neighbours where it stands, each once, from the lowest address up.
static void merge_loads_with(merging *run, accesses loads, access leader)
{
    LLVMTypeRef element = accessed_type(leader.instruction);
    int32_t size = (int32_t)size_of(run->item->function, element);
    for (;;) {
        access start = {0};
        FOR_EACH (each, loads)
            if (are_neighbours(leader, *each) && (!start.instruction || distance(start, *each) < 0))
                start = *each;
        if (!start.instruction)
            return;
        unsigned count = widest_from(run, loads, start);
        LLVMTypeRef type = count > 1 ? LLVMVectorType(element, count) : element;
        LLVMBuilderRef builder = builder_before(leader.instruction);
        LLVMValueRef address = build_offset(builder, address_of(leader.instruction), distance(leader, start), type);
        LLVMValueRef load = LLVMBuildLoad2(builder, type, address, "");
        LLVMSetAlignment(load, count > 1 ? count * (unsigned)size : LLVMGetAlignment(start.instruction));
        for (unsigned i = 0; i < count; i++)
            replace_loads(loads, start, (int32_t)i * size,
                          count > 1 ? LLVMBuildExtractElement(builder, load, constant_32(i), "") : load);
        run->merged += count > 1;
    }
}

// No store comes between the loads that could change what they read.
static void merge_loads(merging *run, accesses *loads)
{
    FOR_EACH (leader, *loads)
        if (leader->instruction)
            merge_loads_with(run, *loads, *leader);
    *loads = (accesses){0};
}

// ---- Stores

static bool merge_store_run(merging *run, const access *stores, unsigned count)
{
    LLVMTypeRef element = accessed_type(stores[0].instruction);
    unsigned size = (unsigned)size_of(run->item->function, element);
    for (unsigned i = 1; i < count; i++)
        if (!are_neighbours(stores[0], stores[i]) || distance(stores[0], stores[i]) != (int32_t)(i * size))
            return false;
    if (!may_be_wide(run, stores[0], count))
        return false;
    LLVMBuilderRef builder = builder_before(stores[count - 1].instruction);
    LLVMValueRef vector = LLVMGetUndef(LLVMVectorType(element, count));
    for (unsigned i = 0; i < count; i++)
        vector = LLVMBuildInsertElement(builder, vector, LLVMGetOperand(stores[i].instruction, 0), constant_32(i), "");
    LLVMValueRef address = build_offset(builder, address_of(stores[0].instruction), 0, LLVMTypeOf(vector));
    LLVMSetAlignment(LLVMBuildStore(builder, vector, address), count * size);
    for (unsigned i = 0; i < count; i++)
        replace_instruction(stores[i].instruction, NULL);
    run->merged++;
    return true;
}

// The stores follow one another, with no load between them that they could change.
static void merge_stores(merging *run, accesses *stores)
{
    for (size_t at = 0, count; at < stores->count; at += count) {
        count = MOST_ELEMENTS;
        while (count > 1 && (at + count > stores->count || !merge_store_run(run, stores->items + at, (unsigned)count)))
            count /= 2;
    }
    *stores = (accesses){0};
}

static void merge_block(merging *run, LLVMBasicBlockRef block)
{
    accesses unchanging = {0}, changing = {0}, stores = {0};
    FOR_BLOCK (instruction, block) {
        footprint touched = footprint_of(instruction);
        bool mergeable = !touched.unknown && address_of(instruction) && is_number(accessed_type(instruction)) &&
                         LLVMGetPointerAddressSpace(LLVMTypeOf(address_of(instruction))) == GLOBAL_SPACE;
        bool reads_changing = touched.read & run->item->written;
        if (touched.unknown || touched.written)
            merge_loads(run, &changing);
        if (touched.unknown || reads_changing || (touched.written && !mergeable))
            merge_stores(run, &stores);
        accesses *list = LLVMIsAStoreInst(instruction) ? &stores : reads_changing ? &changing : &unchanging;
        if (mergeable)
            PUSH(list, (access){instruction, polynomial_of(run->addresses, address_of(instruction))});
    }
    merge_loads(run, &changing);
    merge_loads(run, &unchanging);
    merge_stores(run, &stores);
}

unsigned merge_accesses(const item_code *item, uint64_t *multiples)
{
    merging run = {item, polynomials_new(), multiples, 0};
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(item->function); block; block = LLVMGetNextBasicBlock(block))
        merge_block(&run, block);
    polynomials_free(run.addresses);
    return run.merged;
}
