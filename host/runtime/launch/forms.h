// A kernel's fast forms on a device: choosing one for a launch, and loading it when that first pays. Nothing here
// needs a clbake_device. One thread at a time may use a kernel's forms.
#ifndef CLB_FORMS_H
#define CLB_FORMS_H

#include "launch/entry.h"
#include "launch/form_plan.h"
#include "load/code.h"

typedef struct clb_loaded_form {
    const clb_form *record;
    uint32_t module;
    clb_entry entry; // its handle is NULL until it is loaded
    bool refused;    // by the driver
} clb_loaded_form;

typedef struct clb_forms {
    clb_code *code;
    const clb_candidate *from;
    clb_loaded_form *all; // in order of choice
    unsigned count;
    double fewest_items; // of a launch that is not short, whatever its arguments; fixed once the forms are open
    double work_so_far;  // of launches that a form would have served
    const char *logged;  // what CLBAKE_LOG last said
} clb_forms;

// Lists those forms of the kernel that the settings and the driver allow; without memory, none.
void clb_forms_open(clb_forms *forms, clb_code *code, const clb_candidate *from, const char *kernel);
void clb_forms_close(clb_forms *forms);

// A first test, so that the shortest launches pay for no other.
static inline bool clb_forms_may_pay(const clb_forms *forms, unsigned dimensions, const size_t *size)
{
    double items = 1;
    for (unsigned d = 0; d < dimensions; d++)
        items *= (double)size[d];
    return items >= forms->fewest_items || forms->code->forms;
}

// Says that many launches will follow, so that a form is worth loading for the next.
void clb_forms_expect_work(clb_forms *forms);

// A launch, as far as forms depend on it.
typedef struct clb_form_request {
    clb_items items; // not empty
    unsigned count;  // of the kernel's arguments
    clb_operand (*describe)(const void *user, unsigned index);
    const void *user;
    // For tuning: a form's number from 1 to take wherever it is right, and its group; 0 and NULL to leave the choice.
    unsigned wanted;
    const size_t *group;
} clb_form_request;

// The form to launch, with the plan filled in and the range's arguments set; the caller sets the kernel's own, and
// enqueues it. NULL where the kernel itself is to run.
clb_loaded_form *clb_forms_choose(clb_forms *forms, const clb_form_request *request, clb_plan *plan);

// Asks the driver what memory a buffer covers, through sub-buffers and host pointers. Takes NULL.
clb_operand clb_memory_operand(const cl_icd_dispatch *cl, cl_mem mem);

#endif
