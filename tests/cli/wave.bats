#!/usr/bin/env bats
# wave, split across devices and servers.
load helpers

servers() {
    "$ROOT/tests/support/servers.sh" "$@"
}

# Sends the second of two servers a signal once wave is under way.
signal_a_server() {
    # shellcheck disable=SC2016
    servers 2 bash -c 'timeout 30 wave 64 30000 split.ppm 0:0 0:1 2>errors &
        until grep -qs "device: step" errors || ! kill -0 $!; do sleep 0.05; done
        kill "-$0" "${SERVERS#* }"
        wait $!' "$1"
}

@test "any number of strips gives the picture that one does" {
    needs intel
    on intel wave 37 90 whole.ppm
    # With 35 devices each has one row, and the source lies in two neighbours' copies too.
    for count in 1 2 3 35; do
        read -ra devices <<<"$(yes 0:0 | head -n "$count" | xargs)"
        run -0 on intel wave 37 90 split.ppm "${devices[@]}"
        says PASS " to 35 on device 0:0"
        [ "$(grep -c '^rows' <<<"$output")" = "$count" ]
        cmp whole.ppm split.ppm
    done
}

@test "strips neither race nor read what was not written" {
    needs oclgrind
    run -0 on oclgrind wave 14 9 split.ppm 0:0 0:0 0:0
    says PASS
    [[ $output != *Kernel:* && $output != *"Oclgrind - "* ]]
}

@test "too many devices, an unknown one, or a bad patience leaves no picture" {
    needs pocl7
    run -2 on pocl7 wave 8 5 split.ppm 0:0 0:0 0:0 0:0 0:0 0:0 0:0
    says "7 devices are too many"
    run -1 on pocl7 wave 8 5 split.ppm 0:0 0:9
    says "no device matches '0:9'"
    WAVE_PATIENCE=soon run -2 on pocl7 wave 8 5 split.ppm
    says WAVE_PATIENCE
    [ ! -e split.ppm ]
}

@test "two servers equal serial C" {
    needs remote
    run -0 servers 2 wave 203 300 split.ppm 0:0 0:1
    says "rows 1 to 100 on device 0:0" "rows 101 to 201 on device 0:1" PASS
}

@test "a server that dies ends it with an error" {
    needs remote
    run -1 signal_a_server KILL
    grep -q "FAIL: device 0:1 .* is gone" errors
    [ ! -e split.ppm ]
}

@test "a server that falls silent ends it with an error" {
    needs remote
    WAVE_PATIENCE=4 run -1 signal_a_server STOP
    grep -q "has not answered for 4 s" errors
}
