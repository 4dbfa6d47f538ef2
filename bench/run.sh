#!/usr/bin/env bash
# The scoreboard: run.sh [BENCHMARK...], on each of DRIVERS. Figures also go to build/bench.jsonl, one to a line.
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../tests/support/results.sh"
[ $# -gt 0 ] || set -- build startup plain products form-costs kernels launch ranges buffers constants bandwidth extensions vadd layer programs remote
export BENCH_JSON=${BENCH_JSON:-$BUILD/bench.jsonl} BENCH_PEERS=${PEERS:-1} CLBAKE_CACHE=off
: >"$BENCH_JSON"
! /usr/bin/python3 -c 'import pyopencl' 2>/dev/null || export BENCH_PYTHON=/usr/bin/python3
# The peers load Debian's libstdc++, which is too old for the fetched drivers.
newer_libstdcxx=$(find "$DEPS/intel/lib" -name libstdc++.so.6 2>/dev/null || true)
for benchmark in "$@"; do
    echo "== $benchmark"
    export BENCH_FIRST=1 # for what needs no driver, and so is measured once
    if [ "$benchmark" = build ]; then
        [ ! -e "$BUILD/helpers/clbake-lower" ] || "$BUILD/bench/bench" build
        continue
    fi
    if [ "$benchmark" = remote ]; then
        ! CI='' have_driver remote || BENCH_DRIVER=remote "$ROOT/tests/support/servers.sh" 2 "$BUILD/bench/remote"
        continue
    fi
    for driver in ${DRIVERS:-pocl3 pocl7 intel nvidia}; do
        CI='' have_driver "$driver" || continue
        if [ "$benchmark" = layer ]; then
            BENCH_DRIVER=$driver "$DRIVER" "$driver" "$BUILD/clbake" run --pack "$BUILD/bench/layer.pack" -- "$BUILD/bench/layer"
            continue
        elif [ "$benchmark" = programs ]; then
            [ ! -e "$BUILD/helpers/clbake-lower" ] || [ "$driver" = pocl3 ] || "$ROOT/bench/programs.sh" "$driver"
            continue
        fi
        preload=
        [[ $benchmark != @(vadd|products|buffers) ]] || preload=$newer_libstdcxx
        LD_PRELOAD=$preload BENCH_DRIVER=$driver "$DRIVER" "$driver" "$BUILD/bench/bench" "$benchmark"
        unset BENCH_FIRST
    done
done
