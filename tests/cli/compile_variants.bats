load helpers

@test "each device gets the variant that its macros select" {
    needs pocl7 intel
    kernel_of VALUE '#if defined(cl_khr_fp16)' '#define VALUE 16' '#elif defined(cl_khr_fp64) && HAS_IMAGES' '#define VALUE 64' \
        '#else' '#define VALUE 32' '#endif'
    clbake build k.cl -D 'HAS_IMAGES=defined(__IMAGE_SUPPORT__)' -w -o k.clb
    [ "$(on intel run-kernel k.clb k 1)" = 16 ]
    [ "$(on pocl7 run-kernel k.clb k 1)" = 64 ]
}

@test "__OPENCL_VERSION__ is the device's, and equal variants are kept once" {
    needs oclgrind pocl3
    kernel_of '__OPENCL_VERSION__ >= 200' '#ifdef cl_khr_fp16' '#endif'
    clbake build k.cl --target spir -o k.clb
    [ "$(images_of k.clb '.requires[2:] | join(" ")')" = 'OpenCL>=2.0|OpenCL<2.0' ]
    [ "$(on oclgrind run-kernel k.clb k 1)" = 0 ]
    [ "$(on pocl3 run-kernel k.clb k 1)" = 1 ]
}

@test "a bare 0.1 does not keep a kernel from devices without doubles" {
    printf 'kernel void f(global float *x) { x[0] *= 0.1; }\nkernel void d(global double2 *x) { x[0] = sqrt(x[0]); }\n' >k.cl
    clbake build k.cl --target spirv -o k.clb
    [ "$(images_of k.clb '.requires[0] + ": " + (.kernels | join(" "))')" = 'cl_khr_fp64: f d|!cl_khr_fp64: f' ]
}

@test "a kernel that needs what a device lacks spares the others, and names the need" {
    needs pocl7
    kernel_of 7 '#pragma OPENCL EXTENSION cl_khr_fp16 : enable' 'kernel void h(global int *x) { x[0] = sin((half)x[0]); }'
    clbake build k.cl -o k.clb
    [ "$(on pocl7 run-kernel k.clb k 1)" = 7 ]
    run -1 on pocl7 run-kernel k.clb h 1
    says "needs cl_khr_fp16"
    run -1 clbake compile k.cl -o k.spv
    says "the portable profile: it needs cl_khr_fp16"
    clbake compile k.cl --require cl_khr_fp16 -o k.spv
}

@test "a kernel that one target lacks is a warning, or an error if the target was named" {
    kernel_of 7 'kernel void h(read_write image1d_t m) { write_imagef(m, 0, read_imagef(m, 1)); }'
    run -0 clbake build k.cl -cl-std=CL3.0 -o k.clb
    says "k.cl:1:" "warning: kernel 'h' is left out for the ptx target: it needs __opencl_c_read_write_images"
    run -1 clbake build k.cl -cl-std=CL3.0 --target spirv,ptx -o named.clb
    says "error: kernel 'h' cannot be built for the ptx target"
}

@test "a kernel that no target takes is an error" {
    kernel_of 1 'kernel void a(read_write image1d_t m) { __asm__("nop;"); write_imagef(m, 0, read_imagef(m, 1)); }'
    run -1 clbake build k.cl -cl-std=CL3.0 -o k.clb
    says "error: kernel 'a' cannot be built" "inline assembly"
}

@test "a broken branch is an error, but #error only states a need" {
    kernel_of VALUE '#ifdef cl_khr_fp16' '#define VALUE 1' '#else' '#define VALUE typo' '#endif'
    run -1 clbake check k.cl
    says "undeclared identifier 'typo'" "for devices without cl_khr_fp16"
    kernel_of 1 '#ifndef cl_khr_depth_images' '#error needs depth images' '#endif'
    run -0 clbake build k.cl -o k.clb
    says "the ptx target is left out"
    [ "$(images_of k.clb '.kind + " " + .requires[0]')" = 'spirv cl_khr_depth_images|spir cl_khr_depth_images' ]
    kernel_of 1 '#error always'
    run -1 clbake check k.cl
    says "k.cl:1:2: error: always"
}

@test "variants that disagree on a signature, a layout or an element type are an error" {
    local parameter
    for parameter in 'real x' 'global real *x' 'global pair *x'; do
        printf '#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif\n' >k.cl
        printf 'typedef struct { real a, b; } pair;\nkernel void k(%s) {}\n' "$parameter" >>k.cl
        run -1 clbake build k.cl -o k.clb
        says "k.cl:7:13: error: kernel 'k' has one signature" "argument 'x'" --require
    done
    clbake build k.cl --require cl_khr_fp64 -o k.clb
}

@test "the number of classes is capped" {
    kernel_of 1
    printf '#ifdef cl_khr_subgroup_%s\n;\n#endif\n' ballot shuffle shuffle_relative rotate clustered_reduce extended_types \
        non_uniform_vote non_uniform_arithmetic >>k.cl
    printf '#ifdef cl_khr_%s\n;\n#endif\n' fp16 fp64 depth_images int64_base_atomics mipmap_image gl_msaa_sharing \
        extended_bit_ops integer_dot_product >>k.cl
    run -1 clbake check k.cl -cl-std=CL3.0 --target spirv
    says "more than 128 classes of devices"
}

@test "--variant bundles configurations that are chosen by name" {
    needs_any
    kernel_of 'SIZE + BASE'
    clbake build k.cl -DBASE=100 --variant 'small:-D SIZE=1' --variant 'large:-D "SIZE=(2 + 3)"' -o k.clb
    [ "$(on_any run-kernel k.clb k 1)" = 101 ]
    [ "$(on_any run-kernel k.clb k 1 large)" = 105 ]
    run -1 on_any clbake load k.clb --variant huge
    says "It has: small large"
}

@test "compile follows a device, or its saved profile, vendor macros included" {
    needs intel
    kernel_of VALUE '#if defined(cl_khr_fp16) && defined(cl_intel_subgroups)' '#define VALUE 123456' '#else' '#define VALUE 2' '#endif'
    on intel clbake compile k.cl --device intel -o device.spv
    on intel clbake devices --device intel --save intel.profile
    sed -i 's/$/\r/' intel.profile
    on none clbake compile k.cl --profile intel.profile -o profile.spv
    clbake compile k.cl -o portable.spv
    cmp device.spv profile.spv
    spirv-dis device.spv | grep -q 123456
    run ! cmp -s device.spv portable.spv
    run -1 clbake compile k.cl --profile k.cl -o x.spv
    says "not a device profile"
}

@test "a feature test is found however it is written" {
    local test
    printf '#pragma clang system_header\n#ifdef cl_khr_fp16\n#define HIDDEN 1\n#endif\n' >system.h
    for test in 'HAS(fp16)' 'JOIN(cl_khr_, fp16)' 'JOIN(JOINED_LATER, 16)' 'defined cl_khr_fp16' GIVEN 'defined(HALF_MAX)' \
        $'0\n#elif defined(cl_khr_\\\nfp16)' $'1\n#include "system.h"\n#endif\n#ifdef HIDDEN'; do
        kernel_of VALUE '#pragma clang diagnostic ignored "-Weverything"' '#define HAS(name) (cl_khr_##name + 0)' \
            '#define PASTE(a, b) a##b' '#define JOIN(a, b) PASTE(a, b)' '#define JOINED_LATER cl_khr_fp' \
            "#if $test" '#define VALUE 16' '#else' '#define VALUE 32' '#endif'
        clbake build k.cl -w -D "GIVEN=$([ "$test" != GIVEN ] || echo cl_khr_fp16)" --target spir -MD -o k.clb
        [ "$(images_of k.clb '.requires[0]')" = 'cl_khr_fp16|!cl_khr_fp16' ] || { echo "missed: $test" && return 1; }
    done
    grep -q system.h k.d
}

@test "a guard is idle only if nothing but pragmas stands under it" {
    local body
    for body in '#undef VALUE\n#define VALUE 2' '#else\n#undef VALUE\n#define VALUE 2' \
        '#if 1\n#endif\n/* #endif */\n#undef VALUE\n#define VALUE 2'; do
        kernel_of VALUE '#define VALUE 1' '#ifdef cl_khr_fp16' '#pragma OPENCL EXTENSION cl_khr_fp16 : enable' \
            "$(printf '%b' "$body")" '#endif'
        clbake build k.cl --target spir -o k.clb
        [ "$(images_of k.clb '.requires[0]')" = 'cl_khr_fp16|!cl_khr_fp16' ]
    done
}

@test "a source image keeps only the facts that hold whatever macros the driver has" {
    needs pocl3
    local test
    for test in 'defined(MINE) 0' 'defined(cl_khr_fp16) 1' 'defined(__NV_CL_C_VERSION) 1' 'VENDOR(nv) 1'; do
        kernel_of VALUE "$([[ $test != VENDOR* ]] || echo '#define VENDOR(x) cl_##x##_copy_opts')" \
            "#if ${test% *}" '#define VALUE get_local_id(0)' '#else' '#define VALUE 1' '#endif'
        clbake build k.cl --target source -o k.clb
        run "-${test##* }" on pocl3 run-kernel k.clb k 8
    done
}

@test "each part of the float atomics is a feature of its own" {
    needs pocl7 intel
    printf '%s\n' 'kernel void k(global int *out) {' '#ifdef __opencl_c_ext_fp32_global_atomic_add' \
        'atomic_fetch_add_explicit((global atomic_float *)out, as_float(0x40000000), memory_order_relaxed, memory_scope_device);' \
        '#else' 'out[0] = 1;' '#endif' '}' >k.cl
    clbake build k.cl -cl-std=CL3.0 --require __opencl_c_atomic_scope_device --target spirv -o k.clb
    [[ $(images_of k.clb '.requires | join(" ")') == *'!__opencl_c_ext_fp32_global_atomic_add'* ]]
    local driver
    for driver in pocl7 intel; do
        [ "$(on "$driver" run-kernel k.clb k 1)" = $((1 << 30)) ]
    done
    on pocl7 clbake devices --save whole.profile
    sed 's/__opencl_c_ext_fp32_global_atomic_add//' whole.profile >part.profile
    sed -i '/^#if/d; /^#else/,/^#endif/d' k.cl
    clbake check k.cl -cl-std=CL3.0 --profile whole.profile --target spirv
    run -1 clbake check k.cl -cl-std=CL3.0 --profile part.profile --target spirv
    says "k.cl:2:1" "it needs __opencl_c_ext_fp32_global_atomic_add"
}

@test "kernels that use many parts of the float atomics need few classes" {
    local type space
    kernel_of 7
    for type in float double; do
        echo "kernel void of_$type(global atomic_$type *in_global, local atomic_$type *in_local) {"
        for space in global local; do
            printf "atomic_fetch_%s_explicit(in_$space, 1, memory_order_relaxed, memory_scope_device);\n" add max
        done
        echo '}'
    done >>k.cl
    clbake build k.cl -cl-std=CL3.0 --target spirv -o k.clb
    [ "$(images_of k.clb '.kernels | join(" ")' | tr '|' '\n' | sort -u | paste -sd '|')" = 'k|k of_double|k of_float|k of_float of_double' ]
    [ "$(clbake inspect --json k.clb | jq '.bundles[0].images | length')" -le 24 ]
}
