#!/usr/bin/env bash
# Debian's own programs must give the same results under `clbake run --strict` as without, on each driver named.
# ONLY= names programs, and TARGETS= is the pack's. EVERY=N over 1 takes the quick ones, on one driver each.
set -uo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
# shellcheck source=tests/support/programs.sh
. "$ROOT/tests/support/programs.sh"
[ -e "$BUILD/helpers/clbake-lower" ] || exit 0 # a GPU kit has no compiler
sampled='ffmpeg:intel clblast:intel pyopencl:pocl7'
[ "${EVERY:-1}" = 1 ] || export ROUTINES=xaxpy

compare() {
    local job=job_$1 on=("$DRIVER" "$2") clbake=$BUILD/clbake
    local targets=${TARGETS:-$("$DRIVER" --image "$2")}
    # It asks for relaxed math, under which only a native image has the driver's bits.
    [ "$1" != darktable ] || targets=native
    fresh_caches all
    "$job" "${on[@]}" >expected && [ -s expected ] || return
    fresh_caches programs
    "$job" "${on[@]}" "$clbake" record -o recording -- | diff expected - || return
    "${on[@]}" "$clbake" bake recording --target "$targets" -o pack || return
    fresh_caches programs
    "$job" "${on[@]}" "$clbake" run --pack pack --strict --report -- | diff expected -
}

for driver in "$@"; do
    # One PoCL is enough for programs that take minutes to build.
    [ "$driver" != pocl3 ] || continue
    have_driver "$driver" || continue
    for program in ${ONLY:-${PROGRAMS[*]}}; do
        [[ " ${PROGRAMS[*]} " == *" $program "* ]] || continue
        [ "${EVERY:-1}" = 1 ] || [[ $sampled == *$program:$driver* ]] || continue
        reason=$(missing_for "$program")
        [ -z "$reason" ] || { record_missing "$program" "$reason" && continue; }
        work=$BUILD/programs/$program-$driver
        rm -rf "$work" && mkdir -p "$work"
        if (cd "$work" && compare "$program" "$driver") >"$work/log" 2>&1 && grep -q '^clbake: [1-9][0-9]* hit' "$work/log"; then
            record passed
            echo "$program on $driver: the same results; $(sed -n 's/^clbake: \([0-9]* hit.*\)/\1/p' "$work/log")"
        else
            record failed
            echo "$program on $driver: FAILED, in $work" && tail -n 20 "$work/log"
        fi
    done
done
[ ${#results[@]} -eq 0 ] || finish
