#include "llvm/forms/survey.h"

#include "llvm/forms/joint.h"

#include <llvm-c/DebugInfo.h>

static bool walks_a_row(const shapes *all, LLVMValueRef access)
{
    LLVMBasicBlockRef loop = loop_around(all->flow, LLVMGetInstructionParent(access));
    return loop && LLVMIsALoadInst(access) &&
           step_in_loop(all->flow, loop, address_of(access)) ==
               (int64_t)size_of(all->item->function, accessed_type(access));
}

static void count_instruction(const shapes *all, LLVMValueRef instruction, survey *found)
{
    shape value = shape_of(all, instruction);
    LLVMTypeRef type = address_of(instruction) ? accessed_type(instruction) : LLVMTypeOf(instruction);
    bool is_data = value.varies[ALONG] && (address_of(instruction) || !value.cheap);
    if (is_data && is_number(type) && size_of(all->item->function, type) > found->widest &&
        (address_of(instruction) || LLVMGetTypeKind(type) != LLVMIntegerTypeKind))
        found->widest = (unsigned)size_of(all->item->function, type);
    found->instructions += weight_of(instruction);
    found->has_inexact_math |= is_inexact_builtin(instruction);
    if (LLVMIsAPHINode(instruction)) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
        bool is_sum = is_data && loop_around(all->flow, block) == block;
        found->sums += is_sum;
        found->real_sums += is_sum && LLVMGetTypeKind(type) != LLVMIntegerTypeKind;
    } else if (address_of(instruction)) {
        for (int side = ALONG; side <= ACROSS; side++)
            found->shared[side] += LLVMIsALoadInst(instruction) && !value.varies[side];
        found->loads += LLVMIsALoadInst(instruction) != NULL;
        found->unshared += value.varies[ALONG] && value.varies[ACROSS];
        bool contiguous = is_number(type) && is_contiguous(all, instruction);
        found->contiguous += contiguous;
        found->scattered += is_data && !contiguous;
        found->along_rows += is_data && !contiguous && walks_a_row(all, instruction);
    } else if (is_data && !LLVMIsATerminatorInst(instruction) && !LLVMIsAGetElementPtrInst(instruction) &&
               !has_vector_form(instruction) && !found->scalar_only) {
        found->scalar_only = instruction;
    }
}

survey survey_tile(const item_code *item, tile lanes)
{
    shapes all = find_shapes(item, lanes);
    survey found = {.obstacle = all.obstacle, .edges = find_edges(&all)};
    unsigned deepest = 0;
    FOR_BLOCKS (block, all.flow)
        deepest = loop_depth(all.flow, block) > deepest ? loop_depth(all.flow, block) : deepest;
    found.has_loops = deepest > 0;
    FOR_BLOCKS (block, all.flow) {
        bool counts = loop_depth(all.flow, block) == deepest;
        found.has_branches |= counts && found.has_loops && loop_around(all.flow, block) != block;
        FOR_BLOCK (instruction, block) {
            LLVMValueRef callee = callee_of(instruction);
            found.driver_rounds |= is_inexact_builtin(instruction) || (callee && same(source_name_of(callee), "mad"));
            if (counts)
                count_instruction(&all, instruction, &found);
        }
    }
    shapes_free(&all);
    return found;
}

static unsigned other_dimension(const item_code *item, unsigned along)
{
    for (unsigned d = 0; d < 3; d++)
        if (d != along && item->uses_dimension[d])
            return d;
    return along == 0 ? 1 : 0;
}

static unsigned best_dimension(const item_code *item, tile wanted)
{
    unsigned best = 0;
    int best_score = INT32_MIN;
    for (unsigned d = 0; d < 3; d++) {
        if (!item->uses_dimension[d])
            continue;
        unsigned lanes = wanted.width > 1 ? wanted.width : 2;
        survey found = survey_tile(item, (tile){{d, other_dimension(item, d)}, {lanes, 1}, .width = wanted.width});
        // Without vectors, it is neighbouring threads that run along, and those may branch as they like.
        bool blocked = found.obstacle.reason && wanted.width > 1;
        int score = (int)found.contiguous - 2 * (int)found.scattered - (blocked ? INT16_MAX : 0);
        if (score > best_score) {
            best = d;
            best_score = score;
        }
    }
    return best;
}

tile fit_tile(const item_code *item, tile wanted, obstacle *why)
{
    tile lanes = wanted;
    lanes.dimension[ALONG] = best_dimension(item, wanted);
    lanes.dimension[ACROSS] = other_dimension(item, lanes.dimension[ALONG]);
    unsigned across = item->uses_dimension[lanes.dimension[ACROSS]] ? wanted.items[ACROSS] : 1;
    const unsigned sides[][2] = {{wanted.items[ALONG], across}, {wanted.items[ALONG], 1}, {1, across}, {1, 1}};
    for (size_t i = 0; i < COUNT(sides); i++) {
        lanes.items[ALONG] = sides[i][ALONG];
        lanes.items[ACROSS] = sides[i][ACROSS];
        lanes.width = lanes.items[ALONG] > 1 ? wanted.width : 1;
        obstacle found = survey_tile(item, lanes).obstacle;
        if (!found.reason)
            break;
        *why = why->reason ? *why : found;
    }
    return lanes;
}

draft draft_form(const item_code *item, tile lanes)
{
    draft made = {copy_item_code(item),
                  {.along = lanes.dimension[ALONG],
                   .across = lanes.dimension[ACROSS],
                   .items_along = lanes.items[ALONG],
                   .items_across = lanes.items[ACROSS],
                   .written = item->written}};
    LLVMModuleRef module = LLVMGetGlobalParent(made.code.function);
    LLVMStripModuleDebugInfo(module);
    estimate_work(made.code.function, item->own_arguments, &made.record.work, &made.record.trips);
    shapes all = find_shapes(&made.code, lanes);
    join_items(&all);
    shapes_free(&all);
    run_passes(module, "function(adce,simplifycfg,mem2reg,early-cse,adce,loop-simplify,lcssa),globaldce", NULL);
    return made;
}

form_set make_forms(LLVMValueRef kernel_function, const form_machine *machine)
{
    LLVMModuleRef module = LLVMCloneModule(LLVMGetGlobalParent(kernel_function));
    run_passes(module, "globaldce", NULL);
    item_code item;
    form_set made = {0};
    made.obstacle =
        make_item_code(&item, LLVMGetNamedFunction(module, name_of(kernel_function)), machine->unroll_budget);
    if (!made.obstacle.reason && !item.uses_dimension[0] && !item.uses_dimension[1] && !item.uses_dimension[2])
        made.obstacle.reason = "it does not ask for its item's id";
    if (!made.obstacle.reason)
        made.obstacle = survey_tile(&item, (tile){{0, 1}, {1, 1}, .width = 1}).obstacle;
    if (!made.obstacle.reason)
        machine->add_forms(&made, &item);
    return made;
}
