// Making the fast forms of a kernel (format/form.h, and docs/architecture.md for the steps).
#ifndef LLVM_FORMS_FORMS_H
#define LLVM_FORMS_FORMS_H

#include "format/form.h"
#include "llvm/lower/lower.h"

// Why a kernel has no form of some kind. `where` is an instruction, or NULL.
typedef struct obstacle {
    const char *reason; // NULL where there is none
    LLVMValueRef where;
} obstacle;

typedef struct fast_form {
    LLVMValueRef function; // a kernel of the same name, in a module of its own
    clb_form record;
} fast_form;

typedef struct form_set {
    const char *kernel;
    bool any_settled;       // the module is no longer as clang made it
    ARRAY(fast_form) forms; // a launch takes the first that fits it
    obstacle obstacle;      // to having more
} form_set;

struct item_code;

// A kind of processor, and the forms that suit it.
typedef struct form_machine {
    const char *name;
    bool rounds_as_told;    // nothing after the back end fuses or reorders arithmetic, whatever the options
    unsigned unroll_budget; // instructions
    void (*add_forms)(form_set *made, const struct item_code *item);
} form_machine;

extern const form_machine cpu_machine, nvidia_machine;

// What keeps the kernel, as clang made it, from having forms.
obstacle check_for_forms(const kernel *subject, const form_machine *machine);
// Rewrites a kernel that passed that check so that no optimiser can change its bits.
void settle_rounding(LLVMValueRef kernel_function, const form_machine *machine);
// What still could.
obstacle check_folding(LLVMValueRef kernel_function);

// For a kernel whose rounding is settled, before any library is linked. It is left as it is.
form_set make_forms(LLVMValueRef kernel_function, const form_machine *machine);

// For any optimised kernel on a GPU. LLVM leaves a loop rolled if counting its trips takes a division, as where it
// steps by the range's size; each trip then waits for its own loads.
void unroll_strided_loops(LLVMValueRef function);
// NVIDIA's assembler unrolls a loop that ends by wrapping into one that never ends. LLVM's own unrolling makes
// such loops of any that counts down.
void keep_wrapping_loops_rolled(LLVMValueRef function);

#endif
