#!/usr/bin/env bash
# piglit's API tests must give the same verdicts under the layer as without, on each driver named.
# EVERY=N over 1 takes only those about programs and kernels, on Intel's runtime; ONLY= takes those with the text.
set -uo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
piglit=$DEPS/piglit/usr/lib/x86_64-linux-gnu/piglit
[ -e "$BUILD/helpers/clbake-lower" ] || exit 0 # a GPU kit has no compiler
if [ ! -e "$piglit/bin/cl-api-build-program" ]; then
    record_missing "piglit's API tests" "remove $DEPS/piglit, and make setup conformance"
    finish
fi
export LD_LIBRARY_PATH=$piglit/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} CLBAKE_CACHE=off
wanted=${ONLY:-.}
[ "${EVERY:-1}" = 1 ] || wanted='program|kernel'
mapfile -t tests < <(printf '%s\n' "$piglit"/bin/cl-{api,custom}-* "$piglit"/bin/cl-program-{pre,max,bit}* |
    grep -E "($wanted)[^/]*$")

# Each verdict, each unexpected error code, and how the test ended. Some fail or crash with no layer too.
verdicts() {
    timeout 300 "$DRIVER" "$@" 2>>"$work/log" | grep -a '^PIGLIT'
    echo "status ${PIPESTATUS[0]}"
    grep -a -e '^Failed' -e '^Unexpected' -e '^Expected' "$work/log"
    mv "$work/log" "$work/last"
}

for driver in "$@"; do
    [ "${EVERY:-1}" = 1 ] || [ "$driver" = intel ] || continue
    have_driver "$driver" || continue
    work=$BUILD/piglit-api/$driver same=0 hits=0
    rm -rf "$work" && mkdir -p "$work"
    for test in "${tests[@]}"; do
        verdicts "$driver" "$test" >"$work/${test##*/}"
        verdicts "$driver" "$BUILD/clbake" record -o "$work/recording" -- "$test" >"$work/${test##*/}.recorded"
    done
    "$BUILD/clbake" bake "$work/recording" --target "$("$DRIVER" --image "$driver")" -o "$work/pack" 2>"$work/bake.log"
    for test in "${tests[@]}"; do
        expected=$work/${test##*/}
        verdicts "$driver" "$BUILD/clbake" run --pack "$work/pack" --report -- "$test" >"$expected.served"
        hits=$((hits + $(sed -n 's/^clbake: \([0-9]*\) hit.*/\1/p' "$work/last") + 0))
        if diff "$expected" "$expected.recorded" && diff "$expected" "$expected.served"; then
            same=$((same + 1))
        else
            echo "${test##*/} on $driver: FAILED"
        fi
    done
    echo "piglit's API on $driver: $same of ${#tests[@]} tests give the same verdicts under the layer, with $hits builds served"
    if [ "$same" -eq ${#tests[@]} ] && [ "$hits" -gt 0 ]; then record passed; else record failed; fi
done
[ ${#results[@]} -eq 0 ] || finish
