load helpers

@test "all the test and example kernels assemble, with libdevice and without" {
    needs_ptxas
    local file
    for file in "$ROOT"/kernels/*.cl "$ROOT"/bench/kernels.cl "$ROOT"/tests/{device/language{,_values}.cl,device/launches.cl,conformance/*.cl}; do
        clbake compile "$file" --target sm_90 -o k.cubin
    done
    cp "$ROOT/tests/device/modern.cl" .
    clbake compile modern.cl -cl-std=CL3.0 --target sm_80 -o k.cubin
    clbake compile modern.cl -cl-std=CL2.0 -cl-opt-disable --target sm_80 -o k.cubin
    for file in "$ROOT"/tests/device/language_{values,atomics,sub_groups}.cl; do
        clbake compile -w "$file" -cl-std=CL3.0 --target sm_90 -o k.cubin
    done
    CLBAKE_LIBDEVICE=off clbake build "$ROOT/tests/conformance/builtins.cl" --target sm_80 -o k.clb
    [[ $(images_of k.clb .producer) == *"math from libclc" ]]
}

@test "the global id includes the driver's offset register" {
    kernel_of 1
    clbake compile k.cl --target ptx -o k.ptx
    grep -q '%envreg3' k.ptx
    grep -q '^.target sm_50' k.ptx
}

@test "each image read names its own parameter, and samplers keep their meaning" {
    cat >k.cl <<'END'
constant sampler_t s = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void k(read_only image2d_t a, read_only image2d_t b, global float4 *out, int2 at)
{ if (get_global_id(0) & 1) *out = read_imagef(a, s, at); else *out = read_imagef(b, s, at); }
END
    clbake compile k.cl --target ptx -o k.ptx
    [ "$(grep -o 'tex\..*k_param_[01]' k.ptx | grep -o 'param_.' | sort | paste -sd ' ')" = 'param_0 param_1' ]
    grep -q 'clamp_to_edge, filter_mode = nearest, force_unnormalized_coords = 1' k.ptx
}

@test "a handle that is chosen at run time is an error" {
    cat >k.cl <<'END'
kernel void k(read_only image2d_t a, sampler_t s, sampler_t t, global float4 *out, int n)
{ *out = read_imagef(a, n ? s : t, (int2)0); }
END
    run -1 clbake compile k.cl --target ptx -o k.ptx
    says "k.cl:2:" error
    [ ! -e k.ptx ]
}

@test "more samplers than the hardware has is an error" {
    local n
    echo "kernel void k(read_only image2d_t a, global float4 *out $(printf ', sampler_t s%d' {0..16})) {" >k.cl
    for n in {0..16}; do echo "out[$n] = read_imagef(a, s$n, (int2)0);"; done >>k.cl
    echo '}' >>k.cl
    run -1 clbake check k.cl --target ptx
    says "more than 16 samplers"
}

@test "contraction follows the pragma" {
    echo 'kernel void k(global float *x) { x[0] = x[1] * x[2] + x[3]; }' >k.cl
    clbake compile k.cl --target ptx -o fused.ptx
    sed -i '1i #pragma OPENCL FP_CONTRACT OFF' k.cl
    clbake compile k.cl --target ptx -o separate.ptx
    grep -q fma.rn fused.ptx
    [ "$(grep -o -e 'fma\.' -e mul.rn.f32 -e add.rn.f32 separate.ptx | paste -sd ' ')" = 'mul.rn.f32 add.rn.f32' ]
}

@test "an unsupported builtin is reported with its name and line" {
    kernel_of 1 'kernel void where(global float4 *x, read_only image2d_t i, sampler_t s) {' '*x = read_imagef(i, s, x->xy, x->z); }'
    run -1 clbake check k.cl -cl-std=CL2.0 --target ptx
    says "k.cl:2:" "error: kernel 'where' cannot be built for the ptx target" "read_imagef"
    run -0 clbake build k.cl -cl-std=CL2.0 -o k.clb
    says "warning: kernel 'where' is left out"
    [ "$(images_of k.clb 'select(.kind == "ptx") | .kernels[]')" = k ]
}

@test "a source with a fallback gets the fast branch, and its image says what it provides" {
    cat >k.cl <<'END'
kernel void k(global float *x) {
#ifdef cl_khr_subgroups
    x[0] = sub_group_reduce_add(x[1]);
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    x[2] = (half)x[3] * (half)x[4];
#endif
}
END
    clbake build k.cl -cl-std=CL3.0 --target ptx -o k.clb
    [ "$(images_of k.clb '.architecture + " " + (.requires | map(select(test("^[+!]"))) | join(" "))')" = \
        'sm_60 +cl_khr_fp16 +__opencl_c_subgroups|sm_50 +__opencl_c_subgroups !cl_khr_fp16' ]
    clbake compile k.cl -cl-std=CL3.0 --target ptx -o k.ptx
    grep -q shfl.sync.bfly k.ptx
    grep -q 'mul.*f16' k.ptx
}

@test "inline PTX builds, and costs the other targets only its own kernel, with a warning" {
    kernel_of 1 'kernel void own(global uint *x) {' 'asm volatile("mov.u32 %0, %%laneid;" : "=r"(x[0]));' \
        'asm("add.f32 %0, %0, %0;" : "+f"(((global float *)x)[1])); asm("mov.u64 %0, %%clock64;" : "=l"(((global long *)x)[1])); }'
    run -0 clbake build k.cl -o k.clb
    says "k.cl:2:" "warning: kernel 'own' is left out for the spir target: it has inline assembly"
    [ "$(images_of k.clb '.kind + " " + (.kernels | join(","))')" = 'spirv k|spir k|ptx own,k' ]
}

@test "a kernel that prints is served from PTX within a cubin image" {
    needs_ptxas
    kernel_of 1 'kernel void prints(void) { printf("hello\n"); }'
    clbake build k.cl --target sm_90 -o k.clb
    grep -aq 'entry prints' k.clb
    grep -aq '\.text\.k' k.clb
    run -1 grep -aq '\.text\.prints' k.clb
}

@test "the copy of a packed argument is as aligned as the stores that make it" {
    needs_ptxas
    cat >k.cl <<'END'
typedef struct __attribute__((packed)) { uint4 words; } packed;
__attribute__((noinline)) void change(packed *p, int i) { ((uchar *)p)[i]++; }
__attribute__((noinline)) uint4 pass(packed p, int i) { change(&p, i); return p.words; }
kernel void k(global uint4 *o, packed p, int i) { change(&p, i); *o = pass(p, i); barrier(0); }
END
    clbake compile k.cl --target ptx -o k.ptx
    [ "$(grep -o '\.local \.align [0-9]*' k.ptx | sort -u)" = '.local .align 16' ]
    clbake compile k.cl --target sm_90 -o k.cubin
}

@test "cubins go beside the PTX, and -v reports their registers" {
    needs_ptxas
    kernel_of 1
    run -0 clbake build k.cl --target sm_80,sm_90,ptx -v -o k.clb
    says "'k' for 'sm_90'" registers "spill stores"
    [ "$(images_of k.clb '.kind + " " + .format')" = 'cubin sm_80|cubin sm_90|ptx from sm_50' ]
    run -1 clbake build k.cl --target sm_11 -o bad.clb
    says "ptxas cannot assemble"
}

@test "a loop that steps by the number of groups is unrolled" {
    echo 'kernel void k(global float *x, int n) { float sum = 0; int step = 64 * get_num_groups(0);
        for (int i = get_local_id(0); i < n; i += step) sum += x[i]; x[get_local_id(0)] = sum; }' >k.cl
    clbake build k.cl --target ptx -o k.clb
    [ "$(clbake disassemble k.clb --kernel k | grep -c 'ld.global')" -ge 4 ]
}

@test "such a loop computes each index afresh, which leaves registers for its loads" {
    echo 'kernel void k(global float *x, int n, int gap) { float sum = 0; int step = 64 * get_num_groups(0);
        for (int i = get_local_id(0); i < n; i += step) sum += x[i * gap]; x[get_local_id(0)] = sum; }' >k.cl
    clbake build k.cl --target ptx -o k.clb
    clbake disassemble k.clb --kernel k | grep -E 'mov.b32 %r[0-9]+, %r[0-9]+;'
}

@test "one over a square root is one instruction, unless division must be exact" {
    for id in get_global_id get_local_id; do
        echo "kernel void k(global float *x) { x[$id(0)] = 1 / sqrt(x[$id(0)]); }" >k.cl
        clbake build k.cl --target ptx -o k.clb
        run -0 clbake disassemble k.clb --kernel k
        says rsqrt.approx.f32
        [[ $output != *rcp.* ]]
    done
    clbake build k.cl --target ptx -cl-fp32-correctly-rounded-divide-sqrt -o k.clb
    run -0 clbake disassemble k.clb --kernel k
    says sqrt.rn.f32
    [[ $output != *rsqrt* ]]
}

@test "no minimum or maximum is taken in 16 bits" {
    needs_ptxas
    echo 'kernel void k(global short *s, global ushort *u, global char *c) {
        s[0] = max(s[1], (short)-2); u[0] = min(u[1], u[2]); u[3] = sub_sat(u[4], u[5]); c[0] = min(c[1], c[2]); }' >k.cl
    clbake compile k.cl --target ptx -o k.ptx
    grep 'max\.s32' k.ptx
    run ! grep -E '(min|max)\.[su]16' k.ptx
    clbake compile k.cl --target sm_90 -o k.cubin
}
