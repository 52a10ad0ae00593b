#!/bin/sh
# Usage: run_test.sh SITU JDK
# The command line of `situ run`, its failures, and a program that must not notice the agent.
set -eu
situ=$1
export JAVA_HOME="$2"
here=$(dirname "$(realpath "$0")")
jar=$(dirname "$situ")/../lib/situ/situ.jar
# shellcheck source=tests/cli/checks.sh
. "$here/checks.sh"
cd "$scratch"
export SITU_CODE_CACHE="$scratch/cache"

expect 0 "situ 0." "$situ" --version
expect 0 "--count N" "$situ" run --help
expect 2 "did you mean 'run'?" "$situ" rnu
expect 2 "did you mean '--count'?" "$situ" run --cuont 3 Main
expect 2 "did you mean 'interpreter'?" "$situ" run --engine=interpeter Main
expect 2 "did you mean '--device'?" "$situ" run -dev cpu Main
expect 2 "did you mean '--trace'?" "$situ" sim --tarce=x program.dpu
expect 2 "did you mean 'situ run Main.java'?" "$situ" Main.java
expect 2 "cannot write absent/page.html" "$situ" run --report absent/page.html Main
for option in --stats --report --trace; do
    expect 2 "$option would overwrite Main.java" "$situ" run "$option" Main.java argument
done
expect 2 "--count needs a value" "$situ" run --count
for count in 0 -1 two; do
    expect 2 "at least 1, not '$count'" "$situ" run --count "$count" Main
done
# refused DEVICES OPTION VALUE
refused() {
    for device in $1; do
        expect 2 "$2 does not apply to --device $device" "$situ" run "$2" "$3" --device "$device" Main
    done
}
refused "sim upmem cpu" --hosts localhost
refused "sim upmem" --memory 67108864
refused "cpu node" --chip v1B
refused "cpu node" --dump dump
refused "cpu node" --overlays host
refused "cpu node" --timing timing.json
refused "upmem cpu node" --cycle-limit 1000
expect 2 "--memory does not apply to --device sim (the default); it is for cpu and node" \
    "$situ" explain -Dsitu.memory=67108864 Main.java
expect 2 "--filter-ratio does not apply to --offload auto" "$situ" run --filter-ratio 2 Main
expect 2 "no program" "$situ" run --quiet
expect 2 "cannot read Absent.java" "$situ" run Absent.java
expect 1 "set JAVA_HOME" env JAVA_HOME="$scratch" "$situ" run Main

expect 0 "install the UPMEM SDK" env SITU_LIBDPU=absent.so "$situ" doctor
echo "$output" >findings
expect 0 4 grep -cE '^(java|sim|cpu|node) +usable' findings
expect 1 "not usable" env SITU_LIBDPU=absent.so "$situ" doctor --device=upmem
expect 1 "set JAVA_HOME" env JAVA_HOME="$scratch" "$situ" doctor

page=$here/../../docs/command-line.md
"$here/../../scripts/refresh-help" "$situ" "$page" | diff "$page" - || { echo "FAILED: run make format" && exit 1; }
expect 0 "situ run" "$situ" --help
for command in $(echo "$output" | awk '$1 == "situ" && $2 !~ /^-/ { print $2 }'); do
    expect 0 "" grep -x "\$ situ $command --help" "$page"
done

"$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -cp "$jar" -d classes "$here/Echo.java" "$here/Bystander.java" \
    "$here/Names.java"
"$JAVA_HOME/bin/jar" --create --file 'an app.jar' --main-class Echo -C classes .
expect 3 '2 devices: --help|a  b|*' "$situ" run --count 2 --stats stats.json --dump dump -jar 'an app.jar' --help 'a  b' '*'
expect 0 '"calls": 1' cat stats.json
expect 0 ELF cat dump/runtime.dpu
expect 3 "1 devices: x" "$JAVA_HOME/bin/java" "-javaagent:$jar" -Dsitu.device=cpu -cp classes Echo x
expect 1 "situ.chip does not apply to situ.device cpu" \
    "$JAVA_HOME/bin/java" "-javaagent:$jar" -Dsitu.device=cpu -Dsitu.chip=v1B -cp classes Echo
expect 1 "agent is not loaded" "$JAVA_HOME/bin/java" -cp "$jar:classes" Echo
expect 1 "situ: the count of devices" "$situ" run --count 1000000 -cp classes Echo
expect 1 absent.json "$situ" run --stats stats.json --timing absent.json -cp classes Echo
test "$(echo "$output" | wc -l)" = 1

# limited BLOCKS COMMAND...
limited() {
    (ulimit -f "$1" && shift && SITU_CODE_CACHE="$scratch/limited" exec "$@")
}
expect 0 "named: true" limited 1 "$situ" run --count 1 -cp classes Names
expect 0 "named: true" limited unlimited "$situ" run --count 1 -cp classes Names
for option in --stats --report --trace; do
    expect 1 "cannot write output: File too large" limited 0 "$situ" run --device cpu "$option" output -cp classes Names
done
expect 1 "File too large" limited 1 "$situ" run --count 1 --dump small -cp classes Echo
expect 1 "cannot write output: File too large" limited 0 "$situ" sim dump/runtime.dpu --cycle-limit 100 --stats output

"$JAVA_HOME/bin/java" -cp classes Bystander >plain.txt
"$situ" run -cp classes Bystander >rewritten.txt
diff plain.txt rewritten.txt

head -c 200 classes/Bystander.class >cut.class
mv cut.class classes/Bystander.class
expect 1 ClassFormatError "$situ" run -cp classes Bystander

expect 0 "every answer agrees" "$situ" run --count 8 "$here/../../examples/Bst.java" 20000 2000
