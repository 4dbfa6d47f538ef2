#!/usr/bin/env bash
# Runs each fuzzer for SECONDS_EACH; ONLY= names some.
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
work=$BUILD/fuzz
mapfile -t names < <(basename -s .c "$ROOT"/tests/fuzz/*.c)
mkdir -p "${names[@]/#/$work/corpus/}"
cp "$ROOT"/tests/fixtures/*.clb "$work/corpus/bundle"
cp "$ROOT"/tests/fixtures/{*.pack,*.cl} "$work/corpus/pack"
cp "$ROOT"/tests/fixtures/*.profile "$work/corpus/profile"
echo "-D A=1 -I \"a b\" -cl-std=CL3.0 -cl-fast-relaxed-math -UB '\\''" >"$work/corpus/options/seed"
for name in ${ONLY:-${names[*]}}; do
    if CLBAKE_CACHE=$work/entries "$work/$name" -max_total_time="${SECONDS_EACH:-600}" -timeout=10 -artifact_prefix="$work/" \
        "$work/corpus/$name" >"$work/$name.log" 2>&1; then record passed; else record failed; fi
    echo "fuzzing $name: ${results[-1]}: $(tail -n 1 "$work/$name.log")"
done
finish
