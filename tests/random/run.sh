#!/usr/bin/env bash
# Builds random programs, runs their images and their source on each driver named, and judges by majority.
#   SEEDS=FIRST-LAST  one program each      FUNCTIONS=N  in each program      ONLY=N  keeps that function alone
#   TARGETS=LIST      what to build         KEEP=1       goes on from the files of an earlier run, as on a GPU host
#   SECONDS_EACH=N    before a run counts as hung
#   FIRST=DRIVER      halves the time: the other builds from source are made only where an image differs from this
#                     driver's unoptimised one
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
export CLBAKE_CACHE=off POCL_KERNEL_CACHE=0 CUDA_CACHE_DISABLE=1
export WORK=${WORK:-$BUILD/random} FUNCTIONS=${FUNCTIONS:-30} TARGETS=${TARGETS:-spirv,spir,ptx,sm_90}
seeds=${SEEDS:-1-4}

# shellcheck disable=SC2317 # called through xargs
images_for() {
    if [ "$1" = nvidia ]; then echo ptx cubin; else "$DRIVER" --image "$1"; fi
}

# Leaves the hashes in results/DRIVER.KIND, which is empty if the run fails.
# shellcheck disable=SC2317
run_one() {
    local seed=$1 driver=$2 kind=$3 settings=() bundle=() hashes=$WORK/$1/results/$2.$3
    [ ! -e "$hashes" ] || return 0
    case $kind in
    source) ;;
    source-unoptimised) settings=(UNOPTIMISED=1) ;;
    spirv-again) settings=(CLBAKE_IMAGE=spirv POCL_WORK_GROUP_METHOD=cbs) bundle=("$WORK/$seed/k.clb") ;;
    *) settings=("CLBAKE_IMAGE=$kind") bundle=("$WORK/$seed/k.clb") ;;
    esac
    timeout "${SECONDS_EACH:-300}" "$DRIVER" "$driver" env "${settings[@]}" "$BUILD/tests/random-kernels" run "$seed" "$FUNCTIONS" "${bundle[@]}" \
        >"$hashes" 2>"$WORK/$seed/$driver.$kind.log" || : >"$hashes"
} 2>/dev/null

# shellcheck disable=SC2317
try_seed() {
    local seed=$1 folder=$WORK/$1 generator=$BUILD/tests/random-kernels options driver kind
    shift
    mkdir -p "$folder/results"
    if [ ! -e "$folder/k.clb" ]; then
        "$generator" write "$seed" "$FUNCTIONS" >"$folder/k.cl"
        read -ra options < <("$generator" options "$seed" "$FUNCTIONS")
        "$BUILD/clbake" build -w "$folder/k.cl" "${options[@]}" --require cl_khr_fp64 --target "$TARGETS" \
            -o "$folder/k.clb" 2>"$folder/build.log" || { echo "UNBUILT $folder/build.log" && return; }
    fi
    for driver in "$@"; do
        for kind in $(images_for "$driver"); do run_one "$seed" "$driver" "$kind"; done
    done
    [ -z "${FIRST:-}" ] || run_one "$seed" "$FIRST" source-unoptimised
    if [ -z "${FIRST:-}" ] || ! "$generator" vote "$folder"/results/* >/dev/null; then
        for driver in "$@"; do run_one "$seed" "$driver" source; done
    fi
    if "$generator" vote "$folder"/results/* | grep -q '^IMAGE .*/pocl7.spirv'; then run_one "$seed" pocl7 spirv-again; fi
    if "$generator" vote "$folder"/results/*; then echo "passed $seed"; else echo "failed $seed"; fi
}
export -f images_for run_one try_seed

drivers=()
for driver in "$@"; do
    if have_driver "$driver"; then drivers+=("$driver"); fi
done
[ ${#drivers[@]} -gt 0 ] || finish
[ -n "${KEEP:-}" ] || rm -rf "$WORK"
mkdir -p "$WORK"
# shellcheck disable=SC2016
seq "${seeds%-*}" "${seeds#*-}" | xargs -P "${JOBS:-$(nproc)}" -I SEED bash -c 'try_seed "$@"' - SEED "${drivers[@]}" |
    tee "$WORK/verdicts" | { grep -v -e ^passed -e ^failed -e ^source || true; }
count() { grep -c "^$1" "$WORK/verdicts" || true; }
echo "random kernels on ${drivers[*]}: $(count passed) of $(($(count passed) + $(count failed) + $(count UNBUILT))) programs of" \
    "$FUNCTIONS functions pass; drivers' own builds were outvoted $(count source) times"
if [ "$(count passed)" -gt 0 ] && [ "$(count failed)$(count UNBUILT)" = 00 ]; then record passed; else record failed; fi
finish
