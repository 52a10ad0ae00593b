# shellcheck shell=sh
# Sourced by the tests that run Scene, whose arguments are the build folder and Scene's classes.
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/cli/checks.sh
. "$root/tests/cli/checks.sh"
build=$1
situ=$build/bin/situ
classes=$2
cd "$scratch" || exit

# The interpreter and a JVM with no second compiler start soonest.
set -- --quiet --engine interpreter -XX:TieredStopAtLevel=1 -cp "$classes"
on_nodes() {
    timeout 60 "$situ" run --device node "$@"
}

# Each process that the step "list" saw must end within seconds.
expect_all_gone() {
    [ -s processes ] || { echo "FAILED: no process was listed" && exit 1; }
    while read -r process; do
        tries=0
        while grep -qs '^State:.[^Z]' "/proc/$process/status"; do
            tries=$((tries + 1))
            [ $tries -lt 100 ] || { echo "FAILED: process $process is left" && exit 1; }
            sleep 0.1
        done
    done <processes
    rm processes
}

# expect_clean_ends OPTION...: a signal lets the host complete its writes, and a busy node does not hold up the
# end. Ctrl-C reaches the whole process group, so that run gets one of its own.
expect_clean_ends() {
    echo host >data
    expect 143 '' on_nodes "$@" Scene write list spin TERM sleep
    expect_all_gone
    expect 0 wost cat data
    echo host >data
    expect 130 '' timeout 60 setsid --wait env --default-signal=INT \
        "$situ" run --device node "$@" Scene write list spin interrupt-group sleep
    expect_all_gone
    expect 0 wost cat data
    expect 137 '' on_nodes "$@" Scene list spin KILL sleep
    expect_all_gone
}

# Makes `situ` a copy in a folder whose name a shell would misread.
move_to_odd_folder() {
    odd="$scratch/a b 'c' \"d\" \$e;*é"
    mkdir -p "$odd/bin" "$odd/lib/situ"
    cp "$build/bin/situ" "$build/bin/situ-node" "$odd/bin"
    cp "$build"/lib/situ/*.so "$build/lib/situ/situ.jar" "$odd/lib/situ"
    situ=$odd/bin/situ
    export LC_ALL=C.UTF-8
}

# Each core's worker adds messages, so bounds on those hold only for so many.
keep_to_eight_cores() {
    taskset -c -p "$(/usr/bin/python3 -c 'import os; print(*sorted(os.sched_getaffinity(0))[:8], sep=",")')" $$ >/dev/null
}
