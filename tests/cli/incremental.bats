# The stage cache, and how a build shares the machine.
# shellcheck disable=SC2030,SC2031 # each test has its own environment
load helpers

three_kernels() {
    printf '%s\n' '#include "h.h"' 'constant int table[] = {1, 2, 3};' \
        '__attribute__((noinline)) int look(int i) { return table[i] + N; }' \
        'kernel void a(global int *o) { o[0] = look(o[0]); }' \
        'kernel void b(global int *o) { o[0] = look(o[0] + 1) * 10; }' \
        'kernel void c(global int *o) { o[0] = 7 + (int)sin((float)o[0]); }' >k.cl
    echo '#define N 100' >h.h
}

# How many times the last command that ran with -v did this step of clbake-lower.
steps() {
    grep -c "clbake-lower .* $1\$" <<<"$output" || true
}

same_as_cold() {
    clbake build k.cl "$@" -o warm.clb
    CLBAKE_CACHE=off clbake build k.cl "$@" -o cold.clb
    cmp warm.clb cold.clb
}

@test "an edit compiles only its kernel, though it moves the lines below, and gives a cold build's bytes" {
    three_kernels
    clbake build k.cl -o first.clb
    export CLBAKE_FORMS=off # or -v would lower each kernel again, to say at which line it was held back
    run -0 clbake build k.cl -v -o k.clb
    [ "$(steps lower)" = 6 ]
    run -0 clbake build k.cl -v -o k.clb
    [ "$(steps lower)$(steps analyse)$(steps join)" = 000 ]
    sed -i 's/look(o\[0\]);/look(o[0])\n + 5;/' k.cl
    run -0 clbake build k.cl -v -o k.clb
    [ "$(steps lower)" = 2 ]
    same_as_cold
    unset CLBAKE_FORMS
    same_as_cold
    run ! cmp -s first.clb warm.clb
}

@test "each kernel has a module, and the whole program holds them all" {
    needs pocl7 pocl3
    three_kernels
    clbake build k.cl -o k.clb --save-spirv k.spv
    [ "$(on pocl7 run-kernel k.clb b 1) $(on pocl3 run-kernel k.clb a 1)" = '1020 101' ]
    [ "$(spirv-dis k.spv | grep -c 'OpVariable .* UniformConstant')" = 1 ]
    [ "$(on pocl7 clbake load --json k.clb | jq -c '.kernels | sort')" = '["a","b","c"]' ]
    [ "$(on pocl3 clbake load --json k.clb | jq -c '.kernels | sort')" = '["a","b","c"]' ]
}

@test "kernels that share a variable, or call one another, still link as one program" {
    needs_ptxas
    printf '%s\n' 'global int x, y;' 'kernel void a(void) { x = 1; }' 'kernel void b(void) { y = 2; }' \
        'kernel void both(global int *o) { o[0] = x + y; }' 'kernel void alone(global int *o) { printf("%d", o[0]++); }' \
        'kernel void caller(global int *o) { alone(o); alone(o); }' >k.cl
    clbake build k.cl -cl-std=CL2.0 --target spirv,spir,sm_80 -o k.clb --save-spirv k.spv
    [ "$(spirv-dis k.spv | grep -c 'OpVariable .* CrossWorkgroup')" = 2 ]
    [ "$(spirv-dis k.spv | grep -c OpEntryPoint)" = 5 ]
    [ "$(images_of k.clb .modules | tr '|' '\n' | sort -u)" = 0 ]
}

@test "no stale result: headers, one that comes to shadow another, and options" {
    three_kernels
    mkdir first second && mv h.h second
    local options=(-I first -I second) seen=()
    step() {
        same_as_cold "${options[@]}" "$@"
        seen+=("$(clbake disassemble warm.clb | cksum)")
    }
    step
    echo '#define N 200' >second/h.h && step
    echo '#define N (300 + M)' >first/h.h && step -DM=1
    step -DM=2
    step -DM=2 -cl-opt-disable
    step -DM=2 -cl-denorms-are-zero
    [ "$(printf '%s\n' "${seen[@]}" | sort -u | wc -l)" = 6 ]
}

@test "no stale result: an upgraded translator, library or helper is used" {
    kernel_of '(int)exp((float)out[0])'
    mkdir copy && cp -rL "$BUILD/clbake" "$BUILD/helpers" copy
    local real
    real=$(PATH=$BUILD/helpers:$PATH command -v "llvm-spirv-${LLVM:-15}")
    printf '#!/bin/sh\necho ran >>runs\nexec %s "$@"\n' "$real" >translator && chmod +x translator
    export CLBAKE_LLVM_SPIRV=$PWD/translator
    copy/clbake build k.cl -o k.clb
    run -0 copy/clbake build k.cl -v -o k.clb
    [[ $output != *--spirv-max-version* ]]
    echo '# upgraded' >>translator
    run -0 copy/clbake build k.cl -v -o k.clb
    says --spirv-max-version
    [ "$(steps lower)" = 0 ]
    local file
    for file in nvidia.bc spir.bc clbake-lower; do
        cp -p "copy/helpers/$file" upgraded && mv upgraded "copy/helpers/$file"
        run -0 copy/clbake build k.cl -v -o k.clb
        [ "$(steps lower)" -gt 0 ]
    done
}

@test "a damaged, foreign or unwritable cache is only a miss" {
    three_kernels
    clbake build k.cl -o good.clb
    local entries=("$CLBAKE_CACHE"/stages/*) entry
    for entry in "${entries[@]}"; do
        case $((RANDOM % 4)) in
        0) truncate -s 9 "$entry" ;;
        1) printf 'rot' | dd of="$entry" bs=1 seek=12 conv=notrunc status=none ;;
        2) cp "${entries[0]}" swapped && mv swapped "$entry" ;;
        3) : >"$entry" ;;
        esac
    done
    clbake build k.cl -o k.clb
    cmp good.clb k.clb
    CLBAKE_CACHE=/proc/nowhere clbake build k.cl -o k.clb
    cmp good.clb k.clb
}

@test "the stage cache stays within its limit, and clear empties it" {
    local n
    for n in 1 2 3 4; do
        kernel_of 'table[out[0]]' "constant int table[] = {$(seq -s , "${n}00000" "${n}09999")};"
        CLBAKE_CACHE_MB=1 clbake build k.cl -o k.clb
        [ "$(clbake cache --json | jq .stages.bytes)" -le $((1 << 20)) ]
    done
    [ "$(clbake cache --json | jq .stages.bytes)" -gt $((1 << 19)) ]
    clbake cache clear
    [ "$(clbake cache --json | jq .stages.entries)" = 0 ]
}

@test "guarded pragmas cost no compilation, and classes with the same code are lowered once" {
    kernel_of 1 "$(printf '#ifdef %s // if it can\n#pragma OPENCL EXTENSION %s : enable\n#endif\n' \
        cl_khr_fp16{,} cl_khr_fp64{,} cl_khr_int64_base_atomics{,})"
    run -0 clbake check k.cl --target spirv -v
    [ "$(steps analyse)" = 1 ]
    kernel_of 2 "$(printf '#ifdef %s\n#define HAS_%s\n#endif\n' cl_khr_fp16{,} cl_khr_fp64{,})"
    run -0 clbake check k.cl --target spirv -v
    [ "$(steps analyse) $(steps lower)" = '4 1' ]
}

@test "a source with no kernel gets a warning, unless another file uses it" {
    echo 'int helper(int x) { return x; }' >helper.cl
    run -0 clbake build helper.cl -o k.clb
    says "helper.cl: warning: the source has no kernel"
    run -1 clbake check helper.cl -Werror
    kernel_of 'helper(1)' 'int helper(int);'
    run -0 clbake check k.cl helper.cl -Werror
    [ -z "$output" ]
}

# A translator that notes when it starts and ends.
watched_translator() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\n[ "$1" != --version ] || exit\necho 1 >>log; sleep %s; echo -1 >>log\nexec %s "$@"\n' "$1" \
        "$(PATH=$BUILD/helpers:$PATH command -v "llvm-spirv-${LLVM:-15}")" >translator
    chmod +x translator
    export CLBAKE_LLVM_SPIRV=$PWD/translator CLBAKE_CACHE=off
}

most_at_once() {
    awk '{ now += $1; if (now > most) most = now } END { print most }' log && rm log
}

@test "under make -j, tools run only on the slots that make can spare" {
    [ "$(nproc)" -ge 2 ] || skip "needs two processors"
    three_kernels
    watched_translator 0.5
    printf '%s\n' 'both: other kernels' 'other: ; until [ -e done ]; do sleep 0.1; done' \
        'kernels: ; +clbake build k.cl --target spirv -o k.clb; touch done' >Makefile
    run -0 make -s -j2 both
    [ -z "$output" ] # make would say so if a slot were lost
    [ "$(most_at_once)" = 1 ]
    make -s -j2 kernels
    [ "$(most_at_once)" = 2 ]
}

@test "a long build shows progress on a terminal, and nowhere else" {
    three_kernels
    watched_translator 1.1
    run -0 script -qec 'clbake check k.cl --target spirv' /dev/null
    [[ $output =~ clbake:\ [0-9]+\ of\ [0-9]+\ jobs ]]
    kernel_of 1
    run -0 clbake check k.cl --target spirv
    [ -z "$output" ]
}

@test "a command that is killed takes its tools, their children and its files with it" {
    kernel_of 1
    printf '#!/bin/sh\nsleep 60 &\necho $! >started\nwait\n' >slow && chmod +x slow
    CLBAKE_SPIRV_VAL=$PWD/slow CLBAKE_LLVM_SPIRV=$PWD/slow clbake compile k.cl -o k.spv 3>&- &
    while [ ! -s started ]; do sleep 0.05; done
    kill -KILL $!
    for _ in {1..100}; do
        grep -qs '^State:.[RS]' "/proc/$(cat started)/status" || [ -n "$(ls -A "$TMPDIR")" ] || return 0
        sleep 0.05
    done
    return 1
}
