#!/usr/bin/env bats
# The targets for AMD's and Intel's GPUs. Their code is read here, and never run.
load helpers

needs_amd() {
    kernel_of 1
    run clbake check k.cl --target gfx1030
    [[ $output != *"cannot find"* ]] || lacking "$output"
}

needs_ocloc() {
    [ -e "$BUILD/helpers/ocloc" ] || command -v ocloc >/dev/null || lacking "ocloc is not installed"
}

needs_llvm_19() {
    [ "${LLVM:-15}" = 19 ] || skip "LLVM $LLVM does not know these processors"
}

notes_of() {
    "llvm-readelf-${LLVM:-15}" --notes "$1"
}

@test "each AMD processor sees its own macros" {
    needs_amd
    kernel_of 'MARK + __AMDGCN_WAVEFRONT_SIZE' '#if defined(__gfx90a__) && defined(cl_khr_fp16)' '#define MARK 0x1000' \
        '#elif defined(__gfx1030__) && defined(cl_amd_media_ops)' '#define MARK 0x2000' '#endif'
    clbake build k.cl --target gfx90a,gfx1030 -o k.clb
    [ "$(images_of k.clb .kind)" = 'amd|amd' ]
    run -0 clbake disassemble k.clb --target gfx90a
    says 0x1040
    run -0 clbake disassemble k.clb --target gfx1030
    says 0x2020
}

@test "a code object carries its target id, and its settings" {
    needs_amd
    clbake compile k.cl --target gfx90a:sramecc+:xnack- -o k.hsaco
    run -0 notes_of k.hsaco
    says "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-" "k.kd"
    run -1 clbake build k.cl --target gfx1030:xnack+ -o bad.clb
    says "gfx1030:xnack+"
    for id in gfx90a:xnack gfx90a:xnack-:sramecc+ gfx90a:xnack+:xnack- gfx90a:; do
        run -2 clbake build k.cl --target "$id" -o bad.clb
        says "is no target id"
    done
    run -2 clbake build k.cl --target gfx9999 -o bad.clb
    says "unknown AMD processor 'gfx9999'" gfx1030
    [ ! -e bad.clb ]
}

@test "amd stands for the current families" {
    needs_amd
    clbake build k.cl --target amd -o k.clb
    run -0 clbake inspect k.clb
    says gfx908 gfx90a
    if [ "${LLVM:-15}" = 19 ]; then
        says gfx942 gfx9-generic gfx10-1-generic gfx10-3-generic gfx11-generic gfx12-generic
        clbake compile k.cl --target gfx11-generic -o k.hsaco
        [ "$(od -An -tu1 -j8 -N1 k.hsaco)" -eq 4 ] # the ELF ABI of version 6
    else
        says gfx900 gfx906 gfx1010 gfx1030 gfx1036
        run -2 clbake build k.cl --target gfx1100 -o k.clb
        says LLVM=19
    fi
}

@test "AMD's own builtins, assembly, halves, sub-groups and printf build" {
    needs_amd
    cat >k.cl <<'END'
#pragma OPENCL EXTENSION cl_amd_media_ops : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *u, global half *h, global int2 *v)
{
    size_t i = get_global_id(0);
    u[i] = amd_bitalign(u[i], u[i + 1], u[i + 2]) + sub_group_reduce_add(u[i]) + work_group_reduce_max(u[i]);
    __asm__ volatile("s_nop 7");
    h[i] = sin(h[i]);
    printf("item %d of %-5.3s|%%|%v2d%s\n", (int)i, "a%cd", *v, "");
}
END
    clbake compile k.cl -cl-std=CL2.0 -Werror --target gfx906 -o k.hsaco
    run -0 notes_of k.hsaco
    says hidden_printf_buffer '1:2:4:8:item %d of a%%c  |%%|%v2d\n'
    run -0 "llvm-objdump-${LLVM:-15}" -d --mcpu=gfx906 k.hsaco
    says v_alignbit_b32 "s_nop 7"
}

@test "a builtin that the libraries have only as another's alias is linked" {
    needs_amd
    echo 'kernel void k(global uint2 *v) { v[0] = bitselect(v[1], v[2], v[3]); }' >k.cl
    clbake compile k.cl --target gfx1030 -o k.hsaco
    run -0 "llvm-nm-${LLVM:-15}" k.hsaco
    [[ $output != *select* ]]
}

@test "what AMD's processors cannot do is an error that names it" {
    needs_amd
    kernel_of 'sub_group_shuffle(1, 0)'
    run -1 clbake build k.cl -cl-std=CL2.0 --target gfx1030 -o k.clb
    says "cannot be built for the gfx1030 target" cl_khr_subgroup_shuffle
    echo 'kernel void k(global int *p) { local int big[20000]; big[*p] = 1; barrier(1); *p = big[p[1]]; }' >k.cl
    run -1 clbake build k.cl --target gfx1030 -o k.clb
    says "80000 bytes of local memory"
    kernel_of 'printf("%s", *out ? "yes" : "no")'
    run -1 clbake build k.cl --target gfx1030 -o k.clb
    says "k.cl:1:" "one whole string literal"
    kernel_of 1
    CLBAKE_LLD=off run -1 clbake build k.cl --target gfx1030 -o k.clb
    says "cannot find ld.lld"
    [ ! -e k.clb ]
}

@test "a processor without images keeps the other kernels" {
    needs_llvm_19
    needs_amd
    kernel_of 'amd_bfm(out[1] + 0u, 2u)' 'kernel void paint(write_only image2d_t to) { write_imagef(to, (int2)0, 1); }'
    run -0 clbake build k.cl --target gfx942,gfx1030 -o k.clb
    says "kernel 'paint' is left out for the gfx942 target"
}

@test "an Intel image is an archive for the device, with SPIR-V behind it" {
    needs_ocloc
    kernel_of 1 'kernel void other(global float *x) { *x = sin(*x); }'
    clbake build k.cl --target intel:tgllp,intel:dg2 -o k.clb
    [ "$(images_of k.clb .kind)" = 'intel|intel|spirv' ]
    clbake compile k.cl --target intel:dg2 -o k.ar
    run -0 ar t k.ar
    says 64.12.55. 64.12.56. 64.12.57.
}

@test "an Intel GPU without doubles gets the kernels that need none" {
    needs_ocloc
    kernel_of 1 'kernel void precise(global double *x) { *x *= x[1]; }'
    clbake build k.cl --target intel:tgllp -o k.clb
    run -0 clbake inspect k.clb
    [ "$(images_of k.clb .kind)" = 'intel|spirv|spirv' ]
    says "precise: it needs cl_khr_fp64"
    run -1 clbake compile k.cl --target intel:tgllp -o k.ar
    says "has no kernel that the target's devices can run"
}

@test "a branch for an extension that ocloc lacks does not stop the build" {
    needs_ocloc
    kernel_of 'NEXT(out[1])' '#ifdef cl_khr_subgroup_rotate' '#define NEXT(x) sub_group_rotate(x, 1)' '#else' \
        '#define NEXT(x) x' '#endif'
    clbake build k.cl -cl-std=CL3.0 --target intel:tgllp -o k.clb
    [[ $(images_of k.clb .kind) == intel\|spirv* ]]
}

@test "a device that ocloc does not know is refused before any compiling" {
    needs_ocloc
    echo 'not a kernel' >k.cl
    run -1 clbake build k.cl --target intel:z80 -o k.clb
    says "ocloc does not know the device 'z80'"
    for name in intel: intel:-q intel:dg1:dg2; do
        run -2 clbake build k.cl --target "$name" -o k.clb
        says "names no Intel GPU"
    done
}
