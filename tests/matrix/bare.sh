#!/usr/bin/env bash
# Builds and runs the README's program with the archive, as an ordinary user of a Debian that has only a C compiler,
# make, pkg-config, OpenCL's headers and a driver. The driver is Intel's, since Debian's would bring LLVM with it.
#   bare.sh ARCHIVE     debootstrap and chroot need root
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
PATH=$PATH:/usr/sbin:/sbin
system=$DEPS/bare

have_driver intel || finish
if [ "$(id -u)" != 0 ] || ! command -v debootstrap >/dev/null || ! unshare --mount true; then
    record_missing "a bare Debian" "it needs root, and debootstrap (make setup bare)"
    finish
fi
if [ ! -e "$system/complete" ]; then
    rm -rf "$system"
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
    debootstrap --variant=minbase --include=gcc,libc6-dev,make,pkgconf,opencl-c-headers,ocl-icd-libopencl1 bookworm \
        "$system" ${mirror:+"$mirror"} >"$BUILD/debootstrap.log" || { tail "$BUILD/debootstrap.log" && exit 1; }
    touch "$system/complete"
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$1" "$work/clbake.tar.gz"
for file in add.cl app.c Makefile; do block README.md "$file" >"$work/$file"; done
cat >"$work/steps" <<'END'
set -eux -o pipefail
[ -z "$(find /usr -iname '*llvm*' -o -iname '*clang*' -o -name 'spirv*' -o -name xxd)" ]
mkdir moved && tar -C moved -xzf clbake.tar.gz --strip-components=1
export PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig PATH=$PWD/moved/bin:$PATH
make
./app | grep -x 'all right'

# Every tool runs, and so does the layer.
echo 'kernel void k(global float *x) { *x = sin(*x); }' >sine.cl
clbake build sine.cl --target spirv,spir,ptx,gfx1030,intel:tgllp -o sine.clb
clbake disassemble sine.clb | grep -c '^====' | grep -x 5
clbake record -o app.recording -- ./app

# Even what this system happens to have, such as libstdc++, comes from the archive.
for program in moved/lib/clbake/clbake moved/lib/clbake/helpers/* moved/lib/clbake/lib/*.so* moved/lib/*.so; do
    { ldd "$program" 2>/dev/null || true; } | awk -v own="$PWD/moved/" \
        '/=>/ && index($3, own) != 1 && $1 !~ /^lib(c|m|dl|rt|pthread|clbake-loader)\.so/ { exit 1 }'
done
[ -z "$(find moved -name 'ptxas*' -o -name 'libdevice.*' -o -name 'nvdisasm*')" ]
grep -q '^libLLVM' moved/share/doc/clbake/licences/INDEX
END
chown -R nobody "$work"

# The driver's files name their own folder, so it is mounted at the same path.
mkdir -p "$system/$DEPS/intel"
# shellcheck disable=SC2016
if unshare --mount --pid --fork bash -ec 'mount --bind "$1" "$0/tmp" && mount --bind -o ro "$2" "$0/$2"
    mount -t proc proc "$0/proc" && mount -t sysfs -o ro sysfs "$0/sys"
    chroot --userspec=nobody:nogroup "$0" env -i -C /tmp HOME=/tmp PATH=/usr/bin OCL_ICD_VENDORS="$2/etc/OpenCL/vendors" \
        bash steps' "$system" "$work" "$DEPS/intel" >"$BUILD/bare.log" 2>&1; then
    record passed
else
    record failed
    tail -n 20 "$BUILD/bare.log"
fi
echo "the README's program, from the archive in a bare Debian: ${results[-1]}"
finish
