#!/bin/sh
# Offloaded nests on one core, against the same loops in C.
# Usage: bench/kernels/run.sh     (after `make`)
set -eu
here=$(dirname "$0")
build=$here/../../build
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --build "$build" --target bench_kernels_loops >&2
javac -cp "$build/lib/situ/situ.jar" -d "$work" "$here"/*.java
core=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
taskset --cpu-list "$core" "$build/bin/situ" run --device cpu --offload always -cp "$work" \
    KernelSpeed "$build/bench/kernels/bench_kernels_loops"
