#!/usr/bin/env bash
# Builds darktable's and piglit's kernels for AMD's and Intel's GPUs. Each code object is compared with comgr's, and a
# file that ocloc builds from source must build through clbake. Nothing is run.
#   EVERY=N takes every Nth file; ONLY=TEXT takes those whose path has the text; GPUS= names the targets
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/../support/results.sh"
piglit=$DEPS/piglit/usr/lib/x86_64-linux-gnu/piglit
darktable=$DEPS/darktable/usr/share/darktable/kernels
export WORK=$BUILD/vendors CLBAKE_CACHE=off
# GCN, CDNA and RDNA; Gen9, which has doubles, and Xe-HPG, which has none.
read -ra gpus <<<"${GPUS:-gfx906 gfx90a gfx1030 intel:skl intel:acm-g10}"

if [ ! -d "$piglit" ] || [ ! -d "$darktable" ]; then
    record_missing "piglit and darktable" "make setup vendors"
    finish
fi
rm -rf "$WORK" && mkdir -p "$WORK"
cd "$piglit" # one of its files has -I relative to this

# Fails if the vendor's compiler, given the source, refuses it.
# shellcheck disable=SC2317 # called through xargs
vendor_builds() {
    if [[ $1 == intel:* ]]; then
        PATH=$BUILD/helpers:$PATH ocloc compile -q -device "${1#intel:}" -file "$2" -options "-I ${2%/*} ${*:3}" \
            -out_dir "$WORK/ocloc-$$"
    else
        "$BUILD/tests/against-comgr" /dev/null "$@"
        [ $? != 77 ]
    fi
}

# Prints "VERDICT FILE", and for AMD a line for each kernel.
# shellcheck disable=SC2317
check() {
    local gpu=$1 file=$2 stem=$WORK/$1-$$-${2##*/} options status=0
    read -ra options <<<"$(sed -n 's/#.*//; s/^ *build_options://p; s/^ *clc_version_min: *20.*/-cl-std=CL2.0/p' "$file" | xargs)"
    if ! "$BUILD/clbake" build "$file" -w "${options[@]}" --target "$gpu" -o "$stem.clb" 2>"$stem.log"; then
        if vendor_builds "$gpu" "$file" "${options[@]}" >/dev/null 2>&1; then status=1; else status=77; fi
    elif [[ $gpu != intel:* ]]; then
        touch "$stem.kernels"
        [ "${LLVM:-15}" != 15 ] || "$BUILD/tests/against-comgr" "$stem.clb" "$gpu" "$file" "${options[@]}" 2>"$stem.log" >"$stem.kernels" || status=$?
        sed 's/^/kernel /' "$stem.kernels"
    elif ! "$BUILD/clbake" inspect --json "$stem.clb" | jq -e 'any(.bundles[0].images[]; .kind == "intel")' >/dev/null; then
        if vendor_builds "$gpu" "$file" "${options[@]}" >/dev/null 2>&1; then status=1; else status=77; fi
    fi
    case $status in
    0) echo "same $file" ;;
    77) echo "unfit $file" ;;
    *) echo "FAILED $file, see $stem.log" && return ;;
    esac
    rm -f "$stem".*
}
export -f vendor_builds check

# Fails if a mean is more than 10% above comgr's.
compare_resources() {
    awk '$1 == "kernel" { kernels++; for (i = 3; i <= 8; i++) sum[i] += $i }
        END {
            split("vector registers,scalar registers,scratch bytes", names, ",")
            for (i = 3; kernels && i < 8; i += 2) {
                ours = sum[i] / kernels; theirs = sum[i + 1] / kernels
                printf "  %s in the mean of %d kernels: %.2f, and comgr %.2f\n", names[(i - 1) / 2], kernels, ours, theirs
                missed += ours > 1.1 * theirs
            }
            exit missed
        }' "$1"
}

sweep() {
    local suite=$1 turn=0 gpu report same failed
    shift
    for gpu in "${gpus[@]}"; do
        report=$WORK/$suite-$gpu
        # When sampling, each target gets other files.
        find "$@" -name '*.cl' ! -path '*/fail/*' | { grep -F -- "${ONLY:-/}" || true; } | LC_ALL=C sort |
            awk -v every="${EVERY:-1}" -v turn="$turn" '(NR + turn) % every == 0' >"$report.files"
        turn=$((turn + 1))
        [ -s "$report.files" ] || continue
        # shellcheck disable=SC2016
        xargs -d '\n' -P "$(nproc)" -n 1 bash -c 'check "$0" "$1"' "$gpu" <"$report.files" >"$report"
        same=$(grep -c ^same "$report" || true) failed=$(grep -c ^FAILED "$report" || true)
        grep ^FAILED "$report" || true
        echo "$suite for $gpu: $same of $((same + failed)) files pass; the vendor's compiler refuses $(grep -c ^unfit "$report") others"
        if compare_resources "$report" && [ "$failed" = 0 ] && [ "$same" -gt 0 ]; then record passed; else record failed; fi
    done
}

sweep darktable "$darktable"
sweep piglit "$piglit/tests/cl/program" "$piglit/generated_tests/cl"
finish
