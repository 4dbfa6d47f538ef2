# shellcheck shell=bash
# Paths, and the counting of results, for the test scripts. Where RESULTS names a file, each result is added to it.
ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
BUILD=$(realpath -m "${BUILD:-$ROOT/build}")
DEPS=$(realpath -m "${DEPS:-$ROOT/.deps}")
DRIVER=$ROOT/tests/support/driver.sh
export ROOT BUILD DEPS DRIVER
results=()

record() {
    results+=("$1")
    [ -z "${RESULTS:-}" ] || echo "$1" >>"$RESULTS"
}

# CI has no GPU, but must have all else.
may_be_missing() {
    [ -z "${CI:-}" ] || { [ "$1" = nvidia ] && [ -z "${NEED_GPU:-}" ]; }
}

record_missing() {
    if may_be_missing "$1"; then record skipped; else record failed; fi
    echo "$1: ${results[-1]}: $2"
}

have_driver() {
    local reason
    if spir_too_new "$1"; then
        record skipped
        echo "$1: skipped: SPIR from LLVM $LLVM is too new for it"
        return 1
    fi
    reason=$("$DRIVER" "$1" true 2>&1) && return
    record_missing "$1" "$reason"
    return 1
}

# Reads one result a line, and fails if any is a failure or there is none.
summarise() {
    awk '{ n[$1]++ } END { printf "%d passed, %d failed, %d skipped\n", n["passed"], n["failed"], n["skipped"];
                           exit n["failed"] > 0 || n["passed"] + n["skipped"] == 0 }'
}

finish() {
    printf '%s\n' "${results[@]}" | summarise
    exit
}

# Runs a cmocka program, shows its output only if it fails, and records each of its tests.
run_cmocka() {
    local label=$1 output status=0 verdict
    shift
    output=$("$@" 2>&1) || status=$?
    while read -r verdict; do record "$verdict"; done < <(sed -n '/test(s) run\./q; s/^\[ *OK \].*/passed/p;
        s/^\[ *FAILED *\].*/failed/p; s/^\[ *SKIPPED *\].*/skipped/p' <<<"$output")
    if [ "$status" = 0 ]; then
        echo "$label: $(grep -c '^\[ *OK \]' <<<"$output") passed$(sed -n '/test(s) run\./q; s/^\[ *SKIPPED *\]/; skipped/p' <<<"$output" | tr -d '\n')"
    else
        grep -q '^\[ *FAILED' <<<"$output" || record failed
        echo "$label: FAILED with status $status"
        grep -v -e '^\[ RUN' -e '^\[ *OK \]' <<<"$output" | tail -n 60
    fi
}

# Drivers that take only SPIR cannot read a newer LLVM's.
spir_too_new() {
    [ "${LLVM:-15}" != 15 ] && [ "$("$DRIVER" --image "$1")" = spir ]
}

# Prints the code block that follows the line "<!-- NAME -->" in a page.
block() {
    awk -v mark="<!-- $2 -->" '$0 == mark { found = 1; next } found && /^```/ { if (inside++) exit; next } inside' "$ROOT/$1"
}
