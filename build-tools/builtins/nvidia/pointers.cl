// Asking a generic pointer where it points.
#include "library.clh"

__attribute__((always_inline)) global void *__to_global(void *p) { return __nvvm_isspacep_global(p) ? (global void *)(ulong)p : 0; }
__attribute__((always_inline)) void *__to_private(void *p) { return __nvvm_isspacep_local(p) ? p : 0; }

// The first address of local memory is 0, which reads as null. So clbake-lower puts padding before each local variable
// of a module that has the anchor. No pointer is to that; comparing with it keeps it ahead of local arguments.
__attribute__((always_inline)) local void *__to_local(void *p)
{
    if (!__nvvm_isspacep_shared(p))
        return 0;
    ulong offset;
    __asm__("cvta.to.shared.u64 %0, %1;" : "=l"(offset) : "l"(p));
    return offset == (ulong)__clbake_anchor() ? 0 : (local void *)offset;
}

BUILTIN cl_mem_fence_flags get_fence(const void *p) { return __nvvm_isspacep_shared(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE; }
BUILTIN cl_mem_fence_flags get_fence(void *p) { return get_fence((const void *)p); }
