#!/usr/bin/env bash
# lint.sh COMPILER-FLAGS... runs every linter; lint.sh --format rewrites the C sources.
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/support/results.sh"
cd "$ROOT"
files() {
    find .ci bench build-tools host kernels tests -type f \( "$@" \) | LC_ALL=C sort
}
mapfile -t formatted < <(files -name '*.[ch]' -o -name '*.cu' -o -name '*.cpp')
if [ "$1" = --format ]; then
    exec clang-format-15 -i "${formatted[@]}"
fi

check() {
    local label=$1
    shift
    if ! command -v "$1" >/dev/null && [ "$(type -t "$1")" != function ]; then
        record_missing "$label" "$1 is not installed (make setup lint)"
        return
    fi
    if "$@"; then record passed; else record failed; fi
    echo "$label: ${results[-1]}"
}

# .clang-tidy turns on clang's static analyzer too, but for the tests.
# shellcheck disable=SC2317 # called through `check`
tidy() {
    files -name '*.c' ! -name '*_windows.c' | xargs -P "$(nproc)" -I '{}' clang-tidy-15 --quiet '{}' -- -DCL_TARGET_OPENCL_VERSION=300 "$@" 2>&1 |
        sed '/warnings\? generated/d' &&
        clang-tidy-15 --quiet host/runtime/base/platform_windows.c -- --target=x86_64-w64-mingw32 -std=c11 -Ihost/runtime -Ihost/runtime/include -idirafter /usr/include 2>&1 |
        sed '/warnings\? generated/d' &&
        files -name '*.cpp' | xargs -P "$(nproc)" -I '{}' clang-tidy-15 --quiet '{}' -- "$@" -std=c++17 2>&1 |
        sed '/warnings\? generated/d'
}

# shellcheck disable=SC2317
manual_is_clean() {
    ! groff -man -ww -z build-tools/package/clbake.1 2>&1 | grep .
}

mapfile -t scripts < <(files -name '*.sh' -o -name '*.bats' -o -name '*.bash' -o -path .ci/run)
mapfile -t python < <(files -name '*.py')
check clang-format clang-format-15 --dry-run --Werror "${formatted[@]}"
check "clang-tidy and the analyzer" tidy "$@"
check shellcheck shellcheck -x "${scripts[@]}"
check flake8 /usr/bin/flake8 --max-line-length 120 "${python[@]}"
check mypy /usr/bin/mypy --strict --ignore-missing-imports --cache-dir "$BUILD/mypy" --no-error-summary "${python[@]}"
check actionlint "$DEPS/actionlint/bin/actionlint" .github/workflows/ci.yml
check "man page" manual_is_clean
finish
