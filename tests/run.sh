#!/usr/bin/env bash
# The unit tests, the device tests on each driver named, and the command-line tests.
# Of the last, CLI=PATTERN takes some files, and EVERY=N every Nth test of each.
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/support/results.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
outer=${RESULTS:-/dev/null}
export RESULTS=$work/results

for source in "$ROOT"/tests/unit/test_*.c; do
    name=$(basename "${source##*/test_}" .c)
    run_cmocka "$name" env OCL_ICD_VENDORS="$BUILD/tests/mock_icd.so" "$BUILD/tests/test_$name"
done

# Real drivers leak, which is not ours to report.
export ASAN_OPTIONS="detect_leaks=0:suppressions='$ROOT/tests/support/asan-suppressions.txt'"
"$ROOT/tests/device/run.sh" "$@" | sed '$d' || grep -q failed "$RESULTS" || record failed

# shellcheck disable=SC2317 # called through xargs
run_bats() {
    local sample
    sample=$(sed -n 's/^@test "\(.*\)" {$/\1/p' "$2" | awk -v n="${EVERY:-1}" '(NR - 1) % n == 0' | sed 's/[^[:alnum:] ]/./g' | paste -sd '|')
    [ "${EVERY:-1}" != 1 ] || sample=.
    { bats --tap --print-output-on-failure --filter "$sample" "$2" || echo "bats failed"; } >"$1/${2##*/}.tap" 2>&1
}
export -f run_bats
# shellcheck disable=SC2016
find "$ROOT/tests/cli" -name "${CLI:-*}.bats" | sort | xargs -d '\n' -P "$(nproc)" -n 1 bash -c 'run_bats "$0" "$1"' "$work"
for report in "$work"/*.tap; do
    sed -n 's/^ok .*# skip.*/skipped/p; s/^ok .*/passed/p; s/^not ok .*/failed/p' "$report" >>"$RESULTS"
    if grep -q '^bats failed' "$report" && ! grep -q '^not ok' "$report"; then record failed; fi
    echo "$(basename "$report" .bats.tap): $(grep '^ok' "$report" | grep -vc '# skip') passed"
    grep -a -e '# skip' -e '^[^o1]' "$report" || true
done
cat "$RESULTS" >>"$outer"
summarise <"$RESULTS"
