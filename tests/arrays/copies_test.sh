#!/bin/sh
# Usage: copies_test.sh BUILD_FOLDER CLASSES
# Two nodes that have a folder each, and so copies of a file in place of one file.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/cli/checks.sh
. "$root/tests/cli/checks.sh"
build=$1
classes=$2
cd "$scratch"
mkdir left right

# steps FIRST SECOND STEP...: the folders of node 0 and node 1.
steps() {
    first=$scratch/$1
    second=$scratch/$2
    shift 2
    timeout 60 "$root/scripts/mpiexec-local" shm 1 "$build/bin/situ" run --quiet --device node --offload always \
        -XX:TieredStopAtLevel=1 -cp "$classes" Steps "$@" \
        : -n 1 -wdir "$first" "$build/bin/situ-node" : -n 1 -wdir "$second" "$build/bin/situ-node"
}

save() {
    /usr/bin/python3 -c 'import numpy, sys
for name in sys.argv[2:]: numpy.save(name, numpy.full(1000, int(sys.argv[1]), "i4"))' "$@"
}

save 1 left/a.npy right/a.npy
touch -d '1 hour ago' left/a.npy
touch -d '1 minute ago' right/a.npy
expect 0 'sum 1000
sum 2000
sum 2000' steps left right open sum fill sum close open sum
expect 1 'differs from that of node 0, and is newer' steps right left open sum
touch -r left/a.npy right/a.npy
expect 0 'sum 2000' steps left right open sum

# Shards are found on whichever node has them, and create removes the old ones from all.
save 1 left/s-0.npy left/s-1.npy right/s-2.npy right/s-3.npy
expect 0 'sum 4000
sum 2000' steps left right shards open sum create fill close open sum
[ "$(echo ./*/s-*)" = './left/s-0.npy ./left/s-1.npy ./right/s-1.npy' ]
expect 1 'is newer' steps right left shards open
