#!/bin/sh
# The host's time and the bytes of calls while it shares arrays and static fields with a device.
# Usage: bench/sharing/run.sh [DEVICE...]     (after `make`; by default cpu and sim)
set -eu
here=$(dirname "$0")
build=$here/../../build
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

[ $# -gt 0 ] || set -- cpu sim
javac -cp "$build/lib/situ/situ.jar" -d "$work" "$here"/*.java
for device in "$@"; do
    "$build/bin/situ" run --quiet --device "$device" --count 1 -cp "$work" Sharing heading
    # What one subject shares would add to the cost of the next, so each has a JVM of its own.
    for subject in 4 1024 16384 small-arrays counter map; do
        "$build/bin/situ" run --quiet --device "$device" --count 1 -cp "$work" Sharing "$subject" || status=1
    done
done
exit $status
