// Linking libraries of builtins.
#include "llvm/lower/steps.h"

#include "llvm/lower/copying.h"

#include <llvm-c/BitReader.h>
#include <sys/mman.h>

typedef struct library {
    const char *path;
    LLVMModuleRef opened, linkable; // for its names, and in the job's own context
    bool *needed;                   // in memory that jobs share with the resident process
} library;

static ARRAY(library) libraries;

void add_library(const char *path)
{
    bool *needed = mmap(NULL, sizeof *needed, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (needed == MAP_FAILED)
        fatal("out of memory");
    PUSH(&libraries, (library){format("%s", path), .needed = needed});
}

// Each function is read only when it is linked.
static LLVMModuleRef read_library(const char *path, LLVMContextRef context)
{
    LLVMMemoryBufferRef contents = NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &contents, &message))
        fatal("cannot read %s: %s", path, message);
    if (LLVMGetBitcodeModuleInContext2(context, contents, &module))
        fatal("%s is not bitcode that LLVM %d reads", path, LLVM_VERSION_MAJOR);
    return module;
}

// What a context has read shows in the bitcode that it writes. So for most back ends a library is opened apart, only
// for its names, and read again if one of them is wanted.
static void open_library(library *each, const backend *user)
{
    if (!each->opened)
        each->opened = read_library(each->path, user->writes_no_bitcode ? LLVMGetGlobalContext() : LLVMContextCreate());
}

void read_libraries_ahead(const backend *user)
{
    FOR_EACH (each, libraries)
        if (*each->needed)
            open_library(each, user);
}

bool is_unresolved(LLVMValueRef function)
{
    if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function))
        return false;
    const char *name = source_name_of(function);
    return !after(name, "llvm.") && !after(name, "__clbake_") && !same(name, "printf") && !same(name, "vprintf") &&
           !same(name, "__nvvm_reflect") && !same(name, "__translate_sampler_initializer");
}

void link_libraries(lowering *job)
{
    FOR_EACH (each, libraries) {
        bool needed = false;
        FOR_FUNCTIONS (function, job->module)
            needed = needed || is_unresolved(function);
        if (!needed)
            return;
        *each->needed = true;
        open_library(each, job->backend);
        if (!supplies_any(each->opened, job->module))
            continue;
        if (!each->linkable)
            each->linkable =
                job->backend->writes_no_bitcode ? each->opened : read_library(each->path, LLVMGetGlobalContext());
        if (!link_from_library(each->linkable, job->module))
            fatal("cannot link %s", each->path);
    }
}
