#!/bin/sh
# Usage: generated.sh BUILD_FOLDER FIRST COUNT [SITU_OPTION...]     (after building objects_generator)
# Generates the object programs of those numbers, runs them on two devices with those options of `situ run`, and
# compares what they print with HotSpot's. It prints a line for each group of programs, and the first difference of each
# program. The sources, outputs and errors of a group that differs are kept.
set -eu
build=$(realpath "$1") first=$2 end=$(($2 + $3))
shift 3
tools=$build/tests/objects/generator
jar=$build/lib/situ/situ.jar
quick="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
# A program has about 3.5 KB of bytecode, and the interpreter holds 2 MiB, the JDK's included.
group=200
work=$(mktemp -d)
trap 'rmdir --ignore-fail-on-non-empty "$work"' EXIT
status=0

quick_java() {
    # shellcheck disable=SC2086 # several options
    java $quick "$@"
}

# expect FOLDER FIRST COUNT: a failure here is the generator's.
expect() {
    mkdir "$1"
    quick_java -cp "$tools/classes" ObjectGenerator "$2" "$3" "$1"
    quick_java com.sun.tools.javac.Main -nowarn -proc:none -cp "$tools/classes:$jar" -d "$1/classes" "$1"/*.java
    quick_java -cp "$1/classes:$tools/classes:$tools/plain:$jar" Programs "$2" "$3" >"$1/expected"
}

while [ "$first" -lt "$end" ]; do
    count=$((end - first < group ? end - first : group))
    folder=$work/$first-$((first + count - 1))
    expect "$folder" "$first" "$count"
    ended=0
    JAVA_TOOL_OPTIONS="${JAVA_TOOL_OPTIONS:-} $quick" \
        "$build/bin/situ" run --quiet --count 2 "$@" -cp "$folder/classes:$tools/classes" Programs "$first" "$count" \
        >"$folder/actual" 2>"$folder/errors" || ended=$?
    if quick_java -cp "$tools/classes" Differences "$folder" && [ "$ended" -eq 0 ]; then
        rm -r "$folder"
    else
        echo "Situ's exit status was $ended, and its messages are in $folder/errors"
        [ -s "$folder/actual" ] || cat "$folder/errors"
        status=1
    fi
    first=$((first + count))
done
exit $status
