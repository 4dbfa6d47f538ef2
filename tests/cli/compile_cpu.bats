# The shapes of code that CPU drivers need, to run a plain form as fast as its source.
load helpers

# Leaves the plain form of k.cl, for a target, in $output.
show_plain_form() {
    CLBAKE_FORMS=off clbake build k.cl --target "$1" -o k.clb "${@:2}"
    run -0 clbake disassemble k.clb
}

@test "a bundle keeps wrap hints, and a file of SPIR-V has none" {
    kernel_of 'out[0] + out[1]'
    show_plain_form spirv --save-spirv saved.spv
    says NoSignedWrap
    clbake compile k.cl -o compiled.spv
    for file in saved.spv compiled.spv; do
        spirv-val "$file"
        run -0 spirv-dis "$file"
        says OpIAdd
        [[ $output != *Wrap* && $output != *OpExtension* ]]
    done
}

@test "a wrap hint is given once, as newer validators demand" {
    echo 'kernel void k(global int *out, int n) { for (int i = 0; i < n; i++) out[i] = i; }' >k.cl
    show_plain_form spirv
    says NoSignedWrap
    [ -z "$(grep Wrap <<<"$output" | sort | uniq -d)" ]
}

@test "a small private array that loops index becomes values" {
    printf '%s\n' 'kernel void k(global float *out, local float *tile, int n) {' '    float sums[2][4] = {0};' \
        '    for (int t = 0; t < n; t++) {' '        tile[get_local_id(0)] = out[t];' '        barrier(CLK_LOCAL_MEM_FENCE);' \
        '        for (int i = 0; i < 2; i++) for (int j = 0; j < 4; j++) sums[i][j] += tile[i] * tile[j];' \
        '        barrier(CLK_LOCAL_MEM_FENCE);' '    }' \
        '    for (int i = 0; i < 2; i++) for (int j = 0; j < 4; j++) out[i * 4 + j] = sums[i][j];' '}' >k.cl
    show_plain_form spirv
    says fma
    [[ $output != *"OpTypePointer Function"* ]]
}

@test "SPIR keeps a long loop rolled, and leaves a short one to the driver" {
    for trips in 16 3; do
        echo "kernel void k(global int *out) { for (int i = 0; i < $trips; i++) out[i] += out[i + 1]; }" >k.cl
        show_plain_form spir
        if [ "$trips" = 16 ]; then says llvm.loop.unroll.disable; else [[ $output != *llvm.loop.unroll* ]]; fi
    done
}

@test "the parts of a guard are joined by or, and a sum in them may overflow" {
    echo 'kernel void k(global int *out, int n) { int x = get_global_id(0); if (x < 1 || x >= n - 1) return; out[x] = 1; }' >k.cl
    show_plain_form spir
    says "or i1"
    [[ $output != *select* && $output != *nsw* ]]
}
