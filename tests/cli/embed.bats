load helpers

embed_k() {
    clbake build k.cl "$@" -o k.clb
    clbake embed k.clb -o k_cl
}

@test "a wrong argument count or kind does not compile, even without -Werror" {
    echo 'kernel void f(global int *x, local int *t, read_only image2d_t i, int n) {}' >k.cl
    embed_k
    call() {
        printf '#include "k_cl.h"\nvoid g(k_cl *p, clbake_grid r, clbake_buffer b, clbake_local l, clbake_image i, int *host)\n' >use.c
        printf '{ k_cl_f(p, r, %s, NULL); }\n' "$1" >>use.c
        cc -w -fsyntax-only -I "$ROOT/host/runtime/include" use.c
    }
    call 'b, l, i, 1'
    local wrong
    for wrong in 'b, l, i' 'b, l, i, 1, 2' 'host, l, i, 1' 'i, l, b, 1' 'b, 64, i, 1' 'b, l, i, b'; do
        run ! call "$wrong"
    done
}

@test "awkward names compile as C and C++, beside another bundle's" {
    cat >k.cl <<'END'
typedef struct { int class, new; struct { char x; long y; }; } template;
enum colour { RED, BIG = 0x80000000u };
kernel void load(template this, global template *operator, enum colour err, int grid, int N, int n, uint cl_int) {}
kernel void bundle(global void *errno, global float (*rows)[4], global bool *linux) {}
kernel void tune_load(void) {}
kernel void count(global int *値) {}
END
    embed_k --target spirv
    clbake embed k.clb -o 'sub dir/2nd-copy'
    printf '#define N 3\n#include <errno.h>\n#include "k_cl.h"\n#include "sub dir/2nd-copy.h"\n' >use.c
    echo 'int main(void) { return k_cl_BIG == k2nd_copy_RED || k_cl_tune_load(NULL, clbake_range(1), NULL); }' >>use.c
    link_program use use.c k_cl.c 'sub dir/2nd-copy.c'
    ./use
    c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I "$ROOT/host/runtime/include" -x c++ use.c
}

@test "a struct from a shared header is passed as it is, and another layout does not compile" {
    needs_any
    cat >shared.h <<'END'
/* Both sides include this. */
#if !defined(SHARED_H)
#define SHARED_H
struct pair { float a; char b; };
typedef struct { char tag; struct pair pairs[2]; union { int whole; short part; }; WIDE last; } big;
#endif
END
    printf '#pragma once\ntypedef struct { int v; } once;\n' >once.h
    cat >k.cl <<'END'
#include "shared.h"
#include "once.h"
typedef struct { char c; struct pair inner; } own;
kernel void k(struct pair p, big b, once o, own w, global int *out)
{
    *out = p.a + p.b + b.pairs[1].b + b.whole + b.last + o.v + w.inner.a;
}
END
    embed_k -DWIDE=long
    cat >use.c <<'END'
#include "once.h"
#include "shared.h"
#define k_cl_SHARES_once_h
#include "k_cl.h"
int main(void)
{
    static big b;
    b.pairs[1].b = 4, b.whole = 8, b.last = 16;
    struct pair p = {1, 2};
    once o = {32};
    static k_cl_own w;
    w.inner.a = 64;
    int sum = 0;
    clbake_device *device = clbake_open(NULL, NULL);
    clbake_buffer d_sum = clbake_upload(device, &sum, sizeof sum, NULL);
    k_cl_k(k_cl_load(device, NULL), clbake_range(1), p, b, o, w, d_sum, NULL);
    clbake_download(d_sum, &sum, NULL);
    clbake_close(device);
    return sum != 127;
}
END
    link_program use -DWIDE=long use.c k_cl.c
    ASAN_OPTIONS=detect_leaks=0 on_any ./use
    c++ -std=c++11 -Wall -Wextra -Werror -fsyntax-only -I "$ROOT/host/runtime/include" -DWIDE=long -x c++ use.c
    run ! link_program use.o -c -DWIDE=int use.c
    says "on the device, last has 8 bytes at offset 24"
    printf '#include "shared.h"\n#include "k_cl.h"\nk_cl_big copy = {.last = 1};\n' >copy.c
    link_program copy.o -c -DWIDE=int -DCLBAKE_OWN_TYPES copy.c
}

@test "a size is asked for whichever way the kernel comes" {
    needs pocl3
    kernel_of 'get_local_size(0)'
    local target
    for target in spir native source; do
        on pocl3 clbake build k.cl --target $target -o k.clb
        run -1 on pocl3 run-kernel k.clb k 4
        says "may depend on its work-group size" clbake_in_groups
        [ "$(GROUP=2 on pocl3 run-kernel k.clb k 4)" = '2 2 2 2' ]
    done
    run -1 on pocl3 run-kernel "$ROOT/tests/fixtures/version-1-groups.clb" sizes 4
    says "clbake 0.1.0 did not prove more"
    [ "$(GROUP=2 on pocl3 run-kernel "$ROOT/tests/fixtures/version-1-groups.clb" sizes 4)" = '2 2 2 2' ]
}

@test "inspect shows what was proved of each kernel, and why not more" {
    kernel_of 'get_global_size(0)' 'kernel void plain(global int *x) { *x = 1; }' \
        '__attribute__((reqd_work_group_size(8, 2, 1))) kernel void tiled(global int *x)' \
        '{ local int t[16]; t[get_local_id(0)] = 1; barrier(CLK_LOCAL_MEM_FENCE); *x = t[3]; }'
    clbake build k.cl --target spirv -o k.clb
    run -0 clbake inspect k.clb
    says "proved    ignores_group ignores_range writes_only_arguments" "proved    ignores_group writes_only_arguments" \
        "it calls get_global_size" "it calls get_local_id" "group     8 x 2 x 1" "local     64 bytes"
}

@test "variants with different signatures get launchers of their own" {
    echo 'kernel void f(T x) {}' >k.cl
    embed_k --variant single:-DT=float --variant wide:-DT=double
    grep -q 'k_cl_single_f(k_cl_single \*program, clbake_grid grid, cl_float x' k_cl.h
    grep -q 'k_cl_wide_f(k_cl_wide \*program, clbake_grid grid, cl_double x' k_cl.h
    link_program k_cl.o -c k_cl.c
}

@test "a small bundle goes through xxd, and a large one as strings, byte for byte" {
    kernel_of 1
    embed_k
    grep -qF "$(xxd -i <k.clb | sed -n 3p)" k_cl.c
    head -c 1200000 /dev/urandom | base64 | sed 's|^|// ??/ "\\ |' >>k.cl
    embed_k --target source
    [ "$(grep -c '^  0x' k_cl.c)" = 0 ]
    printf '#include "k_cl.h"\n#include <stdio.h>\n' >dump.c
    echo 'int main(void) { return !fwrite(k_cl_bundle.data, k_cl_bundle.size, 1, stdout); }' >>dump.c
    link_program dump dump.c k_cl.c
    ./dump | cmp - k.clb
}

@test "embed does not overwrite a file that it did not write" {
    kernel_of 1
    echo 'int main(void) { return 0; }' >k_cl.c
    run -1 embed_k
    says "was not generated by clbake"
    grep -q main k_cl.c
    [ ! -e k_cl.h ]
}

@test "CLBAKE_PROFILE reports launches and transfers" {
    needs pocl3
    kernel_of 1
    clbake build k.cl -o k.clb
    CLBAKE_PROFILE=1 run -0 on pocl3 run-kernel k.clb k 100
    grep -E '^  k +1 +[0-9]+\.[0-9]+$' <<<"$output"
    grep -E '\(from device\) +1 +[0-9.]+ +400$' <<<"$output"
}

@test "a tuned size is kept in the cache" {
    needs intel
    on intel reduce 1048576
    # Three sides, a form's number and a checksum.
    [ "$(find "$CLBAKE_CACHE" -size 24c | wc -l)" = 1 ]
}
