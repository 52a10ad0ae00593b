#!/bin/sh
# Usage: terminal_test.sh SITU JDK
# Ctrl-C ends a run in any state. Progress shows on a terminal, and nowhere else.
set -eu
situ=$1
export JAVA_HOME="$2" SITU_CODE_CACHE=off TERM=xterm
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/cli/checks.sh
. "$here/checks.sh"
cd "$scratch"
"$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -cp "$(dirname "$situ")/../lib/situ/situ.jar" -d . "$here/Stuck.java"

await() {
    for _ in $(seq 1200); do
        ! grep -qs "$1" screen || return 0
        sleep 0.05
    done
    echo "FAILED: no '$1' in: $(cat screen)" >&2
    exit 1
}

# press_control_c_after TEXT SECONDS COMMAND: runs the command on a terminal, and waits for the text to appear.
press_control_c_after() {
    rm -f screen
    { await "$1" && sleep "$2" && printf '\003'; } |
        SHELL=/bin/sh timeout --kill-after 5 60 script --quiet --return --command "$3" /dev/null >screen
}

export situ
# shellcheck disable=SC2016 # the terminal's shell expands it
run='exec "$situ" run --count 2'
expect 130 "" press_control_c_after "situ: working for 1 s" 0 "$run --stats stats.json Stuck call"
expect 0 "launches;" cat screen
expect 0 '"calls"' cat stats.json

expect 130 "" press_control_c_after stuck 1.5 "$run Stuck batch 2>errors"
expect 1 "" grep working errors screen
expect 130 "" press_control_c_after stuck 0.2 "$run --device cpu Stuck waiting"
expect 130 "" press_control_c_after stuck 0.2 "$run --engine interpreter Stuck call"
expect 130 "" press_control_c_after stuck 0.2 "$run --device node Stuck call"
expect 130 "" press_control_c_after writing 0.2 "$run --device cpu --report page.html Stuck writing"
expect 0 "may be lost" cat screen
expect 130 "" press_control_c_after stuck 0.3 "$run Stuck compiling"
expect 1 "" grep -i -e exception -e fatal screen
