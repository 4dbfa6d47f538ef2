#!/usr/bin/env bats
# record, bake and run: what is a hit, what the program sees, and how the commands treat it.
load helpers

# Records layer-client with these arguments on a driver, and bakes it for that driver into k.pack.
baked_on() {
    local driver=$1
    shift
    needs "$driver"
    on "$driver" clbake record -o k.rec -- layer-client "$@" >recorded
    clbake bake k.rec --target "${TARGETS:-$("$DRIVER" --image "$driver")}" -o k.pack
}

served_on() {
    on "$1" clbake run --pack k.pack --strict --report -- layer-client "${@:2}"
}

# The scenario must print the same with no layer, while it is recorded, and when it is served.
cannot_tell() {
    baked_on "$@"
    on "$1" layer-client "${@:2}" >alone
    served_on "$@" >served
    diff alone recorded
    diff alone served
}

@test "programs cannot tell: queries, callbacks, reference counts and signatures" {
    cannot_tell intel queries
    grep -q 'real\* in' alone || grep -q 'float\* in' alone
    rm -r k.rec
    cannot_tell pocl7 queries
}

@test "programs cannot tell: binaries, and several devices, alike and unlike" {
    cannot_tell intel binaries
    rm -r k.rec
    POCL_DEVICES='cpu cpu basic' cannot_tell pocl7 devices
    grep -q '^3 devices' served
}

@test "programs cannot tell: compiling, libraries and linking; another link goes to the driver" {
    cannot_tell intel linking
    grep -q '^120 120' served
    LINK_OTHERWISE=1 run -1 served_on intel linking
    says '2 hits' '1 miss'
    [ "$(grep -c '^120 120' <<<"$output")" = 3 ]
}

@test "fast forms are taken only where buffers are apart, with the same results, errors and events" {
    cannot_tell intel launches
    CLBAKE_LOG=1 served_on intel launches 2>log >/dev/null
    diff - <(sed -n 's/^-- //p; s/.*: \(fast\|plain\) form.*/  \1/p' log) <<'END'
an argument missing
  plain
parts apart
  fast
a group that does not divide
a clone
  fast
parts that overlap
  plain
apart again
  fast
host memory that overlaps
  plain
apart once more
  fast
shared virtual memory
  plain
END
}

@test "threads, processes and runs add to one recording, which is private" {
    needs intel
    kernel_of VALUE
    umask 0
    on intel clbake record -o k.rec -- sh -c 'layer-client threads & layer-client build k.cl -DVALUE=7; wait'
    run -0 on intel clbake record -o k.rec -- layer-client build k.cl -DVALUE=7 -DVALUE=8
    says 'k.rec now has 4'
    [ -z "$(find k.rec -perm /077)" ]
    clbake bake k.rec --target spirv -o k.pack
    run -0 served_on intel threads
    says '12 hits'
    run -1 clbake record -o . -- true
    says 'is not a recording'
}

@test "a hit needs the same text, options and headers; a header may be absent" {
    mkdir 'first' 'second one'
    echo '#include "inner.h"' >'second one/outer.h'
    printf '\xEF\xBB\xBF// \xE6\x97\xA5\xE6\x9C\xAC\r\n#define INNER 10\r\n' >'second one/inner.h'
    kernel_of 'INNER + VALUE' '# /* */ include <outer.h>'
    options="-I first -I \"second one\" -DVALUE=1"
    baked_on intel build k.cl "$options"
    misses_with() {
        run -1 served_on intel build k.cl "${3:-$options}"
        says "$1" "$2" '0 hits'
    }
    misses_with '12 12' 'these options' "${options%1}2"
    echo '#define INNER 30' >first/outer.h
    misses_with '31 31' 'first/outer.h is not as it was recorded'
    rm first/outer.h
    echo '#define INNER 20' >'second one/inner.h'
    misses_with '21 21' 'inner.h is not as it was recorded'
    # Baking needs no header either.
    rm -r first 'second one'
    clbake bake k.rec --target spirv -o k.pack
    run -0 served_on intel build k.cl "$options"
    says '11 11' '1 hit'
    echo >>k.cl
    run -0 served_on intel build k.cl "$options"
    says 'refused: -11' '0 hits' '0 misses'
}

@test "headers whose names are spelled by macros are recorded, or else read when baking; both are checked" {
    mkdir lib
    echo '#define ONE 1' >lib/one.h
    echo '#define TWO 20' >two_int.h
    kernel_of 'ONE + TWO' '#define TEXT(x) #x' '#define NAME(x) TEXT(x)' '#include NAME(FOLDER/one.h)' \
        '#define JOIN(a, b) a##b' '#include NAME(JOIN(two_, int).h)'
    needs intel
    on intel clbake record -o k.rec -- layer-client build k.cl "-DFOLDER=$PWD/lib"
    echo '#define ONE 2' >lib/one.h
    clbake bake k.rec --target spirv -o k.pack
    run -1 served_on intel build k.cl "-DFOLDER=$PWD/lib"
    says '22 22'
    rm lib/one.h
    run -0 served_on intel build k.cl "-DFOLDER=$PWD/lib"
    says '21 21'
    echo '#define ONE 1' >lib/one.h
    echo '#define TWO 30' >two_int.h
    run -1 served_on intel build k.cl "-DFOLDER=$PWD/lib"
    says '31 31'
}

@test "the program sees its driver's macros, and is not served to a driver whose macros are unknown" {
    needs intel pocl7
    {
        echo 'constant int facts[8] = {__OPENCL_VERSION__, __OPENCL_C_VERSION__, __clang_major__, 0'
        for name in __SPIR__ __x86_64__ cl_intel_subgroups POCL_DEVICE_ADDRESS_BITS cl_khr_fp16 FP_FAST_FMAF sin M_PI; do
            printf '#ifdef %s\n + %d\n#endif\n' "$name" $((1 << bit++))
        done
        printf '%s\n' '#define INDIRECT __AVX2__' '#if INDIRECT' ', 1' '#endif' '};'
    } >facts
    kernel_of 'facts[get_global_id(0)]' "$(cat facts)"
    cannot_tell intel build k.cl ''
    mv served intel
    run -1 served_on pocl7 build k.cl ''
    says 'record it on this one too'
    cannot_tell pocl7 build k.cl ''
    run ! cmp served intel
    served_on intel build k.cl '' | diff - intel
}

@test "a program that tests only standard features is served to devices that were not recorded" {
    needs pocl7
    kernel_of 'sizeof(real)' '#ifdef cl_khr_fp64' '#define real double' '#else' '#define real float' '#endif'
    baked_on intel build k.cl ''
    run -0 served_on pocl7 build k.cl ''
    says '8 8' '1 hit'
}

@test "quotes in -D mean what they meant to the driver" {
    kernel_of 'sizeof(VALUE)'
    cannot_tell intel build k.cl '-DVALUE="1 + 2"' '-DVALUE=\"four\"'
}

@test "a pack holds no source unless asked, not even in a warning; the log is kept otherwise" {
    kernel_of 'secret_formula(2)' 'static int secret_formula(int x) { x == 31337; return x; }'
    needs intel
    SHOW_LOG=1 on intel clbake record -o k.rec -- layer-client build k.cl '' >alone
    grep -q 'x == 31337' alone
    on intel clbake bake k.rec --target native,spirv,spir,ptx -o k.pack
    run ! grep -a -e 'x == 31337' -e 'kernel void' k.pack
    SHOW_LOG=1 CLBAKE_IMAGE=native run -0 served_on intel build k.cl ''
    says 'warning: equality comparison result unused' '2 2'
    clbake bake k.rec --target spirv,source -o k.pack
    SHOW_LOG=1 served_on intel build k.cl '' | diff - alone
}

@test "what clbake cannot build, or the driver refused, is named and left to the driver" {
    needs intel
    kernel_of VALUE '#if VALUE == 2' 'kernel void special(global int *p) { *p = intel_sub_group_shuffle(*p, 0); }' '#endif'
    on intel clbake record -o k.rec -- layer-client build k.cl -DVALUE=1 -DVALUE=2 -DVALUE=wrong
    run -0 clbake bake k.rec --target spirv -o k.pack
    says 'special' 'is left to the driver' 'program.cl:2' 'its driver refused it' 'baked 1 of 3'
    run -0 on intel clbake run --pack k.pack --report -- layer-client build k.cl -DVALUE=1 -DVALUE=2 -DVALUE=wrong
    says '1 1' '2 2' 'refused: -11' '1 hit' '1 miss'
}

@test "a damaged pack, or an image that the driver refuses, goes to the driver" {
    kernel_of 5
    baked_on intel build k.cl ''
    cp k.pack sound.pack
    for at in 8 40 $(($(stat -c %s k.pack) - 20)); do
        cp sound.pack k.pack
        printf 'damage' | dd of=k.pack bs=1 seek=$at conv=notrunc status=none
        run -0 on intel clbake run --pack k.pack --report -- layer-client build k.cl ''
        says '5 5' '0 hits' '1 miss'
        run -1 clbake inspect k.pack
    done
    head -c 100 sound.pack >k.pack
    run -1 clbake run --pack k.pack --strict -- touch ran
    says 'is damaged'
    [ ! -e ran ]
    clbake bake k.rec --target ptx -o k.pack
    run -1 served_on intel build k.cl ''
    says '5 5' 'no image'
    echo damage >>"$(echo k.rec/*)"
    run -1 clbake bake k.rec -o new.pack
    says 'is damaged'
    [ ! -e new.pack ]
}

@test "a shipped program needs only two variables, and reads the stored pack" {
    needs intel
    run -0 on intel env OPENCL_LAYERS="$BUILD/libclbake-layer.so" CLBAKE_PACK="$ROOT/tests/fixtures/version-1.pack" \
        CLBAKE_LOG=1 layer-client binaries
    says 'clbake: hit: program' '3 3'
    run -0 clbake inspect --json "$ROOT/tests/fixtures/version-1.pack"
    [ "$(jq -r '.programs[-1] | .device, .bundles[0].kernels[0].name' <<<"$output" | paste -sd '|')" = '|k' ]
}

@test "it works under a loader that has no layers, also when that is opened by dlopen" {
    baked_on intel binaries
    loader=$DEPS/loaders/nvidia/targets/x86_64-linux/lib
    [ -d "$loader" ] || lacking "NVIDIA's loader is not installed (make setup test)"
    export LD_LIBRARY_PATH=$loader OCL_ICD_VENDORS=$DEPS/intel/etc/OpenCL/vendors/
    run -0 clbake run --pack k.pack --strict --report -- layer-client binaries
    says '1 hit' '3 3'
    kernel_of 1
    clbake build k.cl --target source -o k.clb
    run -0 clbake record -o opened.rec -- clbake load k.clb
    says 'recorded 1 build'
    run -1 clbake run --pack k.pack --strict -- env LD_LIBRARY_PATH="$loader" layer-client binaries
    says 'never loaded the layer'
}

@test "exit status, signals and standard input pass through" {
    pack=$ROOT/tests/fixtures/version-1.pack
    for wrapper in "record -o k.rec" "run --pack pack"; do
        ln -sf "$pack" pack
        read -ra words <<<"$wrapper"
        run -7 clbake "${words[@]}" -- sh -c 'exit 7'
        run -127 clbake "${words[@]}" -- ./absent
        [ "$(echo text | clbake "${words[@]}" -- cat)" = text ]
        [ "$(clbake "${words[@]}" -- grep '^Sig[BI]' /proc/self/status)" = "$(grep '^Sig[BI]' /proc/self/status)" ]
        # shellcheck disable=SC2016
        run -0 perl -e 'system @ARGV; print "signal ", $? & 127' clbake "${words[@]}" -- sh -c 'kill -USR1 $$'
        says 'signal 10'
        rm -f ready
        clbake "${words[@]}" -- sh -c 'trap "exit 42" TERM; touch ready; while sleep 0.05; do :; done' 3>&- &
        until [ -e ready ]; do sleep 0.05; done
        kill $!
        ended=0
        wait $! || ended=$?
        [ $ended = 42 ]
    done
    [ -z "$(ls "$TMPDIR")" ]
}

@test "wrong usage of record, bake and run" {
    run -2 clbake record -- true
    run -2 clbake record -o k.rec
    run -2 clbake run -- true
    run -2 clbake run --pack k.pack --quick -- true
    run -1 clbake run --pack absent.pack -- true
    run -2 clbake bake k.rec
    run -1 clbake bake absent.rec -o k.pack
    mkdir empty.rec
    run -1 clbake bake empty.rec -o k.pack
    says 'holds no build'
}
