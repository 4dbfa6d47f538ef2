// What a back end of clbake-lower gets, and what it may call.
#ifndef LOWER_H
#define LOWER_H

#include "model/lowered.h"
#include "llvm/lower/ir.h"

enum { GLOBAL_SPACE = 1, LOCAL_SPACE = 3 };

typedef struct kernel {
    const char *name;
    LLVMValueRef function; // NULL once it is left out
    values reached;        // the functions and variables that it uses, directly or not
    feature_set uses;
    uint64_t local_bytes, constant_bytes;
    kernel_report report;
} kernel;

typedef struct lowering {
    const struct backend *backend;
    LLVMModuleRef module;
    ARRAY(kernel) kernels;
    feature_set lacks; // for `prepare` only: lowering is shared by all classes of devices that give the same code
    bool debug, unoptimised, fast_math, flush_denormals, exact_division;
    bool with_forms;
    bool failed; // an error has been reported

    // The rest is not for back ends.
    strings declared; // overloaded functions that the source declares, and that are no builtins
    diagnostic_list errors, remarks;
    lowered_module result;
} lowering;

typedef struct backend {
    const char *name;
    unsigned constant_space, generic_space; // 0 where generic pointers are not told from private ones
    bool writes_no_bitcode;                 // then its libraries can be read once for many modules
    // Once in a process, for LLVM's targets and options. May be NULL.
    void (*start)(void);
    // On the whole program, as clang made it, before the analysis. May be NULL.
    void (*prepare)(lowering *job);
    // On some of the kernels with all that they reach: usually one. Gives its results to put_output.
    void (*lower)(lowering *job);
    const struct form_machine *forms; // NULL where there are no fast forms
    // Settles what else the back end could round differently in two forms of a kernel. May be NULL.
    void (*settle)(const lowering *job, LLVMValueRef kernel_function);
} backend;

// Targets ask for a result by this name. A later result of the same name replaces it.
void put_output(lowering *job, const char *name, const void *data, size_t size);
void put_bitcode(lowering *job, const char *name, LLVMModuleRef module);
// For results that are joined without a linker: names each constant after its contents, and each other internal symbol
// after the module's first kernel.
void name_for_joining(const lowering *job);

// `where` is an instruction or a function. An error stops the build; a kernel left out spares the others.
diagnostic *report_error(lowering *job, LLVMValueRef where, const char *message);
// A note that `build -v` shows.
void report_remark(lowering *job, LLVMValueRef where, const char *message);
// From now on, LLVM's own errors are this job's.
void watch_llvm(lowering *job);
void leave_out(kernel *left, LLVMValueRef where, const char *reason);
// Leaves out each kernel that reaches the instruction.
void leave_out_users(lowering *job, LLVMValueRef instruction, const char *reason);
// Deletes all that no remaining kernel uses.
void remove_unused(lowering *job);

// Whether the function is called, and only a library can supply it.
bool is_unresolved(LLVMValueRef function);
// Links into job->module. Earlier libraries win, and only what is used is read from one.
void link_libraries(lowering *job);

feature_set features_of_signature(LLVMValueRef kernel_function);

static inline bool is_fast_form(const lowering *job)
{
    return job->result.record.form.label != NULL;
}

bool values_have(values list, LLVMValueRef value);

#endif
