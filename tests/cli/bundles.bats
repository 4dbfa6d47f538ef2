load helpers

@test "a native image loads on its own driver, and others fall back" {
    needs pocl3 pocl7 intel
    kernel_of 5
    local driver
    for driver in pocl3 pocl7 intel; do
        on $driver clbake build k.cl --target native -o $driver.clb
        run -0 on $driver clbake load $driver.clb
        says "native image"
    done
    run -1 on pocl7 clbake load intel.clb
    says "made for another device or driver version" "--target spirv"
    clbake build k.cl -o portable.clb
    clbake merge portable.clb pocl3.clb intel.clb intel.clb -o all.clb
    [ "$(images_of all.clb .kind)" = 'spirv|spir|ptx|native|native' ]
    [ "$(on intel clbake load --json all.clb | jq -r .image)" = native ]
    [ "$(on pocl7 clbake load --json all.clb | jq -r .image)" = spirv ]
}

@test "on PoCL, a native image's first launch compiles nothing" {
    needs pocl3 pocl7
    kernel_of 5
    local driver count
    for driver in pocl3 pocl7; do
        on $driver clbake build k.cl --target native -o k.clb
        POCL_CACHE_DIR=$PWD/$driver on $driver clbake load k.clb
        find $driver -name '*.so' | sort >unpacked
        for count in 3 1024 1031 100003; do
            [[ $(POCL_CACHE_DIR=$PWD/$driver on $driver run-kernel k.clb k $count) == 5*5 ]]
        done
        find $driver -name '*.so' | sort | cmp - unpacked
    done
}

@test "a driver that takes no portable image gets a native one without the source, or none" {
    needs rusticl
    kernel_of 'secret_formula(2)' 'int secret_formula(int x) { return x * 21; }'
    clbake build k.cl -o portable.clb
    run -1 on rusticl clbake load portable.clb
    says "--target native"
    run on rusticl clbake build k.cl --target native -o k.clb
    if [ "$status" != 0 ]; then
        says "contains the source text"
        [ ! -e k.clb ]
        on rusticl clbake build k.cl --target native,source -o k.clb
    else
        run -1 grep -a 'return x' k.clb
    fi
    [ "$(on rusticl run-kernel k.clb k 1)" = 42 ]
}

@test "merge refuses another source, header or option" {
    echo '#define N 1' >n.h
    kernel_of N '#include "n.h"'
    clbake build k.cl --target spirv -o a.clb
    sed -i 's/$/\r/' k.cl n.h
    clbake build k.cl --target ptx -o windows.clb
    clbake merge a.clb windows.clb -o both.clb
    clbake build k.cl --target ptx -cl-mad-enable -o option.clb
    echo '#define N 2' >n.h
    clbake build k.cl --target ptx -o header.clb
    echo >>k.cl
    clbake build k.cl --target ptx -o source.clb
    local other
    for other in option header source; do
        run -1 clbake merge a.clb $other.clb -o merged.clb
        says "cannot be merged"
    done
    [ ! -e merged.clb ]
}

@test "the source target carries its headers, macros and files" {
    needs pocl3
    mkdir inc
    printf '#pragma once\n#include "deep.h"\ntypedef struct { int v; } box;\nint far(void);\n' >inc/once.h
    printf '\xef\xbb\xbf#ifndef DEEP\n#define DEEP 100\n#endif' >inc/deep.h
    echo '#define HALF 1000' >inc/half.h
    echo '#define HALF 2000' >inc/no_half.h
    kernel_of 'DEEP + GIVEN + HALF + far() + __LINE__' '#include <once.h> // why' '#include "inc/once.h"' \
        '#ifdef cl_khr_fp16' '#include <half.h>' '#else' '#include <no_half.h>' '#endif'
    printf '#include <once.h>\nint far(void) { return 30; }\n' >far.cl
    clbake build k.cl far.cl -I inc -D 'GIVEN=(1 + 1)' --target source -o k.clb
    rm -r inc ./*.cl
    [ "$(on pocl3 run-kernel k.clb k 1)" = 2140 ]
}

@test "the cache serves the second start, and survives edits, damage, a crowd and a move" {
    needs intel
    echo '#define N 1' >n.h
    kernel_of N '#include "n.h"'
    clbake build k.cl --target spirv -o k.clb
    for _ in {1..32}; do on intel run-kernel k.clb k 1 & done >results
    wait
    [ "$(sort results | uniq -c | tr -d ' ')" = 321 ]
    mv k.clb moved.clb
    [ "$(on intel clbake load --json moved.clb | jq .cached)" = true ]
    [ "$(clbake cache --json | jq .entries)" = 1 ]
    truncate -s -100 "$CLBAKE_CACHE"/*.clbake
    [ "$(on intel run-kernel moved.clb k 1)" = 1 ]
    echo '#define N 2' >n.h
    clbake build k.cl --target spirv -o moved.clb
    [ "$(on intel run-kernel moved.clb k 1)" = 2 ]
    clbake cache clear
    [ -z "$(find "$CLBAKE_CACHE" -type f)" ]
}

@test "a moved executable finds its cache entry" {
    needs intel
    on intel vadd 10 1
    cp "$BUILD/vadd" elsewhere
    CLBAKE_LOG=1 run -0 on intel ./elsewhere 10 1
    says "spirv: taken, from the cache" PASS
}

@test "a context of two different devices gets one program" {
    needs pocl3
    cat >two.c <<'END'
#include <clbake.h>
int main(void)
{
    cl_platform_id platform;
    cl_device_id devices[2];
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL);
    cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(clbake_build(context, &(clbake_bundle){.path = "k.clb"}, NULL, NULL), "k", NULL);
    int total = 0;
    for (int i = 0, result = 0; i < 2; i++, total += result) {
        cl_command_queue queue = clCreateCommandQueueWithProperties(context, devices[i], NULL, NULL);
        cl_mem out = clCreateBuffer(context, 0, sizeof result, NULL, NULL);
        clSetKernelArg(kernel, 0, sizeof out, &out);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
        clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL);
    }
    return total;
}
END
    kernel_of 21
    clbake build k.cl -o k.clb
    link_program two two.c -lOpenCL
    POCL_DEVICES='basic pthread' run -42 on pocl3 ./two
}

@test "a bundle of format version 1 opens whole" {
    needs oclgrind
    local old=$ROOT/tests/fixtures/version-1.clb
    [ "$(images_of "$old" .kind)" = 'spirv|spirv|spir|spir|ptx|spirv|spirv|spir|spir|ptx' ]
    [ "$(on oclgrind run-kernel "$old" fill 3 double)" = '0 2 4' ]
    clbake embed "$old" -o old_cl
    link_program old.o -c old_cl.c
    grep -q 'cl_float3 gain;' old_cl.h
    clbake merge "$old" "$old" -o new.clb
    local same='.bundles[0] | del(.version, .bytes)'
    [ "$(clbake inspect --json new.clb | jq "$same")" = "$(clbake inspect --json "$old" | jq "$same")" ]
    [ "$(images_of new.clb 'select(.kind == "ptx").architecture')" = 'sm_50|sm_50' ]
}

@test "a bundle of format version 2 opens whole, with its fast forms" {
    needs pocl3
    local old=$ROOT/tests/fixtures/version-2.clb
    [ "$(images_of "$old" .kind)" = 'spirv|spir|ptx' ]
    CLBAKE_FORMS=1 CLBAKE_LOG=1 run on pocl3 run-kernel "$old" sums 5
    says "fast form 1" "0 3 6 9 12"
    clbake merge "$old" "$old" -o new.clb
    local same='.bundles[0] | del(.version, .bytes)'
    [ "$(clbake inspect --json new.clb | jq "$same")" = "$(clbake inspect --json "$old" | jq "$same")" ]
}

@test "signatures hold what clGetKernelArgInfo answers" {
    cat >k.cl <<'END'
typedef float real;
struct box { int v; };
kernel void k(global const real *restrict a, volatile local unsigned int *b, constant struct box *c, const uchar4 d,
              write_only image2d_t e, sampler_t f, unsigned g, global int h[]) {}
END
    clbake build k.cl --target spirv -o k.clb
    run -0 jq -r '[.bundles[0].kernels[0].args[] | [.type_name] + .qualifiers | join(" ")] | join("|")' \
        <(clbake inspect --json k.clb)
    [ "$output" = 'real* const restrict|uint* volatile|struct box* const|uchar4|image2d_t|sampler_t|uint|int*' ]
}

@test "damaged bundles are refused by every command" {
    needs_any
    kernel_of 1
    clbake build k.cl -o k.clb
    head -c -10 k.clb >short.clb
    { head -c -10 k.clb && echo 123456789; } >flipped.clb
    local command
    for command in inspect 'embed -o x' 'merge k.clb -o x'; do
        # shellcheck disable=SC2086
        run -1 clbake $command flipped.clb
        says "ptx image is damaged"
    done
    run -1 on_any clbake load short.clb
    says truncated
    run -1 clbake inspect k.cl
    says "not a clbake bundle"
    [ ! -e x ]
}

@test "devices lists numbers and image kinds" {
    needs pocl7
    run -0 on pocl7 clbake devices
    says 0:0 "takes native, spirv, source"
    run -1 on none clbake devices
    says "no OpenCL driver"
}

@test "PoCL is given only the kernels of a native image that are launched" {
    needs pocl3 pocl7
    printf 'kernel void k%d(global int *out) { out[get_global_id(0)] = %d; }\n' 1 1 2 2 3 3 4 4 >k.cl
    local driver
    for driver in pocl3 pocl7; do
        on $driver clbake build k.cl --target native -o k.clb
        [ "$(POCL_CACHE_DIR=$PWD/$driver on $driver run-kernel k.clb k3 2)" = '3 3' ]
        [ "$(find $driver -name '*.so' -printf '%f\n' | sort -u)" = k3.so ]
        run -0 on $driver clbake load k.clb
        says "native image, 4 kernels"
    done
}
