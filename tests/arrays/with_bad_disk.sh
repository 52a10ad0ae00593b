#!/bin/sh
# Usage: with_bad_disk.sh COMMAND...
# Runs the command among files that it cannot write: one is read-only, and no byte past 32 MiB can be stored, as on
# a full disk. The command leaves a write pending, which its exit must report, also by its status.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
printf 12345678 > read-only.raw
chmod a-w read-only.raw
truncate -s 64M sparse.raw unclosed.raw
if [ -w read-only.raw ]; then
    set -- setpriv --bounding-set -dac_override "$@"
fi
status=0
prlimit --fsize=$((32 << 20)) "$@" > output 2>&1 || status=$?
cat output
grep -q "writes are lost: ByteArray 'unclosed.raw'" output && ! grep -q FAILED output && [ $status = 1 ]
