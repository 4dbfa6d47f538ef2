#!/usr/bin/env bash
# Runs the device tests on each driver named.
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
export CLBAKE_CACHE=off
for driver in "$@"; do
    have_driver "$driver" || continue
    for program in language launches groups buffers forms; do
        run_cmocka "$program on $driver" "$DRIVER" "$driver" "$BUILD/tests/test_$program"
    done
    run_cmocka "values on $driver" "$DRIVER" "$driver" "$BUILD/tests/test_language_values" "$BUILD"/tests/language_{values,atomics}.clb
    [ "$driver" != nvidia ] ||
        run_cmocka "sub-groups on $driver" "$DRIVER" "$driver" "$BUILD"/tests/{test_language_sub_groups,language_sub_groups.clb}
done
finish
