#!/usr/bin/env bash
# Installs what is missing, after saying what that is.
#   setup.sh GROUP...        build, test, lint, suites, drivers, remote, bare, windows, bench, llvm19
#   setup.sh --verify DIR    installs nothing: names the build's missing packages, and links fetched tools into DIR
set -euo pipefail
LLVM=${LLVM:-15}
DEPS=${DEPS:-.deps}

check_llvm() {
    [ "$1" = 15 ] || [ "$1" = 19 ] || { echo "clbake does not support LLVM $1: build with LLVM=15 or LLVM=19." >&2 && exit 1; }
}
check_llvm "$LLVM"

debian_packages() {
    case $1 in
    build)
        echo gcc g++ libc6-dev xxd "clang-$LLVM" "llvm-$LLVM" "llvm-$LLVM-dev" "libclang-$LLVM-dev" spirv-tools \
            zlib1g-dev libzstd-dev opencl-c-headers libxxhash-dev libcjson-dev pocl-opencl-icd ocl-icd-libopencl1
        [ -e /usr/lib/clc/nvptx64--nvidiacl.bc ] || echo libclc-15
        [ "$LLVM" != 15 ] || echo llvm-spirv-15 rocm-device-libs
        echo "lld-$LLVM" libigc1 libigdfcl1 patchelf
        ;;
    test) echo python3-pyopencl bats jq libamd-comgr-dev clangd libcmocka-dev ocl-icd-opencl-dev oclgrind mesa-opencl-icd cmake ninja-build pkgconf patch ;;
    lint) echo clang-format-15 clang-tidy-15 shellcheck groff-base flake8 mypy ;;
    drivers) echo gcc libc6-dev opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd oclgrind ;;
    remote) echo iproute2 ;;
    bare) echo debootstrap ;;
    suites) echo ffmpeg clblast-tests darktable hashcat python3-pyopencl libegl1 ;;
    windows) echo gcc-mingw-w64-x86-64-win32 wine wine64 ;;
    bench) echo libclblast-dev python3-pyopencl ;;
    llvm19) echo clang-19 llvm-19 llvm-19-dev libclang-19-dev ;;
    *) echo "setup: unknown group $1" >&2 && exit 2 ;;
    esac
}

# FOLDER:PACKAGE[,PACKAGE], from conda-forge.
conda_packages() {
    case $1 in
    build)
        echo pocl:pocl-cpu=7.1 intel:intel-opencl-rt cuda:cuda-nvvm-tools,cuda-nvcc-tools
        [ "$LLVM" != 19 ] || echo rocm:rocm-device-libs=6.4.3
        ;;
    drivers) echo pocl:pocl-cpu=7.1 intel:intel-opencl-rt ;;
    remote) echo remote:pocl-remote=6.0 ;; # 7.1 hangs while it lists devices
    test) echo loaders/nvidia:cuda-opencl ;; # it has no layers; a folder down, so that it is not taken for a driver
    lint) echo actionlint:actionlint ;;
    esac
}

# Packages that are only unpacked: PACKAGE:PATTERN[:PATTERN].
unpacked_packages() {
    # Installing this one would add a driver to the machine.
    [ "$1" != build ] || command -v ocloc >/dev/null || echo 'intel-opencl-icd:*/ocloc:*/libocloc.so:*/copyright'
    [ "$1" != suites ] ||
        echo 'piglit:*/cl/*:*/bin/cl-*:*/libpiglitutil.so*:*/libpiglitutil_cl.so*' 'darktable:*/kernels/*' \
            'python3-pyfai:*/resources/openCL/*' 'python3-silx:*/resources/opencl/*'
}

verify() {
    local root=${LLVM_ROOT:-/usr/lib/llvm-$LLVM} missing=() file
    mkdir -p "$1"
    local fetched=(cuda/bin/ptxas cuda/nvvm/libdevice/libdevice.10.bc "pocl/bin/llvm-spirv-$LLVM" intel-opencl-icd/usr/bin/ocloc)
    [ "$LLVM" != 19 ] || fetched+=(rocm/lib/amdgcn/bitcode/{opencl,ocml,ockl}.bc)
    for file in "${fetched[@]}"; do
        [ ! -e "$DEPS/$file" ] || ln -sf "$(realpath "$DEPS/$file")" "$1/${file##*/}"
    done
    if [ -x "$root/bin/llvm-config" ]; then
        local found
        found=$("$root/bin/llvm-config" --version)
        check_llvm "${found%%.*}"
        [ "${found%%.*}" = "$LLVM" ] || { echo "$root holds LLVM $found: build with LLVM=${found%%.*}." >&2 && exit 1; }
    fi
    has_header() { ${CC:-cc} -E -include "$1" -DCL_TARGET_OPENCL_VERSION=300 -x c /dev/null >/dev/null 2>&1; }
    [ -x "$root/bin/clang" ] || missing+=("clang-$LLVM")
    [ -x "$root/bin/llvm-link" ] || missing+=("llvm-$LLVM")
    [ -e "$root/include/llvm-c/Core.h" ] || missing+=("llvm-$LLVM-dev")
    [ -e "$root/include/clang-c/Index.h" ] || missing+=("libclang-$LLVM-dev")
    if command -v "${CC:-cc}" >/dev/null; then
        ${CC:-cc} -E -include vector -x c++ /dev/null >/dev/null 2>&1 || missing+=(g++)
        has_header CL/cl.h || missing+=(opencl-c-headers)
        has_header zlib.h || missing+=(zlib1g-dev)
        [ "$LLVM" = 15 ] || has_header zstd.h || missing+=(libzstd-dev)
        has_header xxhash.h || missing+=(libxxhash-dev)
        has_header cjson/cJSON.h || missing+=(libcjson-dev)
    else
        missing+=(gcc)
    fi
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "The build needs these Debian packages: ${missing[*]}. \`make setup\` installs them." >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

if [ "${1:-}" = --verify ]; then
    verify "$2"
    exit
fi

set -f
conda=$(command -v micromamba mamba conda | head -n 1 || true)
debian=() fetched=() unpacked=()
for group in "$@"; do
    packages=$(debian_packages "$group")
    for package in $packages; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || debian+=("$package")
    done
    for entry in $(conda_packages "$group"); do
        [ -e "$DEPS/${entry%%:*}/complete" ] || fetched+=("$entry")
    done
    for entry in $(unpacked_packages "$group"); do
        [ -e "$DEPS/${entry%%:*}/complete" ] || unpacked+=("$entry")
    done
done
if [ -z "$conda" ] && [ ${#fetched[@]} -gt 0 ]; then
    echo "setup: no micromamba, mamba or conda, so these are left out: ${fetched[*]#*:}"
    echo "setup: Debian's PoCL takes no SPIR-V, so programs will run their SPIR image"
    fetched=()
fi
[ ${#debian[@]} -eq 0 ] || echo "setup: will install from Debian: ${debian[*]}"
[ ${#fetched[@]} -eq 0 ] || echo "setup: will fetch from conda-forge into $DEPS: ${fetched[*]#*:}"
[ ${#unpacked[@]} -eq 0 ] || echo "setup: will unpack into $DEPS from Debian's: ${unpacked[*]%%:*}"
[ $((${#debian[@]} + ${#fetched[@]} + ${#unpacked[@]})) -gt 0 ] || echo "setup: nothing to install"

if [ $((${#debian[@]} + ${#unpacked[@]})) -gt 0 ]; then
    command -v apt-get >/dev/null || { echo "setup: this is not Debian; install the like of those by hand" >&2 && exit 1; }
    as_root apt-get update -qq
fi
[ ${#debian[@]} -eq 0 ] ||
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${debian[@]}"
for entry in "${fetched[@]}"; do
    folder=$(realpath -m "$DEPS/${entry%%:*}")
    IFS=, read -ra names <<<"${entry#*:}"
    rm -rf "$folder"
    "$conda" create -q -y -p "$folder" --override-channels -c conda-forge "${names[@]}"
    touch "$folder/complete"
done
for entry in "${unpacked[@]}"; do
    IFS=: read -ra patterns <<<"${entry#*:}"
    folder=$DEPS/${entry%%:*}
    rm -rf "$folder" && mkdir -p "$folder"
    (cd "$folder" && apt-get download -qq "${entry%%:*}" 2>&1 | sed '/unsandboxed/d')
    archive=$(find "$folder" -maxdepth 1 -name '*.deb')
    dpkg-deb --fsys-tarfile "$archive" | tar -x -C "$folder" --wildcards "${patterns[@]}"
    # shellcheck disable=SC2016
    [ ! -e "$folder/usr/bin/ocloc" ] || patchelf --set-rpath '$ORIGIN/../lib/x86_64-linux-gnu' "$folder/usr/bin/ocloc"
    rm "$archive" && touch "$folder/complete"
done
