load helpers

@test "every error in every file is shown with its place and a caret" {
    printf 'kernel void a(global int *x) {\n  x[0] = missing;\n  x[1] = 1\n}\n' >a.cl
    printf 'kernel void b(global int *x) { x[0] = other; }\n' >b.cl
    run -1 clbake check a.cl b.cl
    says "a.cl:2:10: error: use of undeclared identifier 'missing'" "a.cl:3:11: error" "b.cl:1:39: error" "         ^"
    [ "$(grep -c "identifier 'missing'" <<<"$output")" = 1 ]
    [ "$(ls)" = $'a.cl\nb.cl' ]
}

@test "a clean file says nothing, and needs no driver" {
    run -0 on none clbake check "$ROOT"/kernels/*.cl
    [ -z "$output" ]
}

@test "undefined functions and variables are named at the line that uses them" {
    kernel_of 'plain(1) + indirect()' 'int plain(int);' 'int __attribute__((overloadable)) over(float);' \
        'extern constant int table[];' 'int indirect(void) { return over(1.0f) + table[0]; }'
    run -1 clbake check k.cl
    says "k.cl:5:58: error: function 'plain' is declared but never defined" "k.cl:4:29: error: function 'over'" \
        "error: variable 'table'"
}

@test "a function from another listed file is defined, and an unused declaration is harmless" {
    kernel_of 'helper(1)' 'int helper(int), unused(void);'
    echo 'int helper(int x) { return x; } kernel void other(void) {}' >helper.cl
    echo 'kernel void k(void) {}' >unrelated.cl
    clbake check k.cl helper.cl unrelated.cl
}

@test "recursion is an error, direct or not" {
    kernel_of 'even(out[0])' 'int odd(int);' 'int even(int n) { return n ? odd(n - 1) : 1; }' \
        'int odd(int n) { return n ? even(n - 1) : 0; }'
    run -1 clbake check k.cl
    says "k.cl:3:29: error: this call makes 'even' recursive"
}

@test "too much local memory for a profile is an error" {
    echo 'kernel void big(global int *x) { local int t[10000]; t[x[0]] = 1; x[1] = t[2]; }' >k.cl
    clbake check k.cl
    run -1 clbake check k.cl --profile "$ROOT/tests/fixtures/small.profile"
    says "k.cl:1:13: error: kernel 'big' declares 40000 bytes of local memory, and Small GPU has 32768"
}

@test "a multibyte comment that swallows the next line is an error, in a header too" {
    local ending
    for ending in '\x95\x5c\n' '\x83\x5c\r\n' '\xb3\x5c  \n'; do
        printf "constant int x = 1; // \\x8e\\x8e$ending%s\n" '#define LOST' >h.h
        kernel_of x '#include "h.h"'
        run -1 clbake build k.cl -o k.clb
        says "h.h:1:21: error" Shift-JIS
        [ ! -e k.clb ]
    done
}

@test "BOM, CRLF and Japanese comments change nothing" {
    kernel_of 'N + __LINE__' '#define N 3' '// comment'
    clbake compile k.cl -o clean.spv
    mkdir '日本語 folder'
    { printf '\xef\xbb\xbf' && sed 's/comment/表示 ソ/; s/$/\r/' k.cl; } >'日本語 folder/k.cl'
    clbake compile '日本語 folder/k.cl' -o windows.spv
    sed 's/comment/\x95\x5c\x8e\xa6/' k.cl >sjis.cl
    clbake compile sjis.cl -o sjis.spv
    cmp clean.spv windows.spv
    cmp clean.spv sjis.spv
    iconv -t UTF-16 k.cl >wide.cl
    run -1 clbake check wide.cl
    says UTF-16
}

@test "--json gives each diagnostic once, whatever the file is called" {
    local name=$'a "b\\\xff.cl'
    printf 'kernel void k(global int *x) { x[0] = 1 / 0; x[1] = no; }\n' >"$name"
    run -1 --separate-stderr clbake check --json "$name"
    [ "$(jq -c '[.ok, (.diagnostics[] | [.severity, .line, .column])] | sort' <<<"$output")" = '[false,["error",1,53],["warning",1,41]]' ]
    [ "$(jq -r '.diagnostics[0].file' <<<"$output")" = $'a "b\\\xef\xbf\xbd.cl' ]
}

@test "-Werror and -w work in every command" {
    kernel_of '1 / 0'
    run -0 clbake check k.cl
    says warning
    run -0 clbake compile k.cl -w -o k.spv
    [ -z "$output" ]
    run -1 clbake check k.cl -Werror
    run -1 clbake compile k.cl -Werror --target ptx -o k.ptx
}

@test "wrong usage is status 2, and a bad input is status 1" {
    kernel_of 1
    local words
    for words in '' frobnicate check 'check k.cl -cl-fast' 'check k.cl -D' 'check k.cl -cl-std=CL9' 'compile k.cl' \
        'build k.cl --target elf -o x' 'compile k.cl --target spirv,ptx -o x' 'build k.cl --variant none -o x' \
        'compile k.cl -o k.cl' 'merge a.clb -o x' 'embed a.clb' 'cache empty' 'check k.cl --require speed'; do
        # shellcheck disable=SC2086
        run -2 clbake $words
        says "clbake: error:"
    done
    run -1 clbake check missing.cl
    says "cannot read missing.cl"
    run -1 clbake check .
    truncate -s 65M huge.cl
    run -1 clbake check huge.cl
    says "the limit is 64 MiB"
    run -0 clbake build --help
    says --variant
}

@test "clang's warning options are taken, for every target" {
    echo 'kernel void k(global int *x) { int unused; x[0] = 1 / 0; }' >k.cl
    run -0 clbake check k.cl -Wunused-variable -Wno-division-by-zero
    says "unused variable"
    [[ $output != *"by zero"* ]]
    run -1 clbake check k.cl -Werror=unused-variable --target ptx
    clbake check k.cl -Werror -Wno-error=division-by-zero
    run -2 clbake check k.cl -Wp,-MD,file
}

@test "clangd shows what check shows, from a database whose other entries are kept" {
    command -v clangd >/dev/null || lacking "clangd is not installed"
    mkdir 'my headers' && echo '#define FOUR 4' >'my headers/h.h'
    kernel_of 'FOUR + N + __OPENCL_VERSION__ + work_group_any(1) + missing' '#include "h.h"'
    echo '[{"directory": "/", "file": "app.c", "command": "cc app.c"}]' >compile_commands.json
    clbake compile-commands k.cl -o compile_commands.json
    clbake compile-commands k.cl -I 'my headers' -D N=1 -cl-std=CL2.0 -o compile_commands.json
    [ "$(jq -r '.[].file' compile_commands.json | paste -sd ' ')" = "app.c $(realpath k.cl)" ]
    run clangd --check=k.cl --check-lines=1
    says "Line 2: use of undeclared identifier 'missing'" " 1 errors"
    echo '{' >compile_commands.json
    run -1 clbake compile-commands k.cl -o compile_commands.json
    [ "$(cat compile_commands.json)" = '{' ]
}

@test "bash completes commands, options and targets" {
    complete_line() {
        # shellcheck disable=SC2016
        bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _clbake clbake; echo "${COMPREPLY[*]}"' \
            "$ROOT/build-tools/package/completion.bash" clbake "$@"
    }
    [ "$(complete_line ch)" = check ]
    [ "$(complete_line build k.cl --va)" = --variant ]
    [ "$(complete_line build k.cl --target ptx,spi)" = 'ptx,spirv ptx,spir' ]
    [ -z "$(complete_line embed --va)" ]
}

@test "check fails where a later stage of build would" {
    kernel_of 1
    printf '#!/bin/sh\necho invalid >&2\nexit 1\n' >refusing && chmod +x refusing
    CLBAKE_SPIRV_VAL=$PWD/refusing run -1 clbake check k.cl
    says "rejected the module"
    needs_ptxas
    echo 'kernel void k(void) { __asm__ volatile("no.such.instruction;"); }' >k.cl
    run -1 clbake check k.cl --target sm_80
    says "ptxas cannot assemble"
}
