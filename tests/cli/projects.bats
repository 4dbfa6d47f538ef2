# Other projects, built against a clbake that was installed from the source archive and then moved.
# With FROM_GIT set, it comes from a clone of the last commit instead.
load helpers

setup_file() {
    export PREFIX_DIR=$BATS_FILE_TMPDIR/moved
    # These build a plain clbake of their own, so a sanitized run would only repeat them.
    ! grep -q fsanitize "$BUILD/settings" || return 0
    cd "$BATS_FILE_TMPDIR" || return
    unset MAKEFLAGS MAKELEVEL MFLAGS
    if [ -n "${FROM_GIT:-}" ]; then
        git clone -q "file://$ROOT" clbake-clone
    else
        make -s -C "$ROOT" BUILD="$PWD/archive" dist
        tar -xzf archive/clbake-*.tar.gz
    fi
    env -u BUILD -u DEPS make -s -C clbake-*/ -j2 CFLAGS=-O0 install DESTDIR="$PWD/staged" PREFIX=/opt/clbake
    mv staged/opt/clbake moved
    mv clbake-*/ source
}

installed() {
    [ -d "$PREFIX_DIR" ] || skip "not repeated under sanitizers"
    needs pocl3
    export PKG_CONFIG_PATH=$PREFIX_DIR/lib/pkgconfig CMAKE_PREFIX_PATH=$PREFIX_DIR PATH=$PREFIX_DIR/bin:$PATH
    mv "$BATS_FILE_TMPDIR/source" "$BATS_FILE_TMPDIR/hidden" 2>/dev/null || true
}

@test "the README's program has at most 30 lines, and its Makefile builds it" {
    installed
    extract README.md add.cl
    extract README.md app.c
    extract README.md Makefile
    [ "$(wc -l <app.c)" -le 30 ]
    make -j4 CFLAGS='-std=c11 -Wall -Wextra -Werror'
    make -q CFLAGS='-std=c11 -Wall -Wextra -Werror'
    make check-kernels
    rm -r add.cl clbake-out
    run -0 on pocl3 ./app
    says "all right"
    run -1 on none ./app
    says "no OpenCL driver"
}

@test "the tutorial's steps convert an online program" {
    installed
    extract docs/tutorial.md scale.cl
    extract docs/tutorial.md main.c
    on pocl3 bash -e <(block docs/tutorial.md online) | grep -x '2 4 6 8'
    block docs/tutorial.md change | patch main.c
    on pocl3 bash -e <(block docs/tutorial.md offline) | grep -x '2 4 6 8'
    [ ! -e scale.cl ]
}

@test "Make tracks headers and options, and check-kernels shows every file's errors" {
    installed
    mkdir kernels
    echo '#define N 1' >'kernels/定数 n.h'
    kernel_of N '#include "定数 n.h"' && mv k.cl kernels/first.cl
    kernel_of 2 && mv k.cl kernels/second.cl
    echo 'int main(void) { return 0; }' >app.c
    # shellcheck disable=SC2016
    printf 'CLBAKE_KERNELS = $(wildcard kernels/*.cl)\ninclude %s\napp: app.c $(CLBAKE_OBJECTS)\n' \
        "$PREFIX_DIR/share/clbake/clbake.mk" >Makefile
    make -j4
    touch 'kernels/定数 n.h'
    run -0 make
    says first.cl
    [[ $output != *second.cl* ]]
    run -0 make "CLBAKE_FLAGS_second=-D'A=(1, 2)'"
    says "second.cl"
    make -q "CLBAKE_FLAGS_second=-D'A=(1, 2)'"
    echo oops | tee -a kernels/first.cl >>kernels/second.cl
    run -2 make check-kernels
    says first.cl:3:1 second.cl:2:1
}

@test "Make keeps flags that are added after the include, and rebuilds when clbake is upgraded" {
    installed
    cp -a "$PREFIX_DIR" prefix
    kernel_of 1
    printf '#include "k_cl.h"\n#include <math.h>\nint main(int n, char **v) { return (void)v, (int)cbrt(n * MINE); }\n' >app.c
    # shellcheck disable=SC2016
    printf '%s\n' 'CLBAKE_KERNELS = k.cl' 'include prefix/share/clbake/clbake.mk' 'CPPFLAGS += -DMINE=64.5' 'LDLIBS += -lm' \
        'app: app.c $(CLBAKE_OBJECTS)' >Makefile
    make -n -j2
    [ ! -e clbake-out ]
    make -j2
    run -4 ./app
    make -B CPPFLAGS=-DMINE=8.5 LDLIBS=-lm
    run -2 ./app
    local file
    for file in lib/libclbake.a lib/clbake/helpers/clbake-lower lib/clbake/helpers/spir.bc; do
        make -q
        touch -d '1 year ago' "prefix/$file"
        run -0 make
        says "clbake build" "-o app"
    done
    make compile-commands
    [ "$(jq -r '.[].file' compile_commands.json)" = "$(realpath k.cl)" ]
}

@test "CMake works with Make and Ninja, in a folder with spaces and Japanese" {
    installed
    local generator folder
    for generator in 'Unix Makefiles' Ninja; do
        folder="私の $generator"
        mkdir -p "$folder/kernels" && cd "$folder"
        extract README.md app.c
        extract docs/projects.md CMakeLists.txt
        echo '#define PLUS +' >kernels/plus.h
        { echo '#include "plus.h"' && block README.md add.cl | sed 's/ + / PLUS /'; } >kernels/add.cl
        cmake -S . -B out -G "$generator" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
        cmake --build out -j2
        cmake --build out --target check-kernels
        [ "$(jq -r '.[].file' out/compile_commands.json | grep -c -e '/app.c$' -e '/add.cl$')" = 2 ]
        cp out/app ../right
        run -0 cmake --build out
        [[ $output != *"Building OpenCL"* ]]
        echo '#define PLUS *' >kernels/plus.h
        cmake --build out
        cp out/app ../wrong
        cd .. && rm -r "$folder"
        on pocl3 ./right
        run -1 on pocl3 ./wrong
    done
}

@test "the libraries export only the public names, and uninstall removes everything" {
    installed
    [ "$({ nm -g --defined-only "$PREFIX_DIR/lib/libclbake.a" && nm -D --defined-only "$PREFIX_DIR/lib/libclbake.so"; } |
        awk 'NF == 3 { print substr($3, 1, 7) }' | sort -u)" = clbake_ ]
    cp -a "$PREFIX_DIR" copy
    make -s -C "$ROOT" uninstall PREFIX="$PWD/copy"
    [ -z "$(find copy ! -type d)" ]
}
