#!/usr/bin/env bash
# Runs a command with one OpenCL driver alone in view.
#   driver.sh NAME COMMAND...   exits with 77, and says what to install, if the driver is missing
#   driver.sh --image NAME      prints the kind of image that the driver should get from a default bundle
# NAME is pocl3, pocl7, intel, oclgrind, rusticl, nvidia, remote, or none for a machine without drivers.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
deps=$(realpath -m "${DEPS:-$root/.deps}")

if [ "$1" = --image ]; then
    case $2 in
    pocl3 | oclgrind) echo spir ;;
    pocl7 | intel | remote) echo spirv ;;
    nvidia) echo ptx ;;
    esac
    exit
fi

name=$1
shift
missing() {
    echo "$name is not installed ($1)" >&2
    exit 77
}
use() {
    [ -e "$1" ] || missing "$2"
    export OCL_ICD_VENDORS=$1
}
unset OCL_ICD_FILENAMES CLBAKE_DEVICE
case $name in
none) export OCL_ICD_VENDORS=/nonexistent ;;
pocl3) use /etc/OpenCL/vendors/pocl.icd "Debian's pocl-opencl-icd" ;;
pocl7) use "$deps/pocl/etc/OpenCL/vendors" "make setup, with micromamba or conda on the PATH" ;;
intel) use "$deps/intel/etc/OpenCL/vendors" "make setup, with micromamba or conda on the PATH" ;;
remote) set -- "$root/tests/support/servers.sh" 1 "$@" ;;
rusticl)
    use /etc/OpenCL/vendors/rusticl.icd "Debian's mesa-opencl-icd"
    export RUSTICL_ENABLE=llvmpipe
    ;;
oclgrind)
    command -v oclgrind >/dev/null || missing "Debian's oclgrind"
    set -- oclgrind --data-races --check-api "$@"
    ;;
nvidia)
    # Each of the two ICD loaders obeys one of these.
    export OCL_ICD_FILENAMES=libnvidia-opencl.so.1 OCL_ICD_VENDORS=libnvidia-opencl.so.1
    export CLBAKE_DEVICE=nvidia PIGLIT_CL_PLATFORM=NVIDIA
    [ -e /dev/nvidiactl ] || missing "it needs an NVIDIA GPU"
    ;;
*) echo "unknown driver $name" >&2 && exit 2 ;;
esac
exec "$@"
