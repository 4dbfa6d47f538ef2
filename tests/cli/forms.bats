# Fast forms: which are built, which runs, and what holds a kernel back.
load helpers

long_kernel() {
    printf '%s\n' 'kernel void k(global int *out) {' '    int i = get_global_id(0);' \
        '    for (int k = 0; k < 64; k++)' '        out[i] = out[i] * 3 % 1009 + k + i % 7;' '}' >k.cl
}

@test "a long launch takes a form, a short one does not, and both give the plain form's results" {
    needs pocl3
    long_kernel
    clbake build k.cl -o k.clb
    CLBAKE_FORMS=off on pocl3 run-kernel k.clb k 100001 >plain.txt
    CLBAKE_LOG=1 on pocl3 run-kernel k.clb k 100001 >fast.txt 2>log.txt
    cmp plain.txt fast.txt
    grep "kernel 'k' on .*: fast form 1" log.txt
    CLBAKE_LOG=1 run on pocl3 run-kernel k.clb k 3
    says "plain form: the launch is short"
    CLBAKE_FORMS=off CLBAKE_LOG=1 run on pocl3 run-kernel k.clb k 100001
    [[ $output != *"fast form"* ]]
}

@test "one setting builds no forms, whatever the cache holds" {
    long_kernel
    clbake build k.cl -o on.clb
    CLBAKE_FORMS=off clbake build k.cl -o off.clb
    [ "$(clbake inspect on.clb | grep -c '^ *form ')" -gt 0 ]
    [ "$(clbake inspect off.clb | grep -c '^ *form ')" = 0 ]
}

@test "build -v names the line that holds a kernel back" {
    printf '%s\n' 'kernel void counts(global int *out) {' '    int i = get_global_id(0);' '    atomic_inc(out + i % 4);' '}' \
        'kernel void grouped(global int *out) {' '    out[get_global_id(0)] =' '        get_local_id(0);' '}' >k.cl
    run clbake build -v k.cl -o k.clb
    [ "$status" = 0 ]
    grep "k.cl:3:.*'counts'" <<<"$output"
    grep "k.cl:7:.*'grouped'" <<<"$output"
}

@test "a native image holds the forms" {
    needs pocl3
    long_kernel
    on pocl3 clbake build k.cl --target native -o k.clb
    CLBAKE_LOG=1 run on pocl3 run-kernel k.clb k 100001
    says native "fast form 1"
}

@test "a form computes chars in their own width" {
    echo 'kernel void k(global uchar *out, global const uchar *in) { size_t i = get_global_id(0); out[i] = out[i] * 3 ^ in[i]; }' >k.cl
    clbake build k.cl --target spir -o k.clb
    run clbake disassemble k.clb --kernel k
    says "mul <16 x i8>" "xor <16 x i8>"
}

@test "a sum of integers along a row takes a form on Intel's runtime, and none on PoCL" {
    needs pocl7 intel
    printf '%s\n' 'constant int rows[4096] = {1, 2, 3};' 'kernel void k(global int *out) {' '    int i = get_global_id(0), sum = 0;' \
        '    for (int k = 0; k < 64; k++)' '        sum += rows[i % 64 * 64 + k];' '    out[i] = sum;' '}' >k.cl
    clbake build k.cl -o k.clb
    CLBAKE_LOG=1 on intel run-kernel k.clb k 100001 >intel.txt 2>intel.log
    CLBAKE_LOG=1 on pocl7 run-kernel k.clb k 100001 >pocl.txt 2>pocl.log
    cmp intel.txt pocl.txt
    grep "fast form 1" intel.log
    run ! grep "fast form" pocl.log
}

@test "random kernels that meet a driver's fault agree in every form" {
    needs pocl7 intel
    for seed_and_driver in "779 pocl7" "2296 intel" "2354 intel"; do
        read -r seed driver <<<"$seed_and_driver"
        random-forms write "$seed" 1 >k.cl
        clbake build -w k.cl --require cl_khr_fp64 --target spirv -o k.clb
        POCL_WORK_GROUP_SPECIALIZATION=0 run -0 on "$driver" random-forms run "$seed" 1 k.clb
        says "in 1 kernels"
    done
}

@test "a loop that keeps its last value gets no form for CPUs, and a search for the least does" {
    printf '%s\n' 'kernel void last(global int *out, global const int *in, int n) { int i = get_global_id(0), kept = 0;' \
        '    for (int k = n; k > 0; k--) if (k <= n / 2) kept = in[k * n + i];' '    out[i] = kept; }' \
        'kernel void least(global int *out, global const int *in, int n) { int i = get_global_id(0), best = 99, at = 0;' \
        '    for (int k = 0; k < n; k++) if (in[k * n + i] < best) best = in[k * n + i], at = k;' '    out[i] = at; }' >k.cl
    run -0 clbake build -v k.cl --target spirv -o k.clb
    says "a loop keeps the last value"
    [ "$(clbake inspect k.clb | awk '$1 == "form" { print $2 }' | sort -u)" = least: ]
}
