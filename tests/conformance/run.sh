#!/usr/bin/env bash
# All the conformance suites, on each driver named.
set -uo pipefail
status=0
for suite in every_builtin piglit darktable packages agreement; do
    "$(dirname "$0")/$suite.sh" "$@" || status=1
done
exit $status
