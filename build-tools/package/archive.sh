#!/usr/bin/env bash
# Packs what install.sh installs, with every tool that the command runs and every library but glibc that those load.
#   archive.sh FILE.tar.gz
set -euo pipefail
name=$(basename "$1" .tar.gz)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
top=$stage/$name
helpers=$top/lib/clbake/helpers notices=$top/share/doc/clbake/licences
llvm=${LLVM_ROOT:-/usr/lib/llvm-$LLVM} fetched=$(realpath -m "$DEPS")

die() {
    echo "archive: $1" >&2
    exit 1
}

# Adds the licence of the package that a file came from, and names both in the index.
credit() {
    local file package folder record
    file=$(realpath "$1")
    if [[ $file != "$fetched"/* ]]; then
        package=$({ dpkg-query -S "$file" || dpkg-query -S "${file#/usr}"; } 2>/dev/null | sed 's/[:,].*//; q') ||
            die "$file is of no package, so its licence is not known"
        install -D -m 644 "/usr/share/doc/$package/copyright" "$notices/$package/copyright"
        echo "${1##*/}: Debian's $package $(dpkg-query -W -f '${Version}\n' "$package" | head -n 1)"
        return
    fi
    folder=${file#"$fetched"/} && folder=$fetched/${folder%%/*}
    if [ -d "$folder/conda-meta" ]; then
        record=$(grep -lF "\"${file#"$folder"/}\"" "$folder"/conda-meta/*.json | head -n 1)
        package=$(basename "$record" .json)
        cp -rT "$(jq -r .extracted_package_dir "$record")/info/licenses" "$notices/$package" ||
            die "conda's cache has lost the licence of $package: remove $folder, and run make setup"
        echo "${1##*/}: conda-forge's $package"
    else
        install -D -m 644 -t "$notices/${folder##*/}" "$folder"/usr/share/doc/*/copyright
        echo "${1##*/}: Debian's ${folder##*/}"
    fi
} >>"$notices/INDEX"

libraries_of() {
    local listing
    listing=$(ldd "$1")
    [[ $listing != *"not found"* ]] || die "$1 lacks a library: $listing"
    sed -En '/^\s(lib(c|m|dl|rt|pthread|resolv|util)\.so|\/)/d; s/.* => (.*) \(0x.*/\1/p' <<<"$listing"
}

# add_library FILE FOLDER
# shellcheck disable=SC2016
add_library() {
    [ ! -e "$2/${1##*/}" ] || return 0
    install -D -m 644 -t "$2" "$1"
    patchelf --set-rpath '$ORIGIN' "$2/${1##*/}"
    credit "$1"
}

# Makes COPY load ORIGINAL's libraries from the archive. conda's are kept apart, since they have Debian's names.
relocate() {
    local original copy=$2 folder=$top/lib/clbake/lib libraries library
    original=$(realpath "$1")
    [[ $original != "$fetched"/pocl/* ]] || folder=$folder/conda
    libraries=$(libraries_of "$original")
    [ -n "$libraries" ] || return 0
    while read -r library; do add_library "$library" "$folder"; done <<<"$libraries"
    patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to "${copy%/*}" "$folder")" "$copy"
}

# Looks where the command does, and then in the given folder.
locate() {
    local found
    found=$(PATH=$BUILD/helpers:$PATH && command -v "$1") || found=$BUILD/helpers/$1
    [ -e "$found" ] || found=${2:-}/$1
    [ -e "$found" ] || die "cannot find $1; make setup installs it"
    echo "$found"
}

DESTDIR=$stage PREFIX=/$name "$(dirname "$0")/install.sh" >/dev/null
rm -f "$helpers"/{ptxas,libdevice.10.bc} # NVIDIA's terms are not ours to pass on
mkdir -p "$notices"
for own in "$top/lib/clbake/clbake" "$helpers"/clbake-*; do
    strip "$own"
    [[ $own == *.so ]] || relocate "$own" "$own" # those are loaded into other programs, and need only glibc
done

for tool in {clang,llvm-spirv,ld.lld,llvm-objdump}-"$LLVM" spirv-{val,opt,dis} xxd ocloc; do
    original=$(locate "$tool")
    install -m 755 "$original" "$helpers/$tool"
    relocate "$original" "$helpers/$tool"
    credit "$original"
done
# ocloc opens its compiler only when it runs.
for compiler in /usr/lib/x86_64-linux-gnu/lib{igc,igdfcl}.so.1; do
    libraries=$(libraries_of "$compiler")
    while read -r library; do add_library "$library" "$top/lib/clbake/lib"; done <<<"$compiler"$'\n'"$libraries"
done
for bitcode in /usr/lib/clc/nvptx64--nvidiacl.bc /usr/lib/x86_64-linux-gnu/amdgcn/bitcode/{opencl,ocml,ockl}.bc; do
    original=$(locate "${bitcode##*/}" "${bitcode%/*}")
    install -m 644 -t "$helpers" "$original"
    credit "$original"
done

# clang and libclang look for their headers in ../lib/clang.
resources=$("$llvm/bin/clang" -print-resource-dir)
mkdir -p "$top/lib/clbake/lib/clang/${resources##*/}"
cp -rL "$resources/include" "$top/lib/clbake/lib/clang/${resources##*/}"
for built_in in "$resources/include/opencl-c-base.h" "$llvm/lib/libLLVMCore.a" /usr/include/{xxhash.h,CL/cl.h}; do
    credit "$built_in"
done
cp -rL /usr/share/common-licenses "$notices" # Debian's notices refer to these
sort -o "$notices/INDEX" "$notices/INDEX"

tar -C "$stage" -czf "$1" --sort=name --owner=0 --group=0 --numeric-owner --mode=a+rX "$name"
glibc=$(find "$top/lib" -type f -exec objdump -p {} + 2>/dev/null | grep -o 'GLIBC_2[0-9.]*' | sort -V | tail -n 1 || true)
echo "$1 needs glibc ${glibc#GLIBC_} or later"
