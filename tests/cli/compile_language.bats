load helpers

spirv_text() {
    clbake compile "$@" -o k.spv && spirv-dis k.spv
}

@test "the kernels with known values build with every kind of option" {
    needs_ptxas
    local options
    for options in -g -cl-opt-disable '-g -cl-std=CL2.0 -cl-fast-relaxed-math'; do
        # shellcheck disable=SC2086
        clbake build -w "$ROOT/tests/device/language_values.cl" $options --require cl_khr_fp64 \
            --require cl_khr_int64_extended_atomics --target spirv,spir,ptx -o k.clb
    done
}

@test "tables past SPIR-V's 65,532 elements build, and are read rightly" {
    needs intel
    {
        echo "constant uchar flat[70000] = {$(seq 70000 | awk '{ printf "%d,", $1 % 251 }')};"
        echo "constant struct { int n; short in[2][66000]; } nested = {3, {{1}, {$(seq -s, -32000 33999 | sed 's/,3[3-9][0-9]\{3\}/,7/g')}}};"
        echo 'kernel void k(global int *o) { int z = o[0]; o[0] = flat[69999 - z]; o[1] = nested.in[1 - z][65999 - z]; o[2] = nested.in[z + 1][z + 9]; }'
    } >k.cl
    clbake build -w k.cl --target spirv -o k.clb
    run -0 on intel run-kernel k.clb k 3
    [ "${output% * *}" = $((70000 % 251)) ]
    [ "${output#* }" = '7 -31991' ]
}

@test "a limit of SPIR-V that cannot be avoided is an error at its line" {
    echo $'\nkernel void k(global int *o'"$(printf ', int a%d' {1..255})) { *o = a255; }" >k.cl
    run -1 clbake check k.cl --target spirv
    says k.cl:2: "256 parameters" "limit is 255"
    echo $'\n\ntypedef struct n { global struct n *next; } n; global n last = {&last}; kernel void k(global long *o) { *o = (long)last.next; }' >k.cl
    run -1 clbake check k.cl -cl-std=CL2.0 --target spirv
    says k.cl:3: "'last' leads back to it"
}

@test "classic atomics span the device in global memory, and the work-group in local" {
    echo 'kernel void k(global int *g, local int *l) { atomic_add(g, 5); atomic_sub(l, 5); }' >k.cl
    run -0 spirv_text k.cl
    grep -q 'OpAtomicIAdd .* %uint_1 %uint_0 %uint_5' <<<"$output"
    grep -q 'OpAtomicISub .* %uint_2 ' <<<"$output"
}

@test "an atomic that spans all devices says so in PTX, and only then needs sm_60" {
    needs_ptxas
    echo 'kernel void k(global atomic_int *g) { atomic_fetch_add_explicit(g, 1, memory_order_relaxed, SCOPE); }' >k.cl
    clbake compile k.cl -cl-std=CL2.0 -DSCOPE=memory_scope_device --target ptx -o one.ptx
    clbake compile k.cl -cl-std=CL2.0 -DSCOPE=memory_scope_all_svm_devices --target ptx -o all.ptx
    [ "$(grep -h -o -e 'sm_..' -e 'atom\.[a-z]*' one.ptx all.ptx | grep -v -e global -e add | paste -sd ' ')" = 'sm_50 sm_60 atom.sys' ]
    clbake compile k.cl -cl-std=CL2.0 -DSCOPE=memory_scope_all_svm_devices --target sm_80 -o k.cubin
}

@test "unroll hints take effect in SPIR-V 1.0" {
    printf 'kernel void k(global float *x, int n) {\n#pragma HINT\nfor (int i = 0; i < n; i++) x[i] = sin(x[i]); }\n' >hinted.cl
    sed 's/HINT/unroll 4/' hinted.cl >k.cl
    run -0 spirv_text k.cl
    says "Version: 1.0"
    [ "$(grep -c ' sin ' <<<"$output")" -ge 4 ]
    sed 's/HINT/nounroll/' hinted.cl >k.cl
    run -0 spirv_text k.cl
    says DontUnroll
}

@test "a hinted loop may leave straight into the header of the loop around it" {
    cat >k.cl <<'END'
kernel void k(volatile global int *o)
{
    if (o[3])
        o[4] = 1;
    for (int i = 0; i++ < o[1];) {
#pragma nounroll
        while (o[2])
            o[0] += i;
    }
}
END
    clbake compile k.cl -o k.spv
}

@test "only SPIR goes round PoCL 3.1's faults" {
    echo 'kernel void k(global int4 *x) { printf("%v4hld", *x); mem_fence(CLK_GLOBAL_MEM_FENCE); }' >k.cl
    run -0 spirv_text k.cl
    says OpMemoryBarrier
    [[ $output != *OpCompositeExtract* ]]
    clbake compile k.cl --target spir -o k.spir
    "llvm-dis-${LLVM:-15}" k.spir -o - | grep -q '%d,%d,%d,%d'
}

@test "loads are protected from PoCL 7.1 only where memory can change under them" {
    echo 'kernel void k(global float *a, global float *c, int n) { float s = *c; for (int i = 0; i < n; i++) BODY; c[1] = s * 2; }' >k.cl
    run -0 spirv_text k.cl '-DBODY=s += a[i]'
    [[ $output != *u_max* ]]
    run -0 spirv_text k.cl '-DBODY=a[i] = 0'
    says u_max
}

@test "a loop with an inclusive bound makes exactly its trips" {
    needs intel
    local type head name count=0
    for type in int uint; do
        for head in 'i <= n' 'n >= i' '!(i > n)' 'i <= n && n != 77' '(long)i < (long)n + 1'; do
            echo "kernel void k$((count++))(global int *o) { $type n = o[19] + 9; int at = 0; for ($type i = 0; $head; i++) o[at++] = 1; }"
        done
    done >k.cl
    echo 'kernel void largest(global int *o) { int n = o[19] + INT_MAX; for (int i = n - 9; i <= n; i++) { o[n - i] = 1; if (i == n) break; } }' >>k.cl
    clbake build k.cl --target spirv -o k.clb
    for name in $(seq -f k%g 0 $((count - 1))) largest; do
        [ "$(on intel run-kernel k.clb "$name" 20)" = '1 1 1 1 1 1 1 1 1 1 0 0 0 0 0 0 0 0 0 0' ]
    done
}

@test "SPIR-V forbids contraction unless an option allows it" {
    echo 'kernel void k(global float *x) { float product = x[1] * x[2]; x[get_local_id(0)] = product + x[3]; }' >k.cl
    clbake compile k.cl -o k.spv
    spirv-dis k.spv | grep ContractionOff
    for option in -cl-mad-enable -cl-unsafe-math-optimizations -cl-fast-relaxed-math; do
        clbake compile k.cl "$option" -o k.spv
        run -0 spirv-dis k.spv
        [[ $output != *ContractionOff* ]]
    done
}

@test "-g builds where a variable's value is a recast literal" {
    echo 'kernel void k(global int *out) { uchar2 pair = as_uchar2((ushort)49); ushort v = as_ushort(pair); out[0] = v; }' >k.cl
    clbake build k.cl -g -o k.clb
}
