// Which optional features a signature or an instruction uses.
#include "llvm/lower/steps.h"

#include <string.h>

enum { DEEPEST_TYPE = 4 };

// Half precision may be stored and pointed to on any device; only values of it need the extension.
static feature_set features_of_type(const lowering *job, LLVMTypeRef type, int depth)
{
    feature_set found = 0;
    switch (depth < DEEPEST_TYPE ? LLVMGetTypeKind(type) : LLVMVoidTypeKind) {
    case LLVMDoubleTypeKind: return ONLY(FP64);
    case LLVMHalfTypeKind: return depth ? 0 : ONLY(FP16);
    case LLVMVectorTypeKind: return features_of_type(job, LLVMGetElementType(type), 0);
    case LLVMArrayTypeKind: return features_of_type(job, LLVMGetElementType(type), depth ? depth : 1);
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            found |= features_of_type(job, LLVMStructGetTypeAtIndex(type, i), depth ? depth : 1);
        return found;
    case LLVMPointerTypeKind:
        if (job->backend->generic_space && LLVMGetPointerAddressSpace(type) == job->backend->generic_space)
            found = ONLY(GENERIC_POINTERS);
        return found | (LLVMPointerTypeIsOpaque(type) ? 0 : features_of_type(job, LLVMGetElementType(type), depth + 2));
    default: return 0;
    }
}

feature_set features_of_signature(LLVMValueRef kernel_function)
{
    values types = metadata_of(kernel_function, "kernel_arg_base_type");
    values access = metadata_of(kernel_function, "kernel_arg_access_qual");
    feature_set found = 0;
    for (size_t i = 0; i < types.count && i < access.count; i++) {
        const char *type = metadata_text(types.items[i]), *how = metadata_text(access.items[i]);
        bool is_image = after(type, "image") && !same(how, "none");
        if (is_image || same(type, "sampler_t"))
            found |= ONLY(IMAGES);
        if (is_image && same(how, "read_write"))
            found |= ONLY(READ_WRITE_IMAGES);
        if (is_image && same(type, "image3d_t") && !same(how, "read_only"))
            found |= ONLY(IMAGE_3D_WRITES);
        if (is_image && strstr(type, "depth"))
            found |= ONLY(DEPTH_IMAGES);
        if (is_image && strstr(type, "msaa"))
            found |= ONLY(MSAA_IMAGES);
        if (!is_image && !same(how, "none"))
            found |= ONLY(PIPES);
    }
    return found;
}

// A pointer that could be to either memory needs the feature for both. No feature is named after what is core.
static feature_set features_of_float_atomic(const char *name, LLVMValueRef call)
{
    LLVMTypeRef type = LLVMTypeOf(after(name, "atomic_store") ? LLVMGetOperand(call, 1) : call);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMHalfTypeKind && kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
        return 0;
    int bits = kind == LLVMHalfTypeKind ? 16 : kind == LLVMFloatTypeKind ? 32 : 64;
    const char *operation = after(name, "atomic_fetch_m")  ? "min_max"
                            : after(name, "atomic_fetch_") ? "add"
                                                           : "load_store";
    LLVMValueRef pointer = LLVMGetOperand(call, 0);
    while (LLVMIsAAddrSpaceCastInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    feature_set global = feature_of_macro(format("__opencl_c_ext_fp%d_global_atomic_%s", bits, operation));
    feature_set local = feature_of_macro(format("__opencl_c_ext_fp%d_local_atomic_%s", bits, operation));
    return space == GLOBAL_SPACE ? global : space == LOCAL_SPACE ? local : global | local;
}

static feature_set features_of_atomic(const char *name, LLVMValueRef call)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return features_of_float_atomic(name, call);
    if (LLVMGetIntTypeWidth(type) != 64)
        return 0;
    static const char *const extended[] = {"_min", "_max", "_and", "_or", "_xor"};
    for (size_t i = 0; i < COUNT(extended); i++)
        if (strstr(name, extended[i]))
            return ONLY(INT64_EXTENDED_ATOMICS);
    return ONLY(INT64_ATOMICS);
}

feature_set features_of_instruction(const lowering *job, LLVMValueRef instruction)
{
    feature_set found = features_of_type(job, LLVMTypeOf(instruction), 0);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        found |= features_of_type(job, LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i)), 0);
    if (LLVMIsAGetElementPtrInst(instruction))
        found |= features_of_type(job, LLVMGetGEPSourceElementType(instruction), 1);
    LLVMValueRef callee = callee_of(instruction);
    if (callee && LLVMIsDeclaration(callee)) {
        const char *name = source_name_of(callee);
        found |= after(name, "atom") ? features_of_atomic(name, instruction) : feature_of_builtin(name);
    }
    return found;
}
