#include "llvm/lower/effects.h"

#include "model/constants.h"

#include <string.h>

static const struct {
    builtin_effect effect;
    const char *names;
} effects[] = {
    {EFFECT_NONE,
     // Math
     "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt ceil copysign cos cosh cospi erf erfc "
     "exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb ldexp lgamma log log10 log1p log2 logb mad "
     "maxmag minmag nan nextafter pow pown powr remainder rint rootn round rsqrt sin sinh sinpi sqrt tan tanh tanpi "
     "tgamma trunc half_* native_* "
     // Integers
     "abs abs_diff add_sat clz ctz hadd mad24 mad_hi mad_sat mul24 mul_hi popcount rhadd rotate sub_sat upsample "
     "bit_reverse bitfield_* dot_4x8packed* dot_acc_sat* "
     // Common, geometric and relational functions, and conversions
     "clamp degrees max min mix radians sign smoothstep step cross distance dot fast_distance fast_length "
     "fast_normalize length normalize all any bitselect isequal isfinite isgreater isgreaterequal isinf isless "
     "islessequal islessgreater isnan isnormal isnotequal isordered isunordered select signbit shuffle shuffle2 "
     "convert_* "
     // What clang makes of operators and of its own builtins
     "llvm.abs.* llvm.bitreverse.* llvm.bswap.* llvm.ceil.* llvm.copysign.* llvm.cos.* llvm.ctlz.* llvm.ctpop.* "
     "llvm.cttz.* llvm.exp.* llvm.exp2.* llvm.fabs.* llvm.floor.* llvm.fma.* llvm.fmuladd.* llvm.fshl.* llvm.fshr.* "
     "llvm.is.fpclass.* llvm.log.* llvm.log10.* llvm.log2.* llvm.maxnum.* llvm.minnum.* llvm.pow.* llvm.rint.* "
     "llvm.round.* llvm.sadd.* llvm.sin.* llvm.smax.* llvm.smin.* llvm.smul.* llvm.sqrt.* llvm.ssub.* llvm.trunc.* "
     "llvm.uadd.* llvm.umax.* llvm.umin.* llvm.umul.* llvm.usub.* llvm.expect.* llvm.convert.* " CONSTANT_FUNCTION},
    {EFFECT_HINT, "llvm.dbg.* llvm.lifetime.* llvm.assume llvm.experimental.noalias.* prefetch"},
    {EFFECT_MEMORY, "vload* vstore* fract frexp lgamma_r modf remquo sincos llvm.memcpy.* llvm.memmove.* llvm.memset.* "
                    "read_image* write_image* get_image_* __translate_sampler_initializer __to_global __to_local "
                    "__to_private get_fence get_work_dim"},
    {EFFECT_SYNCHRONISES, "atom_* atomic_* mem_fence read_mem_fence write_mem_fence"},
    {EFFECT_READS_ID, "get_global_id"},
    {EFFECT_READS_RANGE, "get_global_size get_global_offset get_global_linear_id"},
    {EFFECT_OUTSIDE_MEMORY, "printf"},
};

bool is_listed(const char *name, const char *list)
{
    for (size_t length; (length = strcspn(list, " ")); list += length + (list[length] == ' ')) {
        bool open = list[length - 1] == '*';
        if (strncmp(name, list, length - open) == 0 && (open || !name[length]))
            return true;
    }
    return false;
}

builtin_effect effect_of_builtin(LLVMValueRef function)
{
    const char *name = source_name_of(function);
    for (size_t i = 0; i < COUNT(effects); i++)
        if (is_listed(name, effects[i].names))
            return effects[i].effect;
    return EFFECT_UNKNOWN;
}
