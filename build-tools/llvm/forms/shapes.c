// Shapes start as uniform and only grow, until nothing changes.
#include "llvm/forms/shapes.h"

#include "llvm/lower/effects.h"

typedef struct search {
    shapes *all;
    pointer_map *too_late;   // instructions after which an item cannot be run again from its start
    pointer_map *indices;    // integers that go into an address
    pointer_map *met_shapes; // for a block where lanes meet again, the sides along which they parted
    bool changed;
} search;

static const shape uniform = {.has_stride = true, .gradual = true, .cheap = true};

shape shape_of(const shapes *all, LLVMValueRef value)
{
    const shape *known = map_get(all->of_values, value);
    return known ? *known : uniform;
}

const lane_fork *fork_at(const shapes *all, LLVMBasicBlockRef block)
{
    return map_get(all->forks, block);
}

bool is_contiguous(const shapes *all, LLVMValueRef load_or_store)
{
    shape address = shape_of(all, address_of(load_or_store));
    return address.has_stride && address.stride == size_of(all->item->function, accessed_type(load_or_store));
}

bool blocks_have(block_list list, LLVMBasicBlockRef block)
{
    FOR_EACH (each, list)
        if (*each == block)
            return true;
    return false;
}

static void add_reachable(block_list *found, LLVMBasicBlockRef from, LLVMBasicBlockRef stop)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(from);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(end, i);
        if (next != stop && !blocks_have(*found, next)) {
            PUSH(found, next);
            add_reachable(found, next, stop);
        }
    }
}

// Running an item again is harmless until it has written to a buffer that it also reads.
static void mark_too_late(search *run)
{
    block_list later = {0};
    FOR_BLOCKS (block, run->all->flow) {
        bool late = false;
        FOR_BLOCK (instruction, block) {
            footprint touched = footprint_of(instruction);
            late |= touched.unknown || (touched.written & run->all->item->read);
            map_set(run->too_late, instruction, late ? instruction : NULL);
        }
        if (late)
            add_reachable(&later, block, NULL);
    }
    FOR_EACH (block, later)
        FOR_BLOCK (instruction, *block)
            map_set(run->too_late, instruction, instruction);
}

static void mark_indices(search *run, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || LLVMIsALoadInst(value) || map_get(run->indices, value))
        return;
    map_set(run->indices, value, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        mark_indices(run, LLVMGetOperand(value, (unsigned)i));
}

// ---- Values

static bool is_integer_or_pointer(LLVMValueRef value)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind;
}

// Whether the result rises and falls with its operands, with no pattern of its own.
static bool keeps_gradual(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return LLVMTypeOf(instruction) == LLVMInt1Type();
    case LLVMSRem:
    case LLVMURem:
    case LLVMLoad: return false;
    case LLVMCall: return callee && is_listed(source_name_of(callee), "min max clamp abs mad24 mul24");
    default: return is_integer_or_pointer(instruction);
    }
}

static void absorb(shape *into, shape operand)
{
    into->varies[ALONG] |= operand.varies[ALONG];
    into->varies[ACROSS] |= operand.varies[ACROSS];
    into->gradual &= operand.gradual;
    into->cheap &= operand.cheap;
}

static shape shape_of_id(const tile *lanes, unsigned dimension)
{
    shape found = uniform;
    for (int side = ALONG; side <= ACROSS; side++)
        found.varies[side] = lanes->dimension[side] == dimension && lanes->items[side] > 1;
    found.stride = found.varies[ALONG];
    found.has_stride = !found.varies[ALONG] || !lanes->folds[ALONG];
    return found;
}

// Operands that have no shape yet are passed over, and the phi's own last shape counts as one more.
static shape shape_of_phi(const search *run, LLVMValueRef phi)
{
    const shapes *all = run->all;
    shape found = shape_of(all, phi);
    bool first = !map_get(all->of_values, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (LLVMIsAInstruction(value) && !map_get(all->of_values, value))
            continue;
        shape incoming = shape_of(all, value);
        absorb(&found, incoming);
        found.has_stride &= incoming.has_stride && (first || incoming.stride == found.stride);
        found.stride = incoming.stride;
        first = false;
    }
    const shape *parted = map_get(run->met_shapes, LLVMGetInstructionParent(phi));
    if (parted) {
        absorb(&found, *parted);
        found.has_stride &= !parted->varies[ALONG];
    }
    return found;
}

static shape shape_of_operation(const search *run, LLVMValueRef instruction)
{
    const shapes *all = run->all;
    shape found = uniform;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        absorb(&found, shape_of(all, LLVMGetOperand(instruction, (unsigned)i)));
    found.gradual &= is_uniform(found) || keeps_gradual(instruction);
    if (!found.varies[ALONG])
        return found;
    find_stride(all, instruction, &found);
    found.cheap &= !LLVMIsALoadInst(instruction) && (!LLVMIsACallInst(instruction) || found.has_stride);
    bool worth_a_guess = is_division(instruction) || map_get(run->indices, instruction);
    if (!found.has_stride && all->tile.width > 1 && worth_a_guess && !map_get(run->too_late, instruction))
        guess_stride(all, instruction, &found);
    return found;
}

static void update(search *run, LLVMValueRef instruction)
{
    shapes *all = run->all;
    int dimension = item_dimension(instruction);
    shape found = dimension >= 0                ? shape_of_id(&all->tile, (unsigned)dimension)
                  : LLVMIsAPHINode(instruction) ? shape_of_phi(run, instruction)
                                                : shape_of_operation(run, instruction);
    found.cheap = !found.varies[ALONG] || (found.cheap && is_integer_or_pointer(instruction));
    found.stride = found.has_stride ? found.stride : 0;
    shape *known = map_get(all->of_values, instruction);
    run->changed |= !known || known->varies[ALONG] != found.varies[ALONG] ||
                    known->varies[ACROSS] != found.varies[ACROSS] || known->has_stride != found.has_stride ||
                    known->stride != found.stride || known->gradual != found.gradual || known->cheap != found.cheap;
    if (!known)
        map_set(all->of_values, instruction, known = allocate(sizeof *known));
    *known = found;
}

// ---- Branches

static LLVMValueRef condition_of(LLVMBasicBlockRef block)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    return LLVMIsABranchInst(end) && LLVMIsConditional(end) ? LLVMGetCondition(end) : NULL;
}

static lane_fork *add_fork(const shapes *all, LLVMBasicBlockRef block, bool restarts)
{
    lane_fork *fork = allocate(sizeof *fork);
    map_set(all->forks, block, fork);
    fork->restarts = restarts;
    fork->meeting = restarts ? NULL : meeting_block(all->flow, block);
    block_list reached = {0};
    if (fork->meeting)
        add_reachable(&reached, block, fork->meeting);
    FOR_BLOCKS (each, all->flow)
        if (blocks_have(reached, each))
            PUSH(&fork->region, each);
    return fork;
}

// Lanes that go alone may part again at any branch on their way.
static void update_fork(search *run, LLVMBasicBlockRef block)
{
    shapes *all = run->all;
    if (!condition_of(block) || is_uniform(shape_of(all, condition_of(block))))
        return;
    // Restarting pays where it is rare. In a loop, the lanes of every tile may differ on some trip, as on `i != j`.
    bool restarts = !map_get(run->too_late, LLVMGetBasicBlockTerminator(block)) && !loop_around(all->flow, block) &&
                    shape_of(all, condition_of(block)).gradual;
    const lane_fork *fork = fork_at(all, block);
    if (!fork || (fork->restarts && !restarts))
        fork = add_fork(all, block, restarts);
    if (!fork->meeting)
        return;
    shape *parted = map_get(run->met_shapes, fork->meeting);
    if (!parted)
        map_set(run->met_shapes, fork->meeting, parted = allocate(sizeof *parted));
    shape before = *parted;
    absorb(parted, shape_of(all, condition_of(block)));
    FOR_EACH (inner, fork->region)
        if (condition_of(*inner))
            absorb(parted, shape_of(all, condition_of(*inner)));
    run->changed |= before.varies[ALONG] != parted->varies[ALONG] || before.varies[ACROSS] != parted->varies[ACROSS];
}

// Whether a value of the region is used beyond it, other than by a phi where the lanes meet.
static bool leaks_values(const lane_fork *fork)
{
    FOR_EACH (block, fork->region)
        FOR_BLOCK (instruction, *block)
            for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use)) {
                LLVMBasicBlockRef at = LLVMGetInstructionParent(LLVMGetUser(use));
                if (!blocks_have(fork->region, at) && !(at == fork->meeting && LLVMIsAPHINode(LLVMGetUser(use))))
                    return true;
            }
    return false;
}

// Whether it would cost little if the lanes always ran the fork's region alone. They do so through memory, which is
// cheap only where there are vectors.
static bool is_a_small_part(const shapes *all, const lane_fork *fork)
{
    enum { SMALL_SHARE = 8 };
    double part = 0, whole = 0;
    FOR_BLOCKS (block, all->flow) {
        whole += block_work(all->flow, block);
        part += blocks_have(fork->region, block) ? block_work(all->flow, block) : 0;
    }
    return all->tile.width > 1 && SMALL_SHARE * part <= whole;
}

static obstacle find_obstacle(const shapes *all)
{
    if (!is_reducible(all->flow))
        return (obstacle){"it jumps into a loop", NULL};
    FOR_BLOCKS (block, all->flow) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        const lane_fork *fork = fork_at(all, block);
        if (fork && !shape_of(all, condition_of(block)).gradual && !is_a_small_part(all, fork))
            return (obstacle){"neighbouring items may often branch differently", end};
        if ((fork && !fork->restarts && (!fork->meeting || leaks_values(fork))) || LLVMIsASwitchInst(end))
            return (obstacle){"items that branch differently do not meet again at one place", end};
        FOR_BLOCK (instruction, block)
            if (LLVMIsAAllocaInst(instruction) && all->tile.items[ALONG] * all->tile.items[ACROSS] > 1)
                return (obstacle){"it has a private array that does not fit in registers", instruction};
    }
    return (obstacle){0};
}

shapes find_shapes(const item_code *item, tile wanted)
{
    shapes all = {item, wanted, control_flow_of(item->function), map_new(), map_new(), {0}};
    search run = {&all, map_new(), map_new(), map_new(), true};
    mark_too_late(&run);
    FOR_INSTRUCTIONS (instruction, item->function)
        if (address_of(instruction))
            mark_indices(&run, address_of(instruction));
    while (run.changed) {
        run.changed = false;
        FOR_BLOCKS (block, all.flow) {
            FOR_BLOCK (instruction, block)
                update(&run, instruction);
            update_fork(&run, block);
        }
    }
    map_free(run.too_late);
    map_free(run.indices);
    map_free(run.met_shapes);
    all.obstacle = find_obstacle(&all);
    return all;
}

void shapes_free(shapes *all)
{
    control_flow_free(all->flow);
    map_free(all->of_values);
    map_free(all->forks);
}
