// Images and samplers in PTX are names, not values. Each use is traced to its parameter or constant, and becomes
// assembly that spells the name out, so no later pass can mix two of them up.
#include "llvm/ptx/ptx.h"

#include <string.h>

// The arguments of an IMAGE_INSTRUCTION call: the text, the image, the sampler, then the registers $4 onwards.
enum { TEXT_OPERAND, IMAGE_OPERAND, SAMPLER_OPERAND, FIRST_REGISTER, INPUTS = 8, OUTPUTS = 4 };
enum { MOST_SAMPLERS = 16 }; // in one kernel: the driver claims 32, but reads zeros past these
// As clang's header has them.
enum { NORMALIZED_COORDS = 1, ADDRESS_SHIFT = 1, ADDRESS_MASK = 7, FILTER_LINEAR = 0x20 };

static const char *parameter_name(LLVMValueRef handle)
{
    if (!LLVMIsAArgument(handle))
        return NULL;
    LLVMValueRef function = LLVMGetParamParent(handle);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != handle)
        index++;
    return is_kernel(function) ? format("%s_param_%u", name_of(function), index) : NULL;
}

static const char *constant_sampler_name(LLVMModuleRef module, LLVMValueRef handle, strings *declared)
{
    static const char *const modes[ADDRESS_MASK + 1] = {"wrap", "clamp_to_edge", "clamp_to_border", "wrap", "mirror"};
    LLVMValueRef callee = callee_of(handle);
    if (!callee || !same(name_of(callee), "__translate_sampler_initializer") ||
        !LLVMIsAConstantInt(LLVMGetOperand(handle, 0)))
        return NULL;
    unsigned bits = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(handle, 0));
    const char *mode = modes[bits >> ADDRESS_SHIFT & ADDRESS_MASK], *name = format("__clbake_sampler_%u", bits);
    if (mode && strings_add_once(declared, name)) {
        const char *text = format(".global .samplerref %s = { addr_mode_0 = %s, addr_mode_1 = %s, addr_mode_2 = %s, "
                                  "filter_mode = %s%s };\n",
                                  name, mode, mode, mode, bits & FILTER_LINEAR ? "linear" : "nearest",
                                  bits & NORMALIZED_COORDS ? "" : ", force_unnormalized_coords = 1");
        LLVMAppendModuleInlineAsm(module, text, strlen(text));
    }
    return mode ? name : NULL;
}

static const char *substitute(const char *text, const char *word, const char *name)
{
    const char *at = strstr(text, word);
    if (!at)
        return text;
    buffer out = {0};
    buffer_add(&out, text, (size_t)(at - text));
    for (; *name; name++)
        buffer_add(&out, *name == '$' ? "$$" : name, *name == '$' ? 2 : 1);
    buffer_print(&out, "%s", at + strlen(word));
    return out.data;
}

static void replace_with_assembly(LLVMValueRef call, const char *text)
{
    LLVMValueRef inputs[INPUTS];
    for (unsigned i = 0; i < INPUTS; i++)
        inputs[i] = LLVMGetOperand(call, FIRST_REGISTER + i);
    LLVMTypeRef word = LLVMInt32Type(),
                outputs = LLVMStructType((LLVMTypeRef[]){word, word, word, word}, OUTPUTS, false);
    // A kernel cannot both read and write one image, so only stores have an order to keep.
    LLVMValueRef registers = assembly_before(call, outputs, text, "=r,=r,=r,=r,r,r,r,r,r,r,r,r", inputs, INPUTS,
                                             after(text, "sust") != NULL);
    LLVMBuilderRef builder = builder_before(call);
    LLVMValueRef vector = LLVMGetUndef(LLVMTypeOf(call));
    for (unsigned i = 0; i < OUTPUTS; i++)
        vector = LLVMBuildInsertElement(builder, vector, LLVMBuildExtractValue(builder, registers, i, ""),
                                        LLVMConstInt(LLVMInt32Type(), i, false), "");
    replace_instruction(call, vector);
}

// `used` holds "KERNEL SAMPLER" for each pair met so far.
static bool within_sampler_limit(LLVMValueRef call, const char *sampler, strings *used)
{
    const char *kernel = format("%s ", name_of(function_of(call)));
    strings_add_once(used, format("%s%s", kernel, sampler));
    size_t count = 0;
    FOR_EACH (pair, *used)
        count += after(*pair, kernel) != NULL;
    return count <= MOST_SAMPLERS;
}

static void lower_call(lowering *job, LLVMValueRef call, strings *samplers, strings *used)
{
    size_t length = 0;
    const char *text = LLVMGetAsString(LLVMGetInitializer(global_behind(LLVMGetOperand(call, TEXT_OPERAND))), &length);
    const char *image = parameter_name(LLVMGetOperand(call, IMAGE_OPERAND)), *sampler = "";
    LLVMValueRef handle = LLVMGetOperand(call, SAMPLER_OPERAND);
    if (strstr(text, "<sampler>") && !(sampler = parameter_name(handle)))
        sampler = constant_sampler_name(job->module, handle, samplers);
    if (sampler && *sampler && !within_sampler_limit(call, sampler, used))
        leave_out_users(job, call, format("it uses more than %d samplers, which is NVIDIA's limit", MOST_SAMPLERS));
    else if (image && sampler)
        replace_with_assembly(call, substitute(substitute(text, "<sampler>", sampler), "<image>", image));
    else
        leave_out_users(job, call,
                        format("the %s used here is chosen at run time; on NVIDIA it must be one kernel argument%s",
                               image ? "sampler" : "image", image ? " or one constant" : ""));
}

static void annotate_parameters(LLVMValueRef function)
{
    values types = metadata_of(function, "kernel_arg_base_type"),
           access = metadata_of(function, "kernel_arg_access_qual");
    for (size_t i = 0; i < types.count && i < access.count; i++) {
        const char *how = metadata_text(access.items[i]);
        if (same(metadata_text(types.items[i]), "sampler_t"))
            annotate(function, "sampler", i);
        else if (!same(how, "none"))
            annotate(function, same(how, "read_only") ? "rdoimage" : "wroimage", i);
    }
}

void lower_images(lowering *job)
{
    strings samplers = {0}, used = {0};
    FOR_FUNCTIONS (function, job->module) {
        values calls = after(source_name_of(function), IMAGE_INSTRUCTION) ? calls_of(function) : (values){0};
        FOR_EACH (call, calls)
            lower_call(job, *call, &samplers, &used);
    }
    values constants = calls_of(LLVMGetNamedFunction(job->module, "__translate_sampler_initializer"));
    FOR_EACH (call, constants)
        replace_instruction(*call, LLVMGetUndef(LLVMTypeOf(*call)));
    FOR_EACH (each, job->kernels)
        if (each->function)
            annotate_parameters(each->function);
}
