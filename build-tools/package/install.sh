#!/usr/bin/env bash
# Installs under $DESTDIR$PREFIX, or with --remove takes it all away. No installed file names the prefix.
set -euo pipefail
top=${DESTDIR:-}$PREFIX
here=$(dirname "$0")

if [ "${1:-}" = --remove ]; then
    rm -rf "$top"/{lib/clbake,lib/cmake/clbake,share/clbake}
    rm -f "$top"/{bin/clbake,include/clbake.h,lib/libclbake.{a,so,so.1},lib/pkgconfig/clbake.pc,share/man/man1/clbake.1}
    rm -f "$top/lib/libclbake-layer.so"
    rm -rf "$top"/lib/python3*/*-packages/clbake
    rm -f "$top/share/bash-completion/completions/clbake"
    exit
fi

put() {
    install -D -m "$1" -t "$top/$2" "${@:3}"
}
put_with_version() {
    sed "s/@VERSION@/$VERSION/" "$here/$2" | install -D -m 644 /dev/stdin "$top/$1/$2"
}
put 755 lib/clbake "$BUILD/clbake"
put 755 lib/clbake/helpers "$BUILD"/helpers/clbake-*
put 644 lib/clbake/helpers "$BUILD"/helpers/*.bc
[ ! -e "$BUILD/helpers/ptxas" ] || put 755 lib/clbake/helpers "$BUILD/helpers/ptxas"
put 644 lib "$BUILD"/libclbake.{a,so.1}
put 644 include "$here/../../host/runtime/include/clbake.h"
put 644 share/clbake "$here/../clbake.mk"
# The module finds the library three folders up, so either place serves.
python=$(python3 -c 'import site; print(*site.getsitepackages(), sep="\n")' 2>/dev/null |
    awk -v start="$PREFIX/lib/python3" 'index($0, start) == 1 && !found++' || true)
python=${python:-$PREFIX/lib/python3/dist-packages}
put 644 "${python#"$PREFIX"/}/clbake" "$here"/../../host/python/clbake/{*.py,py.typed}
install -D -m 644 "$here/completion.bash" "$top/share/bash-completion/completions/clbake"
put 644 lib/cmake/clbake "$here/clbake-config.cmake"
put_with_version lib/cmake/clbake clbake-config-version.cmake
put_with_version lib/pkgconfig clbake.pc
put_with_version share/man/man1 clbake.1
mkdir -p "$top/bin"
ln -sf ../lib/clbake/clbake "$top/bin/clbake"
ln -sf clbake/helpers/clbake-layer.so "$top/lib/libclbake-layer.so"
ln -sf libclbake.so.1 "$top/lib/libclbake.so"
echo "installed clbake $VERSION under $top"
[ ! -e "$BUILD/helpers/llvm-spirv-$LLVM" ] ||
    echo "The fetched llvm-spirv-$LLVM cannot be copied: have one on the PATH, or name it in CLBAKE_LLVM_SPIRV."
