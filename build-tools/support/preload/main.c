// Preloaded into clang and the SPIR-V translator, this makes them resident: it steps in just before their main.
#include "support/resident.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

typedef int main_function(int argc, char **argv, char **environment);
typedef int start_function(main_function *tools_main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                           void *stack_end);

static main_function *real_main;

static int resident_main(int argc, char **argv, char **environment)
{
    (void)environment;
    unsetenv("LD_PRELOAD");
    stay_resident(&argc, &argv, NULL);
    return real_main(argc, argv, environ);
}

__attribute__((visibility("default"))) start_function __libc_start_main;

int __libc_start_main(main_function *tools_main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                      void *stack_end)
{
    start_function *start = (start_function *)dlsym(RTLD_NEXT, "__libc_start_main");
    real_main = tools_main;
    return start(resident_main, argc, argv, init, fini, loader_fini, stack_end);
}
