#!/bin/sh
# The experiment of Huang and Ugawa: a binary search tree on the host against one split over DPUs.
# Usage: bench/tree/run.sh [speed|misses|all] [NODES [QUERIES]]     (after `make`)
set -eu
part=${1:-all}
nodes=${2:-100000000}
queries=${3:-500000}
here=$(dirname "$0")
build=$here/../../build
jar=$build/lib/situ/situ.jar
nodes_per_megabyte=29000
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# experiment MODE DEVICE COUNT [TOOL...]
# A node takes 32 bytes of the host's heap, and the whole tree fits in either generation.
experiment() {
    mode=$1 device=$2 count=$3
    shift 3
    megabytes=$((nodes / nodes_per_megabyte + 256))
    "$@" java -XX:+UseSerialGC -XX:+UseTransparentHugePages "-Xmn${megabytes}m" "-Xmx$((2 * megabytes))m" \
        -XX:SurvivorRatio=64 "-javaagent:$jar" -cp "$work" \
        "-Dsitu.device=$device" "-Dsitu.count=$count" "-Ddumps=$work/dump" Experiment "$mode" "$nodes" "$queries"
}

# Nodes are processes of their own, so the devices' accesses neither count nor disturb the simulated cache.
misses() {
    if perf stat -x, -e LLC-load-misses true 2>&1 | grep -q '^[0-9]'; then
        experiment perf node 2
    elif command -v valgrind >/dev/null; then
        # Debian's valgrind gives up on the debug information of newer compilers.
        cp -R "$build/bin" "$build/lib" "$work"
        strip --strip-debug "$work"/lib/situ/*.so
        jar=$work/lib/situ/situ.jar
        nodes_per_megabyte=19000 # with Blueprint's arrays
        # HotSpot's null checks are faults, so registers must be exact at each access.
        # The last level is that of the paper's Xeon Silver 4215: 11 MB, 11 ways.
        experiment callgrind node 2 valgrind --quiet --tool=callgrind --instr-atstart=no --cache-sim=yes \
            --px-default=allregs-at-mem-access \
            --I1=32768,8,64 --D1=32768,8,64 --LL=11534336,11,64 "--callgrind-out-file=$work/dump"
    else
        echo "counting cache misses needs hardware counters and perf, or valgrind" >&2
        exit 1
    fi
}

case $part in
speed | misses | all) javac -cp "$jar" -d "$work" "$here"/*.java ;;
*)
    echo "usage: $0 [speed|misses|all] [NODES [QUERIES]]" >&2
    exit 2
    ;;
esac
[ "$part" = misses ] || experiment speed sim 66
[ "$part" = speed ] || misses
