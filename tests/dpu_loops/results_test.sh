#!/bin/sh
# Loops give on DPUs what HotSpot gives for them. Usage: results_test.sh SITU CLASSES
set -eu
situ=$1 classes=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SITU_CODE_CACHE="$work/cache" JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1

"$situ" run --device cpu --offload never -cp "$classes" Results edges >"$work/edges"
head -n "$(grep -n '^failMidway 1021 ' "$work/edges" | cut -d: -f1)" "$work/edges" >"$work/lengths"

# compare PART OPTION...
compare() {
    part=$1
    shift
    echo "$part with $*"
    "$situ" run --offload always -Dexpect=offload "$@" -cp "$classes" Results "$part" >"$work/found"
    diff "$work/$part" "$work/found"
}

compare edges --count 1
compare lengths --count 3 --engine interpreter --chip v1B
compare lengths --count 64
