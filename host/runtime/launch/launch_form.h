// Offering a launcher's launch to its kernel's fast forms.
#ifndef CLB_LAUNCH_FORM_H
#define CLB_LAUNCH_FORM_H

#include "launch/program.h"

// `plain` is the plan that the kernel itself would run, and `wanted` may be NULL. As clb_forms_choose.
clb_loaded_form *clb_choose_form(clb_kernel *kernel, const clbake_grid *grid, const clbake_arg *args,
                                 const clb_plan *plain, const clb_preference *wanted, clb_plan *plan);

#endif
