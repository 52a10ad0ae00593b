#!/bin/sh
# Usage: exits_test.sh SITU CLASSES
# What each way to end a run does to the files that are still open.
set -eu
# shellcheck source=tests/cli/checks.sh
. "$(dirname "$0")/../cli/checks.sh"
situ=$1
classes=$2
mkdir "$scratch/work"
cd "$scratch/work"
/usr/bin/python3 -c 'import numpy; numpy.save("../old.npy", numpy.ones(1000, "i4"))'

# Each run starts with only the old file, whose sum is 1000.
steps() {
    rm -f ./*
    cp ../old.npy a.npy
    timeout 60 "$situ" run --quiet --device "$device" --count 2 --offload always -XX:TieredStopAtLevel=1 \
        -cp "$classes" Steps "$@"
}

sums() {
    /usr/bin/python3 -c 'import numpy, os
print([(name.split("-")[0], int(numpy.load(name).sum())) for name in sorted(os.listdir())])'
}

replaces() {
    wanted_status=$1
    shift
    expect "$wanted_status" "" steps "$@"
    expect 0 "[('a.npy', 2000)]" sums
}

keeps() {
    wanted_status=$1
    shift
    expect "$wanted_status" "what it has is in $PWD/a.npy.unfinished-" steps "$@"
    expect 0 "[('a.npy', 1000), ('a.npy.unfinished', 2000)]" sums
}

for device in sim node; do
    replaces 0 create fill
    replaces 0 hook create fill
    keeps 143 create fill TERM
    expect 1 "writes are lost: IntArray 'a.npy'" steps open set cut
done

device=cpu
replaces 0 create fill interrupt 0
replaces 0 create drop create drop create fill drop
replaces 0 create hook fill
replaces 143 create TERM hook fill close
replaces 3 open fill 3
keeps 1 create fill throw
keeps 0 create fill try
expect 1 "writes are lost: IntArray 'a.npy': another file" steps open replace set
keeps 3 create fill drop 3
expect 0 "a.npy.unfinished-" steps create halt
expect 0 "[('a.npy', 1000), ('a.npy.unfinished', 0)]" sums
expect 1 "writes are lost" steps open set cut drop 0
expect 1 "a write to it failed" steps create copy-cut close
expect 0 "[('a.npy', 1000)]" sums
expect 0 "" steps doom create fill
expect 0 "[]" sums

expect 0 "" "$situ" run --quiet --device cpu --report ../page.html -cp "$classes" Steps hook create
[ -z "$output" ]
[ -s ../page.html ]

# No file can take the place of a mount point, which must be known before the work is done.
cp ../old.npy a.npy
if unshare --map-root-user --mount true; then
    expect 1 "mount its folder" unshare --map-root-user --mount sh -c 'mount --bind ../old.npy a.npy && exec "$@"' - \
        "$situ" run --quiet --device cpu -cp "$classes" Steps create
    expect 1 "in the folder $PWD/: Read-only" unshare --map-root-user --mount \
        sh -c 'mount --bind -o ro . . && exec "$@"' - env --chdir="$PWD" \
        "$situ" run --quiet --device cpu -cp "$classes" Steps shards create
fi

# A name that is not text in the locale, nor in UTF-8.
mkdir ../listed
cd ..
cp old.npy "listed/$(printf 'caf\351\303\251').npy"
for locale in C C.UTF-8; do
    expect 0 "sum 2000" env LC_ALL=$locale "$situ" run --quiet --device cpu -cp "$classes" Steps listed create fill close open sum
    [ "$(find listed -type f | wc -l)" = 1 ]
done
expect 1 "" cmp -s old.npy listed/*
