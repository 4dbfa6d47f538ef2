// What a back end of clbake-lower gets, and what it may call.
#ifndef LOWER_H
#define LOWER_H

#include "support/features.h"
#include "support/json.h"
#include "llvm/lower/ir.h"

enum { GLOBAL_SPACE = 1, LOCAL_SPACE = 3 };

typedef struct kernel {
    const char *name;
    LLVMValueRef function; // NULL once it is left out
    values reached;        // the functions and variables that it uses, directly or not
    feature_set uses;
    uint64_t local_bytes, constant_bytes;
    cJSON *report;
} kernel;

typedef struct lowering {
    const struct backend *backend;
    LLVMModuleRef module;
    ARRAY(kernel) kernels;
    feature_set lacks; // for `prepare` only: lowering is shared by all classes of devices that give the same code
    bool debug, unoptimised, fast_math, flush_denormals, exact_division;
    bool failed; // an error has been reported

    // The rest is not for back ends.
    const char *output;
    strings libraries;
    strings declared; // overloaded functions that the source declares, and that are no builtins
    strings inlined;  // "N:SYMBOL" for each plain `inline` function of module N
    cJSON *errors;
} lowering;

typedef struct backend {
    const char *name;
    unsigned constant_space, generic_space; // 0 where generic pointers are not told from private ones
    // Once in a process, for LLVM's targets and options. May be NULL.
    void (*start)(void);
    // On the whole program, as clang made it, before the analysis. May be NULL.
    void (*prepare)(lowering *job);
    // On some of the kernels with all that they reach: usually one. Gives its results to put_output.
    void (*lower)(lowering *job);
} backend;

extern const backend spir_backend, ptx_backend;

// Targets ask for a result by this name. A later result of the same name replaces it.
void put_output(lowering *job, const char *name, const void *data, size_t size);
void put_bitcode(lowering *job, const char *name, LLVMModuleRef module);

// `where` is an instruction or a function. An error stops the build; a kernel left out spares the others.
cJSON *report_error(lowering *job, LLVMValueRef where, const char *message);
void leave_out(kernel *left, LLVMValueRef where, const char *reason);
// Leaves out each kernel that reaches the instruction.
void leave_out_users(lowering *job, LLVMValueRef instruction, const char *reason);
// Deletes all that no remaining kernel uses.
void remove_unused(lowering *job);

// Whether the function is called, and only a library can supply it.
bool is_unresolved(LLVMValueRef function);
// Links into job->module. Earlier libraries win, and only what is used is read from one.
void link_libraries(lowering *job);

// Fills in job->kernels, and reports recursion and undefined symbols.
void analyse(lowering *job);
feature_set features_of_signature(LLVMValueRef kernel_function);
feature_set features_of_instruction(const lowering *job, LLVMValueRef instruction);

bool values_have(values list, LLVMValueRef value);

#endif
