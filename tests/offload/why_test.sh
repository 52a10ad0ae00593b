#!/bin/sh
# Usage: why_test.sh SITU
# The summary, `situ explain` and the report put the bytes of Causes.java on the lines that moved them.
set -eu
situ=$1
source=$(dirname "$0")/Causes.java
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    cat "$work/text" "$work/errors"
    echo "$1"
    exit 1
}

perform() {
    "$situ" "$@" >"$work/text" 2>"$work/errors" || fail "$* failed"
}

place() {
    echo "Causes.[a-z]*(Causes.java:$(grep -n "// $1\$" "$source" | cut -d: -f1))"
}

# notes NAME: the comments that stand right above that line.
notes() {
    awk -v name="$1" '/^ *(\/\/|begin\{map\})/ { above = above $0 "\n"; next }
                      $NF == name { printf "%s", above } { above = "" }' "$work/text"
}

says() {
    notes "$1" | grep -q -- "$2" || fail "missing above $1: $2"
}

perform run --device cpu "$source" 1000000
[ "$(xargs <"$work/text")" = "part 0 part 1 1" ] || fail "the program's output changed"
[ "$(grep -c crossed "$work/errors")" = 1 ] || fail "not one line"
grep -q "^situ: 1[5-7]\.. MB crossed because the loop at $(place printing) stayed on the host: .*; inside it, the loop at \
$(place scanning) stayed on the host: ." "$work/errors" || fail "the summary names the wrong cause"

perform run --device cpu "$source" 1000
! grep -q crossed "$work/errors" || fail "little crossed"

perform explain --quiet --device node --offload sizes --filter-ratio 0.1 --report "$work/run.html" "$source" 1000000
! grep -q '^situ:' "$work/errors" || fail "the run was to be quiet"
says printing 'moved: 1[5-7]\.. MB through'
says scanning "moved: 1[5-7]\.. MB of what $(place printing) moved"
says scanning 'remedy: use a local variable'
says copying 'calls toArray on the host'
says copying 'moved: 4\.0 MB'
says writing 'the volatile field last'
says writing 'line [0-9]* allocates'
says writing 'line [0-9]* calls List.add'
says writing 'remedy: .*; or use --offload auto'
says writing 'moved: [78]\.. MB through'
[ "$(notes writing | grep -c reason:)" = "$(notes writing | grep -c remedy:)" ] || fail "a reason has no remedy"
[ -z "$(notes plain)" ] || fail "a loop without a resident array is listed"
grep -q "\"place\":\"$(place copying)\"[^}]*\"remedy\":\"read the[^}]*\"bytes_moved\":4000000" "$work/run.html" ||
    fail "the report lacks the copy"
grep -q "bytes crossed because $(place printing)" "$work/run.html" || fail "the report lacks its advice"
! grep -q "$(place plain)" "$work/run.html" || fail "the report has a loop without a resident array"

perform explain --count 2 --offload always "$source" 20000
says filling 'runs on the devices'
says filling 'moved: [1-9][0-9.]* kB (measured)'
says writing 'remedy: .*; or use --device cpu or node'
