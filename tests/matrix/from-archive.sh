#!/usr/bin/env bash
# The matrix, with examples that the archive builds. It needs no LLVM, and nothing else of the build.
#   from-archive.sh ARCHIVE [TARGET...]
set -euo pipefail
here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work"/{clbake,examples}
tar -C "$work/clbake" -xzf "$1" --strip-components=1
shift
ln -s "$(realpath "$here/../..")" "$work/checkout" # Make cannot take a path with a space
MAKEFLAGS='' CLBAKE_CACHE=off make -s -j"$(nproc)" -C "$work/examples" -f ../checkout/tests/matrix/Makefile PREFIX=../clbake
# Windows programs need the runtime's source, so they come from the build.
mkdir -p "${BUILD:-build}/wine"
ln -s "$(realpath -m "${BUILD:-build}")"/{windows,wine} "$work/examples"
BUILD=$work/examples "$here/run.sh" "$@"
