#!/usr/bin/env bash
# Packs what a GPU host without clang needs for the matrix, the conformance tests and the benchmarks.
#   gpu-kit.sh ARCHIVE
set -euo pipefail
# shellcheck source=tests/support/results.sh
. "$(dirname "$0")/support/results.sh"
kit=$BUILD/gpu-kit
rm -rf "$kit" && mkdir -p "$kit"/{build/tests,build/darktable,lib,.deps}

echo "building piglit's kernels"
PACKS=$kit/build/piglit-packs "$ROOT/tests/conformance/piglit.sh" --prepare
mkdir "$kit/build/helpers"
cp "$BUILD"/helpers/clbake-{layer,front}.so "$kit/build/helpers"
cp -r "$ROOT"/{tests,bench,host,kernels} "$kit"
cp "$1" "$kit/clbake.tar.gz"
cp -r "$DEPS"/{piglit,darktable} "$kit/.deps"
cp "$BUILD"/{clbake,vadd} "$kit/build"
cp -r "$BUILD"/{bench,libclbake.so.1} "$kit/build"
cp "$BUILD"/tests/{test_language,test_launches,test_groups,test_buffers,test_forms,test_builtins,test_images,test_filters,builtins.clb,images.clb} \
    "$kit/build/tests"
cp "$BUILD"/tests/{test_language_{values,sub_groups},language_{values,atomics,sub_groups}.clb,random-{kernels,forms}} "$kit/build/tests"
for earlier in random random-forms; do
    [ ! -d "$BUILD/$earlier" ] || cp -r "$BUILD/$earlier" "$kit/build"
done
cp "$BUILD"/darktable/*.clb "$kit/build/darktable"
ldd "$kit"/build/{tests/test_filters,bench/vadd-peers} "$kit"/.deps/piglit/usr/lib/*/piglit/lib/libpiglitutil.so.0 |
    awk '$1 ~ /^lib(cjson|cmocka|EGL|GLdispatch|clblast|gomp)/ { print $3 }' | sort -u | xargs cp -L -t "$kit/lib"

cat >"$kit/run" <<'END'
#!/usr/bin/env bash
# run matrix|conformance|random|random-forms|bench [BENCHMARK...]
cd "$(dirname "$0")" || exit
export LD_LIBRARY_PATH=$PWD/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} CI=true NEED_GPU=1 PACKS=$PWD/build/piglit-packs
case $1 in
matrix) tests/matrix/from-archive.sh clbake.tar.gz serial nvidia && tests/device/run.sh nvidia ;;
conformance) tests/conformance/run.sh nvidia ;;
random) KEEP=1 tests/random/run.sh nvidia ;;
random-forms) KEEP=1 tests/forms/run.sh nvidia ;;
bench) DRIVERS=nvidia bench/run.sh "${@:2}" ;;
*) sed -n 's/^# /Usage: /p' "$0" && exit 2 ;;
esac
END
chmod +x "$kit/run"
tar -C "$BUILD" -czf "$kit.tar.gz" gpu-kit
echo "Copy $kit.tar.gz to the GPU host, unpack it, and run gpu-kit/run matrix, conformance or bench."
