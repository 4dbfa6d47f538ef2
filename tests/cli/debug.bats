load helpers

# The manual's kernels, in a project that launches each on four items.
write_project() {
    manual_block faulty.cl | install -m 644 /dev/stdin faulty.cl
    cat >app.c <<'END'
#include "faulty_cl.h"
int main(void)
{
    clbake_error err = {0};
    clbake_device *device = clbake_open(NULL, &err);
    faulty_cl *kernels = faulty_cl_load(device, &err);
    clbake_buffer d_data = clbake_upload(device, (int[4]){0}, sizeof(int[4]), &err);
    faulty_cl_shift(kernels, clbake_range(4), d_data, &err);
    faulty_cl_count(kernels, clbake_range(4), d_data, &err);
    clbake_close(device);
    return err.status != CLBAKE_OK;
}
END
    cat >Makefile <<END
CLBAKE := $BUILD/clbake
CLBAKE_CPPFLAGS := -I$ROOT/host/runtime/include
CLBAKE_LDLIBS := $BUILD/libclbake.a -ldl -pthread -lm
CLBAKE_KERNELS := faulty.cl
app: app.o
include $ROOT/build-tools/clbake.mk
app: \$(CLBAKE_OBJECTS)
app.o: \$(CLBAKE_HEADERS)
END
}

manual_block() {
    awk -v mark="<!-- $1 -->" '$0 == mark { found = 1; next } found && /^```/ { if (inside++) exit; next } inside' "$ROOT/docs/debugging.md"
}

@test "the manual's steps find a planted overrun and a planted race at their lines" {
    needs oclgrind
    ! grep -q fsanitize "$BUILD/settings" || skip "not repeated under sanitizers"
    write_project
    make
    run -1 clbake debug -- ./app
    says "Invalid write" "build the kernels with -g"
    run -1 bash -e <(manual_block debug.sh)
    says "Oclgrind found faults in the kernels of ./app"
    grep -A4 'Invalid write' <<<"$output" | grep -q 'At line 5 (column 21) of faulty.cl'
    grep -A5 'data race' <<<"$output" | grep -q 'At line 12 (column 14) of faulty.cl'

    sed -i 's/data\[i + 1\]/data[i]/; s/total\[0\] += 1/atomic_inc(total)/' faulty.cl
    run -0 bash -e <(manual_block debug.sh)
}

@test "a fault in a header is found at the header's line, in optimised code too" {
    needs oclgrind
    mkdir inc
    printf 'void put(global int *o, size_t i)\n{\n    o[i] = 1;\n}\n' >inc/put.h
    printf '#include <put.h>\nkernel void k(global int *o) { put(o, get_global_id(0) + 1); }\n' >k.cl
    clbake build -g -I inc k.cl -o k.clb
    CLBAKE_DEVICE=absent run -1 clbake debug -- run-kernel k.clb k 4
    says "At line 3 (column 10) of put.h"
}

@test "debug ends as its program does, and needs one" {
    needs oclgrind
    run -7 clbake debug -- sh -c 'exit 7'
    run -2 clbake debug ./app
    says "after --"
    CLBAKE_OCLGRIND=off run -1 clbake debug -- true
    says "Debian's oclgrind"
}

@test "PTX and cubins carry lines with -g, and only then" {
    needs_ptxas
    kernel_of 7 '' ''
    clbake compile k.cl -g --target ptx -o k.ptx
    grep -q '\.file.*"[./]*k.cl"' k.ptx
    grep -B1 st.global k.ptx | grep -qP '\.loc\t1 3 '
    run -1 grep 'target.*debug' k.ptx
    clbake compile k.cl -g --target sm_90 -o k.cubin
    grep -aq '\.debug_line' k.cubin
    clbake compile k.cl --target ptx -o k.ptx
    run -1 grep '\.loc' k.ptx
}
