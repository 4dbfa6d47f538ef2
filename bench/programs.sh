#!/usr/bin/env bash
# programs.sh DRIVER: how long Debian's own programs spend building, from source and from a native pack.
# PROGRAM= names some. Each is run once with the driver's caches cold, and once more with them warm.
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../tests/support/results.sh"
# shellcheck source=tests/support/programs.sh
. "$ROOT/tests/support/programs.sh"
driver=$1 clbake=$BUILD/clbake
on=("$DRIVER" "$driver")

# Prints the milliseconds in builds, then in the whole process. With no pack, the layer only keeps time.
# shellcheck disable=SC2317 # called by a job
timed() {
    local start=$EPOCHREALTIME
    "${on[@]}" "$clbake" run --report --pack "$@" 2>report || { cat report >&2 && return 1; }
    awk -v whole="$start $EPOCHREALTIME" 'BEGIN { split(whole, at) }
        $3 ~ /^hits?$/ { printf "%.1f %.0f", $5 + $10, 1000 * (at[2] - at[1]) }' report >figures
}

figure() {
    printf '  %-10s %-44s %10s %s\n' "$program" "$1" "$2" "$3"
    printf '{"benchmark": "programs", "driver": "%s", "problem": "%s", "subject": "%s", "median": %s, "unit": "%s"}\n' \
        "$driver" "$program" "$1" "$2" "$3" >>"${BENCH_JSON:-/dev/null}"
}

measure() {
    local way caches building whole cold=()
    for way in source pack; do
        fresh_caches all
        for caches in cold warm; do
            fresh_caches programs
            if [ $way = pack ]; then "job_$program" timed pack --strict --; else "job_$program" timed /dev/null --; fi >/dev/null
            read -r building whole <figures || true
            figure "in builds, from $way, $caches" "$building" ms
            figure "whole process, from $way, $caches" "$whole" ms
            [ $caches = warm ] || cold+=("$building")
        done
    done
    figure "in builds, cold, speed-up (target 20)" "$(awk "BEGIN { printf \"%.1f\", ${cold[0]} / ${cold[1]} }")" x
}

"${on[@]}" "$clbake" devices | head -n 1
for program in ${PROGRAM:-${PROGRAMS[*]}}; do
    reason=$(missing_for "$program")
    [ -z "$reason" ] || { echo "  $reason" && continue; }
    work=$BUILD/bench/programs/$program-$driver
    mkdir -p "$work" && cd "$work"
    if [ ! pack -nt "$clbake" ]; then
        fresh_caches all
        rm -rf recording
        "job_$program" "${on[@]}" "$clbake" record -o recording -- >/dev/null
        "${on[@]}" "$clbake" bake recording --target native -o pack
    fi
    measure
done
