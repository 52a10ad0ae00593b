#!/bin/sh
# PrIM's workloads as plain Java loops: cycles beside hand-tuned C's, and the scaling from 1 to 2,560 DPUs.
# Usage: bench/prim/run.sh [cycles|scaling|all] [ELEMENTS [WORKLOAD]]     (after `make`)
set -eu
part=${1:-all}
size=${2:-2097152}
only=${3:-}
here=$(dirname "$0")
build=$here/../../build
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# prim DPUS TABLE
prim() {
    java "-javaagent:$build/lib/situ/situ.jar" -cp "$work" -Dsitu.device=sim "-Dsitu.count=$1" \
        -Dsitu.offload=always Prim "$2" "$size" "$here" "$only"
}

case $part in
cycles | scaling | all) javac -cp "$build/lib/situ/situ.jar" -d "$work" "$here"/*.java ;;
*)
    echo "usage: $0 [cycles|scaling|all] [ELEMENTS [WORKLOAD]]" >&2
    exit 2
    ;;
esac
[ "$part" = scaling ] || prim 1 cycles
[ "$part" != cycles ] || exit 0
prim 1 heading
for count in 8 64 512 2560; do
    prim "$count" scaling
done
