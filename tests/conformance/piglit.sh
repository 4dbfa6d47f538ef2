#!/usr/bin/env bash
# Runs piglit's OpenCL C tests from source and through the layer. A file that passes from source must pass offline,
# also with each of its fast forms forced.
#   piglit.sh DRIVER...     EVERY=N takes every Nth file; ONLY=TEXT takes those whose path has the text
#   piglit.sh --prepare     only bakes packs of PTX into PACKS; with that set, a run bakes nothing
# shellcheck disable=SC2317 # the functions are called through xargs
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
export PIGLIT=$DEPS/piglit/usr/lib/x86_64-linux-gnu/piglit
export WORK=$BUILD/conformance PASSED='^PIGLIT: {"result": "pass" }'
export CLBAKE_CACHE=$WORK/cache # so that one driver's bake serves the next
# piglit's options follow the driver's version, and a pack serves only the same options.
[ -z "${PACKS:-}" ] || export PIGLIT_CL_VERSION=1.2

if [ ! -d "$PIGLIT" ]; then
    record_missing piglit "make setup conformance"
    finish
fi
rm -rf "$WORK" && mkdir -p "$WORK"
# bswap and clz-optimizations read out of bounds, and crash at random from source too.
find "$PIGLIT/tests/cl/program" "$PIGLIT/generated_tests/cl" -name '*.cl' | grep -v -e /bswap.cl -e /clz-optimizations.cl |
    grep -F -- "${ONLY:-/}" | LC_ALL=C sort | awk -v every="${EVERY:-1}" 'NR % every == 0 || /\/fail\//' >"$WORK/files"
total=$(wc -l <"$WORK/files")

# tester DRIVER FILE WRAPPER...
tester() {
    LD_LIBRARY_PATH=$PIGLIT/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} timeout 300 "$DRIVER" "$1" "${@:3}" \
        "$PIGLIT/bin/cl-program-tester" "$2" 2>&1
}

pack_of() {
    local name=${1#"$PIGLIT"/}
    echo "${PACKS:-$WORK}/${name//\//-}.pack"
}

# bake DRIVER FILE TARGET: records the file's run from source, and fails unless it passes.
bake() {
    local recording status=0
    recording=$(mktemp -d "$WORK/recording-XXXXXX")
    rm -f "$(pack_of "$2")"
    tester "$1" "$2" "$BUILD/clbake" record -o "$recording" -- | grep -a "$PASSED" || status=1
    [ "$status" != 0 ] || "$BUILD/clbake" bake "$recording" --target "$3" -o "$(pack_of "$2")" 2>&1
    rm -r "$recording"
    return "$status"
}

passes_from_source() {
    if [ -z "${PACKS:-}" ]; then
        bake "$1" "$2" "$("$DRIVER" --image "$1")"
    else # the pack was baked elsewhere, so it must be for any device
        "$BUILD/clbake" inspect "$(pack_of "$2")" 2>&1 | grep 'any device' && tester "$1" "$2" | grep -a "$PASSED"
    fi
}

# The layer leaves to the driver what the driver refuses, so clbake is asked directly.
is_refused() {
    local options
    read -ra options <<<"$(sed -n 's/^build_options://p' "$1")"
    "$BUILD/clbake" check "$1" "${options[@]}" 2>&1 | grep 'error: '
}

# passes_offline DRIVER FILE SETTING: with that setting of CLBAKE_FORMS.
passes_offline() {
    local output status
    output=$(CLBAKE_FORMS=$3 CLBAKE_LOG=1 tester "$1" "$2" "$BUILD/clbake" run --pack "$(pack_of "$2")" --strict --report --)
    status=$?
    echo "$output"
    [ "$status" = 0 ] && grep -aq "$PASSED" <<<"$output" && grep -aq '^clbake: [1-9][0-9]* hit' <<<"$output"
}

# By default, and with each fast form that a kernel of the file has forced in turn.
passes_in_every_form() {
    local most setting
    most=$("$BUILD/clbake" inspect "$(pack_of "$2")" |
        awk '/ image, / { split("", forms) } $1 == "form" && ++forms[$2] > most { most++ } END { print most + 0 }')
    for setting in on $(seq "$most"); do passes_offline "$1" "$2" "$setting" || return; done
}

# Prints "VERDICT FILE".
compare() {
    local log
    log=$WORK/$1-$(basename "$(pack_of "$2")" .pack).log
    if [[ $2 == */fail/* && -z ${PACKS:-} ]] && is_refused "$2" >"$log"; then
        echo "same $2"
    elif [[ $2 != */fail/* || -n ${PACKS:-} ]] && ! passes_from_source "$1" "$2" >"$log"; then
        echo "unfit $2"
    elif passes_in_every_form "$1" "$2" >>"$log"; then
        if grep -aq ': fast form [1-9]' "$log"; then echo "same $2 in forms too"; else echo "same $2"; fi
    else
        echo "FAILED $2, see $log"
        return
    fi
    rm "$log"
}
export -f tester pack_of bake passes_from_source is_refused passes_offline passes_in_every_form compare

show_progress() {
    local line count=0
    while read -r line; do
        [[ $line != FAILED* ]] || echo "$line"
        ((++count % 50)) || echo "  $count of $total"
    done
}

if [ "$1" = --prepare ]; then
    # shellcheck disable=SC2016
    xargs -d '\n' -P "$(nproc)" -n 1 bash -c 'bake intel "$0" ptx >/dev/null || true' <"$WORK/files"
    exit
fi
for driver in "$@"; do
    have_driver "$driver" || continue
    echo "piglit on $driver: $("$DRIVER" "$driver" "$BUILD/clbake" devices | head -n 1)"
    # shellcheck disable=SC2016
    xargs -d '\n' -P "$(nproc)" -n 1 bash -c 'compare "$0" "$1"' "$driver" <"$WORK/files" | tee "$WORK/$driver" |
        show_progress
    same=$(grep -c ^same "$WORK/$driver" || true) failed=$(grep -c ^FAILED "$WORK/$driver" || true)
    echo "$driver: $same of the $((same + failed)) files that pass from source pass offline," \
        "$(grep -c 'in forms too$' "$WORK/$driver") of them in fast forms too; $((total - same - failed)) others do not apply"
    if [ "$failed" -eq 0 ] && [ "$same" -gt 0 ]; then record passed; else record failed; fi
done
finish
