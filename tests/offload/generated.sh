#!/bin/sh
# Usage: generated.sh BUILD_FOLDER FIRST COUNT [RUN...]
# Generates the nests of those numbers, at most 500, and compares each run of them with HotSpot's. It prints a line for
# each run. The runs are cpu, node and sim, which offload all that they can, and auto and sim-auto. The number of devices
# follows from FIRST, and so does which of the kernels check their rows.
set -eu
build=$(realpath "$1") first=$2 count=$3
shift 3
[ $# -gt 0 ] || set -- cpu node sim auto
tools=$build/tests/offload
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export SITU_CODE_CACHE="$work/cache"
path=.:$tools/classes
jar=$build/lib/situ/situ.jar
quick=-XX:TieredStopAtLevel=1

java $quick -cp "$path" NestGenerator "$first" "$count" Generated.java
javac -J$quick -nowarn -cp "$path:$jar" Generated.java
java $quick -cp "$path:$tools/plain:$jar" Cases Generated >expected

turn=$((first / count))
status=0

# nth WORD...: the word that has its turn.
nth() {
    shift $((turn % $#))
    echo "$1"
}

# compare OPTION...: the explanation takes standard output, so the program's lines are among the errors.
compare() {
    JAVA_TOOL_OPTIONS=$quick "$build/bin/situ" run --quiet "$@" -Dsitu.explain=Generated.java -cp "$path" Cases Generated \
        >explained 2>errors || echo "exit status $?" >>errors
    grep -v -e 'Picked up J' -e '^[0-9]* of .* reached a device$' errors | diff expected - || status=1
    echo "$*: $(grep ' generated nests reached' errors);" \
        "$(decisions 'runs on the devices') loops on devices, $(decisions 'is split') split," \
        "$(decisions 'only consumer') joined, $(decisions 'in phases') in phases," \
        "$(decisions 'offers the loops inside') offering inner loops," \
        "$(decisions ') stays on the host$') left on the host, $(decisions 'no device can run it') unable"
}

decisions() {
    grep -c "^ *//.*$1" explained || true
}

takes_every_decision() {
    for decision in 'runs on the devices' 'is split' 'it is the only consumer' 'offers the loops inside' \
        ') stays on the host$' 'no device can run it'; do
        [ "$(decisions "$decision")" -gt 0 ] || { echo "no nest has this decision: $decision" && status=1; }
    done
}

for run in "$@"; do
    case $run in
    cpu) compare --device cpu --count "$(nth 3 1 7)" --offload always -Dsitu.check-rows="$(nth true false)" ;;
    node) compare --device node --count "$(nth 2 3)" --offload always -Dsitu.check-rows="$(nth true false)" ;;
    sim) compare --count "$(nth 3 1 7 2 64)" --offload always -Dsitu.check-rows="$(nth false true)" ;;
    sim-auto) compare --count "$(nth 16 64)" --offload auto ;;
    auto)
        compare --device cpu --count "$(nth 3 1 7)" --offload auto -Dsitu.check-rows="$(nth true false)"
        [ "$first" -gt 0 ] || [ "$count" -lt 100 ] || takes_every_decision
        ;;
    *) echo "there is no run '$run'" && status=1 ;;
    esac
done
exit $status
