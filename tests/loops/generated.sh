#!/bin/sh
# Usage: generated.sh BUILD_FOLDER FIRST COUNT [SITU_OPTION...]     (after building loops_classes)
# Generates the loops of those numbers, and compares what they leave under `situ run` with HotSpot over plain arrays.
# With options there is one such run. Without, there is one in each --offload mode on one and two cpus and nodes.
# It prints a line for each run, and the first difference of each case. If any differs, its source is kept, with
# the outputs. LEAST_REACH is the percentage of loops that must reach a device under --offload always, and LIMIT a
# run's most seconds.
set -eu
[ $# -ge 3 ] || { sed -n '2,7s/^# //p' "$0" >&2 && exit 2; }
build=$(realpath "$1") first=$2 count=$3
shift 3
tools=$build/tests/loops/classes
jar=$build/lib/situ/situ.jar
quick="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
work=$(mktemp -d)
trap '[ -d "$work/failed" ] || rm -rf "$work"' EXIT
export SITU_CODE_CACHE="${SITU_CODE_CACHE:-$work/cache}"
status=0

quick_java() {
    # shellcheck disable=SC2086 # several options
    java $quick "$@"
}

# differences FILE: for each case that differs, its name and both sides' first other line. A run that ended early
# is blamed only on the case that it was in.
differences() {
    awk 'FILENAME == ARGV[1] { if (!($1 in lines)) order[++cases] = $1; expected[$1, ++lines[$1]] = $0; next }
        { actual[$1, ++seen[$1]] = $0 }
        END {
            for (c = 1; c <= cases; c++) {
                name = order[c]
                for (i = 1; (i <= lines[name] || i <= seen[name]) && expected[name, i] == actual[name, i]; i++) {}
                if (i <= lines[name] || i <= seen[name])
                    printf "%s\n  HotSpot: %s\n  Situ:    %s\n", name, expected[name, i], actual[name, i]
                if (!seen[name])
                    exit
            }
        }' "$work/expected" "$1"
}

# keep RUN: the sources of the cases that differ, and what the run printed.
keep() {
    kept=$work/failed/$(echo "$1" | tr -cs 'a-zA-Z0-9\n' - | sed 's/^-//')
    mkdir -p "$kept"
    mv "$work/actual" "$work/errors" "$kept"
    differences "$kept/actual" | tee "$kept/differences"
    grep '^Case' "$kept/differences" | while read -r name; do
        cp "$work/sources/$name.java" "$kept"
    done
    echo "Situ's exit status was $ended; the sources and messages are in $kept"
    status=1
}

compare() {
    ended=0
    JAVA_TOOL_OPTIONS="${JAVA_TOOL_OPTIONS:-} $quick" timeout "${LIMIT:-600}" "$build/bin/situ" run --quiet --offload auto "$@" \
        -cp "$work/classes:$tools" RunCases "$first" "$count" >"$work/actual" 2>"$work/errors" || ended=$?
    reach=$(grep ' loops reached a device' "$work/errors" || echo "0 loops were counted")
    echo "$*: $reach"
    if [ "$ended" -ne 0 ] || ! cmp -s "$work/expected" "$work/actual"; then
        keep "$*"
    fi
    case $* in
    *always*) [ $((${reach%% *} * 100)) -ge $((count * ${LEAST_REACH:-0})) ] || { echo "that is too few" && status=1; } ;;
    esac
}

mkdir "$work/sources"
quick_java -cp "$tools" LoopGenerator "$first" "$count" "$work/sources" "$(dirname "$0")/generator/forms.txt"
quick_java com.sun.tools.javac.Main -nowarn -proc:none -cp "$tools:$jar" -d "$work/classes" "$work"/sources/*.java
quick_java -cp "$work/classes:$tools:$build/tests/offload/plain:$jar" RunCases "$first" "$count" >"$work/expected"

if [ $# -gt 0 ]; then
    compare "$@"
else
    for mode in always auto never sizes elements; do
        for device in cpu node; do
            compare --device $device --count 1 --offload $mode
            compare --device $device --count 2 --offload $mode
        done
    done
fi
exit $status
