// The forms for NVIDIA's GPUs. The sizes here were measured on an H100.
#include "llvm/forms/survey.h"

#include "llvm/forms/predicates.h"
#include "llvm/forms/wide.h"

#include <string.h>

// Threads for each multiprocessor. With fewer than BUSY, it waits for memory unless each has many loads under way.
enum { BUSY = 512, FULL = 1000 };

typedef struct recipe {
    unsigned items[2], group[2];
    unsigned loads; // that each trip of an innermost loop should have
    unsigned fewest_threads, most_threads;
    bool wide; // then there is a form only if some access becomes wide
    bool predicates;
    bool folds[2];
    uint64_t multiples; // beyond those that the wide accesses need
} recipe;

typedef struct cooking {
    form_set *set;
    const item_code *item;
    tile largest; // says on which sides items can run together
    survey found;
} cooking;

static bool has_rows(const cooking *job)
{
    return job->item->uses_dimension[job->largest.dimension[ACROSS]];
}

static void add_form(const cooking *job, recipe wanted)
{
    tile lanes = job->largest;
    memcpy(lanes.items, wanted.items, sizeof lanes.items);
    memcpy(lanes.folds, wanted.folds, sizeof lanes.folds);
    survey own = survey_tile(job->item, lanes);
    if (own.obstacle.reason || ((lanes.folds[ALONG] || lanes.folds[ACROSS]) && !own.edges.foldable))
        return;
    draft made = draft_form(job->item, lanes);
    LLVMValueRef function = made.code.function;
    if (wanted.predicates)
        predicate_loads(&made.code, true);
    unroll_for_loads(function, wanted.loads);
    run_function_passes(function, "simplifycfg,early-cse");
    made.record.multiples = wanted.multiples;
    if (!merge_accesses(&made.code, wanted.wide ? &made.record.multiples : NULL) && wanted.wide)
        return;
    forbid_more_unrolling(function, NULL);
    made.record.label = format("%u x %u items%s%s", lanes.items[ALONG], lanes.items[ACROSS],
                               wanted.loads ? format(", up to %u loads at once", wanted.loads) : "",
                               wanted.wide ? ", wide accesses" : "");
    made.record.group_along = wanted.group[ALONG];
    made.record.group_across = has_rows(job) ? wanted.group[ACROSS] : 1;
    made.record.fewest_threads = wanted.fewest_threads;
    made.record.most_threads = wanted.most_threads;
    made.record.shortest_row = lanes.items[ALONG] > 1 ? 8 * lanes.items[ALONG] : 0;
    PUSH(&job->set->forms, (fast_form){function, made.record});
}

// With no loop, what counts is the bytes under way, and the loads that neighbouring rows share. A launch of under two
// million such items takes no longer than it does to enqueue it.
static void add_streaming_forms(const cooking *job)
{
    enum { MANY_LOADS = 8, MOSTLY_ARITHMETIC = 40, LONG_LAUNCH = 3 * FULL };
    const survey *found = &job->found;
    unsigned accesses = found->contiguous + found->scattered, in_a_row = found->widest > 4 ? 2 : 4;
    if (found->instructions > MOSTLY_ARITHMETIC * accesses)
        job->set->obstacle = (obstacle){"it has no loop, and its time goes to arithmetic", NULL};
    else if (job->largest.items[ACROSS] > 1 && accesses > MANY_LOADS)
        add_form(job,
                 (recipe){{1, 8}, {128, 1}, .fewest_threads = accesses > 2 * MANY_LOADS ? FULL * 9 / 10 : 2 * FULL});
    else if (found->scattered)
        job->set->obstacle =
            (obstacle){"it has no loop, and neighbouring items do not touch neighbouring numbers", NULL};
    else if (job->largest.items[ACROSS] > 1)
        add_form(job, (recipe){{1, 4}, {128, 1}, .fewest_threads = LONG_LAUNCH});
    else if (job->largest.items[ALONG] > 1)
        add_form(job, (recipe){{in_a_row, 1}, {256, 1}, .fewest_threads = LONG_LAUNCH * 4 / in_a_row, .wide = true});
}

// As in a matrix product, each load serves a whole row or column of the tile.
static void add_product_forms(const cooking *job)
{
    enum { FEW_SUMS = 2, ONE_WAVE = 48 };
    const survey *found = &job->found;
    bool is_light = found->sums <= FEW_SUMS && !found->has_inexact_math;
    recipe square = {{4, 4}, {16, 8}, 128, .fewest_threads = ONE_WAVE, .folds = {false, true}};
    if (!is_light)
        square = (recipe){{2, 2}, {16, 8}, 32, .fewest_threads = BUSY / 2, .folds = {false, true}};
    if (found->scattered) { // a warp then does best with few rows to read at once
        square.group[ALONG] = 4;
        square.group[ACROSS] = 16;
    }
    recipe unaligned = square;
    unaligned.loads /= 4;
    unaligned.fewest_threads *= 2;
    unaligned.folds[ALONG] = true;
    square.wide = true;
    square.multiples = found->edges.multiples;
    recipe tall = square;
    tall.items[ACROSS] *= 2;
    tall.loads = 96;
    tall.fewest_threads = BUSY * 3 / 8;
    if (found->edges.aligned && is_light && found->sums <= 1)
        add_form(job, tall);
    if (found->edges.aligned)
        add_form(job, square);
    add_form(job, unaligned);
    add_form(job, (recipe){{1, 1}, {32, 4}, 32, .most_threads = 4 * BUSY});
}

static void add_forms_for_few_threads(const cooking *job)
{
    recipe deep = {{1, 1}, {32, 4}, 128, .most_threads = BUSY, .wide = true, .predicates = true};
    if (job->found.scattered)
        add_form(job, deep);
    deep.wide = false;
    add_form(job, deep);
}

static void add_forms_for_many_threads(const cooking *job)
{
    const survey *found = &job->found;
    const unsigned *sides = job->largest.items;
    bool shares = found->shared[ALONG] > 0 && !found->has_inexact_math && found->edges.straight;
    recipe light = {{1, 1}, {has_rows(job) ? 32 : 256, 4}, 16, .fewest_threads = BUSY, .wide = true};
    if (shares && found->has_branches && sides[ALONG] > 1 && sides[ACROSS] > 1)
        add_form(job, (recipe){{2, 2}, {32, 4}, 32, .fewest_threads = 3 * FULL / 2});
    else if (shares && !found->has_branches && sides[ACROSS] > 1)
        add_form(job, (recipe){{1, 4}, {32, 4}, 16, .fewest_threads = FULL, .folds = {false, true}});
    else if (shares && !found->has_branches && sides[ALONG] > 1 && !found->scattered)
        add_form(job, (recipe){{4, 1}, {256, 1}, 64, .fewest_threads = 3 * FULL / 2, .wide = true});
    else if (found->scattered && !found->has_branches)
        add_form(job, light);
    light.wide = false;
    if (job->item->keeps_sums || job->largest.dimension[ALONG] != 0)
        add_form(job, light);
}

static cooking start_cooking(form_set *set, const item_code *item)
{
    set->obstacle = (obstacle){0};
    cooking job = {set, item, .largest = fit_tile(item, (tile){.items = {4, 4}, .width = 1}, &set->obstacle)};
    // Neighbouring threads run along, so their accesses are judged as lanes' even where the items cannot be joined.
    tile judged = job.largest;
    judged.items[ALONG] = 4;
    job.found = survey_tile(item, judged);
    return job;
}

static void add_forms(form_set *set, const item_code *item)
{
    cooking job = start_cooking(set, item);
    item_code flat;
    if (set->obstacle.reason && !job.found.has_loops) {
        flat = copy_item_code(item);
        if (predicate_loads(&flat, false))
            job = start_cooking(set, &flat);
    }
    const survey *found = &job.found;
    bool is_square = job.largest.items[ALONG] > 1 && job.largest.items[ACROSS] > 1;
    if (!found->has_loops) {
        add_streaming_forms(&job);
    } else if (!found->loads && !item->keeps_sums) {
        set->obstacle = (obstacle){"its innermost loop loads nothing", NULL};
    } else if (is_square && !found->unshared && !found->has_branches && found->edges.straight &&
               found->edges.foldable) {
        add_product_forms(&job);
    } else {
        add_forms_for_few_threads(&job);
        add_forms_for_many_threads(&job);
    }
}

const form_machine nvidia_machine = {"NVIDIA", .rounds_as_told = true, .unroll_budget = 400, .add_forms = add_forms};
