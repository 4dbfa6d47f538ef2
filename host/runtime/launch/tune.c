// The search for a kernel's fastest form and local size.
#include "launch/launch.h"
#include "launch/launch_form.h"
#include "launch/order.h"
#include "launch/parts.h"
#include "launch/sandbox.h"
#include "launch/tuned.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CANDIDATES = 192, MOST_SAMPLES = 61, FEWEST_SAMPLES = 3, FINALISTS = 4 };
static const double DEFAULT_BUDGET_SECONDS = 2, SMALLEST_GAIN = 0.01;

typedef struct candidate {
    clb_plan plan;
    clb_loaded_form *form;        // NULL for the plain one
    clb_preference wanted;        // zero for the default
    unsigned distance;            // from the default, in doublings
    double samples[MOST_SAMPLES]; // sorted
    unsigned sample_count;
    bool out;
} candidate;

typedef struct search {
    clb_launch launch; // of `grid`, on the copies
    clbake_grid grid;
    clb_sandbox sandbox;
    candidate candidates[MOST_CANDIDATES]; // the first is the default
    unsigned count;
    double deadline, longest_step;
} search;

static bool plan_candidate(search *run, candidate *next, const clb_group_limits *limits, clb_preference wanted,
                           clbake_error *err)
{
    clb_kernel *kernel = run->launch.kernel;
    const size_t *preferred = wanted.form == CLB_PLAIN_FORM && wanted.local[0] ? wanted.local : NULL;
    clb_plan plain;
    if (!clb_plan_launch(&plain, &run->grid, limits, preferred, err))
        return false;
    *next = (candidate){plain, .wanted = wanted};
    next->form = clb_choose_form(kernel, &run->grid, run->launch.args, &plain, &wanted, &next->plan);
    return true;
}

// The planners move each choice to one that is proved or stated to be right, so none can run out of bounds.
static void consider(search *run, const clb_group_limits *limits, clb_preference wanted)
{
    candidate *next = &run->candidates[run->count];
    if (run->count == MOST_CANDIDATES || !plan_candidate(run, next, limits, wanted, NULL))
        return;
    const size_t *usual = run->candidates[0].plan.parts[0].local, *local = next->plan.parts[0].local;
    for (const candidate *known = run->candidates; known < next; known++)
        if (known->form == next->form && memcmp(known->plan.parts[0].local, local, sizeof wanted.local) == 0)
            return;
    // Each form in its own group comes first.
    for (int d = 0; wanted.local[0] && d < 3; d++)
        for (size_t ratio = local[d] > usual[d] ? local[d] / usual[d] : usual[d] / local[d]; ratio > 1; ratio /= 2)
            next->distance++;
    run->count++;
}

static int nearest_first(const void *left, const void *right)
{
    return (int)((const candidate *)left)->distance - (int)((const candidate *)right)->distance;
}

static void list_forms(search *run, const clb_group_limits *limits)
{
    enum { WIDEST = 256, TALLEST = 16 };
    consider(run, limits, (clb_preference){.form = CLB_PLAIN_FORM});
    for (uint32_t form = 1; form <= run->launch.kernel->forms.count; form++) {
        consider(run, limits, (clb_preference){.form = form});
        for (size_t x = 4; x <= WIDEST; x *= 2)
            for (size_t y = 1; y <= (run->grid.dimensions > 1 ? TALLEST : 1); y *= 4)
                consider(run, limits, (clb_preference){form, {x, y, 1}});
    }
}

static void list_local_sizes(search *run, const clb_group_limits *limits)
{
    size_t most = limits->most_in_group, stated = run->grid.sizes.most,
           fewest = most < 8 || (stated && stated <= 8) ? 1 : 8;
    for (size_t z = 1; z <= (run->grid.dimensions > 2 ? 8 : 1); z *= 2)
        for (size_t y = 1; y <= (run->grid.dimensions > 1 ? 32 : 1); y *= 2)
            for (size_t x = 1; x * y * z <= most; x *= 2)
                if (x * y * z >= fewest)
                    consider(run, limits, (clb_preference){CLB_PLAIN_FORM, {x, y, z}});
}

static bool run_once(search *run, const candidate *trial, double *seconds, clbake_error *err)
{
    clb_entry *entry = trial->form ? &trial->form->entry : &run->launch.kernel->plain;
    return clb_sandbox_reset(&run->sandbox, err) && clb_launch_timed(&run->launch, entry, &trial->plan, seconds, err);
}

static void sample(search *run, candidate *trial)
{
    double seconds;
    if (!run_once(run, trial, &seconds, NULL)) {
        trial->out = true;
        return;
    }
    unsigned at = trial->sample_count++;
    for (; at && trial->samples[at - 1] > seconds; at--)
        trial->samples[at] = trial->samples[at - 1];
    trial->samples[at] = seconds;
}

static double median(const candidate *trial)
{
    return trial->samples[trial->sample_count / 2];
}

// About twice the standard error of the median, from the interquartile range.
static double noise(const candidate *trial)
{
    unsigned count = trial->sample_count, root = 1;
    while ((root + 1) * (root + 1) <= count)
        root++;
    return 1.6 * (trial->samples[3 * count / 4] - trial->samples[count / 4]) / root;
}

// Each candidate's first run pays for any compilation, and shows whether it keeps the default's result.
static bool screen(search *run, double until, clbake_tuning *report, clbake_error *err)
{
    uint64_t expected = 0, result = 0;
    double seconds;
    if (!run_once(run, &run->candidates[0], &seconds, err) || !clb_sandbox_result(&run->sandbox, &expected, err))
        return false;
    sample(run, &run->candidates[0]);
    report->tried = 1;
    for (unsigned i = 1; i < run->count; i++) {
        candidate *trial = &run->candidates[i];
        double start = clbake_seconds();
        trial->out = start + run->longest_step > until || !run_once(run, trial, &seconds, NULL);
        if (trial->out)
            continue;
        if (!clb_sandbox_result(&run->sandbox, &result, err))
            return false;
        report->tried++;
        report->rejected += trial->out = result != expected;
        if (!trial->out)
            sample(run, trial);
        if (clbake_seconds() - start > run->longest_step)
            run->longest_step = clbake_seconds() - start;
    }
    return true;
}

static unsigned rank(const search *run, const candidate *trial)
{
    unsigned faster = 0;
    for (unsigned i = 0; i < run->count; i++)
        faster += !run->candidates[i].out && median(&run->candidates[i]) < median(trial);
    return faster;
}

// Rounds are interleaved, so that drift in the machine's speed falls on all alike. The field halves every third round.
static void race(search *run)
{
    for (unsigned round = 1; round < MOST_SAMPLES; round++) {
        unsigned left = 0;
        for (unsigned i = 0; i < run->count; i++) {
            candidate *trial = &run->candidates[i];
            if (trial->out)
                continue;
            if (clbake_seconds() + 2 * median(trial) > run->deadline)
                return;
            sample(run, trial);
            left++;
        }
        for (unsigned i = 1; round % 3 == 2 && i < run->count; i++) {
            candidate *trial = &run->candidates[i];
            if (!trial->out && rank(run, trial) >= (left / 2 > FINALISTS ? left / 2 : FINALISTS))
                trial->out = true;
        }
    }
}

static const candidate *winner(const search *run)
{
    const candidate *usual = &run->candidates[0], *best = usual;
    for (unsigned i = 1; i < run->count; i++) {
        const candidate *trial = &run->candidates[i];
        if (trial->out || trial->sample_count < FEWEST_SAMPLES || median(trial) >= median(best))
            continue;
        double gain = median(usual) - median(trial);
        if (gain > SMALLEST_GAIN * median(usual) && gain > (noise(usual) + noise(trial)) / 2)
            best = trial;
    }
    return best;
}

// From here on, the search's launch is on the copies.
static bool enter_sandbox(search *run, clbake_error *err)
{
    clb_launch *launch = &run->launch;
    clbake_device *device = launch->device;
    // The copies are made on another queue, so all that produces the data must have finished.
    cl_int code =
        run->grid.wait_count ? device->driver.cl->clWaitForEvents(run->grid.wait_count, run->grid.wait) : CL_SUCCESS;
    if (code != CL_SUCCESS)
        return clb_fail_driver(err, code, "waiting for %s before tuning", device->info.name);
    if (!clb_finish_all(device, run->grid.queue, err) ||
        !clb_sandbox_open(&run->sandbox, device, launch->args, launch->count, err))
        return false;
    run->grid.wait_count = 0;
    launch->args = run->sandbox.args;
    launch->any_displaced = false;
    for (const clbake_arg *arg = launch->args; arg && arg < launch->args + launch->count; arg++)
        launch->any_displaced |= clb_is_buffer(arg) && clb_is_displaced(arg->value);
    return true;
}

static unsigned number_of_form(const clb_kernel *kernel, const candidate *trial)
{
    return trial->form ? (unsigned)(trial->form - kernel->forms.all) + 1 : 0;
}

static bool tune(search *run, clbake_tuning *report, clbake_error *err)
{
    clb_kernel *kernel = run->launch.kernel;
    double budget = report->budget_seconds > 0 ? report->budget_seconds : DEFAULT_BUDGET_SECONDS;
    run->deadline = clbake_seconds() + budget;
    clb_group_limits limits;
    candidate *usual = &run->candidates[run->count++];
    clb_forms_expect_work(&kernel->forms);
    if (!clb_launch_limits(&limits, &run->launch, &kernel->plain, err) ||
        !plan_candidate(run, usual, &limits, (clb_preference){0}, err))
        return false;
    memcpy(report->default_local, usual->plan.parts[0].local, sizeof report->local);
    memcpy(report->local, report->default_local, sizeof report->local);
    report->form = report->default_form = number_of_form(kernel, usual);
    if (kernel->forms.count)
        list_forms(run, &limits);
    if (usual->plan.part_count && kernel->facts.writes_only_arguments && clb_plan_has_choice(&run->grid, &limits))
        list_local_sizes(run, &limits);
    qsort(run->candidates + 1, run->count - 1, sizeof *run->candidates, nearest_first);
    if (run->count == 1)
        return true;
    if (!enter_sandbox(run, err))
        return false;
    if (!screen(run, run->deadline - 0.4 * budget, report, err))
        return false;
    race(run);

    const candidate *best = winner(run);
    memcpy(report->local, best->plan.parts[0].local, sizeof report->local);
    report->form = number_of_form(kernel, best);
    report->seconds = median(best);
    report->default_seconds = median(usual);
    clb_tuned_put(run->launch.device, kernel, &run->grid, best->wanted);
    return true;
}

bool clbake_tune(clbake_program *program, const char *name, const clbake_grid *grid, const clbake_arg *args,
                 unsigned count, clbake_tuning *tuning, clbake_error *err)
{
    clb_launch launch;
    if (!clb_launch_begin(&launch, program, name, grid, args, count, err))
        return false;
    clbake_tuning report = {.budget_seconds = tuning ? tuning->budget_seconds : 0};
    search *run = clb_allocate(1, sizeof *run, err);
    bool ok = false;
    if (run) {
        run->grid = *grid;
        run->launch = launch;
        run->launch.grid = &run->grid;
        ok = tune(run, &report, err);
        clb_sandbox_close(&run->sandbox);
    }
    free(run);
    clb_unlock(launch.kernel->mutex);
    if (tuning)
        *tuning = report;
    return ok;
}
