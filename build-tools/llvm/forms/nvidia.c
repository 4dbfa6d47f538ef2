// The forms for NVIDIA's GPUs. The sizes here were measured on an H100.
#include "llvm/forms/survey.h"

#include "llvm/forms/predicates.h"
#include "llvm/forms/wide.h"

// Threads for each multiprocessor. With fewer than BUSY, it waits for memory unless each has many loads under way.
enum { BUSY = 512, FULL = 1000 };

typedef struct recipe {
    unsigned items[2], group[2];
    unsigned loads; // that each trip of an innermost loop should have
    unsigned fewest_threads, most_threads;
    bool wide; // then there is a form only if some access becomes wide
} recipe;

typedef struct cooking {
    form_set *set;
    const item_code *item;
    tile largest; // says on which sides items can run together
} cooking;

static unsigned fitted_side(const cooking *job, recipe wanted, enum side which)
{
    return job->largest.items[which] > 1 ? wanted.items[which] : 1;
}

static void add_form(const cooking *job, recipe wanted)
{
    tile lanes = job->largest;
    lanes.items[ALONG] = fitted_side(job, wanted, ALONG);
    lanes.items[ACROSS] = fitted_side(job, wanted, ACROSS);
    if (survey_tile(job->item, lanes).obstacle.reason)
        return;
    draft made = draft_form(job->item, lanes);
    LLVMValueRef function = made.code.function;
    predicate_loads(&made.code);
    unroll_for_loads(function, wanted.loads);
    run_function_passes(function, "simplifycfg,early-cse");
    if (!merge_accesses(&made.code, wanted.wide ? &made.record.multiples : NULL) && wanted.wide)
        return;
    forbid_more_unrolling(function, NULL);
    made.record.label = format("%u x %u items%s%s", lanes.items[ALONG], lanes.items[ACROSS],
                               wanted.loads ? format(", up to %u loads at once", wanted.loads) : "",
                               wanted.wide ? ", wide accesses" : "");
    made.record.group_along = wanted.group[ALONG];
    made.record.group_across = job->item->uses_dimension[lanes.dimension[ACROSS]] ? wanted.group[ACROSS] : 1;
    made.record.fewest_threads = wanted.fewest_threads;
    made.record.most_threads = wanted.most_threads;
    made.record.shortest_row = lanes.items[ALONG] > 1 ? 8 * lanes.items[ALONG] : 0;
    PUSH(&job->set->forms, (fast_form){function, made.record});
}

// With no loop, what counts is the bytes under way, and the loads that neighbouring rows share.
static void add_streaming_forms(const cooking *job, survey found)
{
    enum { MANY_LOADS = 8, MOSTLY_ARITHMETIC = 40 };
    unsigned accesses = found.contiguous + found.scattered;
    if (found.instructions > MOSTLY_ARITHMETIC * accesses)
        job->set->obstacle = (obstacle){"it has no loop, and its time goes to arithmetic", NULL};
    else if (job->largest.items[ACROSS] > 1 && accesses > MANY_LOADS)
        add_form(job, (recipe){{1, 8}, {128, 1}, .fewest_threads = FULL * 9 / 10});
    else if (job->largest.items[ACROSS] > 1)
        add_form(job, (recipe){{1, 4}, {128, 1}, .fewest_threads = FULL * 3 / 2});
    else if (found.scattered)
        job->set->obstacle =
            (obstacle){"it has no loop, and neighbouring items do not touch neighbouring numbers", NULL};
    else if (job->largest.items[ALONG] > 1)
        add_form(job, (recipe){{found.widest > 4 ? 2 : 4, 1}, {256, 1}, .fewest_threads = FULL, .wide = true});
}

// As in a matrix product, each load serves a whole row or column of the tile.
static void add_product_forms(const cooking *job, survey found)
{
    enum { FEW_SUMS = 2 };
    recipe square = {{4, 4}, {16, 8}, 128, .fewest_threads = 4, .wide = true};
    if (found.scattered) { // a warp then does best with few rows to read at once
        square.group[ALONG] = 4;
        square.group[ACROSS] = 16;
    }
    if (found.sums > FEW_SUMS || found.has_inexact_math) {
        square.items[ALONG] = square.items[ACROSS] = 2;
        square.loads = 32;
        square.fewest_threads = BUSY / 4;
    }
    recipe tall = square, unaligned = square;
    tall.items[ACROSS] *= 2;
    tall.loads = 96;
    tall.fewest_threads = BUSY * 3 / 8;
    unaligned.loads /= 4;
    unaligned.wide = false;
    if (found.sums <= 1 && !found.has_inexact_math)
        add_form(job, tall);
    add_form(job, square);
    add_form(job, unaligned);
}

static void add_forms_for_few_threads(const cooking *job, survey found)
{
    // Threads that each read a row of their own do best spread over all the multiprocessors.
    recipe deep = {{1, 1}, {found.scattered ? 8 : 32, 4}, 128, .most_threads = BUSY, .wide = true};
    if (found.scattered)
        add_form(job, deep);
    deep.wide = false;
    add_form(job, deep);
}

static void add_forms_for_many_threads(const cooking *job, survey found)
{
    bool shares = found.shared[ALONG] > 0 && !found.has_branches && !found.has_inexact_math;
    bool has_rows = job->item->uses_dimension[job->largest.dimension[ACROSS]];
    recipe light = {{1, 1}, {has_rows ? 32 : 256, 4}, 16, .fewest_threads = BUSY, .wide = true};
    if (shares && job->largest.items[ACROSS] > 1)
        add_form(job, (recipe){{1, 4}, {32, 4}, 16, .fewest_threads = FULL});
    else if (shares && job->largest.items[ALONG] > 1 && !found.scattered)
        add_form(job, (recipe){{4, 1}, {256, 1}, 64, .fewest_threads = BUSY, .wide = true});
    else if (found.scattered)
        add_form(job, light);
    light.wide = false;
    if (job->item->keeps_sums || found.has_branches || job->largest.dimension[ALONG] != 0)
        add_form(job, light);
}

static void add_forms(form_set *set, const item_code *item)
{
    cooking job = {set, item, fit_tile(item, (tile){.items = {4, 4}, .width = 1}, &set->obstacle)};
    // Neighbouring threads run along, so their accesses are judged as lanes' even where the items cannot be joined.
    tile judged = job.largest;
    judged.items[ALONG] = 4;
    survey found = survey_tile(item, judged);
    bool is_square = job.largest.items[ALONG] > 1 && job.largest.items[ACROSS] > 1;
    if (!found.has_loops) {
        add_streaming_forms(&job, found);
    } else if (!found.loads && !item->keeps_sums) {
        set->obstacle = (obstacle){"its innermost loop loads nothing", NULL};
    } else if (is_square && !found.unshared && !found.has_branches) {
        add_product_forms(&job, found);
    } else {
        add_forms_for_few_threads(&job, found);
        add_forms_for_many_threads(&job, found);
    }
}

const form_machine nvidia_machine = {"NVIDIA", .rounds_as_told = true, .unroll_budget = 400, .add_forms = add_forms};
