#!/usr/bin/env bash
# Runs each example, copied alone to an empty folder, on each target, and prints a table.
#   run.sh [TARGET...]    of serial, pocl3, pocl7, intel, oclgrind, remote, nvidia, wine-serial and wine; by default all
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
[ $# -gt 0 ] || set -- serial pocl3 pocl7 intel oclgrind remote nvidia wine-serial wine
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CLBAKE_CACHE=$work/cache WINEPREFIX=$BUILD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='

row() {
    printf '%-12s %-8s %-44s %-6s %s\n' "$@"
}

arguments_of() {
    case $1:$2 in
    vadd:*serial) echo 100003 10 -1 0 --random 1 ;;
    vadd:oclgrind) echo 1009 2 --random 1 ;;
    vadd:*) echo 1000003 10 --random 1 ;;
    reduce:oclgrind) echo 5003 ;;
    matmul:oclgrind) echo 20 ;;
    cg:oclgrind) echo 9 4 ;;
    cg:*) echo 101 ;;
    wave:oclgrind) echo 19 6 ;;
    wave:*) echo 203 200 ;;
    esac
}

run_one() {
    local target=$1 program=$2 driver=$1 file=$BUILD/$2 launcher=() arguments image output status=0
    case $target in
    serial) driver=none launcher=(env CLBAKE_DEVICE=serial) ;;
    wine-serial) driver=none launcher=(wine) file=$BUILD/windows/$2.exe ;;
    wine) driver=pocl3 launcher=(wine) file=$BUILD/windows/$2.exe ;;
    esac
    local missing
    missing=$("$DRIVER" "$driver" true 2>&1) || true
    if [[ $target == wine* ]] && ! { [ -e "$file" ] && command -v wine >/dev/null; }; then
        missing="needs MinGW-w64 and Wine (make setup matrix)"
    elif spir_too_new "$driver"; then
        row "$target" "$program" "SPIR from LLVM $LLVM is too new for it" - skipped && record skipped && return
    fi
    if [ -n "$missing" ]; then
        if may_be_missing "$target"; then record skipped; else record failed; fi
        row "$target" "$program" "$missing" - "${results[-1]}" && return
    fi
    rm -rf "$work/run" && mkdir "$work/run" && cp "$file" "$work/run"
    read -ra arguments <<<"$(arguments_of "$program" "$target")"
    output=$(cd "$work/run" && "$DRIVER" "$driver" "${launcher[@]}" "./${file##*/}" "${arguments[@]}" 2>"$work/errors") || status=$?
    output=$(tr -d '\r' <<<"$output")
    image=$(sed -n 's/.*, image //p' <<<"$output")
    local expected
    expected=$("$DRIVER" --image "$driver")
    # Oclgrind reports a race or a bad access, and still exits with 0.
    if [ "$status" = 0 ] && [ "$image" = "${expected:-none}" ] && ! grep -q -e 'Kernel:' -e Oclgrind "$work/errors" &&
        { [ "$driver" = none ] || grep -q PASS <<<"$output"; }; then
        record passed
    else
        record failed
        printf '%s\n' "$output" "$(tail -n 30 "$work/errors")"
    fi
    row "$target" "$program" "$(sed -n 's/\( (.*), platform.*\)\?, image .*//p' <<<"$output")" "$image" "${results[-1]}"
}

row target program device image result
for target in "$@"; do
    for program in vadd reduce matmul wave cg; do
        [[ $target == wine* && $program != vadd ]] || run_one "$target" "$program"
    done
done
! command -v wineserver >/dev/null || wineserver -k 2>/dev/null || true
finish
