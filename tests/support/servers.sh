#!/usr/bin/env bash
# Runs a command as the client of PoCL-Remote servers, each in front of PoCL 7.1's CPU driver.
#   servers.sh COUNT COMMAND...   their devices are 0:0, 0:1 and so on, and SERVERS lists their processes
# It exits with 77, and says why, if they cannot be had.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
deps=$(realpath -m "${DEPS:-$root/.deps}")
PATH=$PATH:/usr/sbin:/sbin

missing() {
    echo "remote devices cannot be tested ($1)" >&2
    exit 77
}

# pocld has no authentication, and opens its port for peers on every interface, whatever address it is given. So all
# this happens in a network of its own, which has only loopback.
if [ "$1" != --inside ]; then
    for needed in "$deps/remote/bin/pocld" "$deps/pocl/complete" "$(command -v ss)"; do
        [ -e "$needed" ] || missing "make setup matrix, with micromamba or conda on the PATH"
    done
    unshare --map-root-user --net true 2>/dev/null || missing "unshare may not make a network namespace"
    exec unshare --map-root-user --net "$0" --inside "$@"
fi
count=$2
shift 2
ip link set lo up

servers=() drivers=()
trap 'kill -KILL "${servers[@]}" 2>/dev/null || true' EXIT
for ((i = 0; i < count; i++)); do
    port=$((11000 + 10 * i))
    env -u POCL_DEVICES -u LD_PRELOAD OCL_ICD_VENDORS="$deps/pocl/etc/OpenCL/vendors" \
        chrt --batch 0 "$deps/remote/bin/pocld" -a 127.0.0.1 -p "$port" >/dev/null 2>&1 &
    servers+=($!) drivers+=(remote)
    disown
    export "POCL_REMOTE${i}_PARAMETERS=127.0.0.1:$port/0"
done
for ((tries = 0; $(ss -Hltn | wc -l) < 3 * count; tries++)); do
    [ "$tries" -lt 200 ] || { echo "pocld did not start" >&2 && exit 1; }
    sleep 0.05
done

# The client's driver may crash if an answer overtakes the thread that asked. On one core, with no thread woken ahead
# of a running one, that is rare.
core=$(taskset -cp $$ | sed 's/.*[ ,-]//')
unset OCL_ICD_FILENAMES CLBAKE_DEVICE
SERVERS="${servers[*]}" POCL_DEVICES="${drivers[*]}" OCL_ICD_VENDORS=$deps/remote/etc/OpenCL/vendors \
    chrt --batch 0 taskset -c "$core" "$@"
