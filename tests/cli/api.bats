load helpers

@test "the code in the API's page runs, and prints what it says" {
    needs pocl3
    block docs/api.md demo.cl >kernels && mv kernels demo.cl
    block docs/api.md line.h >header && mv header line.h
    block docs/api.md more >rest
    { echo '#include "line.h"' && block docs/api.md main.c | sed '/rest of this page/r rest'; } >program.c
    clbake build demo.cl -o demo.clb
    clbake embed demo.clb -o demo_cl
    link_program demo program.c demo_cl.c
    ASAN_OPTIONS=detect_leaks=0 run -0 on pocl3 ./demo
    [ "$output" = "$(sed -n 's|.*// prints ||p' program.c)" ]
    [ "${#lines[@]}" = 6 ]
}

@test "the conjugate-gradient example equals serial C, with no OpenCL call of its own" {
    needs pocl3
    run -0 on pocl3 cg 37
    says "step   0: residual" "step  10: residual" PASS
    run ! grep -E '\bcl[A-Z][A-Za-z]*\(' "$ROOT/host/cg/main.c"
    run -0 ldd "$BUILD/cg"
    [[ $output != *OpenCL* ]]
}
