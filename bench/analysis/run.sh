#!/bin/sh
# Usage: bench/analysis/run.sh [PART...] [NAME...] [PROGRAM_FOLDER DATA_FOLDER]... [-- SITU_OPTION...]
# Programs from analysis work with their node behind bench/link, and the speed of general loops. Run it after `make`.
#   programs  each program's output against HotSpot's, its bytes, and its time against --offload never
#   bytes     the same, without the run with --offload never
#   speed     the loops of Loops.java on one thread, against HotSpot over Java's arrays
#   threads   the gain of independent iterations from a second thread
#   memory    the node's peak memory at one and at ten times the data
# The default is all parts but bytes. A NAME is a regular expression for programs or loops, such as Kmers or 'C.*'.
# A folder has a "/" in it. Its programs take the data folder as their argument, or else a file to create; its
# results.txt, or the file that RESULTS names, is like the one in programs/. LIMIT is a run's most seconds.
# Data, outputs, messages and counters stay in build/bench/analysis. The status is 1 if a program fails or differs.
set -eu
export LC_ALL=C
here=$(realpath "$(dirname "$0")")
build=$(realpath "${BUILD:-$here/../../build}")
situ=$build/bin/situ
jar=$build/lib/situ/situ.jar
kept=$build/bench/analysis
work=$(mktemp -d)
trap 'rm -rf "$work" "$kept"/data-*/out-*' EXIT
# HotSpot without its own versions of Math's functions, so that they are StrictMath's, as under `situ run`.
strict_math="-XX:+UnlockDiagnosticVMOptions -XX:DisableIntrinsic=_dsin,_dcos,_dtan,_dlog,_dlog10,_dexp,_dpow"
# What plain/Situ.java gives for every counter.
any_number=987654321987
growing='CellPercentiles|ComfortClasses|CountCells|HourlyBars|Kmers|RainByMonth|Turnover|ValueAtRisk'

parts='' names='' options=''
printf '%s\n%s\n' "$here/programs" "$kept/data-1" >"$work/folders"
while [ $# -gt 0 ]; do
    case $1 in
    --) shift && options=$* && break ;;
    programs | bytes | speed | threads | memory) parts="$parts $1" ;;
    -*) sed -n '2,12s/^# //p' "$0" >&2 && exit 2 ;;
    */*) realpath -e "$1" "${2:?a folder of programs needs a folder of data}" >>"$work/folders" && shift ;;
    *) names=${names:+$names|}$1 ;;
    esac
    shift
done

compile() {
    javac -J-XX:TieredStopAtLevel=1 -nowarn -proc:none "$@"
}

fail() {
    echo "$1" | tee -a "$work/failures"
}

# chosen FOLDER PATTERN: the names of its programs that match.
chosen() {
    for source in "$1"/*.java; do
        basename "$source" .java
    done | grep -xE "$2" || true
}

# make_data SOURCE SCALE: the files that a program names.
make_data() {
    grep -oE '"[a-z.]+"' "$1" | tr -d '"' | xargs "$here/make_data.py" "$kept/data-$2" "$2"
}

# linked LABEL ARGUMENT...: runs Situ, and keeps LABEL.out, .errors, .json and .milliseconds in $log.
linked() {
    label=$log/$1
    shift
    start=$(date +%s%N)
    # shellcheck disable=SC2086 # several options
    timeout "${LIMIT:-300}" "$here/../link" "$situ" run --stats "$label.json" $options "$@" \
        </dev/null >"$label.out" 2>"$label.errors" || return
    echo $((($(date +%s%N) - start) / 1000000)) >"$label.milliseconds"
}

# prepare SOURCE: sets name and log, and compiles the program there.
prepare() {
    name=$(basename "$1" .java)
    log=$kept/$(basename "$(dirname "$1")")/$name
    mkdir -p "$log"
    compile -cp "$jar" -d "$log/classes" "$1" 2>"$log/javac.errors" ||
        { fail "$name does not compile; see $log/javac.errors" && return 1; }
}

# expect SOURCE DATA ARGUMENT: HotSpot's output is kept until the program or its data change.
expect() {
    key=$({ cat "$1" && echo "$2" && find "$2" -type f ! -name 'out-*' -printf '%p %T@\n' | sort; } | cksum)
    [ "$key" != "$(cat "$log/expected.key" 2>/dev/null)" ] || return 0
    rm -f "$log/expected.key"
    # shellcheck disable=SC2086 # several options
    java $strict_math -cp "$log/classes:$work/plain:$build/tests/offload/plain:$jar" situ.Oracle "$log/input" "$name" "$3" \
        </dev/null >"$log/expected.out" 2>"$log/expected.errors" && echo "$key" >"$log/expected.key"
}

# is_expected LABEL
is_expected() {
    awk -v mark=$any_number '
        FILENAME == ARGV[1] { gsub(/[][\\.*+?^$(){}|]/, "\\\\&"); gsub(mark, "[0-9]+"); expected[++lines] = $0; next }
        FNR > lines || $0 !~ "^" expected[FNR] "$" { differs = 1 }
        { seen++ }
        END { exit differs || seen != lines }' "$log/expected.out" "$log/$1.out"
}

counter() {
    sed -n "s/^ *\"$1\": \([0-9]*\).*/\1/p" "$log/default.json"
}

# argument_of SOURCE DATA
argument_of() {
    if ! grep -qF 'create(Path.of(args[0])' "$1"; then
        echo "$2"
    elif grep -qF '{node}' "$1"; then
        echo "$work/created-{node}.npy"
    else
        echo "$work/created.npy"
    fi
}

# compare PART SOURCE DATA: one row of the table.
compare() {
    prepare "$2" || return 0
    argument=$(argument_of "$2" "$3")
    expect "$2" "$3" "$argument" || { fail "$name fails on HotSpot; see $log/expected.errors" && return; }
    linked default -cp "$log/classes" "$name" "$argument" ||
        { fail "$name ends with status $?; see $log/default.errors" && return; }
    output=same never=0
    is_expected default || output=DIFFERS
    if [ "$1" = programs ]; then
        linked never --offload never -cp "$log/classes" "$name" "$argument" ||
            { fail "$name ends with status $? on the host; see $log/never.errors" && return; }
        is_expected never || output=DIFFERS
        never=$(cat "$log/never.milliseconds")
    fi
    [ $output = same ] || echo "$name" >>"$work/failures"
    results=$(cat "$(dirname "$2")/results.txt" "${RESULTS:-/dev/null}" 2>/dev/null | awk -v name="$name" '$1 == name { print $2 }')
    echo "$name $output $(cat "$log/input") $(counter bytes_to_device) $(counter bytes_from_device) ${results:-0}" \
        "$(counter launches) $(cat "$log/default.milliseconds") $never" | awk '{
        share = 100 * ($4 + $5 > $6 ? $4 + $5 - $6 : 0) / ($3 ? $3 : 1)
        printf "%-16s %-7s %10.0f %11.0f %11.0f %8.0f %8.2f%% %-4s %8d %8.1f %8s\n", $1, $2, $3, $4, $5, $6, share,
            (share > 2 ? "over" : ""), $7, $8 / 1000, ($9 ? sprintf("%.1f", $9 / 1000) : "-") }'
}

programs() {
    compile -cp "$build/tests/offload/plain:$jar" -d "$work/plain" "$here"/plain/*.java
    echo "Bytes and seconds of whole runs. The share is the bytes both ways, less the results, over the input."
    printf '%-16s %-7s %10s %11s %11s %8s %9s %-4s %8s %8s %8s\n' \
        program output input 'to node' 'from node' results share '' launches seconds never
    while read -r folder && read -r data; do
        for program in $(chosen "$folder" "${names:-.*}"); do
            [ "$folder" != "$here/programs" ] || make_data "$folder/$program.java" 1
            compare "$1" "$folder/$program.java" "$data"
        done
    done <"$work/folders" | tee "$work/table"
    awk '$2 == "same" && $8 != "over" { good++ }
        END { print good + 0, "of", NR, "agree with HotSpot and move at most 2%" }' "$work/table"
}

# on_cores COUNT COMMAND...: on the first that this process may use.
on_cores() {
    cores=$(taskset -cp $$ | sed 's/.*: //' | tr , '\n' |
        awk -F- '{ for (core = $1; core <= $NF; core++) print core }' | head -n "$1" | paste -sd,)
    shift
    taskset -c "$cores" timeout "${LIMIT:-900}" "$@"
}

# time_loops CORES PATTERN
time_loops() {
    compile -cp "$jar" -d "$work/resident" "$here/Loops.java"
    # shellcheck disable=SC2086 # several options
    on_cores "$1" "$situ" run --quiet --device cpu --offload always $options -cp "$work/resident" Loops "$2" ||
        fail "the loops end with status $?" >&2
}

# ratios FIRST SECOND COLUMN: joins two outputs of Loops, and divides their times in that column.
ratios() {
    join "$1" "$2" | awk -v column="$3" -v failures="$work/failures" '{
        printf "%-12s %10.1f %10.1f %6.2f %10d%s\n", $1, $column, $(column + 4), $column / $(column + 4), $4,
            ($5 == $9 ? "" : "  DIFFERS")
        if ($5 != $9) print $1 >>failures }'
}

speed() {
    mkdir -p "$work/java"
    sed -E '/^import situ/d; s/FloatArray\.allocate\((.*), (.*)\)/new float[\1][\2]/; s/FloatArray/float[][]/g
        s/x\.get\(([^,]*), ([^)]*)\)/x[\1][\2]/g; s/x\.set\(([^,]*), ([^,]*), ([^)]*)\)/x[\1][\2] = \3/
        s/Situ\.stats\(\)\.offloadedNests\(\)/0/' "$here/Loops.java" >"$work/java/Loops.java"
    compile -d "$work/java" "$work/java/Loops.java"
    on_cores 1 java -cp "$work/java" Loops "${names:-.*}" >"$work/hotspot"
    time_loops 1 "${names:-.*}" >"$work/one"
    echo "Milliseconds of processor time on one core, warm. The aim is a ratio of at most 1.5."
    printf '%-12s %10s %10s %6s %10s\n' loop 'cpu device' HotSpot ratio 'loops sent'
    ratios "$work/one" "$work/hotspot" 2
}

threads() {
    time_loops 1 "(?=(medians|spectra)\$)(${names:-.*})" >"$work/one"
    time_loops 2 "(?=(medians|spectra)\$)(${names:-.*})" >"$work/two"
    echo "Milliseconds of wall time on a cpu device, warm. The aim is a gain of at least 1.6."
    printf '%-12s %10s %10s %6s %10s\n' loop 'one core' 'two cores' gain 'loops sent'
    ratios "$work/one" "$work/two" 3
}

# peak SCALE: the node's megabytes, and those that crossed the link.
peak() {
    make_data "$here/programs/$name.java" "$1"
    rm -f "$work/peak"
    linked default -cp "$log/classes:$work/meter" PeakMemory "$work/peak" "$name" "$kept/data-$1" &&
        kilobytes=$(cat "$work/peak") &&
        echo $((kilobytes * 1024 / 1000000)) $((($(counter bytes_to_device) + $(counter bytes_from_device)) / 1000000))
}

memory() {
    compile -d "$work/meter" "$here/PeakMemory.java"
    echo "Megabytes: the node's peak resident memory, and what crossed the link, at one and at ten times the data."
    printf '%-16s %8s %8s %6s %9s %9s\n' program 'peak, 1' 'peak, 10' ratio 'moved, 1' 'moved, 10'
    for program in $(chosen "$here/programs" "${names:-$growing}"); do
        prepare "$here/programs/$program.java" || continue
        if small=$(peak 1) && large=$(peak 10); then
            echo "$name $small $large" | awk '{ printf "%-16s %8d %8d %6.2f %9d %9d\n", $1, $2, $4, $4 / $2, $3, $5 }'
        else
            fail "$name fails; see $log/default.errors"
        fi
    done
}

cmake --build "$build" --target plain_arrays >"$work/cmake" || { cat "$work/cmake" >&2 && exit 1; }
for part in ${parts:-programs speed threads memory}; do
    case $part in
    programs | bytes) programs "$part" ;;
    speed) speed ;;
    threads) threads ;;
    memory) memory ;;
    esac
    echo
done
[ ! -e "$work/failures" ]
