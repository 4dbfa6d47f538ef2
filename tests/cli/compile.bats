load helpers

@test "output is valid, of the lowest version, and the same from any folder" {
    mkdir -p one/inc two/deeper/inc
    kernel_of 'sizeof __FILE__ + header_file() + printf("%s", __FILE__)' '#include <h.h>' '// a secret comment'
    echo 'static int header_file(void) { return printf("%s", __FILE__); }' | tee one/inc/h.h >two/deeper/inc/h.h
    cp k.cl one && cp k.cl two/deeper
    (cd one && clbake build k.cl -I inc -o ../one.clb --save-spirv ../one.spv)
    clbake build "$PWD/two/deeper/k.cl" -I "$PWD/two/deeper/inc" -o two.clb
    cmp one.clb two.clb
    run -1 grep -a -e secret -e "$PWD" -e deeper two.clb
    spirv-val --target-env spv1.0 one.spv
}

@test "-g keeps the lines and no absolute path, and the module still loads" {
    needs intel
    kernel_of '(uchar)7'
    clbake build -g "$PWD/k.cl" -o k.clb --save-spirv k.spv
    spirv-dis k.spv | grep -q OpLine
    run -1 grep -a -e "$PWD" -e '"/usr' k.spv
    [ "$(on intel run-kernel k.clb k 1)" = 7 ]
}

@test "each language version and each standard option is taken" {
    needs_any
    kernel_of __OPENCL_C_VERSION__
    local version
    for version in 1.1 1.2 2.0 3.0 3.1; do
        clbake build k.cl "-cl-std=CL$version" -o k.clb
        [ "$(on_any run-kernel k.clb k 1)" = "${version/./}0" ]
    done
    clbake build k.cl -cl-single-precision-constant -cl-denorms-are-zero -cl-opt-disable -cl-strict-aliasing \
        -cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only -cl-kernel-arg-info \
        -cl-uniform-work-group-size -cl-no-subgroup-ifp -w -Werror -o k.clb
    [ "$(on_any run-kernel k.clb k 1)" = 120 ]
}

@test "math options reach the source, the PTX and the driver" {
    echo 'kernel void k(global float *x) { x[0] = x[1] / x[2] + sqrt(x[3]); }' >k.cl
    clbake compile k.cl --target ptx -o usual.ptx
    clbake compile k.cl --target ptx -cl-fp32-correctly-rounded-divide-sqrt -o exact.ptx
    clbake compile k.cl --target ptx -cl-denorms-are-zero -o flush.ptx
    grep -q div.full.f32 usual.ptx
    [ "$(grep -c -e div.rn.f32 -e sqrt.rn.f32 exact.ptx)" = 2 ]
    grep -q div.full.ftz flush.ptx
    kernel_of __FAST_RELAXED_MATH__
    clbake build k.cl -cl-fast-relaxed-math --target spirv -o k.clb
    [ "$(images_of k.clb .options)" = -cl-fast-relaxed-math ]
}

@test "several files link, with a shared inline helper and shared constants" {
    needs_any
    printf 'inline int twice(int x) { return 2 * x; }\nconstant int base = 10;\nint far(int);\n' >shared.h
    kernel_of 'twice(base) + far(own())' '#include "shared.h"' 'static int own(void) { return 1; }'
    printf '#include "shared.h"\nstatic int own(void) { return 100; }\nint far(int x) { return twice(x) + own() + base; }\n' >far.cl
    clbake build k.cl far.cl -o k.clb
    [ "$(on_any run-kernel k.clb k 1)" = 132 ]
    echo 'int far(int x) { return x; }' >again.cl
    run -1 clbake build k.cl far.cl again.cl -o bad.clb
    says "again.cl:1:1: error: 'far' is defined in more than one file"
    echo 'float far(float x) { return x; }' >other.cl
    run -1 clbake build k.cl other.cl -o bad.clb
    says "'far' is called with other types"
}

@test "users' text stays text, in options, names and dependency files" {
    needs_any
    # shellcheck disable=SC2016
    local header='a b#$(touch hit).h'
    echo '#define FROM_HEADER 1' >"$header"
    kernel_of 'FROM_HEADER + sizeof(TEXT)' "#include \"$header\""
    mv k.cl ./-k.cl
    # shellcheck disable=SC2016
    clbake build -D 'TEXT="$(touch hit) `x`"' -MD -o 'out dir/k.clb' -- -k.cl
    [ "$(on_any run-kernel 'out dir/k.clb' k 1)" = 18 ]
    printf 'include out\\ dir/k.d\nout\\ dir/k.clb:\n\t@echo stale\n' >Makefile
    make -q
    touch -d '+1 hour' "$header"
    [ "$(make -s 2>/dev/null)" = stale ]
    [ ! -e hit ]
}

@test "a failure leaves the old output and no other file" {
    kernel_of 1
    clbake build k.cl -o k.clb
    cp k.clb old
    kernel_of nothing
    run -1 clbake build k.cl -MD -o k.clb
    cmp k.clb old
    kernel_of 2
    run -1 clbake build k.cl -MF fine.d -o /proc/k.clb
    [ "$(find . "$TMPDIR" -mindepth 1 | LC_ALL=C sort | paste -sd ' ')" = './k.cl ./k.clb ./old' ]
    clbake compile k.cl -o /dev/stdout | spirv-val -
    clbake compile k.cl -o - | spirv-val -
    [ ! -e ./- ]
}

@test "an interrupt stops the tools and leaves nothing" {
    kernel_of 1
    printf '#!/bin/sh\necho $$ >started\nexec sleep 60\n' >slow && chmod +x slow
    CLBAKE_LLVM_SPIRV=$PWD/slow clbake compile k.cl -o k.spv &
    while [ ! -s started ]; do sleep 0.05; done
    kill -TERM $!
    wait $! || [ $? = 143 ]
    run ! kill -0 "$(cat started)"
    [ -z "$(ls -A "$TMPDIR")" ]
    [ ! -e k.spv ]
}

@test "a crash underneath is called one, with the command to repeat it" {
    kernel_of 1
    printf '#!/bin/sh\nkill -SEGV $$\n' >crashing && chmod +x crashing
    CLBAKE_LLVM_SPIRV=$PWD/crashing run -1 clbake compile k.cl -o k.spv
    says "crashing crashed (Segmentation fault)" "$PWD/crashing --spirv-max-version" "CLBAKE_KEEP=clbake-files clbake compile k.cl -o k.spv"
    CLBAKE_KEEP=kept clbake compile k.cl -o k.spv
    ls kept/*input
}

@test "a missing tool's error names its package" {
    kernel_of 1
    PATH=$BUILD run -1 clbake compile k.cl -o k.spv
    says "install Debian's clang-"
}

@test "it serves as the conformance suite's offline compiler" {
    needs intel
    kernel_of 'sizeof(size_t) + N' '#ifndef cl_khr_fp16' '#error' '#endif'
    printf '# info\nCL_DEVICE_ADDRESS_BITS=32\nCL_DEVICE_EXTENSIONS="cl_khr_fp16"\nCL_DEVICE_IL_VERSION="SPIR-V_1.0"\n' >info
    printf 'CL_DEVICE_VERSION="OpenCL 2.1 x"\nCL_DEVICE_IMAGE_SUPPORT=0\nCL_DEVICE_NAME="x"\n' >>info
    clbake --mode=spir-v --source=k.cl --output k.spv --cl-device-info info -- -D N=1
    spirv-dis k.spv | grep -q Physical32
    on intel clbake devices --save intel.info
    on intel clbake --source k.cl --output=k.bin --cl-device-info=intel.info --mode binary -- -DN=1 -cl-std=CL3.1
    [ "$(head -c 4 k.bin | tail -c 3)" = ELF ]
    run -2 clbake --mode=spir-v --source=k.cl
}

@test "names in Japanese work, but for a kernel's own" {
    needs_any
    kernel_of '倍(out[0] + 2)' 'constant int 表[] = {1, 2, 3};' '__attribute__((noinline)) int 倍(int 値) { return 表[値] * 2; }'
    clbake build k.cl --target spirv,spir,ptx -o k.clb
    [ "$(on_any run-kernel k.clb k 1)" = 6 ]
    echo 'kernel void 計算(void) {}' >k.cl
    run -1 clbake check k.cl
    says "k.cl:1:1: error: the name of kernel '計算' is not ASCII"
}

@test "a choice between vectors needs no more than SPIR-V 1.0" {
    needs intel
    kernel_of 'pick(out[0]).y' 'int4 pick(int x) { return x ? (int4)(x, 2, 3, 4) : (int4)(5, 6, 7, x); }'
    clbake build k.cl --target spirv -o k.clb
    [ "$(images_of k.clb .format)" = 'SPIR-V 1.0' ]
    [ "$(on intel run-kernel k.clb k 1)" = 6 ]
}

@test "-E shows the source as the target's devices see it, without clang's header" {
    kernel_of 'N + VALUE' '#ifdef cl_khr_fp16' '#define VALUE 16' '#else' '#define VALUE 32' '#endif'
    run -0 clbake compile -E k.cl -D N=5
    says '= 5 + 32;' '"k.cl"'
    [ "${#lines[@]}" -lt 6 ]
    clbake compile -E k.cl -D N=5 --require cl_khr_fp16 -o expanded.cl
    grep -q '5 + 16' expanded.cl
    clbake check expanded.cl
    echo '#include "missing.h"' >k.cl
    run -1 clbake compile -E k.cl -o no.cl
    says "k.cl:1:10" missing.h
    [ ! -e no.cl ]
}

@test "Oclgrind quotes the right line of a source image" {
    needs oclgrind
    printf '#define ONE 1\n#define TWO 2\n' >h.h
    printf '%s\n' '#include "h.h" /* a comment *'\\ '/' 'kernel void k(global int *out) {' '    out[0] = ONE;' \
        '    out[N] = TWO; // past the end' '}' >k.cl
    clbake build k.cl -D N=100 -w --target source -o k.clb
    run on oclgrind run-kernel k.clb k 1
    says 'At line 5 ' 'of k.cl' 'out[N] = TWO; // past the end'
}

@test "disassemble shows each kind, one kernel alone, and the code in an executable" {
    needs_ptxas
    kernel_of 123456 'kernel void other(global int *out) { out[0] = 654321; }'
    clbake build k.cl --target spirv,spir,ptx,sm_80,source -o k.clb
    local kind
    for kind in 'spirv OpEntryPoint' 'spir spir_kernel' 'ptx .entry'; do
        run -0 clbake disassemble k.clb --target "${kind% *}"
        says "${kind#* }" 123456 654321
        run -0 clbake disassemble k.clb --target "${kind% *}" --kernel other
        [[ $output == *654321* && $output != *123456* ]]
    done
    clbake disassemble k.clb --target source | grep -q 'kernel void other'
    CLBAKE_NVDISASM=off run -1 clbake disassemble k.clb --target sm_80
    says cuda-nvdisasm
    run -1 clbake disassemble k.clb --kernel missing
    says "has no code for kernel 'missing'"
    clbake disassemble "$BUILD/reduce" --target ptx | grep -q bar.sync
}

@test "SPIR-V tells the driver that work-groups may be uneven, or that they are not" {
    needs pocl7 intel
    kernel_of 7
    clbake build k.cl -cl-std=CL3.0 -cl-uniform-work-group-size --target spirv -o k.clb
    [ "$(images_of k.clb .options)" = '-cl-std=CL2.0 -cl-uniform-work-group-size' ]
    [ "$(on pocl7 run-kernel k.clb k 1) $(on intel run-kernel k.clb k 1)" = '7 7' ]
    clbake build k.cl -cl-std=CL2.0 --target spirv -o k.clb
    [ "$(images_of k.clb .options)" = -cl-std=CL2.0 ]
    [ "$(on pocl7 run-kernel k.clb k 1) $(on intel run-kernel k.clb k 1)" = '7 7' ]
}

@test "a kernel with a calling convention that clbake does not know is an error, not an empty image" {
    kernel_of 1
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nclang-$0 "$@" | llvm-dis-$0 | sed s/spir_kernel/coldcc/ | llvm-as-$0\n' | sed "s/\$0/${LLVM:-15}/g" >other
    chmod +x other
    CLBAKE_CLANG=$PWD/other run -1 clbake build k.cl --target spirv -o k.clb
    says "k.cl:1:1: error: 'k' is a kernel with calling convention 9"
}
