# shellcheck shell=bash
# Each test runs in an empty folder, with the built programs on the PATH.
bats_require_minimum_version 1.5.0
# shellcheck source=tests/support/results.sh
. "$BATS_TEST_DIRNAME/../support/results.sh"
PATH=$BUILD:$BUILD/tests:$PATH

setup() {
    mkdir "$BATS_TEST_TMPDIR/work" "$BATS_TEST_TMPDIR/scratch"
    cd "$BATS_TEST_TMPDIR/work" || return
    export TMPDIR=$BATS_TEST_TMPDIR/scratch CLBAKE_CACHE=$BATS_TEST_TMPDIR/cache
    unset MAKEFLAGS MAKELEVEL MFLAGS CLBAKE_DEVICE
}

# Skips the test if a driver is missing; in CI, fails it.
needs() {
    local driver reason
    for driver in "$@"; do
        ! spir_too_new "$driver" || skip "SPIR from LLVM $LLVM is too new for $driver"
        reason=$("$DRIVER" "$driver" true 2>&1) || lacking "$reason"
    done
}

needs_ptxas() {
    [ -e "$BUILD/helpers/ptxas" ] || command -v ptxas >/dev/null || lacking "ptxas is not installed"
}

lacking() {
    [ -n "${CI:-}" ] || skip "$1"
    echo "$1"
    return 1
}

on() {
    "$DRIVER" "$@"
}

# On a driver that reads this LLVM's output, and is quick to start.
on_any() {
    if [ "${LLVM:-15}" = 15 ]; then on oclgrind "$@"; else on intel "$@"; fi
}

needs_any() {
    if [ "${LLVM:-15}" = 15 ]; then needs oclgrind; else needs intel; fi
}

says() {
    local text
    for text in "$@"; do
        # shellcheck disable=SC2154
        [[ $output == *"$text"* ]] || { echo "expected '$text'" && return 1; }
    done
}

# Writes k.cl, whose kernel k stores the expression; any further arguments are lines before it.
kernel_of() {
    printf '%s\n' "${@:2}" "kernel void k(global int *out) { out[get_global_id(0)] = $1; }" >k.cl
}

images_of() {
    clbake inspect --json "$1" | jq -r ".bundles[0].images[] | $2" | paste -sd '|'
}

# Builds with the compiler and the sanitizers that built the library.
link_program() {
    local compiler flags
    read -r compiler _ <"$BUILD/settings"
    read -ra flags <<<"$(grep -o -e '-fsanitize=[a-z,]*' "$BUILD/settings" | head -n 1)"
    [[ " $* " == *" -c "* ]] || flags+=("$BUILD/libclbake.a" -ldl -pthread)
    "$compiler" -Wall -Wextra -Wpedantic -Werror -I "$ROOT/host/runtime/include" -I . -o "$@" "${flags[@]}"
}

# Prints each code block that follows the line "<!-- NAME -->" in a page.
block() {
    awk -v mark="<!-- $2 -->" '$0 == mark { found = 1; next } found && /^```/ { found = inside = !inside; next } inside' "$ROOT/$1"
}

extract() {
    block "$1" "$2" | install -m 644 /dev/stdin "$2"
}
