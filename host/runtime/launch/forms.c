#include "launch/forms.h"

#include <stdlib.h>
#include <string.h>

// In instructions of all items together. A launch under the first is mostly overhead. Loading a form can cost a driver
// a compilation, so it waits until launches have added up to the second.
static const double SHORTEST_LAUNCH = 1 << 15, WORTH_LOADING = 1 << 21;

// With these, a driver that compiles the module may round each form differently.
static bool relaxes_rounding(const char *options)
{
    return strstr(options, "-math") || strstr(options, "-cl-mad-enable") || strstr(options, "-cl-no-signed-zeros");
}

static bool is_allowed(const clb_form *form, const clb_quirks *quirks, const char *kernel)
{
    return form->kernel && strcmp(form->kernel, kernel) == 0 && clb_form_is_sound(form) &&
           !(form->driver_rounds && quirks->rounding_varies) && !(form->sums_rows && quirks->vectorises_loops);
}

void clb_forms_open(clb_forms *forms, clb_code *code, const clb_candidate *from, const char *kernel)
{
    *forms = (clb_forms){.code = code, .from = from};
    const clb_quirks *quirks = &code->to.profile->quirks;
    if (code->forms == CLB_FORMS_OFF || !quirks->runs_forms || (!quirks->takes_ptx && relaxes_rounding(from->options)))
        return;
    for (uint32_t m = 0; m < from->image->module_count; m++) {
        const clb_form *record = &from->image->modules[m].form;
        clb_loaded_form *grown =
            is_allowed(record, quirks, kernel) ? realloc(forms->all, (forms->count + 1) * sizeof *grown) : NULL;
        if (grown)
            (forms->all = grown)[forms->count++] = (clb_loaded_form){.record = record, .module = m + 1};
    }
    const clb_form *first = forms->count ? forms->all[0].record : NULL;
    if (first && first->work && !first->trips && !code->to.driver->settings.log)
        forms->fewest_items = SHORTEST_LAUNCH / first->work;
}

void clb_forms_close(clb_forms *forms)
{
    for (unsigned i = 0; i < forms->count; i++)
        clb_entry_close(&forms->all[i].entry);
    free(forms->all);
    *forms = (clb_forms){0};
}

void clb_forms_expect_work(clb_forms *forms)
{
    forms->work_so_far = WORTH_LOADING;
}

static bool ask(const cl_icd_dispatch *cl, cl_mem mem, cl_mem_info query, size_t size, void *value)
{
    return cl->clGetMemObjectInfo(mem, query, size, value, NULL) == CL_SUCCESS;
}

clb_operand clb_memory_operand(const cl_icd_dispatch *cl, cl_mem mem)
{
    const clb_operand unknown = {.kind = CLB_UNKNOWN_MEMORY};
    size_t size = 0, offset = 0;
    cl_mem parent = NULL;
    cl_mem_flags flags = 0;
    void *host = NULL;
    if (!mem)
        return (clb_operand){.kind = CLB_KNOWN_MEMORY};
    if (!ask(cl, mem, CL_MEM_SIZE, sizeof size, &size) ||
        !ask(cl, mem, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent) ||
        (parent && !ask(cl, mem, CL_MEM_OFFSET, sizeof offset, &offset)))
        return unknown;
    cl_mem whole = parent ? parent : mem;
    if (!ask(cl, whole, CL_MEM_FLAGS, sizeof flags, &flags) ||
        ((flags & CL_MEM_USE_HOST_PTR) && (!ask(cl, whole, CL_MEM_HOST_PTR, sizeof host, &host) || !host)))
        return unknown;
    return (clb_operand){CLB_KNOWN_MEMORY, (uintptr_t)host + offset, size, host ? NULL : whole};
}

// All forms of a kernel have one estimate.
static double work_of(const clb_form *form, const clb_form_request *request)
{
    const size_t *size = request->items.size;
    double work = (double)form->work * (double)size[0] * (double)size[1] * (double)size[2];
    for (unsigned i = 0; i < request->count + CLB_FORM_RANGE_ARGUMENTS && form->trips >> i; i++) {
        if (!(form->trips >> i & 1))
            continue;
        unsigned after = i - request->count;
        work *= i < request->count ? (double)request->describe(request->user, i).value
                : after < 3        ? 1
                                   : (double)size[after - 3];
    }
    return work;
}

static bool load(const clb_forms *forms, clb_loaded_form *form, unsigned count)
{
    const clb_destination *to = &forms->code->to;
    cl_program program = clb_code_module(forms->code, forms->from, form->module, NULL);
    cl_kernel handle = program ? to->driver->cl->clCreateKernel(program, form->record->kernel, NULL) : NULL;
    form->refused = !handle || !clb_entry_open(&form->entry, to, handle, form->record->kernel, NULL) ||
                    form->entry.arg_count != count + CLB_FORM_RANGE_ARGUMENTS;
    return !form->refused;
}

static bool set_range(clb_entry *entry, const clb_form_request *request)
{
    bool ok = true;
    for (unsigned i = 0; ok && i < CLB_FORM_RANGE_ARGUMENTS; i++) {
        cl_uint value = (cl_uint)(i < 3 ? request->items.offset[i] : request->items.size[i - 3]);
        ok = clb_entry_set_value(entry, request->count + i, sizeof value, &value, NULL);
    }
    return ok;
}

// Sets `why` where there is none.
static clb_loaded_form *first_that_fits(clb_forms *forms, const clb_form_request *request, unsigned wanted,
                                        const char **why)
{
    double work = wanted ? WORTH_LOADING : work_of(forms->all[0].record, request);
    *why = "the launch is short";
    if (work < SHORTEST_LAUNCH)
        return NULL;
    *why = "no form is for a range of this size";
    clb_operand operands[CLB_FORM_MOST_ARGUMENTS];
    unsigned described = 0;
    for (clb_loaded_form *form = forms->all; form < forms->all + forms->count; form++) {
        if (wanted ? (size_t)(form - forms->all) != wanted - 1
                   : !clb_form_suits(form->record, &request->items, forms->code->to.profile->compute_units))
            continue;
        for (; described < request->count; described++)
            operands[described] = request->describe(request->user, described);
        if ((*why = clb_form_objection(form->record, &request->items, operands, request->count)))
            continue;
        *why = "its launches have been short so far";
        if (!form->entry.handle && (forms->work_so_far += work) < WORTH_LOADING)
            return NULL;
        *why = "the driver refused its form";
        if (!form->refused && (form->entry.handle || load(forms, form, request->count)) &&
            set_range(&form->entry, request))
            return form;
    }
    return NULL;
}

// Speaks only when the answer changes.
static void log_choice(clb_forms *forms, const clb_loaded_form *form, const char *why)
{
    const char *said = form ? form->record->label : why;
    if (said == forms->logged)
        return;
    forms->logged = said;
    fprintf(stderr, "clbake: kernel '%s' on %s: ", forms->all[0].record->kernel, forms->code->to.profile->name);
    if (form)
        fprintf(stderr, "fast form %u: %s\n", (unsigned)(form - forms->all) + 1, said);
    else
        fprintf(stderr, "plain form: %s\n", said);
}

clb_loaded_form *clb_forms_choose(clb_forms *forms, const clb_form_request *request, clb_plan *plan)
{
    if (!forms->count || request->count + CLB_FORM_RANGE_ARGUMENTS > CLB_FORM_MOST_ARGUMENTS)
        return NULL;
    const char *why = NULL;
    unsigned forced = forms->code->forms;
    clb_loaded_form *form = first_that_fits(forms, request, forced ? forced : request->wanted, &why);
    const size_t *group = form ? request->group : NULL;
    if (!form && !forced && request->wanted)
        form = first_that_fits(forms, request, 0, &why);
    if (form)
        clb_form_plan(plan, form->record, &request->items, &form->entry.limits, group);
    if (forms->code->to.driver->settings.log)
        log_choice(forms, form, why);
    return form;
}
