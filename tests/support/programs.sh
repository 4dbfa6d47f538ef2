# shellcheck shell=bash
# Debian's own OpenCL programs, each with a small job. `job_NAME WRAPPER...` runs one in the working folder, behind
# the wrapper's words, and prints its result. Source results.sh first.

# shellcheck disable=SC2034 # for the scripts that source this
PROGRAMS=(ffmpeg clblast pyopencl hashcat darktable)

# What `make setup` installs for a program, or nothing if it is there.
missing_for() {
    case $1 in
    clblast) command -v clblast_test_xaxpy ;;
    pyopencl) /usr/bin/python3 -c 'import pyopencl' ;;
    darktable) command -v darktable-cli && command -v ffmpeg ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1 || echo "$1 is not installed (make setup conformance)"
}

# fresh_caches all|programs: moves every cache into the working folder, and empties them all, or only the programs'
# own, which would hide their builds.
fresh_caches() {
    export HOME=$PWD/home
    export POCL_CACHE_DIR=$HOME/pocl CUDA_CACHE_PATH=$HOME/cuda CLBAKE_CACHE=$HOME/clbake
    export XDG_CACHE_HOME=$HOME/cache XDG_CONFIG_HOME=$HOME/config XDG_DATA_HOME=$HOME/data
    [ "$1" != all ] || rm -rf home
    rm -rf "$XDG_CACHE_HOME" "$XDG_CONFIG_HOME" "$XDG_DATA_HOME"
    mkdir -p "$XDG_CACHE_HOME" "$XDG_CONFIG_HOME" "$XDG_DATA_HOME"
}

# These programs load Debian's libstdc++ before the fetched drivers can load their newer one.
with_newer_libstdcxx() {
    local library=$DEPS/intel/lib/libstdc++.so.6
    [ -e "$library" ] || library=
    LD_PRELOAD=$library "$@"
}

job_ffmpeg() {
    local filters=unsharp_opencl,avgblur_opencl=3,sobel_opencl,transpose_opencl,erosion_opencl,pad_opencl=128:160
    with_newer_libstdcxx "$@" ffmpeg -nostdin -v error -init_hw_device opencl=cl -filter_hw_device cl -f lavfi \
        -i testsrc=s=128x96:d=0.2 -vf "format=yuv420p,hwupload,$filters,hwdownload,format=yuv420p" -f md5 -
}

# Each test compares CLBlast with the reference BLAS, in every precision.
job_clblast() {
    # shellcheck disable=SC2016,SC2086
    with_newer_libstdcxx "$@" sh -c 'for routine; do "clblast_test_$routine" -q || exit; done' sh ${ROUTINES:-xaxpy xdot xgemv}
}

job_pyopencl() {
    with_newer_libstdcxx "$@" /usr/bin/python3 "$ROOT/tests/layer/arrays.py"
}

job_hashcat() {
    printf 'flour\nbaked\nwater\n' >words
    with_newer_libstdcxx "$@" hashcat --quiet --force --potfile-disable --backend-ignore-cuda -D 1,2 -O -n 1 -u 1 -T 1 \
        -m 0 "$(printf baked | md5sum | cut -d ' ' -f 1)" words </dev/null
}

# darktable lists a CPU device as disabled when it first meets it: the eighth of its settings.
job_darktable() {
    local settings=$XDG_CONFIG_HOME/darktable/darktablerc
    local export=(darktable-cli in.png out.ppm --width 64 --hq true --core -d opencl -d perf --conf opencl=TRUE
        --conf opencl_scheduling_profile='very fast GPU')
    # KERNEL_FILES= is a pattern for those of its 36 to build; this export needs only basic.cl.
    if [ -n "${KERNEL_FILES:-}" ]; then
        export+=(--datadir "$PWD/data")
        [ -e data ] || cp -rs /usr/share/darktable data
        rm data/kernels/programs.conf
        grep -E "^($KERNEL_FILES)" /usr/share/darktable/kernels/programs.conf >data/kernels/programs.conf
    fi
    if [ ! -e devices ]; then
        ffmpeg -nostdin -v error -y -f lavfi -i testsrc=s=96x64 -frames:v 1 in.png
        with_newer_libstdcxx "$@" "${export[@]}" >/dev/null 2>&1
        sed -n -E 's/^(cldevice_v[0-9]+_[^=]*=([^ ]+ ){7})./\10/p' "$settings" >devices
    fi
    rm -rf out*.ppm "$XDG_CACHE_HOME/darktable"
    mkdir -p "${settings%/*}" && cp devices "$settings"
    with_newer_libstdcxx "$@" "${export[@]}" >darktable.log || return
    grep -o 'processed .* on GPU' darktable.log && md5sum <out.ppm
}
