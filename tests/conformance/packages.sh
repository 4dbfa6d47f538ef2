#!/usr/bin/env bash
# The kernels of pyFAI and silx: what a driver builds from source must build offline, and compute the same.
# EVERY=N takes every Nth file.
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
export CLBAKE_CACHE=off
[ -e "$BUILD/helpers/clbake-lower" ] || exit 0 # a GPU kit has no compiler
pyfai=$DEPS/python3-pyfai/usr/lib/python3/dist-packages/pyFAI/resources/openCL
silx=$DEPS/python3-silx/usr/lib/python3/dist-packages/silx/resources/opencl
work=$BUILD/packages
rm -rf "$work" && mkdir -p "$work"

# Both packages put helper files and macros before each file at run time.
helpers_of() {
    case $1 in
    */kahan.cl | */doubleword.cl | */bitonic.cl) ;;
    */medfilt.cl) echo "$silx/bitonic.cl" ;;
    */separate.cl) printf '%s\n' "$silx/doubleword.cl" "$pyfai/bitonic.cl" ;;
    */peak*.cl) printf '%s\n' "$silx/doubleword.cl" "$pyfai/preprocess.cl" "$pyfai/ocl_azim_CSR.cl" ;;
    */ocl_azim_*.cl | */sigma_clip.cl | */statistics.cl | */preprocess.cl) echo "$silx/doubleword.cl" ;;
    esac
}
macros=(NBINS=1000 NIMAGE=65536 NLUT=16 BINS=1000 NN=65536 ON_CPU=1 WORKGROUP_SIZE=64 BLOCK_SIZE=64 NB_COLOR=1 DTYPE=float
    IDX_DTYPE=int IMAGE_WIDTH=256 IMAGE_HEIGHT=256 IMAGE_DIMS=2 FILTER_DIMS=1 BOUNDARY_MODE=1 USED_CONV_MODE=1 NOCHECK=0
    'X87_VOLATILE=' SIZE=65536 EPS=1e-6f POS_SIZE=2)

sources=()
while read -r file; do
    name=${file#"$pyfai"/} && name=${name/#"$silx"\//silx-}
    sources+=("$work/${name//\//-}")
    {
        printf '#define %s\n' "${macros[@]/=/ }"
        { helpers_of "$file" && echo "$file"; } | xargs -d '\n' sed '/^#include/d'
    } >"${sources[-1]}"
done < <(find "$pyfai" "$silx" -name '*.cl' | LC_ALL=C sort | awk -v every="${EVERY:-1}" 'NR % every == 0')

# On made-up inputs, these leave their buffers from source too, or race as one row of 64 items.
unfit_kernels=(integrate1 lut_1 lut1 peakfinder8 backproj_cpu_kernel forward_kernel_cpu)

for driver in "$@"; do
    have_driver "$driver" || continue
    fit=0 same=0 compared=0
    for source in "${sources[@]}"; do
        log=$source.$driver.log
        "$DRIVER" "$driver" "$BUILD/tests/build-online" "$source" 2>"$log" || continue
        fit=$((fit + 1))
        if { [ -e "$source.clb" ] || "$BUILD/clbake" build -w "$source" -o "$source.clb"; } &&
            "$DRIVER" "$driver" "$BUILD/clbake" load "$source.clb" >"$log" &&
            timeout 60 "$DRIVER" "$driver" "$BUILD/tests/test_packages" "$source" "$source.clb" "${unfit_kernels[@]}" &>"$log"; then
            same=$((same + 1)) compared=$((compared + $(grep -c '^\[ *OK \]' "$log" || true)))
        else
            echo "FAILED $source, see $log"
        fi
    done
    echo "pyFAI and silx on $driver: $same of the $fit files that build from source build offline and agree, in $compared" \
        "kernels that write results; $((${#sources[@]} - fit)) others do not apply"
    if [ "$same" -eq "$fit" ] && [ "$compared" -gt 0 ]; then record passed; else record failed; fi
done
finish
