# Values that are known only at run time: --constant, -D at load, and many variants.
load helpers

# Writes app.c around these statements, which set `program`. It runs kernel k over 24 zeroed ints and prints them.
app_of() {
    cat >app.c <<END
#include "k_cl.h"
#include <stdio.h>
int main(void)
{
    clbake_error err = {0};
    clbake_device *device = clbake_open(NULL, &err);
    clbake_load_info info = {0};
    clbake_load_options options = {.info = &info};
    $*
    cl_int values[24] = {0};
    clbake_buffer d_values = clbake_upload(device, values, sizeof values, &err);
    k_cl_k(program, clbake_range(1), d_values, &err);
    clbake_download(d_values, values, &err);
    clbake_close(device);
    for (int i = 0; i < 24 && values[i]; i++)
        printf("%x ", values[i]);
    return err.status ? puts(err.message), 1 : !printf("%s%s\n", info.image, info.cached ? " cached" : "");
}
END
    clbake embed k.clb -o k_cl
    link_program app app.c k_cl.c
}

every_type() {
    cat >k.cl <<'END'
__attribute__((noinline)) int helper(int x) { return x ? I : UI; }
kernel void k(global int *o)
{
    int all[] = {C, UC, S, US, helper(1), helper(o[0]), L >> 32, L, UL >> 32, UL, as_int(F), as_int2(D).y, as_int2(D).x};
    for (int i = 0; i < 13; i++)
        o[i] = all[i];
}
kernel void other(global int *o) { o[0] = I + 1; }
END
    clbake build k.cl --constant C:char=-128 --constant UC:uchar=255 --constant S:short=-2 --constant US:ushort=0xfffe \
        --constant I:int=-2147483648 --constant UI:uint=4294967295 --constant L:long=-9223372036854775807 \
        --constant UL:ulong=0xfedcba9876543210 --constant F:float=0.1f --constant D:double=-0.1 "$@" -o k.clb
}

DEFAULTS='ffffff80 ff fffffffe fffe 80000000 ffffffff 80000000 1 fedcba98 76543210 3dcccccd bfb99999 9999999a'
OTHERS='7f 1 8 9 fffffff6 b ffffffff fffffff4 d e 7fc00000 3fd55555 55555555'
SET_OTHERS='k_cl_constants c = {127, 1, 8, 9, -10, 11, -12, 0xd0000000e, __builtin_nanf(""), 1.0 / 3};'

@test "each type of constant has its default, or the value given at load, in each portable kind" {
    needs pocl3 pocl7 intel
    every_type --target spirv,spir,ptx,source
    local way
    app_of 'k_cl *program = k_cl_load_constants(device, k_cl_default_constants(), &options, &err);'
    mv app defaults
    app_of "$SET_OTHERS k_cl *program = k_cl_load_constants(device, c, &options, &err);"
    for way in pocl3:spir pocl3:source pocl7:spirv intel:spir intel:spirv; do
        export CLBAKE_IMAGE=${way#*:}
        [ "$(on "${way%:*}" ./defaults)" = "$DEFAULTS $CLBAKE_IMAGE" ]
        [ "$(on "${way%:*}" ./app)" = "$OTHERS $CLBAKE_IMAGE" ]
    done
    # Now from the cache, which must tell the values apart.
    CLBAKE_LOG=1 run -0 on intel ./app
    says "$OTHERS" "from the cache"
    CLBAKE_LOG=1 run -0 on intel ./defaults
    says "$DEFAULTS" "from the cache"
}

@test "the whole program gets the values too" {
    needs pocl3 pocl7
    every_type
    app_of "$SET_OTHERS k_cl *program = k_cl_load_constants(device, c, &options, &err); k_cl_handle(program);"
    [[ $(on pocl3 ./app) == "$OTHERS "* && $(on pocl7 ./app) == "$OTHERS "* ]]
}

@test "machine code has the defaults, and gives way to a portable image for other values" {
    needs intel
    clbake() { on intel "$BUILD/clbake" "$@"; }
    every_type --target native,spirv --device intel
    app_of 'k_cl *program = k_cl_load_constants(device, k_cl_default_constants(), &options, &err);'
    [ "$(on intel ./app)" = "$DEFAULTS native" ]
    app_of "$SET_OTHERS k_cl *program = k_cl_load_constants(device, c, &options, &err);"
    [ "$(on intel ./app)" = "$OTHERS spirv" ]
    CLBAKE_IMAGE=native run -1 on intel ./app
    says "it has the constants' defaults compiled in"
}

# With both operands constant, ptxas folds the whole division, so the code is the same only if the quotient is right.
@test "in PTX a constant is a literal, and a division by one is a multiplication that gives the same" {
    needs_ptxas
    local type values a b at=0 open=() fixed=()
    for type in 'int 1 -1 7 -7 64 1000 2147483647 -2147483647' 'uint 1 2 7 64 1000 2147483648 2147483649 4294967295'; do
        read -r type values <<<"$type"
        local names=()
        for a in $values; do
            names+=("N$((at++))")
            open+=(--constant "${names[-1]}:$type=$a") fixed+=("-D${names[-1]}=(($type)$a)")
        done
        for a in "${names[@]}"; do for b in "${names[@]}"; do
            echo "o[$((at++))] = (uint)($a / $b); o[$((at++))] = (uint)($a % $b);"
        done; done >>body
    done
    echo "kernel void k(volatile global uint *o) { $(cat body) }" >k.cl
    CLBAKE_FORMS=off clbake build k.cl "${open[@]}" --target ptx -o k.clb
    clbake disassemble k.clb | sed 1d >open.ptx
    run -1 grep -E '\s(div|rem)\.' open.ptx
    PATH=$BUILD/helpers:$PATH ptxas -arch=sm_80 open.ptx -o open.cubin
    clbake compile k.cl "${fixed[@]}" --target sm_80 -o fixed.cubin
    cmp <(readelf -x .text.k open.cubin 2>/dev/null) <(readelf -x .text.k fixed.cubin 2>/dev/null)
    [ "$(readelf -x .text.k open.cubin 2>/dev/null | wc -l)" -gt 200 ]
}

@test "a use that needs the value before load is an error at its line" {
    local use
    for use in $'#if N > 1\n#endif' 'constant int x = N;' 'void f(void) { int a[N]; }' 'enum { E = N };' \
        'void f(int x) { switch (x) { case N: break; } }' '#define N 3' '#undef N' \
        'kernel __attribute__((reqd_work_group_size(N, 1, 1))) void g(void) {}'; do
        kernel_of 1 '' "$use"
        run -1 clbake build k.cl --constant N:int=4 -w -o k.clb
        [[ $output =~ k.cl:2:[0-9]+:\ error && $output != *"$TMPDIR"* ]] || { echo "$use" && return 1; }
        [[ $use != '#if'* ]] || says "N is a --constant"
    done
}

@test "a wrong --constant is wrong usage, and a wrong name or type at load is an error" {
    needs_any
    kernel_of N
    local wrong
    for wrong in N N:int N:int= 1N:int=1 N:int4=1 N:char=128 N:char=-129 N:uint=-1 N:int=1.5 N:float=1e39 N:double=1x \
        N:ulong=18446744073709551616 'N:int=1 --constant N:int=2' 'N:int=1 -DN=2'; do
        # shellcheck disable=SC2086
        run -2 clbake check k.cl --constant $wrong
    done
    clbake build k.cl --constant N:int=1 -o k.clb
    for wrong in "M\", \"int|no constant 'M'. It has: N" 'N", "float|has the type int, not float'; do
        app_of "options.constants = &(clbake_constant){\"${wrong%|*}\", &(int){2}}; options.constant_count = 1;" \
            'k_cl *program = k_cl_load_with(device, &options, &err);'
        run -1 on_any ./app
        says "${wrong#*|}"
    done
}

@test "-D at load takes the source image, replaces a macro from the build, and is cached" {
    needs intel
    echo 'kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(global int *o) { o[0] = A; o[1] = B; }' >k.cl
    clbake build k.cl -w -D A=9 -D A=1 -D B=2 --target spirv,source -o k.clb
    app_of 'options.build_options = "-D B=3"; k_cl *program = k_cl_load_with(device, &options, &err);'
    [ "$(on intel ./app) $(on intel ./app)" = '1 3 source 1 3 source cached' ]
    app_of 'options.build_options = "-DB=4"; k_cl *program = k_cl_load_with(device, &options, &err);'
    [ "$(on intel ./app)" = '1 4 source' ]
    # The macro could bring in a barrier, so what was proved no longer holds.
    kernel_of B
    clbake build k.cl -D B=2 --target source -o k.clb
    app_of 'options.build_options = "-DB=get_local_size(0)"; k_cl *program = k_cl_load_with(device, &options, &err);' \
        'k_cl_k(program, clbake_range(8), clbake_alloc(device, 32, &err), &err);'
    run -1 on intel ./app
    says "-D was given at load"
}

@test "inspect and clbake_inspect tell the options and the constants" {
    kernel_of 'N * SCALE + sizeof TEXT'
    clbake build k.cl -I . -Wall -D 'TEXT="a b"' --constant N:short=-5 --constant SCALE:float=2.5 --variant plain: \
        --variant fast:-cl-mad-enable -o k.clb
    run -0 clbake inspect k.clb
    says 'variant fast: "-DTEXT=\"a b\"" -cl-mad-enable' 'constant N:short=-5' 'constant SCALE:float=2.5'
    cat >app.c <<'END'
#include <clbake.h>
#include <stdio.h>
int main(void)
{
    clbake_contents *d = clbake_inspect(&(clbake_bundle){.path = "k.clb"}, NULL);
    printf("%zu %s %s %zu %s %s %d %g", d->variant_count, d->variants[0].name, d->variants[0].options, d->constant_count,
           d->constants[0].name, d->constants[0].type, *(const short *)d->constants[0].value, *(const float *)d->constants[1].value);
    clbake_free_contents(d);
    return clbake_inspect(&(clbake_bundle){.path = "app.c"}, NULL) != NULL;
}
END
    link_program app app.c
    run -0 on none ./app
    [ "$output" = '2 plain "-DTEXT=\"a b\"" 2 N short -5 2.5' ]
    clbake build k.cl -D 'TEXT="a b"' --constant N:short=6 --constant SCALE:float=2.5 --variant plain: \
        --variant fast:-cl-mad-enable -o other.clb
    run -1 clbake merge k.clb other.clb -o both.clb
}

@test "a bundle holds 1,024 variants, and no more" {
    needs_any
    kernel_of 'N % 4'
    local variants=() n
    for n in {1..1024}; do variants+=(--variant "v$n:-DN=$n"); done
    clbake build k.cl "${variants[@]}" --target spir -o k.clb
    [ "$(on_any run-kernel k.clb k 1 v1023)" = 3 ]
    run -2 clbake build k.cl "${variants[@]}" --variant more: -o k.clb
    says "at most 1024 variants"
}

@test "the manual's example prints what it says" {
    needs_any
    extract docs/constants.md blur.cl
    extract docs/constants.md blur.c
    bash -e <(block docs/constants.md blur.sh)
    link_program blur blur.c blur_cl.c
    [ "$(on_any ./blur)" = '3 6 5 ' ]
}
