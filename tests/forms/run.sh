#!/usr/bin/env bash
# Builds batches of random kernels, and compares their fast forms with their plain ones on each driver named.
#   BATCHES=FIRST-LAST  which batches      KERNELS=N  in each      TARGETS=LIST  what to build
#   KEEP=1              uses the bundles of an earlier run, as on a GPU host
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
# PoCL would otherwise compile the plain form again for each range.
export CLBAKE_CACHE=off POCL_KERNEL_CACHE=0 POCL_WORK_GROUP_SPECIALIZATION=0
export WORK=${WORK:-$BUILD/random-forms} KERNELS=${KERNELS:-8} TARGETS=${TARGETS:-spirv,spir,ptx}
batches=${BATCHES:-1-2}

# shellcheck disable=SC2317 # called through xargs
try_batch() {
    local first=$(($1 * KERNELS)) name=$WORK/$1 driver
    shift
    if [ ! -e "$name.clb" ]; then
        "$BUILD/tests/random-forms" write "$first" "$KERNELS" >"$name.cl"
        "$BUILD/clbake" build -w "$name.cl" --require cl_khr_fp64 --target "$TARGETS" -o "$name.clb" ||
            { echo "FAILED to build $name.cl" && return; }
    fi
    for driver in "$@"; do
        timeout 600 "$DRIVER" "$driver" "$BUILD/tests/random-forms" run "$first" "$KERNELS" "$name.clb" 2>"$name.$driver.log" |
            sed "s/^/$driver: /"
        [ "${PIPESTATUS[0]}" = 0 ] || echo "FAILED on $driver: $name.cl $(tail -n 3 "$name.$driver.log")"
    done
}
export -f try_batch

drivers=()
for driver in "$@"; do
    if have_driver "$driver"; then drivers+=("$driver"); fi
done
[ -n "${KEEP:-}" ] || rm -rf "$WORK"
mkdir -p "$WORK"
# shellcheck disable=SC2016
seq "${batches%-*}" "${batches#*-}" | xargs -P "${JOBS:-$(nproc)}" -I N bash -c 'try_batch "$@"' - N "${drivers[@]}" |
    tee "$WORK/verdicts" | { grep -v ': compared' || true; }
for driver in "${drivers[@]}"; do
    functions=$(awk -v d="$driver:" '$1 == d && $2 == "compared" { n += $3 } END { print n + 0 }' "$WORK/verdicts")
    if [ "$functions" -gt 0 ] && ! grep -q -e "^FAILED on $driver:" -e '^FAILED to' "$WORK/verdicts"; then record passed; else record failed; fi
    echo "fast forms of $functions random functions on $driver: ${results[-1]}"
done
finish
