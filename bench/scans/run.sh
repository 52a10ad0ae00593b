#!/bin/sh
# Scans of 1 GB of floats, written as plain Java loops, against NumPy.
# Usage: bench/scans/run.sh [cpu | node] [PATTERN]     (after `make`; the pattern chooses scans by name)
set -eu
here=$(dirname "$0")
build=$here/../../build
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

javac -cp "$build/lib/situ/situ.jar" -d "$work" "$here"/*.java
"$build/bin/situ" run --quiet --device "${1:-cpu}" -cp "$work" \
    ScanSpeed "$here/numpy_scans.py" "$work/field.npy" "${2:-.*}"
