#!/usr/bin/env bash
# Every overload that clang declares for what a target supports must build for it. EVERY=N takes every Nth.
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
[ -e "$BUILD/helpers/clbake-lower" ] || exit 0 # a GPU kit has no compiler
work=$BUILD/every-builtin
rm -rf "$work" && mkdir -p "$work"

always=(cl_khr_{global,local}_int32_{base,extended}_atomics)
classic=(cl_khr_fp64 cl_khr_fp16 cl_khr_3d_image_writes cl_khr_int64_{base,extended}_atomics __opencl_c_images)
modern=("${classic[@]}" __opencl_c_{fp64,3d_image_writes,generic_address_space,work_group_collective_functions}
    __opencl_c_atomic_{order_{acq_rel,seq_cst},scope_{device,all_devices}} cl_khr_subgroups __opencl_c_subgroups
    cl_khr_subgroup_{extended_types,non_uniform_vote,ballot,non_uniform_arithmetic,shuffle,shuffle_relative,clustered_reduce,rotate}
    cl_ext_float_atomics __opencl_c_ext_fp{32,64}_{global,local}_atomic_{add,min_max})

# The PTX back end is done with a builtin once it has linked, and compiling them all would take minutes.
try() {
    local targets=$1 standard=$2 source=$work/${1%%,*}-$2.cl live=1 required=() feature extensions=-all defined=()
    shift 2
    for feature in "${always[@]}" "$@"; do extensions+=,+$feature; done
    for feature in "$@"; do
        required+=(--require "$feature")
        [ "$standard" = CL1.2 ] || defined+=("-D$feature=1")
    done
    [ "$targets" != ptx ] || live=${LIVE:-0}
    "$BUILD/tests/every-builtin" "${EVERY:-1}" -target nvptx64-nvidia-nvcl -nogpulib "-cl-std=$standard" \
        -Xclang "-cl-ext=$extensions" "${defined[@]}" >"$source"
    if "$BUILD/clbake" build -w "$source" "-cl-std=$standard" "-DLIVE=$live" "${required[@]}" --target "$targets" -o "$source.clb"; then
        record passed
    else
        record failed
    fi
    echo "builtins of $standard for $targets: $(tail -n 1 "$source" | cut -c 4-): ${results[-1]}"
}

try ptx CL1.2 "${classic[@]}"
try ptx CL3.0 "${modern[@]}" __opencl_c_ext_fp16_{global,local}_atomic_{add,min_max,load_store}
try spirv,spir CL1.2 "${classic[@]}" cl_khr_depth_images
try spirv,spir CL3.0 "${modern[@]}" __opencl_c_read_write_images cl_khr_extended_bit_ops
finish
