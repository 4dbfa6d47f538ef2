// Linking libraries of builtins.
#include "llvm/lower/lower.h"

#include <llvm-c/Linker.h>

bool is_unresolved(LLVMValueRef function)
{
    const char *name = source_name_of(function);
    return LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && !after(name, "llvm.") &&
           !after(name, "__clbake_") && !same(name, "printf") && !same(name, "vprintf") &&
           !same(name, "__nvvm_reflect") && !same(name, "__translate_sampler_initializer");
}

void link_libraries(lowering *job)
{
    FOR_EACH (path, job->libraries) {
        bool needed = false;
        FOR_FUNCTIONS (function, job->module)
            needed = needed || is_unresolved(function);
        if (!needed)
            return;
        LLVMModuleRef library = read_module(*path, true);
        LLVMSetTarget(library, LLVMGetTarget(job->module));
        LLVMSetDataLayout(library, LLVMGetDataLayoutStr(job->module));
        FOR_FUNCTIONS (function, library)
            if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
                LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
        if (LLVMLinkModules2(job->module, library))
            fatal("cannot link %s", *path);
    }
}
