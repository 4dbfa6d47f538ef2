// Cutting a program into slices, each of which becomes one module and can be compiled, cached and loaded alone.
#include "llvm/lower/steps.h"

#include "llvm/lower/copying.h"

#include <llvm-c/DebugInfo.h>

// A kernel that is enqueued from the device, unlike one that is called, has to be in its parent's program.
static bool must_be_shared(LLVMValueRef value)
{
    if (LLVMIsAGlobalVariable(value))
        return !LLVMIsGlobalConstant(value) && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) != LOCAL_SPACE;
    return is_enqueued(value);
}

// For each kernel, the first of those that share a module with it.
static size_t *find_leaders(const lowering *job)
{
    size_t *leaders = allocate(job->kernels.count * sizeof *leaders);
    values shared = {0};
    ARRAY(size_t) first_users = {0};
    for (size_t k = 0; k < job->kernels.count; k++) {
        leaders[k] = k;
        FOR_EACH (value, job->kernels.items[k].reached) {
            if (!job->kernels.items[k].function || !must_be_shared(*value))
                continue;
            size_t known = 0;
            while (known < shared.count && shared.items[known] != *value)
                known++;
            if (known == shared.count) {
                PUSH(&shared, *value);
                PUSH(&first_users, k);
            }
            size_t ours = leaders[k], theirs = leaders[first_users.items[known]];
            for (size_t i = 0; ours != theirs && i <= k; i++)
                if (leaders[i] == ours || leaders[i] == theirs)
                    leaders[i] = ours < theirs ? ours : theirs;
        }
    }
    return leaders;
}

static clb_part slice_of(const lowering *job, const size_t *leaders, size_t leader, uint32_t number)
{
    values kernels = {0};
    for (size_t k = leader; k < job->kernels.count; k++) {
        if (leaders[k] != leader)
            continue;
        kernel *member = &job->kernels.items[k];
        member->report.entry.module = number;
        PUSH(&kernels, member->function);
    }
    LLVMModuleRef slice = copy_kernels(job->module, kernels.items, kernels.count);
    buffer bitcode = bitcode_of(slice);
    LLVMDisposeModule(slice);
    return part_of(bitcode);
}

parts cut_slices(lowering *job, const analysis_input *input)
{
    parts slices = {0};
    if (input->one_slice || !job->kernels.count) {
        FOR_EACH (each, job->kernels)
            each->report.entry.module = each->function != NULL;
        remove_unused(job);
        if (!input->keeps_lines && !job->debug)
            LLVMStripModuleDebugInfo(job->module);
        PUSH(&slices, part_of(bitcode_of(job->module)));
        return slices;
    }
    if (!input->keeps_lines)
        LLVMStripModuleDebugInfo(job->module);
    const size_t *leaders = find_leaders(job);
    for (size_t k = 0; k < job->kernels.count; k++)
        if (job->kernels.items[k].function && leaders[k] == k) {
            clb_part slice = slice_of(job, leaders, k, slices.count + 1);
            PUSH(&slices, slice);
        }
    return slices;
}
