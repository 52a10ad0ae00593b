#!/bin/sh
# The evaluation of Chen et al.: kernels and six applications, with their nodes behind a link of 160 MB/s.
# Usage: bench/partition/run.sh [PROGRAMS]     (after `make`; a regular expression, such as 'atax|Smt')
set -eu
programs=${1:-.*}
here=$(dirname "$0")
build=$here/../../build
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
javac -Xlint:all -Werror -cp "$build/lib/situ/situ.jar" -d "$work" "$here"/*.java

# measure LABEL PROGRAMS COMMAND...
measure() {
    label=$1
    names=$2
    shift 2
    [ ! -t 2 ] || echo "$label" >&2
    "$@" --quiet -cp "$work" Measure "$work" "$names" "$label" >>"$work/rows"
}

linked() {
    "$here/../link" "$build/bin/situ" run "$@"
}

applications="(?=[A-Z])($programs)"
measure prepare "$programs" "$build/bin/situ" run --device cpu
# The last two are close, so they take turns.
for mode in never always auto always auto always auto always auto; do
    measure $mode "$programs" linked --offload $mode
done
for mode in sizes elements; do
    measure $mode "$applications" linked --offload $mode
done
for count in 2 4; do
    measure auto-$count "$applications" linked --count $count
done
measure local "$applications" taskset -c 0 "$build/bin/situ" run --device cpu --offload always
[ -z "${ROWS-}" ] || cp "$work/rows" "$ROWS"
java -cp "$work" Tables "$work/rows"
