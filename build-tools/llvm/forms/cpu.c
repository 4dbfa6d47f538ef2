// The form for CPUs: vectors across items, also around loops, and rows of them that share their loads.
#include "llvm/forms/survey.h"

enum { VECTOR_BYTES = 64, WIDEST = 16, NARROWEST = 8, SUM_REGISTERS = 4, STREAMING_GROUP = 16, ONE_ROW_GROUP = 128 };

// Sized for sixteen registers of 32 bytes, half of which hold sums.
static tile size_tile(tile lanes, survey found)
{
    lanes.width = found.widest * WIDEST > VECTOR_BYTES || found.scattered || found.scalar_only ? NARROWEST : WIDEST;
    unsigned vectors = SUM_REGISTERS;
    while (vectors > 1 && vectors * found.sums > SUM_REGISTERS)
        vectors /= 2;
    bool rows_share = found.has_loops && !found.scalar_only && lanes.items[ACROSS] > 1 && found.shared[ACROSS] > 0;
    lanes.items[ACROSS] = rows_share ? vectors : 1;
    lanes.items[ALONG] = lanes.width;
    if (found.has_loops && !rows_share && !found.scattered && !found.scalar_only && vectors > 1)
        lanes.items[ALONG] *= 2;
    return lanes;
}

// A driver may vectorise such a loop as it stands, with no gathering.
static bool sums_rows(survey found)
{
    return found.sums && !found.real_sums && !found.has_branches && !found.contiguous && found.scattered &&
           found.along_rows == found.scattered;
}

// Drivers vectorise code without loops by themselves, and gather better than a form does.
static obstacle check_gain(survey found)
{
    if (found.has_loops && !found.loads && found.scalar_only && !found.has_inexact_math)
        return (obstacle){"its loop loads nothing, and has an operation with no vector form", found.scalar_only};
    if (sums_rows(found) && found.scalar_only)
        return (obstacle){"it sums integers along rows, with an operation that has no vector form", found.scalar_only};
    if (found.has_loops || (found.contiguous && !found.scattered && !found.scalar_only))
        return (obstacle){0};
    return (obstacle){found.scalar_only ? "it has no loop, and an operation that must stay scalar to keep its bits"
                                        : "it has no loop, and neighbouring items do not touch neighbouring numbers",
                      found.scalar_only};
}

static bool is_used_by(LLVMValueRef value, LLVMValueRef (*is_kind)(LLVMValueRef))
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (is_kind(LLVMGetUser(use)))
            return true;
    return false;
}

// A value that no trip reads, and that some trips replace; NULL in a search for an extreme, which compares its own.
static LLVMValueRef last_value_of(control_flow *flow, LLVMBasicBlockRef loop)
{
    LLVMValueRef found = NULL;
    FOR_PHIS (phi, loop) {
        bool counts = LLVMGetTypeKind(LLVMTypeOf(phi)) == LLVMIntegerTypeKind && step_in_loop(flow, loop, phi);
        if (counts || !LLVMGetFirstUse(phi))
            continue;
        if (is_used_by(phi, LLVMIsACmpInst))
            return NULL;
        if (has_one_use(phi) && (is_used_by(phi, LLVMIsAPHINode) || is_used_by(phi, LLVMIsASelectInst)))
            found = phi;
    }
    return found;
}

// Intel's runtime vectorises such a loop where a lane runs alone, and can keep the wrong trip's value.
static obstacle check_last_values(const item_code *item)
{
    control_flow *flow = control_flow_of(item->function);
    LLVMValueRef found = NULL;
    FOR_BLOCKS (block, flow)
        if (!found && loop_around(flow, block) == block && is_innermost(flow, block))
            found = last_value_of(flow, block);
    control_flow_free(flow);
    return (obstacle){found ? "a loop keeps the last value that passes a test" : NULL, found};
}

static void describe_to_driver(const draft *made)
{
    LLVMValueRef function = made->code.function;
    values sides = {0}, hint = {0};
    PUSH(&sides, constant_32(made->record.group_along));
    PUSH(&sides, constant_32(made->record.group_across));
    PUSH(&sides, constant_32(1));
    set_metadata(function, "reqd_work_group_size", sides);
    // Intel's compiler would otherwise take the vectors apart, to make its own across threads.
    PUSH(&hint, LLVMGetUndef(LLVMVectorType(LLVMFloatType(), NARROWEST)));
    PUSH(&hint, constant_32(0));
    set_metadata(function, "vec_type_hint", hint);
    unsigned loop_hints = LLVMGetMDKindID("llvm.loop", sizeof "llvm.loop" - 1);
    FOR_INSTRUCTIONS (instruction, function)
        LLVMSetMetadata(instruction, loop_hints, NULL);
}

static void add_forms(form_set *set, const item_code *item)
{
    tile lanes = fit_tile(item, (tile){.items = {WIDEST, SUM_REGISTERS}, .width = WIDEST}, &set->obstacle);
    if (lanes.items[ALONG] == 1)
        return;
    survey found = survey_tile(item, lanes);
    lanes = size_tile(lanes, found);
    obstacle loss = check_gain(found), last = loss.reason ? loss : survey_tile(item, lanes).obstacle;
    last = last.reason ? last : check_last_values(item);
    if (last.reason) {
        set->obstacle = last;
        return;
    }
    draft made = draft_form(item, lanes);
    made.record.label = format("%u x %u items in vectors of %u", lanes.items[ALONG], lanes.items[ACROSS], lanes.width);
    bool has_rows = item->uses_dimension[lanes.dimension[ACROSS]];
    made.record.group_along = found.has_loops ? 1 : has_rows ? STREAMING_GROUP : ONE_ROW_GROUP;
    made.record.group_across = 1;
    made.record.shortest_row = lanes.items[ALONG] * (found.has_loops ? 2 : STREAMING_GROUP);
    made.record.driver_rounds = found.driver_rounds;
    made.record.sums_rows = sums_rows(found);
    describe_to_driver(&made);
    PUSH(&set->forms, (fast_form){made.code.function, made.record});
}

const form_machine cpu_machine = {"CPUs", .unroll_budget = 100, .add_forms = add_forms};
