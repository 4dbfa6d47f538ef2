// Gives layers to a loader that has none, such as NVIDIA's. `clbake record` and `clbake run` put this library in the
// loader's place, and the loader under the name that this one is linked to. So a call that is not defined here is
// still found, by the dynamic linker or by dlsym, in the real loader.
#include "layer/front/front.h"
#include "layer/calls.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef cl_int CL_API_CALL layer_initialiser(cl_uint, const cl_icd_dispatch *, cl_uint *, const cl_icd_dispatch **,
                                             const cl_properties *);

static cl_icd_dispatch loader, top;

static void find_in(void *library, const char *name, void *entry)
{
    void *function = library ? dlsym(library, name) : NULL;
    memcpy(entry, &function, sizeof function);
}

static void start(void)
{
    void *real = dlopen(FRONT_REAL_LOADER, RTLD_NOW);
#define FIND(name) find_in(real, #name, &loader.name);
#include "dispatch_entries.h"
    top = loader;
    const char *path = getenv(FRONT_LAYER_VARIABLE);
    layer_initialiser *init = NULL;
    find_in(path ? dlopen(path, RTLD_NOW) : NULL, "clInitLayerWithProperties", &init);
    cl_uint count = 0;
    const cl_icd_dispatch *calls = NULL;
    if (!init || init(sizeof loader / sizeof(void *), &loader, &count, &calls, NULL) != CL_SUCCESS)
        return;
#define TAKE(result, name, parameters, arguments) top.name = calls->name && loader.name ? calls->name : loader.name;
    LAYER_CALLS(TAKE)
}

static const cl_icd_dispatch *started(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return &top;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and lists of parameters
#define DEFINE_CALL(result, name, parameters, arguments)                                                               \
    __attribute__((visibility("default"))) result CL_API_CALL name parameters                                          \
    {                                                                                                                  \
        return started()->name arguments;                                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)
LAYER_CALLS(DEFINE_CALL)
DEFINE_CALL(cl_int, clGetPlatformIDs, (cl_uint capacity, cl_platform_id *platforms, cl_uint *count),
            (capacity, platforms, count))
