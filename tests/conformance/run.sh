#!/usr/bin/env bash
# All the conformance suites, on each driver named.
set -uo pipefail
status=0
for suite in every_builtin piglit piglit_api programs darktable packages agreement; do
    "$(dirname "$0")/$suite.sh" "$@" || status=1
done
exit $status
