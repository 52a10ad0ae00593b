#!/bin/sh
# Java on a cpu device against HotSpot, the time to a first call, and a heap beyond 4 GB.
# Usage: bench/cpu/run.sh speed [WORKLOAD...] | start | heap     (after `make`)
set -eu
here=$(dirname "$0")
situ=$here/../../build/bin/situ
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# least COMMAND...: the least milliseconds of five runs.
least() {
    for _ in 1 2 3 4 5; do
        start=$(date +%s%N)
        "$@" 2>"$work/errors" || { cat "$work/errors" >&2 && exit 1; }
        echo $((($(date +%s%N) - start) / 1000000))
    done >"$work/times"
    sort -n "$work/times" | head -n 1
}

start() {
    alone=$(least java -cp "$work" FirstCall)
    echo "the JVM alone takes $alone ms; a run with one small call takes this much more:"
    for device in cpu sim; do
        cold=$(least env SITU_CODE_CACHE=off "$situ" run --device $device -cp "$work" FirstCall call)
        cached=$(least env SITU_CODE_CACHE="$work/cache" "$situ" run --device $device -cp "$work" FirstCall call)
        echo "$device: $((cold - alone)) ms cold, $((cached - alone)) ms cached"
    done
}

part=${1:-}
javac -cp "$here/../../build/lib/situ/situ.jar" -d "$work" "$here"/*.java
case $part in
speed) shift && "$situ" run --device cpu -cp "$work" CpuSpeed "$@" ;;
start) start ;;
heap) "$situ" run --device cpu -cp "$work" LargeHeap ;;
*) echo "usage: $0 speed [WORKLOAD...] | start | heap" >&2 && exit 2 ;;
esac
