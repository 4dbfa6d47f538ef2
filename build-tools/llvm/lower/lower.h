// clbake-lower: links clang's modules, finds out what each kernel needs, and hands those that remain to a back end.
// It is a program of its own because a process that has loaded LLVM cannot load some OpenCL drivers.
#ifndef LOWER_H
#define LOWER_H

#include "support/features.h"
#include "support/json.h"
#include "llvm/lower/ir.h"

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
    const char *output; // NULL: only check
    const char *output_without_debug;
    strings libraries;
    strings declared; // overloaded functions that the source declares, and that are no builtins
    strings inlined;  // "N:SYMBOL" for each plain `inline` function of module N
    feature_set lacks;
    bool debug, unoptimised, fast_math, flush_denormals, exact_division;

    LLVMModuleRef module;
    ARRAY(kernel) kernels;
    cJSON *errors;
} lowering;

typedef struct backend {
    const char *name;
    unsigned constant_space, generic_space; // 0 where generic pointers are not told from private ones
    void (*prepare)(lowering *job);         // before the analysis; may be NULL
    void (*lower)(lowering *job);
} backend;

void prepare_for_spir(lowering *job);
void spell_out_printed_vectors(const lowering *job);
void lower_to_spir(lowering *job);
void lower_to_ptx(lowering *job);

enum { GLOBAL_SPACE = 1, LOCAL_SPACE = 3 };

// Fills in job->kernels, and reports recursion and undefined symbols.
void analyse(lowering *job);
feature_set features_of_signature(LLVMValueRef kernel_function);
feature_set features_of_instruction(const lowering *job, LLVMValueRef instruction);

// `where` is an instruction or a function. An error stops the build; a kernel left out spares the others.
cJSON *report_error(lowering *job, LLVMValueRef where, const char *message);
void leave_out(kernel *left, LLVMValueRef where, const char *reason);
// Leaves out each kernel that reaches the instruction.
void leave_out_users(lowering *job, LLVMValueRef instruction, const char *reason);
// Deletes all that no remaining kernel uses.
void remove_unused(lowering *job);

// Whether the function is called, and only a library can supply it.
bool is_unresolved(LLVMValueRef function);
// Earlier libraries win. One is opened only if something is still missing, and only what is used is read from it.
void link_libraries(lowering *job);

bool values_have(values list, LLVMValueRef value);

#endif
